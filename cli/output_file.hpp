#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace crownhead::cli {

using TextSink = std::function<void(std::string_view)>;

/// Has `fill` write a file, which takes its name only when it is whole and `fill` returns true.
/// A pipe or a device gets the text as it comes. Throws StorageError.
void write_whole_file(const std::string& path, const std::function<bool(const TextSink&)>& fill);

}  // namespace crownhead::cli
