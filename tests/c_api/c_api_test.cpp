#include <crownhead.h>
#include <fmt/format.h>

#include <random>
#include <thread>

#include "crownhead/notation/move_text.hpp"
#include "crownhead/probe/best_play.hpp"
#include "indexing/table_index.hpp"
#include "platform/text.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

constexpr const char* first_position = "W:WK19,K23:B12,K28";

using Handle = std::unique_ptr<crownhead_tablebase, decltype(&crownhead_close)>;

Handle opened(const std::filesystem::path& folder, const char* variant = nullptr) {
  crownhead_tablebase* tables = nullptr;
  REQUIRE(crownhead_open(folder.c_str(), variant, 0, &tables) == CROWNHEAD_OK);
  return {tables, crownhead_close};
}

crownhead_position parsed(const Handle& tables, const std::string& fen) {
  crownhead_position position{};
  REQUIRE(crownhead_parse_fen(tables.get(), fen.c_str(), &position) == CROWNHEAD_OK);
  return position;
}

std::filesystem::path english_folder() {
  const Variant english = variant_named("english");
  return test::shared_tables(english, {{parse_material(english, "KKvKM")}, true, true}).folder();
}

auto fields(const crownhead_position& position) {
  return std::tuple(position.white_men.low, position.white_men.high, position.white_kings.low,
                    position.white_kings.high, position.black_men.low, position.black_men.high,
                    position.black_kings.low, position.black_kings.high, position.to_move);
}

bool same_value(const crownhead_value& found, const Value& value) {
  return found.wdl == static_cast<int>(value.wdl) && found.dtw == (value.dtw ? value.dtw->count : -1) &&
         found.dtc == (value.dtc ? value.dtc->count : -1);
}

TEST_CASE("C: a value under draw rules comes with its rule and a move that keeps it", "[c]") {
  const test::TempFolder folder;
  REQUIRE(test::run_crownhead({"generate", "KKvK", "--draw-rules", "official", "--dir", folder.path()}).status == 0);
  const Handle tables = opened(folder.path());
  crownhead_ruled_value value{};
  REQUIRE(crownhead_probe_ruled(tables.get(), "official", "W:WK4,K32:BK30:H69", 1, &value) == CROWNHEAD_OK);
  CHECK(std::tuple(value.wdl, value.rule, value.plies_to_spare) == std::tuple(CROWNHEAD_WIN, CROWNHEAD_NO_RULE, 0));
  const std::string after = value.fen_after;
  REQUIRE(crownhead_probe_ruled(tables.get(), "official", after.c_str(), 0, &value) == CROWNHEAD_OK);
  CHECK(std::pair(value.wdl, value.plies_to_spare) == std::pair(CROWNHEAD_LOSS, 0));
  REQUIRE(crownhead_probe_ruled(tables.get(), "official", "W:WK4,K32:BK30:H70", 0, &value) == CROWNHEAD_OK);
  CHECK(std::pair(value.wdl, value.rule) == std::pair(CROWNHEAD_DRAW, CROWNHEAD_QUIET_COUNT));
  CHECK(crownhead_probe_ruled(tables.get(), "lidraughts", after.c_str(), 0, &value) == CROWNHEAD_INVALID_ARGUMENT);
}

