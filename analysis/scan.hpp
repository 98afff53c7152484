#pragma once

#include <algorithm>
#include <vector>

#include "crownhead/analysis/find.hpp"
#include "crownhead/indexing/table_index.hpp"
#include "crownhead/platform/parallel.hpp"

namespace crownhead {

/// Goes through the positions that pass a filter, in parallel but with a result that does not depend on the threads.
class Scan {
 public:
  /// Throws InvalidInput, or MissingTable unless all the tables behind the material are there.
  Scan(const Tablebase& tablebase, Material material, const Filter& filter, const FindOptions& options,
       bool needs_lengths = false);

  /// Each small part of the table gets a `Part` of its own and `add(part, position)` for every match, on any thread.
  /// Then `take(part)` is called for the parts in order, on the caller's thread, until it returns false.
  template <class Part, class Add, class Take>
  void run(Add add, Take take) const {
    const std::size_t count = rows_.size() * columns_.size();
    const std::size_t most =
        4 * static_cast<std::size_t>(options_.threads > 0 ? options_.threads : available_threads());
    std::vector<Part> parts;
    with_threads(options_.threads, [&] {
      for (std::size_t first = 0; first < count; first += parts.size()) {
        if (options_.stop.stop_requested()) throw Cancelled("the search was stopped");
        // The first batches are small, since a few matches are often all that is wanted.
        parts.assign(std::min({first + 1, most, count - first}), Part{});
        parallel_for(parts.size(), [&](std::size_t nth) {
          for_each_match(first + nth, [&](const Position& position) { add(parts[nth], position); });
        });
        if (!std::ranges::all_of(parts, std::ref(take))) return;
      }
    });
  }

 private:
  void for_each_match(std::size_t part, const std::function<void(const Position&)>& visit) const;

  const Tablebase& tablebase_;
  const Filter& filter_;
  const FindOptions& options_;
  TableIndex index_;
  // Only those runs that hold an army which may pass:
  std::vector<IndexRange> rows_;
  std::vector<IndexRange> columns_;
};

}  // namespace crownhead
