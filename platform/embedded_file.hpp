#pragma once

#include <string_view>

namespace crownhead {

/// A file that crownhead_embed(), in cmake/targets.cmake, has built into a library.
struct EmbeddedFile {
  std::string_view name;  ///< without its folder
  std::string_view contents;
};

}  // namespace crownhead
