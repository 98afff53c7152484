#include "search/learned/self_play.hpp"

#include "compression/learned/bit_store.hpp"

namespace crownhead::searching {
namespace {

// These were tuned on English and international draughts, with the tables up to 6 pieces.
constexpr int pieces_beyond_tables = 5;
constexpr float share_of_whole_games = 0.03F;
constexpr int plies_near_tables = 20;
constexpr std::size_t longest_game = 300;
constexpr float share_of_random_moves = 0.1F;
constexpr float share_of_focused_games = 0.5F;
/// A proof has to meet every move, however poor.
constexpr float share_of_random_moves_in_focus = 0.25F;
/// Moves whose work differs by less than this are all tried.
constexpr float whim = 2;
/// How far the rest of a game counts against the guess at the move that was played.
constexpr float trust_in_game = 0.7F;
constexpr int most_captures = 12;

/// What a choice among some moves comes to. One move is enough to show a win or a draw, and all must be refuted to
/// show the opposite.
class Choice {
 public:
  void add(const Prospects& reply) {
    best_.win = std::min(best_.win, reply.loss);
    best_.no_loss = std::min(best_.no_loss, reply.no_win);
    best_.no_win = std::max(best_.no_win, reply.no_loss);
    best_.loss = std::max(best_.loss, reply.win);
    best_.points = std::max(best_.points, 1 - reply.points);
    all_draws_ += std::exp2(reply.no_loss);
    all_wins_ += std::exp2(reply.win);
  }

  /// Sums count a position once for each way to it, so they level off at `hard`. Beyond that, each ply makes a win a
  /// little less likely, or play that goes round in a circle would keep whatever value it began with.
  [[nodiscard]] Prospects prospects() const {
    constexpr float fading = 0.02F;
    const auto sum = [](float hardest, float all) {
      return hardest + (std::log2(all) - hardest) * std::max(0.F, 1 - hardest / Prospects::hard);
    };
    Prospects whole = best_;
    whole.no_win = sum(best_.no_win, all_draws_) - fading * std::max(0.F, best_.no_win - Prospects::hard);
    whole.loss = sum(best_.loss, all_wins_) + fading * (Prospects::hopeless - std::max(best_.loss, Prospects::hard));
    whole.points += fading / 2 * (0.5F - whole.points);
    return whole;
  }

