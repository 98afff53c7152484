#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "analysis/find/mirror_images.hpp"
#include "crownhead/analysis/find.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "indexing/table_index.hpp"

namespace crownhead {

struct FilteredBlock;

/// Returns the material. Throws InvalidInput, or MissingTable for the tables that the filter needs.
Material scannable(const Tablebase& tablebase, Material material, const Filter& filter, bool needs_lengths = false);

/// Goes through the positions that pass a filter, in parallel but with a result that does not depend on the threads.
class Scan {
 public:
  /// Is told the share of the table that lies behind, now and then.
  using Listener = std::function<void(double share)>;

  /// Throws as scannable() does.
  Scan(const Tablebase& tablebase, Material material, const Filter& filter, const FindOptions& options,
       bool needs_lengths = false);

  [[nodiscard]] const TableIndex& index() const { return index_; }
  /// Whether the scan would give this position.
  [[nodiscard]] bool accepts(const Position& position) const {
    return is_first_image(position) && passes(tablebase_, filter_, position);
  }

  /// Each small part of the table gets a `Part` of its own and `add(part, position)` for every match, on any thread.
  /// Then `take(part)` is called for the parts in order, on the caller's thread, until it returns false.
  /// No `add` runs during a `take`. An `add` with a third parameter is also given the position's outcome.
  /// Says whether it came to the end.
  template <class Part, class Add, class Take>
  bool run(Add add, Take take, const Listener& listener = {}) const {
    std::vector<Part> parts;
    constexpr bool wants_outcomes = std::is_invocable_v<Add, Part&, const Position&, Outcome>;
    return for_each_batch(wants_outcomes, listener, [&](std::span<const Portion> portions) {
      parts.assign(portions.size(), Part{});
      parallel_for(parts.size(), [&](std::size_t nth) {
        for_each_match(portions[nth], [&](const Position& position, [[maybe_unused]] std::size_t cell) {
          if constexpr (wants_outcomes) {
            add(parts[nth], position, outcome_of(portions[nth], position, cell));
          } else {
            add(parts[nth], position);
          }
        });
      });
      return std::ranges::all_of(parts, std::ref(take));
    });
  }

  [[nodiscard]] OutcomeCounts count(const Listener& listener = {}) const;

 private:
  /// Some rows of a block, and the words of its masks that they take.
  struct Portion {
    const FilteredBlock* block;
    IndexRange rows;
    IndexRange words;
  };

  bool for_each_batch(bool wants_outcomes, const Listener& listener,
                      const std::function<bool(std::span<const Portion>)>& work) const;
  /// A match comes with its place in the block.
  void for_each_match(const Portion& portion, const std::function<void(const Position&, std::size_t)>& visit) const;
  [[nodiscard]] Outcome outcome_of(const Portion& portion, const Position& position, std::size_t cell) const;
  [[nodiscard]] OutcomeCounts count_portion(const Portion& portion) const;
  [[nodiscard]] bool is_first_image(const Position& position) const;

  const Tablebase& tablebase_;
  const Filter& filter_;
  const FindOptions& options_;
  TableIndex index_;
  std::vector<BoardSymmetry> symmetries_;  ///< none unless the matches are to be distinct
};

}  // namespace crownhead
