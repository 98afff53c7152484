#pragma once

#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/proof.hpp"
#include "platform/atomics.hpp"
#include "platform/mapped_words.hpp"
#include "search/key.hpp"

namespace crownhead::searching {

/// What the side to move tries for. When one side's goal is a win, the other's is a draw.
enum class Goal : std::uint8_t { win, draw };

[[nodiscard]] constexpr Goal opposed(Goal goal) { return goal == Goal::win ? Goal::draw : Goal::win; }
[[nodiscard]] constexpr Outcome outcome_of(Goal goal) { return goal == Goal::win ? Outcome::win : Outcome::draw; }
[[nodiscard]] constexpr Goal goal_of(Outcome outcome) { return outcome == Outcome::win ? Goal::win : Goal::draw; }
[[nodiscard]] constexpr bool reaches(Proof proof, Goal goal) { return proof.at_least >= outcome_of(goal); }
[[nodiscard]] constexpr bool misses(Proof proof, Goal goal) { return proof.at_most < outcome_of(goal); }
[[nodiscard]] constexpr bool settles(Proof proof, Goal goal) { return reaches(proof, goal) || misses(proof, goal); }

/// Proof numbers are logarithms, since a graph with cycles drives plain ones out of any range.
inline constexpr int doubling = 16;
inline constexpr int max_proof_number = 4000;

/// Guesses at the work that it takes to show that a goal is reached, and that it is missed. They only steer.
struct ProofNumbers {
  std::int16_t reach = 0;
  std::int16_t miss = 0;
};

struct ProofEntry {
  Proof proof;
  std::array<ProofNumbers, 2> numbers;
  std::uint8_t work = 0;  ///< the bit width of the nodes that were spent on it

  [[nodiscard]] ProofNumbers& of(Goal goal) { return numbers[static_cast<int>(goal)]; }
  [[nodiscard]] ProofNumbers of(Goal goal) const { return numbers[static_cast<int>(goal)]; }
};

/// What all threads know of positions. Any entry may be displaced, and of two simultaneous stores one may be lost.
///
/// An entry is two words: its data, and half of its key XOR the data. Halves of different stores fit no key, so there
/// is no lock. The key's other half chooses the bucket.
class ProofTable {
 public:
  explicit ProofTable(std::size_t bytes)
      : buckets_(std::max<std::size_t>(bytes / (bucket_words * sizeof(std::uint64_t)), 1)),
        words_(map_words(buckets_ * bucket_words, bytes >= 8 * huge_page_bytes)) {}

  /// The system clears a huge page when it is first used, and a few keys for each page use them all. This has the
  /// threads share that work.
  void claim_pages() {
    parallel_for(std::exchange(unclaimed_pages_, 0),
                 [&](std::size_t page) { __atomic_fetch_or(&words_[page * page_words], 0, __ATOMIC_RELAXED); });
  }
  [[nodiscard]] std::size_t unclaimed_pages() const { return unclaimed_pages_; }

  void prefetch(Key key) const { __builtin_prefetch(bucket_of(key)); }

  [[nodiscard]] std::optional<ProofEntry> find(Key key) const {
    std::uint64_t* const bucket = bucket_of(key);
    for (std::size_t at = 0; at < bucket_words; at += 2) {
      const std::uint64_t data = load_relaxed(bucket[at]);
      if ((load_relaxed(bucket[at + 1]) ^ data) == key.high && data != 0) return unpacked(data);
    }
    return std::nullopt;
  }

  /// The position's old proof is kept along with the new one.
  void store(Key key, ProofEntry entry) { store(bucket_of(key), key.high, entry, false); }

  /// Entries that were stored for other roots stay, but give way first.
  void begin_question(Key root) {
    if (std::exchange(root_, root) != root) age_ = age_ % 127 + 1;
  }

  /// An entry as a file keeps it.
  struct Raw {
    std::uint64_t bucket;
    std::uint64_t high_key;
    std::uint64_t data;

    /// Below `ranks`, and the higher the more it would cost to lose.
    [[nodiscard]] unsigned rank() const {
      const ProofEntry entry = unpacked(data);
      return entry.work + (entry.proof == Proof{} ? 0U : 4U);
    }
  };
  static constexpr unsigned ranks = 36;
  static constexpr std::uint64_t most_buckets = std::uint64_t{1} << 31;

