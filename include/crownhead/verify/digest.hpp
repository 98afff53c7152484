#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "crownhead/verify/findings.hpp"

// A digest is a sum with a term for each position in which no capture is forced; the other values follow from those.
// So it depends on no index, order or compression. docs/verify.md defines it.

namespace crownhead {

/// A material's digests by metric, as 16 hexadecimal digits; empty where there is none.
using Digests = std::array<std::string, 3>;

[[nodiscard]] std::string digest_text(std::uint64_t digest);

/// An army's share of a position's key. White is to move.
[[nodiscard]] std::uint64_t digest_key(const Army& army, Colour colour);

/// An outcome's share.
[[nodiscard]] constexpr std::uint64_t digest_result(Outcome outcome) { return 2 + static_cast<int>(outcome); }

/// Turns a key into its term, or a vector of keys into theirs.
template <class Key>
[[gnu::always_inline]] inline void mix_digest_key(Key& key) {
  key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
  key = (key ^ key >> 27) * 0x94d049bb133111eb;
  key ^= key >> 31;
}

[[nodiscard]] inline std::uint64_t digest_term(std::uint64_t key) {
  mix_digest_key(key);
  return key;
}

/// Adds one position's terms, given the sum of its two keys.
inline void add_to_digests(Findings& findings, std::uint64_t key, Worth worth, Distances distances) {
  const auto term = [&](std::uint64_t plies) { return digest_term(key + 4 * plies + digest_result(worth.wdl)); };
  findings.digests[static_cast<int>(Metric::wdl)] += term(0);
  if (distances.dtw) findings.digests[static_cast<int>(Metric::dtw)] += term(worth.dtw);
  if (distances.dtc) findings.digests[static_cast<int>(Metric::dtc)] += term(worth.dtc);
}

/// Works out the digests and nothing else, with a probe for each position. verify_tables() is quicker for outcomes.
void digest_tables(Pass& pass);

/// Digests by variant and material, as data/digests.tsv holds them.
class DigestList {
 public:
  static constexpr std::size_t max_file_bytes = std::size_t{16} << 20;

  /// Those that come with crownhead.
  [[nodiscard]] static const DigestList& published();
  /// Throws StorageError if the file cannot be read, and InvalidInput with the line if it is no such list.
  [[nodiscard]] static DigestList read(const std::filesystem::path& path);
  /// Replaces the file in one step. Throws StorageError.
  void write(const std::filesystem::path& path) const;

  /// House rules that bear a built-in variant's name do not share its digests.
  [[nodiscard]] Digests find(const Variant& variant, Material material) const;
  /// Empty digests leave the list's as they are.
  void set(const Variant& variant, Material material, const Digests& digests);

 private:
  [[nodiscard]] static DigestList parse(std::string_view text, std::string_view origin);

  std::map<std::pair<std::string, std::string>, Digests> rows_;
};

}  // namespace crownhead
