#pragma once

#include <span>
#include <string_view>

namespace crownhead {

/// A file of data/ that was built into the library.
struct BundledFile {
  std::string_view name;  ///< its path within data/
  std::string_view text;
};

[[nodiscard]] std::span<const BundledFile> bundled_files();

}  // namespace crownhead
