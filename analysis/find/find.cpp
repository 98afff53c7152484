#include "crownhead/analysis/find.hpp"

#include <limits>
#include <map>
#include <ranges>

#include "analysis/find/sample.hpp"

namespace crownhead {
namespace {

struct FoundPosition {
  Position position;
  Value value;
};

class PositionLister {
 public:
  PositionLister(const Tablebase& tablebase, std::span<const Material> materials, const Filter& filter,
                 const FindOptions& options, const std::function<bool(const Position&, const Value&)>& visit)
      : tablebase_(tablebase),
        filter_(filter),
        options_(options),
        scans_(tablebase, materials, filter, options, is_sorted()),
        visit_(visit),
        left_(options.limit.value_or(std::numeric_limits<std::uint64_t>::max())) {}

  void run() {
    if (left_ == 0) return;
    if (options_.sample) return sample();
    if (!is_sorted()) return stream(0, 0);
    if (left_ > options_.sort_buffer) return sort_in_passes();
    give_all(scans_.least(left_, [&](const Position& match) { return key_of(match); }));
  }

 private:
  [[nodiscard]] bool is_sorted() const { return options_.order != FindOrder::table; }

  /// Matches are given in ascending order of this.
  [[nodiscard]] int key_of(const Position& position) const {
    if (!is_sorted()) return 0;
    constexpr int longest = std::numeric_limits<std::uint16_t>::max();
    const std::optional<Plies> length = tablebase_.distance(position, filter_.metric);
    if (!length) return longest + 1;
    return options_.order == FindOrder::longest_first ? longest - length->count : length->count;
  }

  void sample() {
    if (!is_sorted()) {
      return sample_matches(scans_, filter_.to_move, std::min(*options_.sample, left_), options_,
                            [&](const Position& position) { return give(position); });
    }
    std::multimap<int, Position> best;
    sample_matches(scans_, filter_.to_move, *options_.sample, options_, [&](const Position& position) {
      best.emplace(key_of(position), position);
      if (best.size() > left_) best.erase(std::prev(best.end()));
      return true;
    });
    give_all(best | std::views::values);
  }

  /// One pass counts the matches of each length. Each further pass gives as many lengths as fit in the buffer.
  void sort_in_passes() {
    const std::map<int, std::uint64_t> counts = count_by_key();
    for (auto next = counts.begin(); next != counts.end() && left_ > 0;) {
      const int first = next->first;
      int last = first;
      std::uint64_t held = next->second;
      for (++next; next != counts.end() && held < left_ && held + next->second <= options_.sort_buffer; ++next) {
        last = next->first;
        held += next->second;
      }
      first == last ? stream(first, last) : sort(first, last, held);
    }
  }

  [[nodiscard]] std::map<int, std::uint64_t> count_by_key() const {
    using Counts = std::map<int, std::uint64_t>;
    Counts counts;
    scans_.run<Counts>([&](Counts& part, const Position& position) { ++part[key_of(position)]; },
                       [&](const Counts& part) {
                         for (const auto& [key, count] : part) counts[key] += count;
                         return true;
                       });
    return counts;
  }

  bool give(const FoundPosition& found) {
    left_ = visit_(found.position, found.value) ? left_ - 1 : 0;
    return left_ > 0;
  }
  bool give(const Position& position) { return give(FoundPosition{position, tablebase_.probe(position)}); }

  void give_all(const auto& positions) {
    for (auto next = positions.begin(); next != positions.end() && left_ > 0; ++next) give(*next);
  }

  void stream(int first, int last) {
    scans_.run<std::vector<FoundPosition>>(
        [&](std::vector<FoundPosition>& part, const Position& position) {
          if (part.size() >= left_) return;
          const int key = key_of(position);
          if (key >= first && key <= last) part.push_back({position, tablebase_.probe(position)});
        },
        [&](const std::vector<FoundPosition>& part) {
          return std::ranges::all_of(part, [&](const FoundPosition& found) { return give(found); });
        });
  }

  void sort(int first, int last, std::size_t count) {
    const auto key_in_range = [&](const Position& position) {
      const int key = key_of(position);
      return key >= first && key <= last ? std::optional<std::uint64_t>(key) : std::nullopt;
    };
    give_all(scans_.least(count, key_in_range));
  }

  const Tablebase& tablebase_;
  const Filter& filter_;
  const FindOptions& options_;
  ScanSeries scans_;
  const std::function<bool(const Position&, const Value&)>& visit_;
  std::uint64_t left_;
};

}  // namespace

void find_among(const Tablebase& tablebase, std::span<const Material> materials, const Filter& filter,
                const std::function<bool(const Position&, const Value&)>& visit, const FindOptions& options) {
  if (options.sample > options.sort_buffer && options.order != FindOrder::table &&
      options.limit.value_or(*options.sample) > options.sort_buffer) {
    throw LimitExceeded("a sample of more than " + std::to_string(options.sort_buffer) + " positions is not sorted");
  }
  PositionLister(tablebase, materials, filter, options, visit).run();
}

void find_positions(const Tablebase& tablebase, Material material, const Filter& filter,
                    const std::function<bool(const Position&, const Value&)>& visit, const FindOptions& options) {
  find_among(tablebase, {&material, 1}, filter, visit, options);
}

OutcomeCounts count_positions(const Tablebase& tablebase, Material material, const Filter& filter,
                              const FindOptions& options) {
  return ScanSeries(tablebase, {&material, 1}, filter, options, false).count();
}

}  // namespace crownhead
