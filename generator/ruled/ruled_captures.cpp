#include "generator/ruled/ruled_captures.hpp"

#include "crownhead/rules/move_generator.hpp"
#include "generator/ruled/grid_words.hpp"

namespace crownhead {

RuledCaptures::RuledCaptures(RuledTables& tables, Material material, bool with_runs)
    : build_(tables.build()),
      index_(build_.index(material)),
      limits_(limits_of(tables.rules(), material)),
      waiter_runs_(tables.rules(), material.waiter) {
  bool any_varies = false;
  const auto captures = [&](Entries bound) {
    return build_.solved().captures(material, [&](Material table) {
      const EntrySheet& own =
          smaller_.try_emplace(table, build_.index(table), tables.finished(table)).first->second.sheet;
      const bool varies = (with_runs && own.entries.runs().count() > 1) || limits_.runs_on_into(own.entries.limits());
      any_varies = any_varies || varies;
      return varies ? tables.bound(table, bound) : own.sheet;
    });
  };
  worst_ = captures(Entries::worst);
  if (any_varies) best_ = captures(Entries::best);
}

RuledCaptures::Scores RuledCaptures::play(IndexRange rows, IndexRange columns) const {
  SolvedTables& solved = build_.solved();
  return {solved.capture_scores(*worst_, rows, columns),
          best_ ? std::optional(solved.capture_scores(*best_, rows, columns)) : std::nullopt};
}

RuledCaptures::Varying RuledCaptures::varying(const Scores& scores, IndexRange rows, IndexRange columns) const {
  Varying varying{static_cast<std::size_t>(limits_.is_ending() ? limits_.ending + 1 : waiter_runs_.count())};
  const int strip = scores.worst.strip;
  const std::size_t width = strip / 64;
  for (ArmyIndex column = columns.begin; scores.best && column < columns.end; column += strip) {
    const std::uint64_t* worst = words_from(scores.worst.base, strip, 2, {rows.begin, column});
    const std::uint64_t* best = words_from(scores.best->base, strip, 2, {rows.begin, column});
    for (ArmyIndex row = rows.begin; row < rows.end; ++row, worst += 2 * width, best += 2 * width) {
      for (std::size_t word = 0; word < width; ++word) {
        std::uint64_t rest = (worst[word] ^ best[word]) | (worst[width + word] ^ best[width + word]);
        for (; rest != 0; rest &= rest - 1) varying.cells.push_back({row, column + 64 * word + std::countr_zero(rest)});
      }
    }
  }
  varying.scores.resize(varying.cells.size() * varying.entries);
  for (std::size_t nth = 0; nth < varying.cells.size(); ++nth) {
    score_by_entry(*index_.unrank(varying.cells[nth]),
                   std::span(varying.scores).subspan(nth * varying.entries, varying.entries));
  }
  return varying;
}

void RuledCaptures::score_by_entry(const Position& position, std::span<std::uint8_t> scores) const {
  for (const Move& move : legal_captures(build_.variant(), position)) {
    const Position next = crownhead::play(position, move);
    if (!build_.variant().is_in_play(next)) continue;  // worth the same in every entry, so the worst has it
    const Smaller& smaller = smaller_.at(Material::of(next));
    const TableEntries& entries = smaller.sheet.entries;
    const TableCell cell = smaller.index.rank(next);
    const TableCell turned{cell.column, cell.row};
    const BlockCell place = smaller.sheet.sheet->grid().within_block(turned);
    Pager::Lease lease(build_.pager());
    with_width(smaller.index.rows().strip() / 64, [&](auto width) {
      for (int entry = limits_.is_ending() ? 1 : 0; entry < std::ssize(scores); ++entry) {
        const KingRun run = waiter_runs_.run_of(position.black.kings, Colour::black, limits_.is_ending() ? 0 : entry);
        const int state = entries.runs().state_of(next.black.kings, Colour::black, run);
        std::uint64_t later = 0;
        const auto row =
            smaller.sheet.read<width>(lease, turned, place.row, entries.after_move(limits_, entry, state), later);
        const auto bit = [&](std::size_t plane) {
          return row[plane * width + place.column / 64] >> place.column % 64 & 1;
        };
        scores[entry] |= bit(0) | bit(1) << 1;
      }
    });
  }
}

}  // namespace crownhead
