#include "analysis/reasons/merits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "analysis/find/regions.hpp"
#include "analysis/pages/words.hpp"
#include "analysis/reasons/forced_play.hpp"
#include "crownhead/analysis/claim.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

/// With more pieces than this, what is left is no ending that a player would name.
constexpr int most_pieces_named = 8;

/// Where the books want a king: a flying one on the long diagonal, and a short one that defends in a double corner.
struct KingPost {
  ReasonKind kind;
  std::string_view name;
  SquareSet squares;

  [[nodiscard]] bool is_held(const Position& after) const { return after.waiter().kings.intersects(squares); }
};

KingPost post_in(const Variant& variant, Outcome result) {
  if (variant.rules().losing || !variant.has_kings()) return {ReasonKind::long_diagonal, "", {}};
  if (variant.flies(Piece::king))
    return {ReasonKind::long_diagonal, "the long diagonal", long_diagonal(variant.board())};
  return {ReasonKind::double_corner, "a double corner",
          result == Outcome::draw ? double_corners(variant.board()) : SquareSet{}};
}

/// Some moves leave no king at the post, and each of them is known to be worse.
bool is_needed(const MoveSetting& setting, const KingPost& post, Outcome result) {
  MoveList others = setting.referee.moves(setting.state);
  others.erase_if([&](const Move& move) { return post.is_held(play(setting.state.position, move)); });
  return !others.empty() &&
         std::ranges::all_of(others, [&](const Move& move) { return setting.worth_of(move).at_most < result; });
}

/// The name of the books' position, with either colours, if they give it this value.
std::optional<std::string> classic_named(const Variant& variant, const Position& position, Outcome wdl) {
  const Position other_way = turned(variant.board(), position);
  for (const Claim& claim : bundled_claims()) {
    const auto* const play = std::get_if<PlayClaim>(&claim.about);
    if (claim.classic && (play->position == position || play->position == other_way) && play->wdl == wdl &&
        claim.variant.rules() == variant.rules()) {
      return claim.name.substr(0, claim.name.find(','));
    }
  }
  return std::nullopt;
}

class MeritSearch {
 public:
  MeritSearch(const MoveSetting& setting, const Move& move, Outcome result)
      : setting_(setting),
        referee_(setting.referee),
        variant_(setting.referee.variant()),
        move_(move),
        result_(result),
        side_(setting.state.position.to_move),
        after_(referee_.after(setting.state, move)),
        play_(referee_, setting.known, side_, result) {
    for (const Move& other : referee_.moves(setting.state)) {
      if (setting.worth_of(other).at_most < result) worse_.push_back(other);
    }
  }

  std::vector<Reason> run() {
    const std::optional<Skirmish> skirmish = play_.skirmish(setting_.state, move_);
    if (!skirmish) return {};
    const bool is_quiet = skirmish->moves.size() == 1 && !move_.is_capture();
    const std::vector<Move> line(skirmish->moves.begin() + 1, skirmish->moves.end());
    if (!is_quiet) add_material(*skirmish, line);
    add_classic(skirmish->end, line);
    add_tempo(skirmish->end, line);
    if (is_quiet && !variant_.rules().losing) add_quiet_merits();
    std::ranges::stable_sort(reasons_, {}, &Reason::kind);
    return reasons_;
  }

 private:
  [[nodiscard]] std::string_view other_side() const { return name_of(opponent(side_)); }

  [[nodiscard]] std::string moves_text(const Position& from, std::span<const Move> line) const {
    return fmt::to_string(fmt::join(line_text(setting_.written, from, line), " "));
  }

  [[nodiscard]] static std::string balance_words(const Skirmish& skirmish) {
    if (skirmish.given.size() == 0) return force_words(skirmish.taken);
    return force_words(skirmish.taken) + " for " + force_words(skirmish.given);
  }

  /// For the side that made the move.
  [[nodiscard]] std::optional<Outcome> result_of(const GameState& state) const {
    const Proof proof = setting_.known(state);
    return (state.position.to_move == side_ ? proof : reversed(proof)).outcome();
  }

