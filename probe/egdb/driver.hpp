#pragma once

#include <algorithm>
#include <bitset>
#include <functional>
#include <mutex>
#include <set>

#include "crownhead/probe/tablebase.hpp"
#include "notation/bitboards.hpp"
#include "probe/egdb/database.hpp"
#include "probe/egdb/lookup_counts.hpp"
#include "probe/egdb/messages.hpp"

namespace crownhead::egdb {

/// The numbers that both of Kingsrow's interfaces answer with. A distance is answered with its own.
enum Answer : int { unavailable = -2, not_in_cache = -1, unknown = 0, win = 1, loss = 2, draw = 3 };

struct Statistics {
  std::uint64_t cache_hits = 0;
  std::uint64_t reads = 0;
  std::uint64_t preloaded = 0;
  std::uint64_t lookups = 0;
  std::uint64_t answers = 0;
  std::uint64_t without_table = 0;
};

/// The words of a verification's messages.
struct Verdicts {
  std::string_view failed = "failed";
  std::string_view ok = "ok";
  std::string_view errors = "errors";
  std::string_view no_errors = "no errors";
};

/// What the two interfaces share: an open database that answers in their numbers. Safe to use from many threads.
class Driver {
 public:
  /// Uses the tables of up to so many pieces, and loads for good those that the cache has room for.
  Driver(const Database& database, int pieces, int cache_megabytes, Messages messages);

  [[nodiscard]] Metric metric() const { return metric_; }
  [[nodiscard]] Reach reach() const { return reach_; }
  [[nodiscard]] Messages messages() const { return messages_; }

  /// From bitboards in which square n is bit n - 1. Kings' bits on empty squares are ignored, as Kingsrow does.
  [[nodiscard]] Position position(std::uint64_t black, std::uint64_t white, std::uint64_t kings, int colour) const {
    if (colour != 0 && colour != 1) refuse_colour(colour);
    const SquareSet crowned = bitboards_.squares(kings & (black | white));
    const auto army = [&](SquareSet all) { return Army{all - crowned, all & crowned}; };
    return {army(bitboards_.squares(white)), army(bitboards_.squares(black)),
            colour == 0 ? Colour::black : Colour::white};
  }

  /// Looks up the position that `read` gives. What that throws is a fault like any other.
  template <class Read>
  [[nodiscard]] int look_up(Read read, bool conditional) noexcept {
    try {
      const Position asked = read();
      const int pieces = asked.piece_count();
      if (pieces > reach_.pieces && asked.has_both_sides()) return ended(Ending::no_table, no_value());
      if (metric_ != Metric::wdl) return distance(asked);
      const std::optional<Outcome> outcome = conditional ? tables_.cached_wdl(asked) : tables_.find_wdl(asked);
      if (!outcome) return unanswered(asked, conditional);
      constexpr std::array answers{loss, draw, win};
      return ended(pieces <= preloaded_pieces_ ? Ending::preloaded : Ending::answered,
                   answers[static_cast<int>(*outcome) + 1]);
    } catch (const std::exception& fault) {
      return failed(fault);
    }
  }

  /// The number of files that are damaged, or were not reached before `stopped` said so.
  [[nodiscard]] int verify(Messages messages, const Verdicts& words, const std::function<bool()>& stopped) const;

  /// Writes an interface's EGDB_STATS, whose counts wrap round.
  template <class Stats>
  Stats* write_statistics(Stats& stats) const {
    const std::scoped_lock lock(mutex_);
    const Statistics now = statistics();
    const auto since = [&](std::uint64_t Statistics::* count) {
      return static_cast<unsigned>(now.*count - std::min(now.*count, at_reset_.*count));
    };
    stats = {since(&Statistics::cache_hits), since(&Statistics::reads),   since(&Statistics::preloaded),
             since(&Statistics::lookups),    since(&Statistics::answers), since(&Statistics::without_table)};
    return &stats;
  }
  void reset_statistics();

 private:
  [[noreturn]] static void refuse_colour(int colour);

  static constexpr int below_shortest = 1;
  /// Engines take any other answer about a conversion for a distance, so that one also stands for a draw and no table.
  [[nodiscard]] int no_value() const { return metric_ == Metric::dtc ? below_shortest : unavailable; }

  int ended(Ending ending, int answer) {
    counts_.add(ending);
    return answer;
  }
  [[nodiscard]] bool has_table(const Position& position) const;
  [[nodiscard]] int unanswered(const Position& position, bool conditional);
  [[nodiscard]] int distance(const Position& position);
  [[nodiscard]] int failed(const std::exception& fault) noexcept;
  [[nodiscard]] Statistics statistics() const;
  void preload(std::uint64_t cache_bytes);

  Tablebase tables_;
  Bitboards bitboards_;
  Metric metric_;
  Reach reach_;
  int preloaded_pieces_ = 0;
  Messages messages_;
  std::vector<Material> materials_;
  std::bitset<max_pieces * max_pieces * max_pieces * max_pieces> has_material_;
  LookupCounts counts_;

  mutable std::mutex mutex_;
  Statistics at_reset_;
  std::set<std::string> faults_told_;
};

}  // namespace crownhead::egdb
