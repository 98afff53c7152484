#pragma once

#include <span>
#include <string_view>

namespace crownhead::explorer {

struct PageFile {
  std::string_view name;
  std::string_view contents;
};

/// The files of explorer/page, and openapi.json, as they were when the program was built.
[[nodiscard]] std::span<const PageFile> page_files();

}  // namespace crownhead::explorer
