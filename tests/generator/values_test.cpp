#include <random>
#include <set>

#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/first_dtc.hpp"
#include "tests/generator/built_files.hpp"
#include "tests/support/reference_solver.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// The first position or table on which the two solvers differ; empty if there is none.
std::string disagreement(const Variant& variant, const std::vector<Material>& materials) {
  const TempFolder folder;
  generate(make_plan(folder.path(), variant, {materials, true, true}),
           {.threads = 1, .most_positions_with_wins = variant.fingerprint() % 3 == 0 ? 0U : 1U << 21});
  const Tablebase tablebase(folder.path(), variant);
  ReferenceSolver reference(variant);
  std::string fault;
  for (const Material material : tablebase.materials()) {
    reference.solve(material);
    // Files leave captures out, so only the generator's own counts show what it made of them.
    std::map<std::pair<Outcome, int>, std::uint64_t> histogram;
    TableIndex(variant, material).for_each([&](TableCell, const Position& position) {
      const Value value = reference.value(position);
      if (value.dtw) ++histogram[{value.wdl, value.dtw->count}];
      if (fault.empty() && tablebase.probe(position) != value) fault = to_fen(variant, position);
    });
    for (const HistogramBar& bar : tablebase.summary({material, Metric::dtw}).histogram) {
      histogram[{bar.outcome, bar.plies.count}] -= bar.positions;
    }
    if (std::ranges::any_of(histogram, [](const auto& bar) { return bar.second != 0; }))
      fault += ' ' + name_of(material);
  }
  return fault.empty() ? fault : variant.name() + ' ' + fault + '\n';
}

void require_no_faults(const std::vector<std::string>& faults) {
  for (const std::string& fault : faults) {
    INFO(fault);
    CHECK(fault.empty());
  }
}

void compare_solvers(const std::vector<Variant>& variants, const std::function<int(const Variant&)>& pieces) {
  std::vector<std::string> faults(variants.size());
  parallel_for(variants.size(), [&](std::size_t i) {
    faults[i] = disagreement(variants[i], materials_up_to(variants[i], pieces(variants[i])));
  });
  require_no_faults(faults);
}

/// The same rules on a smaller board, where captures of three and four pieces come within a test's reach.
Variant shrunk(const Variant& variant) {
  Rules rules = variant.rules();
  rules.board.size = variant.board().checkered() ? 6 : rules.board.shape == Shape::hexagon ? 5 : 4;
  return {variant.name(), rules, variant.customs()};
}

/// Whether the top moves of both sides end the game as the tables say, with no position coming twice.
bool play_ends(const Tablebase& tablebase, const Position& start) {
  const bool white_wins = (tablebase.wdl(start) == Outcome::win) == (start.to_move == Colour::white);
  std::set<std::string> seen;
  for (Position at = start; seen.insert(to_fen(tablebase.variant(), at)).second;) {
    const std::vector<RatedMove> moves = rated_moves(tablebase, at);
    if (moves.empty()) return ((at.to_move == Colour::white) == tablebase.variant().rules().losing) == white_wins;
    at = moves.front().after.position;
  }
  return false;
}

std::string longest_text(const std::optional<LongestPlay>& longest) {
  return longest ? std::to_string(longest->plies.count) : "-";
}

void check_published_rows(const std::function<bool(const Variant&, int pieces, Metric)>& wanted,
                          const std::function<Tablebase(const Variant&, const Request&)>& tables) {
  int checked = 0;
  for (const char* file : {"published.tsv", "classics.tsv"}) {
    for (const Row& row : data_rows(file)) {
      const Variant variant = variant_named(row.at("variant"));
      const Position position = parse_fen(variant, row.at("fen"));
      if (!wanted(variant, position.piece_count(), Metric::wdl)) continue;
      const bool distances = wanted(variant, position.piece_count(), Metric::dtw);
      INFO(row.at("variant") << ' ' << row.at("fen"));
      const Value value = tables(variant, {{Material::of(position)}, !row.at("dtw").empty()}).probe(position);
      CHECK(name_of(value.wdl) == row.at("wdl"));
      if (distances && !row.at("dtw").empty())
        CHECK((value.dtw ? std::to_string(value.dtw->count) : "none") == row.at("dtw"));
      ++checked;
    }
  }
  CHECK(checked > 0);
  REQUIRE(checked > 0);
  WARN(checked << " published positions checked");
}

}  // namespace

TEST_CASE("The matrix solver equals the scalar solver up to 3 pieces", "[generator][large][games]") {
  compare_solvers(
      games_to_try({"english", "spanish-losing", "english-optional-capture", "ossetian", "russian-breakthrough"}),
      [](const Variant&) { return 3; });
}

TEST_CASE("The two solvers agree on small boards, where long captures are common", "[generator][games]") {
  std::vector<Variant> games;
  for (const Variant& variant :
       games_to_try({"italian", "russian", "thai", "frisian", "armenian", "killer", "frisian-breakthrough",
                     "armenian-breakthrough", "ossetian-breakthrough"})) {
    const Variant small = shrunk(variant);
    if (!variant.rules().losing && std::ranges::find(games, small.rules(), &Variant::rules) == games.end()) {
      games.push_back(small);
    }
  }
  if (sanitized)
    std::erase_if(games, [](const Variant& game) { return game.name() != "frisian" && game.name() != "armenian"; });
  compare_solvers(games, [](const Variant& game) { return sanitized ? 3 : game.rules().first_king_wins ? 5 : 4; });
}

