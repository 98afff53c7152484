#include "crownhead/analysis/solution.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "analysis/move_choice.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

// The room for each kind of line, in plies. A line may run over to finish an exchange.
constexpr std::size_t room_for_a_win = 400;
constexpr std::size_t room_for_a_draw = 24;
constexpr std::size_t room_for_a_defence = 14;
constexpr std::size_t room_for_a_try = 6;
constexpr std::size_t room_for_an_exchange = 16;
/// Defences and tries are looked for this far into the main line, and so many at each move.
constexpr std::size_t branching_plies = 80;
constexpr std::size_t branches_a_move = 4;
/// A win is plain if it takes no only move for this long.
constexpr int easy_plies = 8;

/// Who plays for what in a line.
struct Course {
  Colour solver;
  bool drawn;
  std::size_t room;
};

/// A move that might be shown in place of one of the main line's.
struct Branch {
  std::size_t ply;
  Move move;
  int interest;
};

int only_moves_in(const SolutionLine& line) {
  return static_cast<int>(std::ranges::count(line.moves, true, &SolutionMove::only_move));
}

/// The most interesting, in the order of play.
std::vector<Branch> best_branches(std::vector<Branch> branches, int most) {
  std::ranges::stable_sort(branches, std::greater{}, &Branch::interest);
  branches.resize(std::min<std::size_t>(branches.size(), std::max(most, 0)));
  std::ranges::stable_sort(branches, {}, &Branch::ply);
  return branches;
}

class Annotator {
 public:
  Annotator(const Tablebase& tablebase, const Position& start, const SolutionOptions& options)
      : tablebase_(tablebase), variant_(tablebase.variant()), start_(start), options_(options), choice_(tablebase) {}

  Solution run() {
    const Value value = tablebase_.probe(start_);
    const bool drawn = value.wdl == Outcome::draw;
    if (options_.needs_dtw && !drawn && !value.dtw) {
      throw MissingTable(tablebase_.folder(), variant_, {Material::of(start_), Metric::dtw});
    }
    const Colour solver = drawn ? holder() : value.wdl == Outcome::win ? start_.to_move : opponent(start_.to_move);
    SolutionLine main = line_from(start_, {}, {solver, drawn, drawn ? room_for_a_draw : room_for_a_win});
    show(main);
    add_defences(main, {solver, drawn, room_for_a_defence});
    shown_.clear();  // a try has another result, or other roles
    add_tries(main);
    return {start_, value, std::move(main)};
  }

 private:
  /// The side that has something to find in a draw.
  Colour holder() {
    const Colour mover = start_.to_move;
    const int lead = start_.mover().all().size() - start_.waiter().all().size();
    if (choice_.moves(start_).front().only_move) return mover;
    if (lead != 0 && !variant_.rules().losing) return lead < 0 ? mover : opponent(mover);
    return choice_.strain(start_, mover) >= choice_.strain(start_, opponent(mover)) ? mover : opponent(mover);
  }

  void show(const SolutionLine& line) {
    for (const SolutionMove& move : line.moves) shown_.insert(play(move.before, move.move));
  }

  SolutionLine line_from(const Position& from, std::optional<Move> first, const Course& course) {
    SolutionLine line{.solver = course.solver, .last = from};
    std::set<Position> passed;
    while (true) {
      const Position at = line.last;
      std::optional<LineEnd> end = end_of(line, course, passed);
      passed.insert(at);
      std::optional<Move> move = std::exchange(first, std::nullopt);
      if (!end && !move) move = next_move(at, course, passed);
      // The first move is given even where it is not known to be the quickest.
      if (!end && !move && line.moves.empty()) move = choice_.moves(at).front().move;
      if (end || !move) {
        line.end = end.value_or(LineEnd::unranked);
        line.value = tablebase_.probe(at);
        return line;
      }
      line.moves.push_back(noted(at, *move, course.solver));
      line.last = play(at, *move);
    }
  }

  SolutionMove noted(const Position& at, const Move& move, Colour solver) {
    SolutionMove noted{at, move};
    if (at.to_move != solver) return noted;
    noted.only_move = choice_.moves(at).front().only_move;
    for (const RatedMove& rated : choice_.sound_moves(at)) {
      if (rated.move != move) noted.duals.push_back(rated.move);
    }
    return noted;
  }

  std::optional<Move> next_move(const Position& at, const Course& course, const std::set<Position>& passed) {
    const std::vector<RatedMove> moves =
        course.drawn ? choice_.in_a_draw(at, course.solver) : choice_.in_a_win(at, course.solver);
    if (moves.empty()) return std::nullopt;
    const RatedMove& best = moves.front();
    // The solver heads for what the reader has seen, and the other side for what is new, if it costs them nothing.
    const auto preferred = [&](const RatedMove& rated) {
      const bool known = passed.contains(rated.after) || shown_.contains(rated.after);
      if (at.to_move == course.solver) return known && (course.drawn || (best.value.dtw && rated.value == best.value));
      return course.drawn && !known && choice_.strain(rated.after, course.solver) >= MoveChoice::only_move_strain;
    };
    const auto found = std::ranges::find_if(moves, preferred);
    return found != moves.end() ? found->move : best.move;
  }