  [[nodiscard]] std::size_t buckets() const { return buckets_; }

  /// For the entries of the first so many buckets. One that is being stored meanwhile may get a key that fits nothing.
  template <class Visit>
  void for_each(std::size_t buckets, Visit visit) const {
    for (std::size_t at = 0; at < buckets * bucket_words; at += 2) {
      const std::uint64_t data = load_relaxed(words_[at]);
      if (data != 0) visit(Raw{at / bucket_words, load_relaxed(words_[at + 1]) ^ data, data});
    }
  }

  /// Takes over an entry from a table of so many buckets. It goes to every bucket that its key may now choose.
  void adopt(const Raw& entry, std::uint64_t of_buckets) {
    const std::uint64_t end = std::min<std::uint64_t>(((entry.bucket + 1) * buckets_ - 1) / of_buckets + 1, buckets_);
    for (std::uint64_t bucket = entry.bucket * buckets_ / of_buckets; bucket < end; ++bucket)
      store(&words_[bucket * bucket_words], entry.high_key, unpacked(entry.data), true);
  }

 private:
  /// An entry `from_elsewhere` may be the older one, so the numbers that rest on more work are kept.
  void store(std::uint64_t* bucket, std::uint64_t high_key, ProofEntry entry, bool from_elsewhere) const {
    std::size_t place = 0;
    std::uint64_t least_worth = ~std::uint64_t{0};
    for (std::size_t at = 0; at < bucket_words; at += 2) {
      const std::uint64_t data = load_relaxed(bucket[at]);
      if ((load_relaxed(bucket[at + 1]) ^ data) == high_key && data != 0) {
        const ProofEntry old = unpacked(data);
        entry.proof = together(entry.proof, old.proof);
        if (from_elsewhere && old.work >= entry.work) entry.numbers = old.numbers;
        entry.work = std::max(entry.work, old.work);
        place = at;
        break;
      }
      const std::uint64_t worth = data == 0 ? 0 : 1 + (data >> work_shift & 31) + (data >> age_shift == age_ ? 32 : 0);
      if (worth < least_worth) {
        least_worth = worth;
        place = at;
      }
    }
    const std::uint64_t data = packed(entry);
    store_relaxed(bucket[place], data);
    store_relaxed(bucket[place + 1], data ^ high_key);
  }

  static constexpr std::size_t bucket_words = 8;
  static constexpr std::size_t page_words = huge_page_bytes / sizeof(std::uint64_t);
  static constexpr int work_shift = 52;
  static constexpr int age_shift = 57;

  [[nodiscard]] std::uint64_t* bucket_of(Key key) const {
    return &words_[((key.low >> 32) * buckets_ >> 32) * bucket_words];
  }

  [[nodiscard]] std::uint64_t packed(const ProofEntry& entry) const {
    const auto field = [](int value, int shift) { return static_cast<std::uint64_t>(value) << shift; };
    return field(entry.numbers[0].reach, 0) | field(entry.numbers[0].miss, 12) | field(entry.numbers[1].reach, 24) |
           field(entry.numbers[1].miss, 36) | field(static_cast<int>(entry.proof.at_least) + 1, 48) |
           field(static_cast<int>(entry.proof.at_most) + 1, 50) | field(std::min<int>(entry.work, 31), work_shift) |
           age_ << age_shift;
  }

  static ProofEntry unpacked(std::uint64_t data) {
    const auto number = [&](int shift) { return static_cast<std::int16_t>(data >> shift & 4095); };
    const auto outcome = [&](int shift) { return static_cast<Outcome>(static_cast<int>(data >> shift & 3) - 1); };
    return {{outcome(48), outcome(50)},
            {{{number(0), number(12)}, {number(24), number(36)}}},
            static_cast<std::uint8_t>(data >> work_shift & 31)};
  }

  std::size_t buckets_;
  MappedWords words_;
  std::size_t unclaimed_pages_ = buckets_ * bucket_words / page_words;
  Key root_;
  std::uint64_t age_ = 1;
};

}  // namespace crownhead::searching