TEST_CASE("The two solvers agree under random mixes of rules", "[generator][large][games]") {
  std::mt19937_64 random(5);
  const std::vector<Variant> all = every_variant();
  std::vector<Variant> games;
  while (games.size() < (every_game_wanted() ? 12U : 3U)) {
    const auto any = [&] { return all[random() % all.size()].rules(); };
    const Rules rules{{Shape::full, 4},  any().man_steps,      any().man_jumps,   any().king_steps,  any().king_jumps,
                      any().king_range,  any().landing,        any().removal,     any().crowning,    any().precedence,
                      random() % 4 != 0, random() % 3 == 0,    random() % 4 == 0, random() % 4 != 0, any().losing,
                      random() % 3 == 0, any().first_king_wins};
    try {
      games.emplace_back("mix-" + std::to_string(games.size()), rules);
    } catch (const InvalidVariant&) {
      continue;
    }
  }
  compare_solvers(games, [](const Variant&) { return 4; });
}

TEST_CASE("The matrix solver equals the scalar solver up to 4 pieces", "[generator][.long]") {
  const std::vector<Variant> games = distinct_games();
  std::vector<std::string> faults(games.size());
  parallel_for(games.size(), [&](std::size_t i) {
    // All of 4 pieces on a larger board would keep the scalar solver busy for an hour.
    const Force three = games[i].has_kings() ? Force{3, 0} : Force{0, 3};
    const Force two = games[i].has_kings() ? Force{2, 0} : Force{0, 2};
    const Force one = games[i].has_kings() ? Force{1, 0} : Force{0, 1};
    faults[i] =
        disagreement(games[i], games[i].board().square_count() <= 32 ? materials_up_to(games[i], 4)
                                                                     : std::vector<Material>{{three, one}, {two, two}});
  });
  require_no_faults(faults);
}

TEST_CASE("Counts and longest plays equal the reference", "[generator]") {
  for (const Row& row : data_rows("counts.tsv")) {
    const Variant variant = variant_named(row.at("variant"));
    const Material material = parse_material(variant, row.at("material"));
    if (sanitized && material.piece_count() > 2) continue;
    INFO(row.at("variant") << ' ' << row.at("material"));
    const Tablebase tablebase = shared_tables(variant, {{material}, true});
    const TableSummary wdl = tablebase.summary({material});
    const TableSummary dtw = tablebase.summary({material, Metric::dtw});
    CHECK(std::to_string(wdl.wins) == row.at("wins"));
    CHECK(std::to_string(wdl.draws) == row.at("draws"));
    CHECK(std::to_string(wdl.losses) == row.at("losses"));
    CHECK(longest_text(dtw.longest_win) == row.at("longest_win"));
    CHECK(longest_text(dtw.longest_loss) == row.at("longest_loss"));
    if (dtw.longest_win) CHECK(tablebase.probe(dtw.longest_win->position).dtw == dtw.longest_win->plies);
  }
}

TEST_CASE("Published values hold", "[generator][large]") {
  check_published_rows(
      [](const Variant& variant, int pieces, Metric) { return pieces <= (variant.name() == "english" ? 5 : 4); },
      [](const Variant& variant, const Request& request) { return shared_tables(variant, request); });
}

TEST_CASE("Published values hold for every table in the default folder", "[generator][.folder]") {
  check_published_rows(
      [](const Variant& variant, int pieces, Metric metric) {
        return std::ranges::all_of(materials_up_to(variant, pieces), [&](Material material) {
          return std::filesystem::exists(table_path(default_folder(), variant, {material, metric}));
        });
      },
      [](const Variant& variant, const Request&) { return Tablebase(default_folder(), variant); });
}

TEST_CASE("Published values of nine and ten pieces hold for the tables in the default folder", "[generator][.folder]") {
  const Variant english = variant_named("english");
  const Tablebase tablebase(default_folder(), english);
  int checked = 0;
  for (const Row& row : data_rows("large.tsv")) {
    const Position position = parse_fen(english, row.at("fen"));
    if (!std::filesystem::exists(table_path(default_folder(), english, {Material::of(position)}))) continue;
    INFO(row.at("fen"));
    CHECK(name_of(tablebase.probe(position).wdl) == row.at("wdl"));
    ++checked;
  }
  WARN(checked << " published positions of nine and ten pieces checked");
}

TEST_CASE("English kings take as long to a capture as Ed Gilbert found", "[generator][large]") {
  const Variant english = variant_named("english");
  const auto [name, plies] = GENERATE(table<std::string, int>(
      {{"KKvK", 34}, {"KKKvK", 13}, {"KKvKK", 19}, {"KKKvKK", 49}, {"KKKKvKK", 13}, {"KKKvKKK", 36}}));
  const Material pair = parse_material(english, name);
  const Tablebase tablebase = shared_tables(english, {{pair}, false, true});
  int longest = 0;
  for (const Material material : materials_of(pair)) {
    longest = std::max<int>(longest, tablebase.summary({material, Metric::dtc}).histogram.back().plies.count);
  }
  INFO(name);
  CHECK(longest == plies);
}

