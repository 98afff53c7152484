#include "verify/rows/row_play.hpp"

namespace crownhead::checking {

const BlockReader& RowPlay::table_of(Force black, Force white) {
  const Material material{black, white};
  for (const auto& [open, table] : open_) {
    if (open == material) return *table;
  }
  return *open_.emplace_back(material, &tables_.table(material)).second;
}

const Replies& RowPlay::replies_at(const BlockReader& table, TableCell cell, Wanted wanted) {
  const std::uint64_t block = table.grid().block_of(cell);
  const std::uint64_t key = TableRows::key_of(table, block, wanted);
  Recent& recent = recent_[(key * 0x9E3779B97F4A7C15 >> 55) % recent_.size()];
  if (recent.key != key) recent = {key, tables_.replies(table, block, depth_, wanted)};
  return *recent.replies;
}

RowOutcomes RowPlay::outcomes_of(const Best& best, const Cells& positions) const {
  if (columns_.variant().outcome_without_moves() == Outcome::loss) return {best.wins, positions - best.holds};
  return {best.wins | (positions - best.moves), best.moves - best.holds};
}

RowOutcomes RowPlay::forced(const Army& white, const Cells& positions) {
  Best best;
  play_captures(white, positions, best);
  return outcomes_of(best, positions);
}

RowPlay::Due RowPlay::unforced(const Army& white, std::span<const ArmyStep> steps, const Cells& positions) {
  Best best;
  if (!columns_.variant().rules().compulsory_capture) play_captures(white, positions, best);
  for (const ArmyStep& step : steps) {
    if (step.advances) play_step(white, step, positions, best);
  }
  const Cells wins_for_good = best.wins;
  for (const ArmyStep& step : steps) {
    if (!step.advances) play_step(white, step, positions, best);
  }
  return {outcomes_of(best, positions), best.wins - wins_for_good};
}

void RowPlay::play_step(const Army& white, const ArmyStep& step, const Cells& positions, Best& best) {
  const Cells legal = positions - best.wins - columns_.occupying(step.path);
  if (!legal.any()) return;
  best.moves |= legal;
  if (step.move.crowns && columns_.variant().rules().first_king_wins) return best.win(legal);
  const Force force = Force::of(white);
  const BlockReader& table = table_of(columns_.force(), step.move.crowns ? force.crowned() : force);
  const TableCell cell{columns_.places().begin,
                       step.move.crowns ? table.index().columns().rank(play({white}, step.move).white) : step.place};
  const Replies& replies = replies_at(table, cell, after_steps_);
  const std::size_t row = table.grid().within_block(cell).column;
  best.holds |= legal - replies.wins.get(row);
  best.wins |= legal & replies.losses.get(row);
}

void RowPlay::play_captures(const Army& white, const Cells& positions, Best& best) {
  list_row_captures(columns_, white, positions, captures_);
  for (const RowCapture& capture : captures_) play_capture(capture, best);
}

void RowPlay::play_capture(const RowCapture& capture, Best& best) {
  const Cells cells = capture.cells - best.wins;
  if (!cells.any()) return;
  best.moves |= cells;
  const Force taken = Force::of(capture.victims);
  const Force left{columns_.force().kings - taken.kings, columns_.force().men - taken.men};
  if (left.size() == 0 && columns_.variant().outcome_without_moves() == Outcome::win) return;
  const bool has_first_king = columns_.variant().rules().first_king_wins && !capture.white.kings.empty();
  if (left.size() == 0 || has_first_king) return best.win(cells);

  const BlockReader& table = table_of(left, Force::of(capture.white));
  const ArmyIndex white = table.index().columns().rank(capture.white);
  const auto rank_remains = [&](std::size_t column) {
    const Army& black = columns_.army(column);
    return table.index().rows().rank({black.men - capture.victims.men, black.kings - capture.victims.kings},
                                     Colour::black);
  };
  const std::size_t width = columns_.places().size();
  places_without_.resize(columns_.variant().board().square_count() * width);
  ArmyIndex* const known = taken.size() == 1 ? &places_without_[capture.victims.all().first().index * width] : nullptr;

  IndexRange strip;
  const std::uint64_t* wins = nullptr;
  const std::uint64_t* losses = nullptr;
  cells.for_each([&](std::size_t column) {
    if (known != nullptr && known[column] == 0) known[column] = rank_remains(column) + 1;
    const ArmyIndex black = known != nullptr ? known[column] - 1 : rank_remains(column);
    if (!strip.contains(black)) {
      const Replies& replies = replies_at(table, {black, white}, Wanted::all);
      const BlockCell within = table.grid().within_block({black, white});
      strip = {black - within.row, black - within.row + table.grid().shape().rows()};
      wins = replies.wins.row(within.column);
      losses = replies.losses.row(within.column);
    }
    const std::size_t bit = black - strip.begin;
    best.holds.words[column / 64] |= (~wins[bit / 64] >> bit % 64 & 1) << column % 64;
    best.wins.words[column / 64] |= (losses[bit / 64] >> bit % 64 & 1) << column % 64;
  });
}

}  // namespace crownhead::checking