 private:
  Prospects best_ = Prospects::of(Outcome::loss);
  float all_draws_ = 0;
  float all_wins_ = 0;
};

}  // namespace

SelfPlay::SelfPlay(const LearnedEvaluation& evaluation, const Tablebase& tables, int table_pieces,
                   const std::optional<Position>& focus, std::uint64_t seed)
    : evaluation_(evaluation),
      variant_(evaluation.variant()),
      tables_(tables),
      table_pieces_(table_pieces),
      can_capture_(evaluation.capture_test()),
      focus_(focus),
      dice_(scrambled(seed)) {}

void SelfPlay::play_game(std::vector<Example>& examples) {
  turns_.clear();
  replies_.clear();
  const Colour attacker = below(2) == 0 ? Colour::white : Colour::black;
  try {
    is_focused_ = focus_ && chance() < share_of_focused_games;
    std::optional<Position> position = is_focused_                       ? opening(*focus_)
                                       : chance() < share_of_whole_games ? opening(variant_.start())
                                                                         : scattered();
    for (int near = 0; position && near < plies_near_tables * (is_focused_ ? 3 : 1) && turns_.size() < longest_game;) {
      near += position->piece_count() <= table_pieces_ + pieces_beyond_tables ? 1 : 0;
      position = take_turn(*position, position->to_move == attacker);
    }
  } catch (const LimitExceeded&) {
    return;  // a thicket of captures
  }

  std::optional<Prospects> later;
  for (std::size_t left = turns_.size(); left > 0; --left) {
    const Turn& turn = turns_[left - 1];
    Choice choice;
    for (std::size_t move = 0; move < turn.moves; ++move) {
      Prospects reply = replies_[turn.first_reply + move];
      if (move == turn.played && later) {
        for (const auto part :
             {&Prospects::win, &Prospects::no_win, &Prospects::no_loss, &Prospects::loss, &Prospects::points})
          reply.*part += trust_in_game * (*later.*part - reply.*part);
      }
      choice.add(reply);
    }
    later = turn.moves > 0 ? choice.prospects() : Prospects::of(variant_.outcome_without_moves());
    if (!turn.is_forced) examples.push_back({turn.position, *later});
  }
}

/// Nearly even forces, with any share of kings.
Position SelfPlay::scattered() {
  const int squares = variant_.board().square_count();
  const int pieces = std::min(std::max(table_pieces_, 1) + 1 + below(pieces_beyond_tables), squares / 2);
  const int whites = std::min((pieces + 1) / 2 + (chance() < 0.15F ? 1 : 0), pieces - 1);
  const float share_of_kings = variant_.has_kings() ? 0.9F * chance() - 0.1F : 0;
  Position position{.to_move = below(2) == 0 ? Colour::white : Colour::black};
  while (position.piece_count() < pieces) {
    const Colour colour = position.piece_count() < whites ? Colour::white : Colour::black;
    const Piece piece = chance() < share_of_kings ? Piece::king : Piece::man;
    const Square square = Square::at(below(squares));
    if (!position.occupied().contains(square) &&
        (piece == Piece::king || !variant_.crowning_squares(colour).contains(square)))
      position.army(colour).of(piece).insert(square);
  }
  return position;
}

/// A few random moves from a position.
Position SelfPlay::opening(Position position) {
  for (int plies = below(12); plies > 0; --plies) {
    const MoveList moves = legal_moves(variant_, position);
    if (!moves.empty()) position = play(position, moves[below(static_cast<int>(moves.size()))]);
  }
  return position;
}

SelfPlay::Glance SelfPlay::glance(const Position& position, int captures_left) {
  if (!variant_.is_in_play(position)) return {Prospects::of(variant_.outcome_without_moves()), true};
  if (const auto outcome = position.piece_count() <= table_pieces_ ? tables_.find_wdl(position) : std::nullopt)
    return {Prospects::of(*outcome), true};
  if (captures_left <= 0 || !variant_.rules().compulsory_capture || !can_capture_(position))
    return {evaluation_.prospects(position)};
  const MoveList captures = legal_captures(variant_, position);
  Choice choice;
  for (const Move& capture : std::span(captures).first(std::min<std::size_t>(captures.size(), most_captures)))
    choice.add(glance(play(position, capture), captures_left - static_cast<int>(captures.size())).prospects);
  return {choice.prospects()};
}

std::optional<Position> SelfPlay::take_turn(const Position& position, bool attacks) {
  const MoveList moves = can_capture_(position) ? legal_moves(variant_, position) : steps_in(variant_, position);
  const bool is_forced = !moves.empty() && moves[0].is_capture() && variant_.rules().compulsory_capture;
  Turn& turn = turns_.emplace_back(Turn{position, replies_.size(), moves.size(), 0, is_forced});
  const bool is_random = chance() < (is_focused_ ? share_of_random_moves_in_focus : share_of_random_moves);
  std::optional<float> lowest;
  bool is_final = true;
  for (std::size_t move = 0; move < moves.size(); ++move) {
    const Glance next = glance(play(position, moves[move]), most_captures);
    const Prospects& reply = replies_.emplace_back(next.prospects);
    const float work = attacks ? reply.loss - reply.no_loss : reply.no_win - reply.win;
    const float price = (is_random ? 0 : work) + whim * chance();
    if (lowest && price >= *lowest) continue;
    lowest = price;
    turn.played = move;
    is_final = next.is_final;
  }
  return is_final ? std::nullopt : std::optional(play(position, moves[turn.played]));
}

}  // namespace crownhead::searching
