#pragma once

#include <array>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "verify/checked_value.hpp"

namespace crownhead {

struct WrongValue {
  Position position;
  CheckedValue stored;
  std::optional<CheckedValue> due;  ///< what its moves make it; nothing for a win that only leads round in a circle
  std::string text;                 ///< under draw rules: the whole fault in words, in place of the two values
};

/// What a pass over a table, or a part of one, has found.
struct Findings {
  static constexpr std::size_t max_examples = 3;

  std::uint64_t positions = 0;
  std::uint64_t wrong = 0;
  std::vector<WrongValue> examples;        ///< the least by position, so the same whatever the threads
  std::array<std::uint64_t, 3> digests{};  ///< by metric
  OutcomeCounts outcomes;  ///< for the header's totals; a plain proof counts those of the swapped material

  void add(const WrongValue& example) {
    ++wrong;
    keep(example);
  }

  void merge(const Findings& more) {
    positions += more.positions;
    wrong += more.wrong;
    for (const WrongValue& example : more.examples) keep(example);
    for (std::size_t metric = 0; metric < digests.size(); ++metric) digests[metric] += more.digests[metric];
    outcomes += more.outcomes;
  }

 private:
  void keep(const WrongValue& example) {
    examples.insert(std::ranges::upper_bound(examples, example.position, {}, &WrongValue::position), example);
    if (examples.size() > max_examples) examples.pop_back();
  }
};

/// One pass over one material's tables. Its parts hand in their findings from many threads.
class Pass {
 public:
  /// `on_done(positions)` hears of progress, one call at a time, and may throw to end the pass.
  Pass(const Tablebase& tablebase, Material material, Distances distances, std::function<void(std::uint64_t)> on_done)
      : tablebase(tablebase), material(material), distances(distances), on_done_(std::move(on_done)) {}

  [[nodiscard]] CheckedValue probe(const Position& position) const {
    return probe_checked(tablebase, position, distances);
  }

  void hand_in(const Findings& part) {
    const std::scoped_lock lock(mutex_);
    findings_.merge(part);
    on_done_(part.positions);
  }
  /// For when the pass is over.
  [[nodiscard]] const Findings& findings() const { return findings_; }

  const Tablebase& tablebase;
  const Material material;
  const Distances distances;

 private:
  std::function<void(std::uint64_t)> on_done_;
  std::mutex mutex_;
  Findings findings_;
};

}  // namespace crownhead