  [[nodiscard]] std::string ending_words(const GameState& end) const {
    const Position& position = end.position;
    const std::optional<Outcome> result = result_of(end);
    if (!result || !position.has_both_sides() || position.piece_count() > most_pieces_named) return "";
    return fmt::format(", and leaves {} against {}, {}", force_words(Force::of(position.army(side_))),
                       force_words(Force::of(position.army(opponent(side_)))),
                       result == Outcome::win ? "a win" : "a draw");
  }

  void add_material(const Skirmish& skirmish, const std::vector<Move>& line) {
    const std::string moves = line.empty() ? "" : " (" + moves_text(after_.position, line) + ')';
    if (skirmish.gain() > 0) {
      if (variant_.rules().losing) return;
      const bool is_shot = !move_.is_capture();
      reasons_.push_back(
          {is_shot ? ReasonKind::shot : ReasonKind::gain,
           fmt::format("{} {}{}", is_shot ? "is a shot that takes" : "takes", balance_words(skirmish), moves), line});
    } else if (skirmish.gain() == 0) {
      reasons_.push_back({ReasonKind::exchange,
                          fmt::format("{} an exchange{}{}", move_.is_capture() ? "makes" : "forces", moves,
                                      ending_words(skirmish.end)),
                          line});
    } else if (!worse_.empty() || variant_.rules().losing) {
      const std::string back = skirmish.taken.size() == 0 ? "" : " for " + force_words(skirmish.taken);
      reasons_.push_back(
          {ReasonKind::sacrifice,
           fmt::format("gives up {}{}{}{}", force_words(skirmish.given), back, moves, ending_words(skirmish.end)),
           line});
    }
  }

  void add_classic(const GameState& end, const std::vector<Move>& line) {
    const std::optional<Outcome> wdl = setting_.known(end).outcome();
    const std::optional<std::string> name = wdl ? classic_named(variant_, end.position, *wdl) : std::nullopt;
    if (name) reasons_.push_back({ReasonKind::classic, "reaches " + *name, line});
  }

  [[nodiscard]] bool is_calm(const Position& position) const {
    return variant_.is_in_play(position) && !can_capture(variant_, position) &&
           !can_capture(variant_, position.passed());
  }

  [[nodiscard]] bool holds_opposition(const Position& position) const {
    return variant_.board().checkered() && position.white.all().size() == position.black.all().size() &&
           has_opposition(variant_, position) == (position.to_move == side_);
  }

  // Both need the tables to say that the same pieces, with the other side to move, give a worse result.
  void add_tempo(const GameState& end, const std::vector<Move>& line) {
    if (!is_calm(end.position) || referee_.moves(end).empty()) return;
    const std::optional<Outcome> as_it_is = result_of(referee_.start(end.position));
    const std::optional<Outcome> passed = result_of(referee_.start(end.position.passed()));
    if (as_it_is != result_ || !passed || passed >= result_) return;
    // A flying king can lose a move at will.
    const bool has_fliers =
        variant_.flies(Piece::king) && !(end.position.white.kings | end.position.black.kings).empty();
    if (holds_opposition(end.position) && !has_fliers && !variant_.rules().losing) {
      reasons_.push_back({ReasonKind::opposition,
                          holds_opposition(setting_.state.position) ? "keeps the opposition" : "gains the opposition",
                          line});
    } else if (end.position.to_move != side_)
      reasons_.push_back({ReasonKind::zugzwang, fmt::format("puts {} in zugzwang", other_side()), line});
  }

