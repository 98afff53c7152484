#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stop_token>
#include <string_view>

#include "crownhead/rules/proof.hpp"

namespace crownhead {

/// Where a value comes from. Both are certain.
enum class ValueSource : std::uint8_t { table, search };

[[nodiscard]] constexpr std::string_view name_of(ValueSource source) {
  return source == ValueSource::table ? "table" : "search";
}

/// "a win", "at least a draw" or "at most a draw"; "undecided" if nothing is known.
[[nodiscard]] constexpr std::string_view proof_text(Proof proof) {
  if (proof.at_least == Outcome::win) return "a win";
  if (proof.at_most == Outcome::loss) return "a loss";
  if (proof.at_least == Outcome::draw) return proof.at_most == Outcome::draw ? "a draw" : "at least a draw";
  return proof.at_most == Outcome::draw ? "at most a draw" : "undecided";
}

/// Whether a position that is worth this cannot have the outcome.
[[nodiscard]] constexpr bool excludes(Proof proof, Outcome outcome) {
  return outcome < proof.at_least || outcome > proof.at_most;
}

inline constexpr std::uint64_t brief_proof_nodes = 100'000;
inline constexpr double max_proof_seconds = 1e6;

/// How hard to try for a proof by search where the tables have no value. By default, not at all.
struct ProofTerms {
  /// For each position, up to max_proof_seconds. Nothing stands for a brief search: brief_proof_nodes on one thread,
  /// which gives the same answers on every run.
  std::optional<double> seconds = 0;
  int threads = 0;  ///< 0 for every core
  std::size_t most_memory = std::numeric_limits<std::size_t>::max();
  std::stop_token stop;

  [[nodiscard]] bool searches() const { return seconds != 0; }
};

}  // namespace crownhead