TEST_CASE("C: the draw rules are auto unless a set is named, and the set in force can be asked for", "[c_api]") {
  const auto folder_of = [](const char* name) {
    const Variant variant = variant_named(name);
    return test::shared_tables(
               variant, {.materials = {parse_material(variant, "KKvK")}, .draw_rules = *official_draw_rules(variant)})
        .folder();
  };
  const auto answer = [&](const char* variant, const char* draw_rules, const char* fen) {
    crownhead_tablebase* opened = nullptr;
    REQUIRE(crownhead_open_under(folder_of(variant).c_str(), variant, draw_rules, 0, &opened) == CROWNHEAD_OK);
    const Handle tables(opened, crownhead_close);
    crownhead_value value{};
    crownhead_ruled_value ruled{};
    const char* name = nullptr;
    REQUIRE(crownhead_probe_fen(opened, fen, &value) == CROWNHEAD_OK);
    REQUIRE(crownhead_probe_ruled(opened, nullptr, fen, 1, &ruled) == CROWNHEAD_OK);
    REQUIRE(crownhead_draw_rules(opened, fen, &name) == CROWNHEAD_OK);
    CHECK(std::pair(ruled.wdl, ruled.wdl_without_rules) == std::pair(value.wdl, CROWNHEAD_WIN));
    return fmt::format("{}, {}", name_of(static_cast<Outcome>(value.wdl)), name);
  };
  CHECK(answer("english", nullptr, "W:WK4,K32:BK30") == "win, none");
  CHECK(answer("english", "auto", "W:WK4,K32:BK30:H79") == "draw, official");
  CHECK(answer("english", "none", "W:WK4,K32:BK30:H79") == "win, none");
  CHECK(answer("english", "official", "W:WK4,K32:BK30") == "win, official");
  CHECK(answer("frisian", nullptr, "W:WK42,K47:BK5") == "draw, official");
  CHECK(answer("frisian", "none", "W:WK42,K47:BK5") == "win, none");

  const Handle frisian = opened(folder_of("frisian"), "frisian");
  const crownhead_position position = parsed(frisian, "W:WK42,K47:BK5");
  std::array outcomes{CROWNHEAD_WIN, CROWNHEAD_WIN};
  const char* name = nullptr;
  REQUIRE(crownhead_preload(frisian.get(), 3) == CROWNHEAD_OK);
  CHECK(crownhead_probe_cached(frisian.get(), &position, outcomes.data()) == CROWNHEAD_OK);
  CHECK(crownhead_probe_wdl_batch(frisian.get(), &position, 1, &outcomes[1]) == CROWNHEAD_OK);
  CHECK(outcomes == std::array{CROWNHEAD_DRAW, CROWNHEAD_DRAW});
  REQUIRE(crownhead_draw_rules(frisian.get(), nullptr, &name) == CROWNHEAD_OK);
  CHECK(std::string(name) == "official");
  CHECK(crownhead_draw_rules(frisian.get(), "W:W99:B1", &name) == CROWNHEAD_ILLEGAL_POSITION);
  crownhead_tablebase* none = nullptr;
  CHECK(crownhead_open_under(folder_of("english").c_str(), nullptr, "fmjd", 0, &none) == CROWNHEAD_INVALID_ARGUMENT);
}

TEST_CASE("The C API gives the values and the best moves of the C++ one", "[c_api]") {
  const char* name = GENERATE("english", "russian", "spanish", "canadian");
  const Variant variant = variant_named(name);
  const Material material = parse_material(variant, variant.board().square_count() > 32 ? "KvM" : "KMvK");
  const Tablebase reference = test::shared_tables(variant, {{material}, true, true});
  const Handle tables = opened(reference.folder(), name);
  const TableIndex index(variant, material);
  std::mt19937_64 random(1);
  for (int i = 0; i < 200; ++i) {
    const Position position = i % 2 == 0 ? index.sample(random) : turned(variant.board(), index.sample(random));
    const std::string fen = to_fen(variant, position);
    CAPTURE(name, fen);
    const crownhead_position bitboards = parsed(tables, fen);
    crownhead_value value{};
    REQUIRE(crownhead_probe(tables.get(), &bitboards, &value) == CROWNHEAD_OK);
    CHECK(same_value(value, reference.probe(position)));
    crownhead_value from_fen{};
    REQUIRE(crownhead_probe_fen(tables.get(), fen.c_str(), &from_fen) == CROWNHEAD_OK);
    CHECK(same_value(from_fen, reference.probe(position)));

    const std::vector<RatedMove> moves = rated_moves(reference, position);
    crownhead_move move{};
    REQUIRE(crownhead_best_move(tables.get(), &bitboards, &move) == (moves.empty() ? CROWNHEAD_NO_MOVE : CROWNHEAD_OK));
    if (moves.empty()) continue;
    CHECK(std::string(move.text) == move_text(variant, position, moves[0].move));
    CHECK(same_value(move.value, moves[0].value));
    CHECK(fields(move.after) == fields(parsed(tables, to_fen(variant, moves[0].after.position))));
  }
}