  void add_quiet_merits() {
    if (referee_.moves(after_).empty()) {
      if (!referee_.drawn_by(after_)) {
        reasons_.push_back(variant_.is_won_by_king(after_.position)
                               ? Reason{ReasonKind::runaway, "crowns first"}
                               : Reason{ReasonKind::block, fmt::format("leaves {} without a move", other_side())});
      }
      return;
    }
    const std::optional<Skirmish> trap = play_.trap(after_);
    if (trap) {
      reasons_.push_back({ReasonKind::gain,
                          fmt::format("wins a piece whatever {} plays (as in {})", other_side(),
                                      moves_text(after_.position, trap->moves)),
                          trap->moves});
    }
    if (worse_.empty()) return;
    add_post();
    if (setting_.state.position.mover().men.contains(move_.from) && !variant_.crowning_squares(side_).empty() &&
        !move_.crowns && play_.runs_through(after_, move_.to)) {
      reasons_.push_back({ReasonKind::runaway, "runs for a king, and cannot be stopped"});
    }
    if (trap) return;
    add_hold();
    add_threat();
    add_guard();
  }

  void add_post() {
    const KingPost post = post_in(variant_, result_);
    if (!(after_.position.waiter().kings & post.squares).contains(move_.to) || !is_needed(setting_, post, result_))
      return;
    const bool was_held = setting_.state.position.mover().kings.intersects(post.squares);
    reasons_.push_back({post.kind, fmt::format("{} {}", was_held ? "keeps" : "takes", post.name)});
  }

  // A hold that a worse move has too explains nothing.
  void add_hold() {
    SquareSet held = play_.held_pieces(after_);
    const ForcedPlay any_way(referee_, setting_.known, side_, Outcome::loss);
    if (!held.empty()) held -= any_way.held_pieces(referee_.start(setting_.state.position.passed()));
    for (const Move& other : worse_) {
      const GameState after = referee_.after(setting_.state, other);
      if (!held.empty() && !can_capture(variant_, after.position)) held -= any_way.held_pieces(after);
    }
    if (held.empty()) return;
    const Square square = *held.begin();
    reasons_.push_back({ReasonKind::block, fmt::format("holds the {} on {}, which has no safe move",
                                                       after_.position.mover().kings.contains(square) ? "king" : "man",
                                                       square_name(setting_.written, square))});
  }

  /// What a side could gain, and win by, if it were its turn.
  [[nodiscard]] std::optional<Skirmish> threat_in(const Position& position, Outcome result) const {
    return ForcedPlay(referee_, setting_.known, position.to_move, result).best_gain(referee_.start(position));
  }

  void add_threat() {
    const Position passed = after_.position.passed();
    const std::optional<Skirmish> threat = threat_in(passed, result_);
    if (!threat || play_.best_gain(setting_.state)) return;
    reasons_.push_back(
        {ReasonKind::threat,
         fmt::format("threatens {}, which takes {}", moves_text(passed, threat->moves), balance_words(*threat)),
         threat->moves});
  }

  void add_guard() {
    const Position passed = setting_.state.position.passed();
    const Outcome harm = result_ == Outcome::win ? Outcome::draw : Outcome::win;
    const std::optional<Skirmish> threat = threat_in(passed, harm);
    if (!threat) return;
    reasons_.push_back(
        {ReasonKind::guard, fmt::format("meets the threat of {}", moves_text(passed, threat->moves)), threat->moves});
  }

  const MoveSetting& setting_;
  const Referee& referee_;
  const Variant& variant_;
  Move move_;
  Outcome result_;
  Colour side_;
  GameState after_;
  ForcedPlay play_;
  MoveList worse_;
  std::vector<Reason> reasons_;
};

}  // namespace

std::vector<Reason> merits_of(const MoveSetting& setting, const Move& move, Outcome result) {
  return MeritSearch(setting, move, result).run();
}

std::optional<Reason> post_given_up(const MoveSetting& setting, const Move& mistake, Outcome result) {
  const KingPost post = post_in(setting.referee.variant(), result);
  const Position& position = setting.state.position;
  if (!(position.mover().kings & post.squares).contains(mistake.from) || post.is_held(play(position, mistake)) ||
      !is_needed(setting, post, result)) {
    return std::nullopt;
  }
  return Reason{post.kind, fmt::format("leaves {}", post.name)};
}

}  // namespace crownhead
