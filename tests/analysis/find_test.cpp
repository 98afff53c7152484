#include "crownhead/analysis/find.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "crownhead/generator/generate.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/table_index.hpp"
#include "tests/support/program.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

using Positions = std::vector<Position>;

Positions matches_of(const Tablebase& tablebase, const std::vector<Material>& materials, const Filter& filter,
                     const FindOptions& options = {}) {
  Positions found;
  const auto keep = [&](const Position& position, const Value&) {
    found.push_back(position);
    return true;
  };
  find_among(tablebase, materials, filter, keep, options);
  return found;
}

/// The positions that a test lets through, in the table's order, with neither a filter nor a scan.
Positions plain_scan(const Variant& game, Material material, Colour to_move,
                     const std::function<bool(const Position&)>& test) {
  Positions found;
  TableIndex(game, material).for_each([&](TableCell, const Position& whites) {
    const Position position = to_move == Colour::white ? whites : turned(game.board(), whites);
    if (test(position)) found.push_back(position);
  });
  return found;
}

/// Returns the number of matches.
std::size_t compare_with_plain_scan(const Tablebase& tablebase, Material material, const Filter& filter,
                                    const std::function<bool(const Position&)>& test) {
  const Positions expected = plain_scan(tablebase.variant(), material, filter.to_move, test);
  OutcomeCounts counts;
  for (const Position& position : expected) ++counts.of(tablebase.wdl(position));
  CHECK((matches_of(tablebase, {material}, filter) == expected));
  CHECK(count_positions(tablebase, material, filter) == counts);
  return expected.size();
}

bool has_dual_within(const Tablebase& tablebase, const Position& position, int plies) {
  const std::vector<RatedMove> moves = rated_moves(tablebase, position);
  if (moves.size() > 1 && !moves[0].only_move) return true;
  if (moves.empty() || plies <= 2) return false;
  return std::ranges::any_of(rated_moves(tablebase, moves[0].after), [&](const RatedMove& reply) {
    return reply.value.wdl == reversed(moves[0].value.wdl) &&
           has_dual_within(tablebase, reply.after.position, plies - 2);
  });
}

void compare_quick_filters(const Tablebase& tablebase, Material material) {
  const Variant& game = tablebase.variant();
  const auto wdl = [&](const Position& at) { return static_cast<int>(tablebase.wdl(at)); };
  const SquareSet low = SquareSet::first_squares(9);
  CHECK(compare_with_plain_scan(tablebase, material, {.no_captures = true}, [&](const Position& at) {
          return legal_captures(game, at).empty() && legal_captures(game, at.passed()).empty();
        }) > 0);
  CHECK(compare_with_plain_scan(tablebase, material,
                                {.to_move = Colour::black, .forces_capture = Shot{Colour::black, 1}},
                                [&](const Position& at) { return !legal_captures(game, at).empty(); }) > 0);
  compare_with_plain_scan(tablebase, material,
                          {.to_move = Colour::black,
                           .wdl = Outcome::win,
                           .on = {{{}, {}, low}},
                           .off = {{Colour::white, Piece::king, low}}},
                          [&](const Position& at) {
                            return at.occupied().intersects(low) && !at.white.kings.intersects(low) && wdl(at) == 1;
                          });
  compare_with_plain_scan(tablebase, material, {.zugzwang = true},
                          [&](const Position& at) { return wdl(at) + wdl(at.passed()) < 0; });
  compare_with_plain_scan(tablebase, material, {.full_point_zugzwang = true},
                          [&](const Position& at) { return wdl(at) == -1 && wdl(at.passed()) == -1; });
}

TEST_CASE("The filters that go a row at a time agree with a plain scan", "[find]") {
  const Variant game = variant_named("english");
  const Tablebase tablebase = test::shared_tables(game, 3);
  compare_quick_filters(tablebase, parse_material(game, test::sanitized ? "KvM" : "KvKM"));
  for (const bool has : {false, true}) {
    compare_with_plain_scan(tablebase, parse_material(game, "KvM"), {.to_move = Colour::black, .opposition = has},
                            [&](const Position& at) { return has_opposition(game, at) == has; });
  }
}