TEST_CASE("An engine preloads, probes from memory, in batches and by moves, and reads the counters", "[c_api]") {
  const Handle tables = opened(english_folder());
  const crownhead_position position = parsed(tables, first_position);
  crownhead_wdl wdl = CROWNHEAD_DRAW;
  CHECK(crownhead_probe_cached(tables.get(), &position, &wdl) == CROWNHEAD_NOT_CACHED);
  CHECK(crownhead_preload(tables.get(), -1) == CROWNHEAD_INVALID_ARGUMENT);
  REQUIRE(crownhead_preload(tables.get(), 4) == CROWNHEAD_OK);
  CHECK(crownhead_probe_cached(tables.get(), &position, &wdl) == CROWNHEAD_OK);
  crownhead_counts counts{};
  REQUIRE(crownhead_counters(tables.get(), &counts) == CROWNHEAD_OK);
  CHECK(std::pair(counts.probes, counts.hits) == std::pair<std::uint64_t, std::uint64_t>(2, 1));
  CHECK(counts.bytes_held > 0);

  std::size_t count = 0;
  CHECK(crownhead_probe_moves(tables.get(), &position, nullptr, 0, &count) == CROWNHEAD_LIMIT_EXCEEDED);
  std::vector<crownhead_move> moves(count);
  REQUIRE(crownhead_probe_moves(tables.get(), &position, moves.data(), moves.size(), &count) == CROWNHEAD_OK);
  REQUIRE(count == 6);
  CHECK(moves[0].value.dtw == 61);

  std::vector<crownhead_position> after(count);
  std::ranges::transform(moves, after.begin(), &crownhead_move::after);
  std::vector<crownhead_wdl> replies(count + 1);
  REQUIRE(crownhead_probe_wdl_batch(tables.get(), after.data(), count, replies.data()) == CROWNHEAD_OK);
  for (std::size_t nth = 0; nth < count; ++nth) CHECK(replies[nth] == -moves[nth].value.wdl);
  after.push_back(parsed(tables, "W:W21,22,23,24:B1,2,3,4"));
  CHECK(crownhead_probe_wdl_batch(tables.get(), after.data(), count + 1, replies.data()) == CROWNHEAD_MISSING_TABLE);
}

TEST_CASE("Square n is bit n - 1", "[c_api]") {
  const test::TempFolder empty;
  const auto bit = [](int n) { return std::uint64_t{1} << n; };
  CHECK(fields(parsed(opened(empty.path(), "canadian"), "B:W64,K65:B1,K72")) ==
        fields({{bit(63), 0}, {0, bit(0)}, {bit(0), 0}, {0, bit(7)}, CROWNHEAD_BLACK}));
  CHECK(fields(parsed(opened(empty.path(), "russian"), "W:Wa1:Bb8")) ==
        fields({{bit(28), 0}, {}, {bit(0), 0}, {}, CROWNHEAD_WHITE}));

  const Handle english = opened(empty.path());
  const crownhead_position position = parsed(english, "W:W22:B18");
  crownhead_move move{};
  REQUIRE(crownhead_best_move(english.get(), &position, &move) == CROWNHEAD_OK);
  CHECK(std::tuple(move.from, move.to, move.captured.low) == std::tuple(22, 15, bit(17)));
}

TEST_CASE("The cache-only probe answers once the block has been read", "[c_api]") {
  const Handle tables = opened(english_folder());
  const crownhead_position position = parsed(tables, first_position);
  crownhead_wdl read = CROWNHEAD_DRAW;
  crownhead_wdl cached = CROWNHEAD_DRAW;
  CHECK(crownhead_probe_cached(tables.get(), &position, &cached) == CROWNHEAD_NOT_CACHED);
  CHECK(crownhead_probe_wdl(tables.get(), &position, &read) == CROWNHEAD_OK);
  CHECK(crownhead_probe_cached(tables.get(), &position, &cached) == CROWNHEAD_OK);
  CHECK(std::pair(read, cached) == std::pair(CROWNHEAD_WIN, CROWNHEAD_WIN));
}

