#pragma once

#include "probe/open_table.hpp"
#include "probe/open_tables.hpp"
#include "rules/capture_test.hpp"

namespace crownhead {

/// Plain values of legal positions: from the tables, and by a search over what the files leave out.
class Tablebase::Prober {
 public:
  Prober(std::filesystem::path folder, Variant variant, std::shared_ptr<TableMemory> memory)
      : store_(std::move(folder), variant, std::move(memory)),
        referee_(std::move(variant)),
        tables_(store_, referee_.rules()),
        can_capture_(store_.variant) {}

  [[nodiscard]] TableStore& store() { return store_; }
  [[nodiscard]] OpenTables<OpenTable>& tables() { return tables_; }
  [[nodiscard]] VisitCounts& counts() { return counts_; }
  [[nodiscard]] const Variant& variant() const { return store_.variant; }
  [[nodiscard]] const Referee& referee() const { return referee_; }

  /// Null if it is missing, unless the access is to insist.
  [[nodiscard]] const OpenTable* table(TableId id, FileAccess access) {
    const OpenTable* const open = id.material.piece_count() <= max_pieces ? tables_.if_open(id) : nullptr;
    return open != nullptr ? open : open_table(id, access);
  }

  [[nodiscard]] std::optional<Outcome> counted_wdl(const Position& position, FileAccess access) {
    Visit visit{access};
    const std::optional<Outcome> outcome = wdl(position, visit);
    counts_.add(visit, outcome.has_value());
    return outcome;
  }
  /// The same for many, whose waits for memory overlap.
  void wdl(std::span<const Position> positions, std::span<std::optional<Outcome>> outcomes, FileAccess access);

  /// As Tablebase::probe, with the distances that are asked for.
  [[nodiscard]] Value value(const Position& position, bool dtw, bool dtc);

  [[nodiscard]] bool is_stored(const Position& position) const {
    return variant().is_in_play(position) && !(variant().rules().compulsory_capture && can_capture_(position));
  }

  [[nodiscard]] std::optional<Outcome> wdl(const Position& position, Visit& visit) {
    return search(position, visit, any_outcome);
  }
  /// Needs the outcome, which is not a draw, since that decides which replies count. Nothing if a table is missing.
  [[nodiscard]] std::optional<Plies> distance(const Position& position, Outcome outcome, Metric metric, Visit& visit);
  /// Of a stored position whose table and cell are known.
  [[nodiscard]] std::optional<Outcome> wdl(const Position& position, const OpenTable& table, TableCell cell,
                                           Visit& visit);

 private:
  /// What a search has to tell apart. An outcome beyond either end may come back as that end.
  struct Window {
    Outcome worst;
    Outcome best;
    int depth;

    [[nodiscard]] Window of_reply() const { return {reversed(best), reversed(worst), depth + 1}; }
  };

  static constexpr Window any_outcome{Outcome::loss, Outcome::win, 0};

  [[nodiscard]] const OpenTable* open_table(TableId id, FileAccess access);
  [[nodiscard]] std::optional<Outcome> search(const Position& position, Visit& visit, Window window);
  [[nodiscard, gnu::always_inline]] inline std::optional<Outcome> stored_wdl(const Position& position,
                                                                             const OpenTable& table, TableCell cell,
                                                                             Visit& visit, Window window);
  [[nodiscard]] std::optional<Outcome> best_reply(const Position& position, Visit& visit, Window window);
  /// For a stored position that is known to be no loss.
  [[nodiscard]] std::optional<Outcome> win_or_draw(const Position& position, Visit& visit, int depth);
  [[nodiscard]] std::optional<Plies> distance_by_moves(const Position& position, Outcome outcome, Metric metric,
                                                       Visit& visit);

  TableStore store_;
  Referee referee_;
  OpenTables<OpenTable> tables_;
  CaptureTest can_capture_;
  VisitCounts counts_;
};

}  // namespace crownhead