TEST_CASE("They do so under other rules, in larger tables and in compact ones", "[find][large]") {
  const auto [name, ending] = GENERATE(table<std::string, std::string>({{"english", "KMvKM"},
                                                                        {"italian", "KMvM"},
                                                                        {"russian", "MvKM"},
                                                                        {"russian-losing", "KMvK"},
                                                                        {"frisian", "MMvK"},
                                                                        {"turkish", "MvKM"}}));
  CAPTURE(name);
  const Variant game = variant_named(name);
  const Material material = parse_material(game, ending);
  compare_quick_filters(test::shared_tables(game, Request{.materials = {material}}), material);
  if (name != "italian") return;
  const test::TempFolder folder;
  generate(make_plan(folder.path(), game, {.materials = {material}, .compact = true}));
  for (const Material side : {material, material.swapped()}) compare_quick_filters({folder.path(), game}, side);
}

TEST_CASE("A composer's filters agree with a plain scan", "[find]") {
  const Variant game = variant_named("english");
  const Material material = parse_material(game, test::sanitized ? "MMvK" : "MMvMM");
  const Tablebase tablebase = test::shared_tables(game, Request{.materials = {material}});
  std::size_t before = 1'000'000;
  for (const int plies : {1, 3, 6}) {
    const std::size_t now = compare_with_plain_scan(
        tablebase, material, {.unique_solution = plies},
        [&](const Position& at) { return legal_moves(game, at).size() > 1 && !has_dual_within(tablebase, at, plies); });
    CHECK(now < std::exchange(before, now));
  }
  const std::size_t sacrifices =
      compare_with_plain_scan(tablebase, material, {.sacrifice = true}, [&](const Position& at) {
        if (can_capture(game, at) || can_capture(game, at.passed())) return false;
        const std::vector<RatedMove> moves = rated_moves(tablebase, at);
        const auto thrifty = std::ranges::find_if(
            moves, [&](const RatedMove& rated) { return !can_capture(game, rated.after.position); });
        return thrifty != moves.end() && thrifty->value.wdl < moves[0].value.wdl;
      });
  CHECK(sacrifices > 0);
  CHECK_THROWS_AS(count_positions(tablebase, material, {.unique_solution = 26}), InvalidInput);
}

TEST_CASE("One position stands for each set of mirror images that pass", "[find]") {
  using Mirror = std::function<Cell(Cell)>;
  const Mirror half_turn = [](Cell cell) { return Cell{7 - cell.file, 7 - cell.rank}; };
  const Mirror long_diagonal = [](Cell cell) { return Cell{cell.rank, cell.file}; };
  const Mirror other_diagonal = [](Cell cell) { return Cell{7 - cell.rank, 7 - cell.file}; };
  const Mirror left_for_right = [](Cell cell) { return Cell{7 - cell.file, cell.rank}; };
  const auto compare = [](const char* name, const char* ending, const Filter& filter,
                          const std::vector<Mirror>& mirrors) {
    const Variant game = variant_named(name);
    const Tablebase tablebase = test::shared_tables(game, 2);
    const auto sets_of = [&](const Positions& positions) {
      std::set<Position> sets;
      for (const Position& position : positions) {
        Position least = position;
        for (const Mirror& mirror : mirrors) {
          Position image = position;
          for (SquareSet* const set : {&image.white.men, &image.white.kings, &image.black.men, &image.black.kings}) {
            if (!set->empty()) *set = SquareSet(game.board().square_at(mirror(game.board().cell(set->first()))));
          }
          least = std::min(least, image);
        }
        sets.insert(least);
      }
      return sets;
    };
    const Material material = parse_material(game, ending);
    const Positions distinct = matches_of(tablebase, {material}, filter, {.distinct = true});
    const std::set<Position> sets = sets_of(matches_of(tablebase, {material}, filter));
    CHECK((sets_of(distinct) == sets));
    CHECK(distinct.size() == sets.size());
    CHECK(count_positions(tablebase, material, filter, {.distinct = true}).total() == sets.size());
  };
  compare("english", "KvK", {}, {half_turn, long_diagonal, other_diagonal});
  compare("english", "KvK", {.off = {{{}, {}, SquareSet::first_squares(6)}}},
          {half_turn, long_diagonal, other_diagonal});
  compare("english", "KvM", {}, {});
  compare("turkish", "KvM", {}, {left_for_right});
}

