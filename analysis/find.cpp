#include "crownhead/analysis/find.hpp"

#include <limits>
#include <map>

#include "analysis/scan.hpp"

namespace crownhead {
namespace {

struct FoundPosition {
  Position position;
  Value value;
};

class PositionLister {
 public:
  PositionLister(const Tablebase& tablebase, Material material, const Filter& filter, const FindOptions& options,
                 const std::function<bool(const Position&, const Value&)>& visit)
      : tablebase_(tablebase),
        metric_(filter.metric),
        options_(options),
        scan_(tablebase, material, filter, options, options.order != FindOrder::table),
        visit_(visit),
        left_(options.limit.value_or(std::numeric_limits<std::uint64_t>::max())) {}

  void run() {
    if (left_ == 0) return;
    if (options_.order == FindOrder::table) return stream(0, 0);
    // One pass counts the matches of each length. Each further pass gives as many lengths as fit in the buffer.
    const std::map<int, std::uint64_t> counts = count_by_key();
    for (auto next = counts.begin(); next != counts.end() && left_ > 0;) {
      const int first = next->first;
      int last = first;
      std::uint64_t held = next->second;
      for (++next; next != counts.end() && held < left_ && held + next->second <= options_.sort_buffer; ++next) {
        last = next->first;
        held += next->second;
      }
      first == last ? stream(first, last) : sort(first, last);
    }
  }

 private:
  /// Matches are given in ascending order of this.
  [[nodiscard]] int key_of(const Value& value) const {
    if (options_.order == FindOrder::table) return 0;
    const std::optional<Plies> length = metric_ == Metric::dtw ? value.dtw : value.dtc;
    if (!length) return std::numeric_limits<int>::max();
    return options_.order == FindOrder::longest_first ? -length->count : length->count;
  }

  [[nodiscard]] std::map<int, std::uint64_t> count_by_key() const {
    using Counts = std::map<int, std::uint64_t>;
    Counts counts;
    scan_.run<Counts>([&](Counts& part, const Position& position) { ++part[key_of(tablebase_.probe(position))]; },
                      [&](const Counts& part) {
                        for (const auto& [key, count] : part) counts[key] += count;
                        return true;
                      });
    return counts;
  }

  void gather(int first, int last, const std::function<bool(const std::vector<FoundPosition>&)>& take) const {
    const auto add = [&](std::vector<FoundPosition>& part, const Position& position) {
      const Value value = tablebase_.probe(position);
      if (key_of(value) >= first && key_of(value) <= last) part.push_back({position, value});
    };
    scan_.run<std::vector<FoundPosition>>(add, take);
  }

  bool give(const std::vector<FoundPosition>& matches) {
    for (const FoundPosition& found : matches) {
      left_ = visit_(found.position, found.value) ? left_ - 1 : 0;
      if (left_ == 0) return false;
    }
    return true;
  }

  void stream(int first, int last) {
    gather(first, last, [&](const std::vector<FoundPosition>& part) { return give(part); });
  }

  void sort(int first, int last) {
    std::vector<FoundPosition> held;
    gather(first, last, [&](const std::vector<FoundPosition>& part) {
      held.insert(held.end(), part.begin(), part.end());
      return true;
    });
    std::ranges::stable_sort(held, {}, [&](const FoundPosition& found) { return key_of(found.value); });
    give(held);
  }

  const Tablebase& tablebase_;
  Metric metric_;
  const FindOptions& options_;
  Scan scan_;
  const std::function<bool(const Position&, const Value&)>& visit_;
  std::uint64_t left_;
};

}  // namespace

void find_positions(const Tablebase& tablebase, Material material, const Filter& filter,
                    const std::function<bool(const Position&, const Value&)>& visit, const FindOptions& options) {
  PositionLister(tablebase, material, filter, options, visit).run();
}

OutcomeCounts count_positions(const Tablebase& tablebase, Material material, const Filter& filter,
                              const FindOptions& options) {
  OutcomeCounts counts;
  Scan(tablebase, material, filter, options)
      .run<OutcomeCounts>([&](OutcomeCounts& part, const Position& position) { ++part.of(tablebase.wdl(position)); },
                          [&](const OutcomeCounts& part) {
                            counts += part;
                            return true;
                          });
  return counts;
}

}  // namespace crownhead
