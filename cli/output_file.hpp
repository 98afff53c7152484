#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crownhead::cli {

using TextSink = std::function<void(std::string_view)>;

/// Has `fill` write a file, which takes its name only when it is whole and `fill` returns true.
/// A pipe or a device gets the text as it comes. Throws StorageError.
void write_whole_file(const std::string& path, const std::function<bool(const TextSink&)>& fill);

/// The same if there is a path. If not, `fill` is given an empty sink.
void write_if_asked(const std::optional<std::string>& path, const std::function<bool(const TextSink&)>& fill);

struct AskedOutput {
  std::string_view flag;
  std::optional<std::string> path;
};

/// Throws UsageError unless each is a file's name, and neither another's nor one of the inputs, where "-" is standard
/// input.
void require_own_outputs(const std::vector<AskedOutput>& outputs, const std::vector<std::string>& inputs);

}  // namespace crownhead::cli
