#pragma once

#include <functional>
#include <map>
#include <memory>

#include "analysis/build_hint.hpp"
#include "crownhead/analysis/book.hpp"

namespace crownhead {

/// A table that a book lacks, and what it takes with all that is missing behind it.
struct NeededTable {
  const Variant* variant;
  TableId table;
  std::uint64_t games;  ///< that wait for it
  BuildHint hint;       ///< it has an obstacle if the table is not to be built
};

/// The tables that would give a value to a book's problems, and to the ends of its games.
class BookNeeds {
 public:
  /// The variant is taken as by BookJudge.
  BookNeeds(std::filesystem::path folder, Variant variant, bool force_variant)
      : folder_(std::move(folder)), variant_(std::move(variant)), force_variant_(force_variant) {}

  /// A game that cannot be read needs nothing.
  void add(const PdnGame& game);

  /// Cheapest first, by what the folder has now. `options` has the limit on one build's CPU time.
  [[nodiscard]] std::vector<NeededTable> priced(const OnDemandOptions& options) const;

  /// Builds the cheapest table that fits, for as long as there is one. Throws as generate() does.
  void build(const OnDemandOptions& options) const;

 private:
  struct WaitingGames {
    Tablebase tablebase;
    std::map<Position, std::uint64_t> games;
  };

  std::filesystem::path folder_;
  Variant variant_;
  bool force_variant_;
  std::map<std::string, WaitingGames> by_variant_;
};

}  // namespace crownhead