TEST_CASE("A sample is uniform over its materials, has no position twice, and follows from its seed", "[find]") {
  const Variant game = variant_named("english");
  const Tablebase tablebase = test::shared_tables(game, 3, true);
  const std::vector materials{parse_material(game, "KvK"), parse_material(game, "MvK")};
  const Filter filter{.wdl = Outcome::loss};
  const Positions all = matches_of(tablebase, materials, filter);

  // With no room to sort it tries every cell in turn, and otherwise it scans for so large a sample.
  const Positions tried = matches_of(tablebase, materials, filter, {.sort_buffer = 0, .sample = 10'000, .seed = 5});
  CHECK(std::ranges::is_permutation(tried, all));
  CHECK((matches_of(tablebase, materials, filter, {.threads = 1, .sample = 10'000, .seed = 5}) == tried));
  CHECK((matches_of(tablebase, materials, filter, {.sample = 90, .seed = 5}) ==
         Positions(tried.begin(), tried.begin() + 90)));
  CHECK((matches_of(tablebase, materials, filter, {.sample = 10'000, .seed = 6}) != tried));

  const std::uint64_t seeds = test::sanitized ? 20 : 200;
  std::map<Position, int> drawn;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    for (const Position& position :
         matches_of(tablebase, materials, filter, {.sample = all.size() / 4, .seed = seed})) {
      ++drawn[position];
    }
  }
  const std::size_t in_all = seeds * (all.size() / 4);
  const double expected = static_cast<double>(in_all) / static_cast<double>(all.size());
  double chi_square = 0;
  for (const Position& position : all)
    chi_square += (drawn[position] - expected) * (drawn[position] - expected) / expected;
  CHECK(chi_square < static_cast<double>(all.size()));  // three quarters of that is usual
}

TEST_CASE("Several materials are sorted as one, in a single pass if the limit is small", "[find]") {
  const Variant game = variant_named("english");
  const Tablebase tablebase = test::shared_tables(game, 3, true);
  const std::vector materials{parse_material(game, "KvK"), parse_material(game, "MvM"), parse_material(game, "KvK")};
  Positions expected = matches_of(tablebase, materials, {});
  CHECK(expected.size() == position_count(game, materials[0]) + position_count(game, materials[1]));
  std::ranges::stable_sort(expected, std::greater{}, [&](const Position& at) { return tablebase.probe(at).dtw; });
  CHECK((matches_of(tablebase, materials, {}, {.order = FindOrder::longest_first, .sort_buffer = 100}) == expected));

  std::vector<Progress> reports;
  const FindOptions options{.order = FindOrder::longest_first,
                            .limit = 30,
                            .on_progress = [&](const Progress& progress) { reports.push_back(progress); }};
  CHECK((matches_of(tablebase, materials, {}, options) == Positions(expected.begin(), expected.begin() + 30)));
  REQUIRE(reports.size() > 1);
  CHECK(std::ranges::is_sorted(reports, {}, &Progress::positions));
  CHECK(reports.back().positions == expected.size());
  CHECK((matches_of(tablebase, materials, {}, {.order = FindOrder::longest_first, .limit = 1, .sample = 5000}).size() ==
         1));
}

TEST_CASE("find prints problems that check agrees with, and refuses flags that do not go together", "[find]") {
  const std::string folder = test::shared_tables(variant_named("english"), 3, true).folder().string();
  const test::Finished found = test::run_crownhead(
      {"find", "MvM", "KvM", "--dir", folder, "--unique-solution", "3", "--sample", "5", "--pdn", "--solution"});
  CHECK_THAT(test::run_crownhead({"check", "-", "--dir", folder}, found.out).out,
             ContainsSubstring("5 games: 5 agree, 0 refuted, 0 unknown, 0 invalid\n"));
  CHECK(test::run_crownhead({"find", "--pieces", "2", "KvK", "--dir", folder, "--count", "--json"}).lines().size() ==
        4);
  for (const std::vector<std::string>& wrong : {std::vector<std::string>{"find"},
                                                {"find", "KvK", "--seed", "1"},
                                                {"find", "KvK", "--sample", "-1"},
                                                {"find", "KvK", "--sample", "1", "--count"},
                                                {"find", "KvK", "--unique-solution", "0"},
                                                {"find", "KvK", "--pdn", "--json"}}) {
    CHECK(test::run_crownhead(wrong).status == 2);
  }
}

}  // namespace
}  // namespace crownhead
