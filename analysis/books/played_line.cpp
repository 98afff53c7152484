#include "analysis/books/played_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/text.hpp"

namespace crownhead {

namespace {

bool sets_up_counts(const RuleChoice& choice, const Variant& variant, const PdnLine& line) {
  return std::ranges::any_of(line.moves, [&](const PdnMove& move) {
    try {
      if (move.kind == PdnMove::Kind::setup && choice.takes_for_a_game(variant, move.text)) return true;
    } catch (const IllegalPosition&) {
      return false;  // the replay reports it
    }
    return std::ranges::any_of(move.variations,
                               [&](const PdnLine& other) { return sets_up_counts(choice, variant, other); });
  });
}

}  // namespace

const DrawRules& rules_of(Oracles& oracles, const GameReading& reading, const PdnGame& game) {
  const RuleChoice& choice = oracles.choice(reading.variant, lower_case(trimmed(game.tag("DrawRules"))));
  const bool is_whole_game = start_of(reading.written, game).occupied() == reading.written.start().occupied();
  if (is_whole_game || sets_up_counts(choice, reading.written, game.main)) return choice.for_games();
  return choice.for_fen(reading.written, first_setup(game)->text);
}

GameState start_of(const Referee& referee, const PdnGame& game) {
  const std::optional<PdnMove> setup = first_setup(game);
  const Position position = start_of(referee.variant(), game);
  return setup ? parse_fen(referee, setup->text) : referee.start(position);
}

bool PlayedLine::has_moves() const {
  return std::ranges::any_of(steps, [](const LineStep& step) { return step.move.has_value(); });
}

PlayedLine play_line(const Referee& referee, const GameState& start, const PdnLine& line) {
  const Replay bare = replay(referee.variant(), start.position, line);
  PlayedLine played{.end = start};
  auto move = bare.moves.begin();
  auto setup = bare.setups.begin();
  for (std::size_t index = 0; index < line.moves.size(); ++index) {
    if (referee.drawn_by(played.end)) return {std::move(played.steps), played.end, true, bare.fault};
    const PdnMove& written = line.moves[index];
    try {
      if (setup != bare.setups.end() && setup->index == index) {
        if (written.kind == PdnMove::Kind::setup) {
          const bool has_counts = referee.rules().any() && !is_null_move(written);
          played.end = has_counts ? parse_fen(referee, written.text) : referee.start(setup->position);
        }
        played.steps.push_back({(setup++)->index, played.end});
      } else if (move != bare.moves.end() && move->index == index) {
        if (referee.bars(played.end, move->move)) {
          throw IllegalMove(fmt::format(
              "{}{} breaks the king limit: a side with a man may make at most {} moves running with one king",
              written.number.empty() ? "" : written.number + ' ',
              move_text(referee.variant(), move->before, move->move), referee.rules().king_limit));
        }
        played.steps.push_back({index, played.end, move->move, move->certain});
        played.end = referee.after(played.end, (move++)->move);
      }
    } catch (const InvalidInput& fault) {
      return {std::move(played.steps), played.end, false, PdnFault{written.line, fault.what()}};
    }
  }
  played.whole = bare.whole;
  played.fault = bare.fault;
  return played;
}

}  // namespace crownhead
