#pragma once

#include <optional>
#include <utility>

#include "crownhead/platform/parallel.hpp"
#include "platform/atomics.hpp"
#include "platform/mapped_words.hpp"
#include "search/key.hpp"
#include "search/prover/proof_entry.hpp"

namespace crownhead::searching {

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
      if ((load_relaxed(bucket[at + 1]) ^ data) == key.high && data != 0) return ProofEntry::from_bits(data);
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
      const ProofEntry entry = ProofEntry::from_bits(data);
      return entry.work() + (entry.proof() == Proof{} ? 0 : 4);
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
      store(&words_[bucket * bucket_words], entry.high_key, ProofEntry::from_bits(entry.data), true);
  }

 private:
  /// An entry `from_elsewhere` may be the older one, so the numbers that rest on more work are kept.
  void store(std::uint64_t* bucket, std::uint64_t high_key, ProofEntry entry, bool from_elsewhere) const {
    std::size_t place = 0;
    std::uint64_t least_worth = ~std::uint64_t{0};
    for (std::size_t at = 0; at < bucket_words; at += 2) {
      const std::uint64_t data = load_relaxed(bucket[at]);
      if ((load_relaxed(bucket[at + 1]) ^ data) == high_key && data != 0) {
        const ProofEntry old = ProofEntry::from_bits(data);
        const Proof proof = together(entry.proof(), old.proof());
        if (from_elsewhere && old.work() >= entry.work()) entry = old;
        entry.set(proof);
        entry.set_work(std::max(entry.work(), old.work()));
        place = at;
        break;
      }
      const std::uint64_t worth =
          data == 0 ? 0 : 1 + ProofEntry::from_bits(data).work() + (data >> age_shift == age_ ? 32 : 0);
      if (worth < least_worth) {
        least_worth = worth;
        place = at;
      }
    }
    const std::uint64_t data = entry.bits() | age_ << age_shift;
    store_relaxed(bucket[place], data);
    store_relaxed(bucket[place + 1], data ^ high_key);
  }

  static constexpr std::size_t bucket_words = 8;
  static constexpr std::size_t page_words = huge_page_bytes / sizeof(std::uint64_t);
  static constexpr int age_shift = ProofEntry::bit_count;

  [[nodiscard]] std::uint64_t* bucket_of(Key key) const {
    return &words_[((key.low >> 32) * buckets_ >> 32) * bucket_words];
  }

  std::size_t buckets_;
  MappedWords words_;
  std::size_t unclaimed_pages_ = buckets_ * bucket_words / page_words;
  Key root_;
  std::uint64_t age_ = 1;
};

}  // namespace crownhead::searching
