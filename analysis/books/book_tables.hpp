#pragma once

#include <map>

#include "crownhead/analysis/book.hpp"
#include "oracle/build_hint.hpp"

namespace crownhead {

/// A table that a book lacks, and what it takes with all that is missing behind it.
struct LackingTable {
  const Tablebase* tablebase;  ///< of its variant and draw rules
  TableId table;
  std::uint64_t games;  ///< that wait for it
  BuildHint hint;       ///< it has an obstacle if the table is not to be built
};

/// The tables that would give a value to a book's problems, and to the ends of its games.
class BookTables {
 public:
  /// As for a BookJudge. The budget has the limit on one build's CPU time.
  BookTables(Library library, Variant variant, const BookOptions& options)
      : variant_(std::move(variant)),
        force_variant_(options.force_variant),
        oracles_(std::move(library), options.budget, options.draw_rules) {}

  /// A game that cannot be read needs nothing.
  void add(const PdnGame& game);

  /// Cheapest first, by what the folder has now.
  [[nodiscard]] std::vector<LackingTable> lacking() const;
  /// Builds the cheapest table that fits, for as long as there is one. Throws as generate() does.
  void build() const;

 private:
  Variant variant_;
  bool force_variant_;
  Oracles oracles_;
  std::map<const Tablebase*, std::map<GameState, std::uint64_t>> games_;
};

}  // namespace crownhead
