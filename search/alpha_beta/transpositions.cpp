#include "search/alpha_beta/transpositions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "platform/machine.hpp"
#include "platform/text.hpp"
#include "search/alpha_beta/score.hpp"

namespace crownhead::searching {

// More plies left never harm a winner, and fewer never make one.
Transposition Transposition::at(CountsLeft other) const {
  if (other == counts) return *this;
  Transposition moved{key, score, depth};
  moved.move = move;
  moved.counts = other;
  const bool has_end = std::abs(score) > end_in_sight && bound != (score > 0 ? Bound::upper : Bound::lower);
  const bool has_time = other.covers(counts) || (has_end && game_over - std::abs(score) <= other.least());
  if (proof().outcome().value_or(Outcome::draw) != Outcome::draw) {
    moved.add(has_time ? proof() : or_drawn(proof()));
  } else if (counts.covers(other)) {
    moved.add(proof());
  }
  if (has_end ? has_time : std::min(counts.least(), other.least()) > depth) moved.bound = bound;
  return moved;
}

Transpositions::Transpositions(std::size_t bytes) {
  if (bytes < std::size_t{1} << 10 || bytes > std::uint64_t{64} << 30) {
    throw LimitExceeded("the search's memory must be from 1 KiB to 64 GiB");
  }
  const auto too_large = [&] {
    return LimitExceeded(fmt::format("a transposition table of {} does not fit in the {} that this process may use",
                                     bytes_text(bytes), bytes_text(machine_memory())));
  };
  // The system may grant more than it has, and kill the process that fills it.
  if (bytes > machine_memory() / 10 * 9) throw too_large();
  try {
    buckets_.resize(bytes / sizeof(Bucket));
  } catch (const std::bad_alloc&) {
    throw too_large();
  }
}

Transposition Transpositions::find(Key key, CountsLeft counts) const {
  for (const Transposition& entry : buckets_[place_of(key)]) {
    if (entry.key == key) return entry.at(counts);
  }
  Transposition unknown{key};
  unknown.counts = counts;
  return unknown;
}

void Transpositions::store(Transposition entry) {
  Bucket& bucket = buckets_[place_of(entry.key)];
  entry.age = age_;
  for (Transposition& old : bucket) {
    if (old.key != entry.key) continue;
    entry.add(old.at(entry.counts).proof());
    old = entry;
    return;
  }
  const auto worth = [&](const Transposition& old) {
    return old.key == Key{} ? -1 : old.depth + (old.age == age_ ? 128 : 0);
  };
  *std::ranges::min_element(bucket, {}, worth) = entry;
}

void Transpositions::clear() { std::ranges::fill(buckets_, Bucket{}); }

}  // namespace crownhead::searching
