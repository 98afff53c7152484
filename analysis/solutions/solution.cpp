#include "crownhead/analysis/solution.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "analysis/solutions/move_choice.hpp"
#include "analysis/solutions/proved_choice.hpp"
#include "crownhead/analysis/reasons.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

// The room for each kind of line, in plies. A line may run over to finish an exchange.
constexpr std::size_t room_for_a_win = 400;
constexpr std::size_t room_for_a_draw = 24;
constexpr std::size_t room_for_a_defence = 14;
constexpr std::size_t room_for_a_try = 6;
constexpr std::size_t room_for_an_exchange = 16;
/// Beyond the tables nothing tells how far off the end is, and every move takes a search.
constexpr std::size_t room_beyond_tables = 30;
constexpr int branchings_beyond_tables = 2;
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
  bool needs_distances = false;

  /// For the side to move.
  [[nodiscard]] Outcome outcome_at(const GameState& at) const {
    if (drawn) return Outcome::draw;
    return at.position.to_move == solver ? Outcome::win : Outcome::loss;
  }
};

/// A move that might be shown in place of one of the main line's.
struct Branch {
  std::size_t ply;
  Move move;
  int interest;
};

/// What must come again for a position to repeat.
GameState without_counts(const GameState& state) { return {.position = state.position, .runs = state.runs}; }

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
  /// Without `proved`, every position is looked up, and a missing table is thrown.
  Annotator(const Tablebase& tablebase, const GameState& start, const SolutionOptions& options,
            ProvedChoice* proved = nullptr)
      : tablebase_(tablebase),
        referee_(tablebase.referee()),
        variant_(tablebase.variant()),
        start_(start),
        options_(options),
        choice_(tablebase),
        proved_(proved) {}

  Solution run(const Value& value) {
    const bool drawn = value.wdl == Outcome::draw;
    const Colour solver = drawn                       ? holder()
                          : value.wdl == Outcome::win ? start_.position.to_move
                                                      : opponent(start_.position.to_move);
    const Course course{solver, drawn, drawn ? room_for_a_draw : room_for_a_win, options_.needs_distances && !drawn};
    SolutionLine main = line_from(start_, {}, course);
    if (!drawn) take_longest_acceptance(main, course);
    show(main);
    add_defences(main, {solver, drawn, room_for_a_defence});
    shown_.clear();  // a try has another result, or other roles
    add_tries(main);
    (proved_ != nullptr ? Reasoner(proved_->oracle()) : Reasoner(tablebase_, variant_)).add_to(main);
    return {start_, value, std::move(main), referee_.rules()};
  }

 private:
  [[nodiscard]] bool is_beyond(const GameState& at) const {
    return proved_ != nullptr &&
           !tablebase_.has({Material::of(at.position), referee_.rules().any() ? Metric::dtc : Metric::wdl});
  }

  [[nodiscard]] static int lead_of(Colour side, const GameState& at) {
    return at.position.army(side).all().size() - at.position.army(opponent(side)).all().size();
  }

  /// The side that has something to find in a draw.
  Colour holder() {
    const Colour mover = start_.position.to_move;
    if (referee_.drawn_by(start_)) return mover;
    const int lead = lead_of(mover, start_);
    const bool beyond = is_beyond(start_);
    if (beyond ? proved_->moves(start_, Outcome::draw).only_move : choice_.moves(start_).front().only_move)
      return mover;
    if (lead != 0 && !variant_.rules().losing) return lead < 0 ? mover : opponent(mover);
    if (beyond) return mover;
    return choice_.strain(start_, mover) >= choice_.strain(start_, opponent(mover)) ? mover : opponent(mover);
  }

  void show(const SolutionLine& line) {
    for (const SolutionMove& move : line.moves) shown_.insert(referee_.after(move.before, move.move));
  }

  SolutionLine line_from(const GameState& from, std::optional<Move> first, const Course& course) {
    SolutionLine line{.solver = course.solver, .last = from};
    std::set<GameState> passed;
    while (true) {
      const GameState at = line.last;
      std::optional<LineEnd> end = end_of(line, course, passed);
      passed.insert(without_counts(at));
      std::optional<Move> move = std::exchange(first, std::nullopt);
      const bool beyond = is_beyond(at);
      if (!end && !move) move = beyond ? next_proved_move(line, course) : next_move(at, course, passed);
      // The solver's first move is given even where it is not known to be the quickest.
      if (!end && !move && !beyond && line.moves.empty() && at.position.to_move == course.solver)
        move = choice_.moves(at).front().move;
      if (end || !move) {
        line.end = end.value_or(beyond ? LineEnd::cut : LineEnd::unranked);
        line.drawn_by = referee_.drawn_by(at);
        line.value = beyond ? Value{course.outcome_at(at)} : tablebase_.probe(at);
        return line;
      }
      line.moves.push_back(noted(at, *move, course));
      line.last = referee_.after(at, *move);
    }
  }

  SolutionMove noted(const GameState& at, const Move& move, const Course& course) {
    SolutionMove noted{at, move};
    if (at.position.to_move != course.solver) return noted;
    if (is_beyond(at)) {
      const ProvedChoice::Moves& moves = proved_->moves(at, course.outcome_at(at));
      noted.only_move = moves.only_move;
      noted.duals = moves.sound;
    } else {
      noted.only_move = choice_.moves(at).front().only_move;
      for (const RatedMove& rated : choice_.sound_moves(at)) noted.duals.push_back(rated.move);
    }
    std::erase(noted.duals, move);
    return noted;
  }

  std::optional<Move> next_proved_move(const SolutionLine& line, const Course& course) {
    std::vector<Position> earlier;
    earlier.reserve(line.moves.size());
    for (const SolutionMove& move : line.moves) earlier.push_back(move.before.position);
    return proved_->best(line.last, course.outcome_at(line.last), earlier);
  }

  std::optional<Move> next_move(const GameState& at, const Course& course, const std::set<GameState>& passed) {
    if (course.needs_distances && !tablebase_.probe(at).dtw) {
      const TableId distances{Material::of(at.position), metric_of_lines(tablebase_)};
      if (distances.metric == Metric::dtw || !tablebase_.has(distances)) throw tablebase_.missing(distances);
    }
    if (!course.drawn && at.position.to_move != course.solver && !choice_.can_rank(at, course.solver))
      return std::nullopt;
    const std::vector<RatedMove> moves =
        course.drawn ? choice_.in_a_draw(at, course.solver) : choice_.in_a_win(at, course.solver);
    if (moves.empty()) return std::nullopt;
    const RatedMove& best = moves.front();
    // The solver heads for what the reader has seen, and the other side for what is new, if it costs them nothing.
    const auto preferred = [&](const RatedMove& rated) {
      const bool known = passed.contains(without_counts(rated.after)) || shown_.contains(rated.after);
      if (at.position.to_move == course.solver)
        return known && (course.drawn || (best.value.dtw && rated.value == best.value));
      return course.drawn && !known && choice_.strain(rated.after, course.solver) >= MoveChoice::only_move_strain;
    };
    const auto found = std::ranges::find_if(moves, preferred);
    return found != moves.end() ? found->move : best.move;
  }

  std::optional<LineEnd> end_of(const SolutionLine& line, const Course& course, const std::set<GameState>& passed) {
    const GameState& at = line.last;
    if (referee_.moves(at).empty()) return LineEnd::game_over;
    if (line.moves.empty()) return std::nullopt;
    if (passed.contains(without_counts(at))) return LineEnd::repeats;
    if (shown_.contains(at)) return LineEnd::transposes;
    const bool beyond = is_beyond(at);
    const std::size_t room = beyond ? std::min(course.room, room_beyond_tables) : course.room;
    if (line.moves.size() >= room + room_for_an_exchange) return LineEnd::cut;
    // The solver has the last word, and nothing is left hanging.
    if (at.position.to_move == course.solver || can_capture(variant_, at.position) ||
        can_capture(variant_, at.position.passed())) {
      return std::nullopt;
    }
    const bool is_plain = beyond         ? looks_plain(line, course)
                          : course.drawn ? is_safe(at, course.solver, line.moves.size())
                                         : is_plainly_won(at, course.solver);
    if (is_plain) return LineEnd::plain;
    return line.moves.size() >= room ? std::optional(LineEnd::cut) : std::nullopt;
  }

  /// Beyond the tables: the winner has gained and is two pieces ahead, or the holder has had a wide choice for a while.
  [[nodiscard]] bool looks_plain(const SolutionLine& line, const Course& course) const {
    if (course.drawn) {
      return line.moves.size() >= easy_plies &&
             std::ranges::all_of(std::span(line.moves).last(3), [&](const auto& move) {
               return move.before.position.to_move != course.solver || move.duals.size() >= 2;
             });
    }
    const int lead = lead_of(course.solver, line.last);
    return !variant_.rules().losing && lead >= 2 && lead > lead_of(course.solver, start_);
  }

  /// The first moves of a draw are shown for a slighter danger than later ones.
  bool is_safe(const GameState& at, Colour holder, std::size_t plies) {
    return choice_.strain(at, holder) < (plies < easy_plies ? 3 : MoveChoice::only_move_strain);
  }

  bool is_plainly_won(GameState at, Colour winner) {
    const int left = at.position.army(opponent(winner)).all().size();
    if (variant_.rules().losing || left >= at.position.army(winner).all().size() ||
        left == start_.position.army(opponent(winner)).all().size()) {
      return false;
    }
    for (int ply = 0; ply < easy_plies; ++ply) {
      // An end that is so near may as well be shown.
      if (choice_.moves(at).empty()) return ply > easy_plies / 2;
      const std::vector<RatedMove> moves = choice_.in_a_win(at, winner);
      if (moves.empty()) break;
      if (at.position.to_move == winner && moves.front().only_move) return false;
      at = moves.front().after;
    }
    return true;
  }

  /// A defence matters if it takes an only move to meet, the more so if it holds out long or comes early.
  /// After the first move, any does that leads to play of its own, and does not just give up a piece.
  void add_defences(SolutionLine& main, const Course& course) {
    std::vector<Branch> branches = proved_defences(main, course);
    for (std::size_t ply = 0; ply < std::min(main.moves.size(), branching_plies); ++ply) {
      const GameState& at = main.moves[ply].before;
      if (at.position.to_move == course.solver || is_beyond(at)) continue;
      std::vector<RatedMove> others =
          course.drawn ? choice_.in_a_draw(at, course.solver) : choice_.in_a_win(at, course.solver);
      const std::optional<Plies> longest = others.front().value.dtw;
      std::erase_if(others, [&](const RatedMove& rated) { return rated.move == main.moves[ply].move; });
      others.resize(std::min(others.size(), branches_a_move));
      for (const RatedMove& other : others) {
        if (course.drawn && choice_.strain(other.after, course.solver) < MoveChoice::only_move_strain) continue;
        const SolutionLine line = line_from(at, other.move, course);
        const bool own_play =
            line.end != LineEnd::transposes && !course.drawn && !can_capture(variant_, other.after.position);
        if (only_moves_in(line) == 0 && (ply >= 2 || !own_play)) continue;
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

  /// A few of the defender's other moves beyond the tables, but none that just gives up a piece.
  std::vector<Move> proved_rivals(const SolutionMove& played, const Course& course) {
    std::vector<Move> others = proved_->moves(played.before, course.outcome_at(played.before)).sound;
    std::erase_if(others, [&](const Move& move) {
      return move == played.move || (!move.is_capture() && can_capture(variant_, play(played.before.position, move)));
    });
    others.resize(std::min(others.size(), branches_a_move));
    return others;
  }

  /// A short search does not see the end of a combination. So where a sacrifice can be accepted in several ways, each
  /// is played out, and the longest is the main line.
  void take_longest_acceptance(SolutionLine& main, const Course& course) {
    int branchings = 0;
    for (std::size_t ply = 0; ply < main.moves.size() && branchings < branchings_beyond_tables; ++ply) {
      const SolutionMove played = main.moves[ply];
      if (played.before.position.to_move == course.solver || !played.move.is_capture() || !is_beyond(played.before))
        continue;
      const std::vector<Move> others = proved_rivals(played, course);
      branchings += others.empty() ? 0 : 1;
      for (const Move& other : others) {
        SolutionLine line = line_from(played.before, other, course);
        if (ply + line.moves.size() <= main.moves.size()) continue;
        line.moves.insert(line.moves.begin(), main.moves.begin(),
                          main.moves.begin() + static_cast<std::ptrdiff_t>(ply));
        main = std::move(line);
      }
    }
  }

  /// Beyond the tables only the defender's first choices are looked at. A capture matters there, as the other way to
  /// accept a sacrifice.
  std::vector<Branch> proved_defences(const SolutionLine& main, const Course& course) {
    std::vector<Branch> branches;
    int branchings = 0;
    for (std::size_t ply = 0; ply < main.moves.size() && branchings < branchings_beyond_tables; ++ply) {
      const GameState& at = main.moves[ply].before;
      if (at.position.to_move == course.solver || !is_beyond(at)) continue;
      const std::vector<Move> others = proved_rivals(main.moves[ply], course);
      branchings += others.empty() ? 0 : 1;
      for (const Move& other : others) {
        const int only_moves = only_moves_in(line_from(at, other, course));
        if (only_moves == 0 && (course.drawn || (branchings > 1 && !other.is_capture()))) continue;
        branches.push_back({ply, other, 2 * only_moves + 16 / branchings});
      }
    }
    return branches;
  }

  /// Whether the other side, at its first choice after a wrong move, has just one way to profit by it.
  bool has_one_refutation(GameState after) {
    const Colour refuter = after.position.to_move;
    for (std::size_t ply = 0; ply < room_for_a_try && choice_.moves(after).size() == 1; ++ply) {
      after = choice_.moves(after).front().after;
    }
    return after.position.to_move == refuter && choice_.moves(after).size() > 1 &&
           choice_.moves(after).front().only_move;
  }

  void add_tries(SolutionLine& main) {
    std::vector<Branch> branches;
    for (std::size_t ply = 0; ply < std::min(main.moves.size(), branching_plies); ++ply) {
      const SolutionMove& right = main.moves[ply];
      if (right.before.position.to_move != main.solver || (ply >= 2 && !right.only_move) || is_beyond(right.before))
        continue;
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
      const bool drawn = tablebase_.wdl(referee_.after(right.before, branch.move)) == Outcome::draw;
      right.tries.push_back(line_from(right.before, branch.move, {opponent(main.solver), drawn, room_for_a_try}));
    }
  }

  const Tablebase& tablebase_;
  const Referee& referee_;
  const Variant& variant_;
  GameState start_;
  SolutionOptions options_;
  MoveChoice choice_;
  ProvedChoice* proved_;
  std::set<GameState> shown_;
};

}  // namespace

std::string_view name_of(LineEnd end) {
  return std::to_array<std::string_view>(
      {"game_over", "plain", "transposes", "repeats", "cut", "unranked"})[static_cast<int>(end)];
}

Solution solution_of(const Tablebase& tablebase, const GameState& state, const SolutionOptions& options) {
  return Annotator(tablebase, state, options).run(tablebase.probe(state));
}

Solution proved_solution(const Tablebase& tablebase, const GameState& state, Outcome outcome,
                         const SolutionOptions& options, ProvedChoice& proved) {
  return Annotator(tablebase, state, options, &proved).run({outcome});
}

}  // namespace crownhead