TEST_CASE("A failure has its own status and a message, and writes no result", "[c_api]") {
  const test::TempFolder folder;
  const auto fails = [](crownhead_status found, crownhead_status expected, const char* words) {
    CHECK(found == expected);
    CHECK_THAT(crownhead_last_error(), ContainsSubstring(words));
  };
  crownhead_tablebase* none = nullptr;
  fails(crownhead_open(folder.path().c_str(), "chess", 0, &none), CROWNHEAD_INVALID_ARGUMENT, "unknown variant");
  fails(crownhead_open((folder.path() / "absent").c_str(), nullptr, 0, &none), CROWNHEAD_IO_ERROR, "not a folder");
  CHECK(none == nullptr);
  crownhead_close(none);

  std::filesystem::create_directory(folder.path() / "english");
  test::write_file(folder.path() / "english" / "KvK.wdl", "not a table");
  const Handle tables = opened(folder.path());
  crownhead_value value{CROWNHEAD_WIN, 7, 7};
  fails(crownhead_probe_fen(tables.get(), first_position, &value), CROWNHEAD_MISSING_TABLE, "crownhead generate");
  fails(crownhead_probe_fen(tables.get(), "W:WK1:BK32", &value), CROWNHEAD_CORRUPT_TABLE, "KvK.wdl");
  fails(crownhead_probe_fen(tables.get(), "B:W21-32:B1-12", &value), CROWNHEAD_LIMIT_EXCEEDED, "pieces");
  fails(crownhead_probe_fen(tables.get(), "W:W33:B1", &value), CROWNHEAD_ILLEGAL_POSITION, "off the board");
  fails(crownhead_probe_fen(tables.get(), nullptr, &value), CROWNHEAD_INVALID_ARGUMENT, "null");
  fails(crownhead_probe_fen(nullptr, first_position, &value), CROWNHEAD_INVALID_ARGUMENT, "null");
  CHECK(value.dtw == 7);

  using Fault = std::pair<crownhead_position, const char*>;
  for (const auto& [position, words] : {Fault{{.white_kings = {1, 0}, .black_kings = {1, 0}}, "two pieces"},
                                        Fault{{.white_kings = {1, 0}, .black_kings = {0, 1}}, "off the board"},
                                        Fault{{.white_men = {1, 0}, .black_kings = {2, 0}}, "crowning row"},
                                        Fault{{.white_kings = {1, 0}, .to_move = -1}, "side to move"}}) {
    crownhead_move move{};
    fails(crownhead_probe_wdl(tables.get(), &position, &value.wdl), CROWNHEAD_ILLEGAL_POSITION, words);
    fails(crownhead_probe_cached(tables.get(), &position, &value.wdl), CROWNHEAD_ILLEGAL_POSITION, words);
    fails(crownhead_best_move(tables.get(), &position, &move), CROWNHEAD_ILLEGAL_POSITION, words);
  }

  std::string elsewhere = "unset";
  std::thread([&] { elsewhere = crownhead_last_error(); }).join();
  CHECK(elsewhere.empty());
}

TEST_CASE("An engine learns how many pieces the folder covers", "[c_api]") {
  const test::TempFolder folder;
  const Handle tables = opened(folder.path());
  const auto complete_after = [&](const std::string& request) {
    REQUIRE(test::run_crownhead({"generate", request, "--dir", folder.path()}).status == 0);
    std::int32_t pieces = -1;
    REQUIRE(crownhead_complete_pieces(tables.get(), &pieces) == CROWNHEAD_OK);
    return pieces;
  };
  CHECK(complete_after("KvK") == 0);
  CHECK(complete_after("MMvM") == 3);
  CHECK(complete_after("KKvKK") == 3);

  const auto run = [&](const char* command, const char* per_side) {
    return test::run_crownhead({command, "--pieces", "4", "--per-side", per_side, "--dir", folder.path()}).status;
  };
  const auto complete_with = [&](std::int32_t per_side) {
    std::int32_t pieces = -1;
    crownhead_complete_pieces_per_side(tables.get(), per_side, &pieces);
    return pieces;
  };
  REQUIRE(run("generate", "2") == 0);
  CHECK(std::vector{complete_with(0), complete_with(1), complete_with(2), complete_with(3)} ==
        std::vector{-1, 2, 4, 3});
  CHECK(std::vector{run("verify", "2"), run("verify", "3"), run("verify", "0")} == std::vector{0, 3, 2});
}

TEST_CASE("The shared library exports the header's functions and nothing else", "[c_api]") {
  const std::string header = "probe/c_api/crownhead.h";
  const test::Finished declared =
      test::run_shell(R"(sed -n 's/^CROWNHEAD_API .* \(crownhead_[a-z_]*\)(.*/\1/p' | sort)",
                      test::read_file(test::source_folder() / header));
  const test::Finished exported = test::run_shell("nm -D --defined-only " + shell_word(CROWNHEAD_C_LIBRARY) +
                                                  R"( | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)");
  CHECK(declared.lines().size() > 10);
  CHECK(exported.out == declared.out);
  CHECK(fmt::format("crownhead {}\n", crownhead_version()) == test::run_crownhead({"--version"}).out);
}

TEST_CASE("The example engines win First Position", "[c_api]") {
  const std::string engine =
      shell_word((test::program_path().parent_path() / GENERATE("engine_c", "engine_cpp")).string());
  CHECK(test::run_shell(engine + " " + shell_word(english_folder().string())).out ==
        "score 1000, best move 23-27, dtw 61\n");
  const test::TempFolder empty;
  const test::Finished without_tables = test::run_shell(engine + " " + shell_word(empty.path().string()));
  CHECK(without_tables.status == 1);
  CHECK_THAT(without_tables.err, ContainsSubstring("crownhead generate"));
}

}  // namespace
}  // namespace crownhead