TEST_CASE("International longest wins equal Michel Grimminck's", "[generator][large]") {
  const Variant variant = variant_named("international");
  const Tablebase tablebase = shared_tables(variant, {materials_up_to(variant, 4), true});
  const std::map<std::string, int> published{
      {"MvM", 17},   {"KvM", 7},    {"MvK", 3},    {"KvK", 3},    {"MMvM", 23},  {"KMvM", 11},  {"KKvM", 9},
      {"MMvK", 7},   {"KMvK", 9},   {"KKvK", 7},   {"MvMM", 33},  {"KvMM", 27},  {"MvKM", 17},  {"KvKM", 9},
      {"MvKK", 3},   {"KvKK", 3},   {"MMvMM", 39}, {"KMvMM", 27}, {"KKvMM", 25}, {"MMvKM", 23}, {"KMvKM", 19},
      {"KKvKM", 19}, {"MMvKK", 7},  {"KMvKK", 9},  {"KKvKK", 9},  {"MMMvM", 23}, {"KMMvM", 21}, {"KKMvM", 19},
      {"KKKvM", 17}, {"MMMvK", 13}, {"KMMvK", 29}, {"KKMvK", 31}, {"KKKvK", 15}, {"MvMMM", 43}, {"KvMMM", 43},
      {"MvKMM", 33}, {"KvKMM", 29}, {"MvKKM", 17}, {"KvKKM", 9},  {"MvKKK", 3},  {"KvKKK", 3}};
  for (const auto& [name, plies] : published) {
    INFO(name);
    CHECK(longest_text(tablebase.summary({parse_material(variant, name), Metric::dtw}).longest_win) ==
          std::to_string(plies));
  }
}

TEST_CASE("Playing the top move for both sides ends a win in exactly dtw plies", "[generator][games]") {
  std::mt19937_64 random(6);
  for (const Variant& variant : games_to_try({"english", "russian-losing", "international", "turkish", "ossetian"})) {
    const int pieces = sanitized ? 2 : 3;
    const Tablebase tablebase = shared_tables(variant, {materials_up_to(variant, pieces), true});
    const std::vector<Material> materials = materials_up_to(variant, pieces);
    for (int wins = 0; wins < (sanitized ? 3 : 25);) {
      Position position = TableIndex(variant, materials[random() % materials.size()]).sample(random);
      const Value value = tablebase.probe(position);
      if (value.wdl != Outcome::win) continue;
      ++wins;
      INFO(variant.name() << ' ' << to_fen(variant, position));
      REQUIRE(best_line(tablebase, position).moves.size() == value.dtw->count);
      for (int ply = 0; ply < value.dtw->count; ++ply) position = rated_moves(tablebase, position).at(0).after.position;
      REQUIRE(legal_moves(variant, position).empty());
      REQUIRE((position.to_move == Colour::white) == variant.rules().losing);
    }
  }
}

TEST_CASE("Play by dtc alone ends the game in every variant", "[generator][games]") {
  std::mt19937_64 random(7);
  for (const Variant& variant : games_to_try({"english", "turkish", "armenian", "armenian-losing", "hexdame"})) {
    const TempFolder folder;
    const std::vector<Material> materials = materials_up_to(variant, sanitized ? 2 : 3);
    generate(make_plan(folder.path(), variant, {.materials = materials, .dtc = true}));
    const Tablebase tablebase(folder.path(), variant);
    for (const Material material : materials) {
      const TableIndex index(variant, material);
      for (int sample = 0; sample < (sanitized ? 2 : 20); ++sample) {
        const Position position = index.sample(random);
        INFO(variant.name() << ' ' << to_fen(variant, position));
        if (tablebase.wdl(position) != Outcome::draw) REQUIRE(play_ends(tablebase, position));
      }
    }
  }
}

TEST_CASE("A man's sideways step does not end the count of dtc", "[generator]") {
  const Variant turkish = variant_named("turkish");
  const Position position = parse_fen(turkish, "W:Wg1,d6:Bh2");  // only g1-h1 wins
  const TempFolder folder;
  generate(make_plan(folder.path(), turkish, {.materials = {Material::of(position)}, .dtc = true}));
  const Tablebase tablebase(folder.path(), turkish);
  const Position after = rated_moves(tablebase, position).at(0).after.position;
  CHECK(tablebase.probe(position).dtc == tablebase.probe(after).dtc.value().next());
  CHECK(play_ends(tablebase, position));

  CHECK(dtc_differs_from_format_1(turkish, parse_material(turkish, "KvM")));
  CHECK_FALSE(dtc_differs_from_format_1(turkish, parse_material(turkish, "KKvK")));
  for (const char* name : {"english", "frisian", "gothic", "hexdame"}) {
    CHECK_FALSE(dtc_differs_from_format_1(variant_named(name), Material::of(position)));
  }
}

}  // namespace crownhead::test
