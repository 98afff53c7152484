#pragma once

#include "crownhead/compression/bytes.hpp"
#include "crownhead/generator/generate.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {

/// A checksum for each file, so that a failure prints names and not contents.
using Files = std::map<std::string, std::uint64_t>;

inline Files files_in(const std::filesystem::path& folder) {
  Files files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    const std::string contents = read_file(entry.path());
    files[entry.path().filename()] = checksum(Bytes(contents.begin(), contents.end()));
  }
  return files;
}

inline Plan plan_for(const TempFolder& folder, const std::string& variant_name, const std::string& material,
                     bool distances) {
  const Variant variant = variant_named(variant_name);
  return make_plan(folder.path(), variant, {{parse_material(variant, material)}, distances, distances});
}

inline Files built(const std::string& variant, const std::string& material, bool distances,
                   const GenerateOptions& options) {
  const TempFolder folder;
  generate(plan_for(folder, variant, material, distances), options);
  return files_in(folder.path());
}

}  // namespace crownhead::test
