#pragma once

#include <xxhash.h>

#include <fstream>
#include <iterator>
#include <vector>

#include "compression/bytes.hpp"
#include "crownhead/probe/tablebase.hpp"

// Checksums would turn nearly every input away at the door. So a fuzzer of table files has its own checksum() in place
// of the library's, which is always 0, and zeroes those of real tables for its seeds. For one file of a program.

namespace crownhead {

inline std::vector<std::uint64_t>* true_checksums = nullptr;  // collected while the seeds are made

std::uint64_t checksum(ByteSpan bytes, std::uint64_t seed) {  // NOLINT(misc-definitions-in-headers)
  if (true_checksums == nullptr) return 0;
  return true_checksums->emplace_back(XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
}

inline void write(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

inline std::string without_checksums(const std::filesystem::path& folder, const Variant& variant, TableId table,
                                     const DrawRules& rules = {}) {
  std::vector<std::uint64_t> checksums;
  true_checksums = &checksums;
  Tablebase(folder, variant).under(rules).check(table);
  true_checksums = nullptr;
  std::ifstream file(table_path(folder, variant, table, rules), std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  for (const std::uint64_t sum : checksums) {
    const std::size_t at = bytes.find(std::string_view(reinterpret_cast<const char*>(&sum), sizeof sum));
    if (at != std::string::npos) bytes.replace(at, sizeof sum, sizeof sum, '\0');
  }
  return bytes;
}

}  // namespace crownhead