  std::optional<LineEnd> end_of(const SolutionLine& line, const Course& course, const std::set<Position>& passed) {
    const Position& at = line.last;
    if (choice_.moves(at).empty()) return LineEnd::game_over;
    if (line.moves.empty()) return std::nullopt;
    if (passed.contains(at)) return LineEnd::repeats;
    if (shown_.contains(at)) return LineEnd::transposes;
    if (line.moves.size() >= course.room + room_for_an_exchange) return LineEnd::cut;
    // The solver has the last word, and nothing is left hanging.
    if (at.to_move == course.solver || can_capture(variant_, at) || can_capture(variant_, at.passed())) {
      return std::nullopt;
    }
    if (course.drawn ? is_safe(at, course.solver, line.moves.size()) : is_plainly_won(at, course.solver)) {
      return LineEnd::plain;
    }
    return line.moves.size() >= course.room ? std::optional(LineEnd::cut) : std::nullopt;
  }

  /// The first moves of a draw are shown for a slighter danger than later ones.
  bool is_safe(const Position& at, Colour holder, std::size_t plies) {
    return choice_.strain(at, holder) < (plies < easy_plies ? 3 : MoveChoice::only_move_strain);
  }

  bool is_plainly_won(Position at, Colour winner) {
    const int left = at.army(opponent(winner)).all().size();
    if (variant_.rules().losing || left >= at.army(winner).all().size() ||
        left == start_.army(opponent(winner)).all().size()) {
      return false;
    }
    for (int ply = 0; ply < easy_plies; ++ply) {
      // An end that is so near may as well be shown.
      if (choice_.moves(at).empty()) return ply > easy_plies / 2;
      const std::vector<RatedMove> moves = choice_.in_a_win(at, winner);
      if (moves.empty()) break;
      if (at.to_move == winner && moves.front().only_move) return false;
      at = moves.front().after;
    }
    return true;
  }

  /// A defence matters if it takes an only move to meet, the more so if it holds out long or comes early.
  /// After the first move, any does that leads to play of its own, and does not just give up a piece.
  void add_defences(SolutionLine& main, const Course& course) {
    std::vector<Branch> branches;
    for (std::size_t ply = 0; ply < std::min(main.moves.size(), branching_plies); ++ply) {
      const Position& at = main.moves[ply].before;
      if (at.to_move == course.solver) continue;
      std::vector<RatedMove> others =
          course.drawn ? choice_.in_a_draw(at, course.solver) : choice_.in_a_win(at, course.solver);
      const std::optional<Plies> longest = others.front().value.dtw;
      std::erase_if(others, [&](const RatedMove& rated) { return rated.move == main.moves[ply].move; });
      others.resize(std::min(others.size(), branches_a_move));
      for (const RatedMove& other : others) {
        if (course.drawn && choice_.strain(other.after, course.solver) < MoveChoice::only_move_strain) continue;
        const SolutionLine line = line_from(at, other.move, course);
        const bool own_play = line.end != LineEnd::transposes && !course.drawn && !can_capture(variant_, other.after);
        if (only_moves_in(line) == 0 && !(ply < 2 && own_play)) continue;
        const int stamina = longest && other.value.dtw ? 8 * other.value.dtw->count / longest->count : 0;
        const int earliness = ply < 2 ? 8 : -static_cast<int>(ply / 8);
        branches.push_back({ply, other.move, 2 * only_moves_in(line) + stamina + earliness + (own_play ? 4 : 0)});
      }
    }
    for (const Branch& branch : best_branches(std::move(branches), options_.max_defences)) {
      SolutionMove& replaced = main.moves[branch.ply];
      // Played anew, since it may now run into a defence that comes before it.
      SolutionLine line = line_from(replaced.before, branch.move, course);
      if (line.moves.size() < 2 && line.end != LineEnd::game_over) continue;
      show(line);
      replaced.defences.push_back(std::move(line));
    }
  }

  /// Whether the other side, at its first choice after a wrong move, has just one way to profit by it.
  bool has_one_refutation(Position after) {
    const Colour refuter = after.to_move;
    for (std::size_t ply = 0; ply < room_for_a_try && choice_.moves(after).size() == 1; ++ply) {
      after = choice_.moves(after).front().after;
    }
    return after.to_move == refuter && choice_.moves(after).size() > 1 && choice_.moves(after).front().only_move;
  }

  void add_tries(SolutionLine& main) {
    std::vector<Branch> branches;
    for (std::size_t ply = 0; ply < std::min(main.moves.size(), branching_plies); ++ply) {
      const SolutionMove& right = main.moves[ply];
      if (right.before.to_move != main.solver || (ply >= 2 && !right.only_move)) continue;
      const std::span<const RatedMove> moves = choice_.moves(right.before);
      int found = 0;
      for (const RatedMove& wrong : moves.subspan(right.duals.size() + 1)) {
        if (!has_one_refutation(wrong.after)) continue;
        // One try at each of several moves tells more than several at one.
        branches.push_back({ply, wrong.move, (ply < 2 ? 40 : -static_cast<int>(ply)) - 30 * found++});
      }
    }
    for (const Branch& branch : best_branches(std::move(branches), options_.max_tries)) {
      SolutionMove& right = main.moves[branch.ply];
      const bool drawn = tablebase_.wdl(play(right.before, branch.move)) == Outcome::draw;
      right.tries.push_back(line_from(right.before, branch.move, {opponent(main.solver), drawn, room_for_a_try}));
    }
  }

  const Tablebase& tablebase_;
  const Variant& variant_;
  Position start_;
  SolutionOptions options_;
  MoveChoice choice_;
  std::set<Position> shown_;
};

}  // namespace

std::string_view name_of(LineEnd end) {
  return std::to_array<std::string_view>(
      {"game_over", "plain", "transposes", "repeats", "cut", "unranked"})[static_cast<int>(end)];
}

Solution solution_of(const Tablebase& tablebase, const Position& position, const SolutionOptions& options) {
  return Annotator(tablebase, position, options).run();
}

}  // namespace crownhead
