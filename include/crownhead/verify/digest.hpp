#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "crownhead/indexing/table_id.hpp"

// A digest is a sum with a term for each position in which no capture is forced; the other values follow from those.
// So it depends on no index, order or compression. docs/verify.md defines it.

namespace crownhead {

/// A material's digests by metric, as 16 hexadecimal digits; empty where there is none.
using Digests = std::array<std::string, 3>;

/// Digests by variant, draw rules and material, as data/digests.tsv holds them.
class DigestList {
 public:
  static constexpr std::size_t max_file_bytes = std::size_t{16} << 20;

  /// Those that come with crownhead.
  [[nodiscard]] static const DigestList& published();
  /// Throws StorageError if the file cannot be read, and InvalidInput with the line if it is no such list.
  [[nodiscard]] static DigestList read(const std::filesystem::path& path);
  /// Replaces the file in one step. Throws StorageError.
  void write(const std::filesystem::path& path) const;

  /// House rules that bear the name of a built-in variant or set of draw rules do not share its digests.
  [[nodiscard]] Digests find(const Variant& variant, Material material, const DrawRules& rules = {}) const;
  /// Empty digests leave the list's as they are.
  void set(const Variant& variant, Material material, const Digests& digests, const DrawRules& rules = {});

 private:
  [[nodiscard]] static DigestList parse(std::string_view text, std::string_view origin);

  std::map<std::pair<std::string, std::string>, Digests> rows_;
};

}  // namespace crownhead
