#include "crownhead/verify/bundled_files.hpp"

#include <vector>

namespace crownhead {

std::span<const BundledFile> bundled_files() {
  static const std::vector<BundledFile> files{
#include "bundled_files.inc"
  };
  return files;
}

}  // namespace crownhead
