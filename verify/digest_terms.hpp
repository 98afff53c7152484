#pragma once

#include "verify/findings.hpp"

// The terms of a digest, as docs/verify.md defines them.

namespace crownhead {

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
inline void add_to_digests(Findings& findings, std::uint64_t key, CheckedValue value, Distances distances) {
  const auto term = [&](std::uint64_t plies) { return digest_term(key + 4 * plies + digest_result(value.wdl)); };
  findings.digests[static_cast<int>(Metric::wdl)] += term(0);
  if (distances.dtw) findings.digests[static_cast<int>(Metric::dtw)] += term(value.dtw);
  if (distances.dtc) findings.digests[static_cast<int>(Metric::dtc)] += term(value.dtc);
}

}  // namespace crownhead
