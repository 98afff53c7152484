#include <egdb.h>
#include <egdb/egdb_intl.h>

#include <random>
#include <thread>

#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/table_index.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

namespace fs = std::filesystem;
namespace intl = egdb_interface;

std::string heard;  // the interfaces give a message function no context
void hear(const char* message) { heard += message; }

struct Close {
  void operator()(EGDB_DRIVER* driver) const { driver->close(driver); }
  void operator()(intl::EGDB_DRIVER* driver) const { intl::egdb_close(driver); }
};
using Small = std::unique_ptr<EGDB_DRIVER, Close>;
using Large = std::unique_ptr<intl::EGDB_DRIVER, Close>;

Small open_small(const fs::path& directory, int pieces, EGDB_BITBOARD_TYPE layout = EGDB_NORMAL, int megabytes = 16) {
  heard.clear();
  return Small(egdb_open(layout, pieces, megabytes, directory.string().c_str(), hear));
}

Large open_large(const fs::path& directory, const char* options = "", int megabytes = 16) {
  heard.clear();
  return Large(intl::egdb_open(options, megabytes, directory.string().c_str(), hear));
}

/// Square by square from the interfaces' descriptions, so as to share nothing with the drivers' own conversion.
std::uint64_t bits_of(const Variant& variant, SquareSet squares, EGDB_BITBOARD_TYPE layout = EGDB_NORMAL) {
  std::uint64_t bits = 0;
  for (const Square square : squares) {
    const int nth = square_number(variant, square) - 1;
    const bool backwards = (layout == EGDB_ROW_REVERSED) != (variant.name() == "italian");
    bits |= std::uint64_t{1} << (variant.name() == "international" ? nth + nth / 10
                                 : backwards                       ? nth / 4 * 4 + 3 - nth % 4
                                                                   : nth);
  }
  return bits;
}

int colour_of(const Position& position) { return position.to_move == Colour::white ? EGDB_WHITE : EGDB_BLACK; }

int ask(const Small& driver, const Variant& variant, const Position& position, EGDB_BITBOARD_TYPE layout = EGDB_NORMAL,
        int conditional = 0) {
  const auto bits = [&](SquareSet squares) { return static_cast<unsigned>(bits_of(variant, squares, layout)); };
  const auto& [white, black, to_move] = position;
  EGDB_BITBOARD board;
  if (layout == EGDB_NORMAL) {
    board.normal = {bits(black.all()), bits(white.all()), bits(black.kings | white.kings)};
  } else {
    board.row_reversed = {bits(black.men), bits(black.kings), bits(white.men), bits(white.kings)};
  }
  return driver->lookup(driver.get(), &board, colour_of(position), conditional);
}

int ask(const Large& driver, const Variant& variant, const Position& position, int conditional = 0) {
  const intl::EGDB_POSITION board{bits_of(variant, position.black.all()), bits_of(variant, position.white.all()),
                                  bits_of(variant, position.black.kings | position.white.kings)};
  return intl::egdb_lookup(driver.get(), &board, colour_of(position), conditional);
}

template <class Driver, class... More>
int ask(const Driver& driver, const char* game, const char* fen, More... more) {
  const Variant variant = variant_named(game);
  return ask(driver, variant, parse_fen(variant, fen), more...);
}

int answer_for(std::string_view outcome) {
  return outcome == "win" ? EGDB_WIN : outcome == "loss" ? EGDB_LOSS : EGDB_DRAW;
}

/// Of every material, with either colour to move.
std::vector<Position> samples(const Variant& variant, int pieces) {
  std::mt19937_64 random(17);
  std::vector<Position> positions;
  for (const Material material : materials_up_to(variant, pieces)) {
    const TableIndex index(variant, material);
    for (int nth = 0; nth < 40; ++nth) {
      positions.push_back(index.sample(random));
      positions.push_back(turned(variant.board(), index.sample(random)));
    }
  }
  return positions;
}

/// A folder with just these wdl tables, which a test may damage.
void copy_tables(const fs::path& folder, const char* game, int pieces, int per_side = max_pieces) {
  const Variant variant = variant_named(game);
  const std::vector<Material> materials = materials_up_to(variant, pieces, per_side);
  const Tablebase source = shared_tables(variant, {materials});
  fs::create_directories(folder / game);
  for (const Material material : materials) {
    fs::copy_file(table_path(source.folder(), variant, {material}), table_path(folder, variant, {material}));
  }
}

void damage(const fs::path& file) {
  std::string bytes = read_file(file);
  bytes[bytes.size() - 20] ^= 1;
  write_file(file, bytes);
}

std::pair<int, int> identified(const fs::path& directory) {
  EGDB_TYPE type{};
  int pieces = 0;
  return egdb_identify(directory.string().c_str(), &type, &pieces) == 0 ? std::pair<int, int>{type, pieces}
                                                                        : std::pair{-1, pieces};
}

constexpr int small_pieces = sanitized ? 3 : 4;

TEST_CASE("the 8x8 driver gives the tables' values in both games and both layouts, captures included") {
  const std::string game = GENERATE("english", "italian");
  const EGDB_BITBOARD_TYPE layout = GENERATE(EGDB_NORMAL, EGDB_ROW_REVERSED);
  const Variant variant = variant_named(game);
  const Tablebase tables = shared_tables(variant, small_pieces);
  const Small driver = open_small(tables.folder() / game, small_pieces, layout);
  REQUIRE(driver);
  int captures = 0;
  for (const Position& position : samples(variant, small_pieces)) {
    REQUIRE(ask(driver, variant, position, layout) == answer_for(name_of(tables.wdl(position))));
    const MoveList moves = legal_moves(variant, position);
    captures += !moves.empty() && !moves[0].captured.empty() ? 1 : 0;
  }
  CHECK(captures > 20);
  int published = 0;
  for (const Row& row : data_rows("published.tsv")) {
    if (row.at("variant") != game) continue;
    const Position position = parse_fen(variant, row.at("fen"));
    const bool covered = position.piece_count() <= small_pieces;
    CHECK(ask(driver, variant, position, layout) == (covered ? answer_for(row.at("wdl")) : EGDB_SUBDB_UNAVAILABLE));
    published += covered ? 1 : 0;
  }
  CHECK(published > 0);
}

TEST_CASE("the 10x10 driver gives the tables' values, captures included") {
  const Variant variant = variant_named("international");
  const Tablebase tables = shared_tables(variant, small_pieces);
  const Large driver = open_large(tables.folder(), nullptr);
  REQUIRE(driver);
  CHECK(intl::is_wld(driver.get()));
  for (const Position& position : samples(variant, small_pieces)) {
    REQUIRE(ask(driver, variant, position) == answer_for(name_of(tables.wdl(position))));
  }
  CHECK(ask(driver, "international", "W:W32:B28,18") == EGDB_WIN);  // 32x23x12
  intl::egdb_reset_stats(driver.get());
  CHECK(ask(driver, "international", "W:WK46:BK4", 1) == EGDB_DRAW);
  CHECK(intl::egdb_get_stats(driver.get())->db_requests == 1);
}

TEST_CASE("a side without pieces has lost, however many the other has") {
  const Small driver = open_small(shared_tables(variant_named("english"), 2).folder(), 2);
  CHECK(ask(driver, "english", "B:W21,22,23,24,25,26,27,28,29,30,31,32:B") == EGDB_LOSS);
  CHECK(ask(driver, "english", "W:W21,22,23:B") == EGDB_WIN);
}

TEST_CASE("a directory is a folder of tables or one game's folder in it") {
  const TempFolder folder;
  const fs::path& root = folder.path();
  CHECK(identified(root) == std::pair{-1, 0});
  copy_tables(root, "italian", 2);
  CHECK(identified(root) == std::pair<int, int>{EGDB_KINGSROW32_ITALIAN_WLD, 2});
  CHECK(identified(root / "english").first == -1);
  copy_tables(root, "english", 3);
  CHECK(identified(root) == std::pair<int, int>{EGDB_KINGSROW32_WLD, 3});
  CHECK(identified(root / "english" / "") == std::pair<int, int>{EGDB_KINGSROW32_WLD, 3});
  CHECK(identified(root / "italian") == std::pair<int, int>{EGDB_KINGSROW32_ITALIAN_WLD, 2});
  std::error_code no_links;
  fs::create_directory_symlink(root / "italian", root / "wld", no_links);
  if (!no_links) CHECK(identified(root / "wld") == identified(root / "italian"));

  fs::remove(root / "english/KMvM.wdl");
  CHECK(identified(root).second == 2);
  CHECK(egdb_identify(nullptr, nullptr, nullptr) != 0);
}

TEST_CASE("a driver that cannot open says why, and how to build the tables") {
  const TempFolder folder;
  copy_tables(folder.path(), "english", 2);
  CHECK_FALSE(open_small(folder.path(), 6));
  CHECK_THAT(heard, ContainsSubstring("up to 2 pieces, not 6; build more with: crownhead generate --pieces 6 --dir"));
  CHECK_FALSE(open_small(folder.path() / "dtw", 2));
  CHECK_THAT(heard, ContainsSubstring("--dtw"));
  CHECK_FALSE(open_large(folder.path()));
  CHECK_THAT(heard, ContainsSubstring("--variant international"));
  CHECK_FALSE(open_large(folder.path(), "maxpieces six"));
  CHECK_THAT(heard, ContainsSubstring("write it as maxpieces = 6"));
  CHECK(egdb_open(EGDB_NORMAL, 2, 0, "", nullptr) == nullptr);

  void (*const earlier_kind)(char*) = [](char* message) { heard = message; };
  CHECK(egdb_open(EGDB_NORMAL, 2, 0, nullptr, earlier_kind) == nullptr);
  CHECK(heard == "no directory of tables was given\n");
}

TEST_CASE("the limits on pieces come from the folder and the options") {
  const TempFolder folder;
  copy_tables(folder.path(), "international", small_pieces, 2);
  const auto limits = [&](const char* options) {
    std::pair<int, int> found;
    CHECK(intl::egdb_get_pieces(open_large(folder.path(), options).get(), &found.first, &found.second) == 0);
    return found;
  };
  CHECK(limits("") == std::pair{small_pieces, 2});
  CHECK(limits("maxpieces=8") == std::pair{small_pieces, 2});
  CHECK(limits("maxkings_1side_8pcs = 2; maxpieces = 2 ;") == std::pair{2, 1});
  const int conditional = GENERATE(0, 1);
  CHECK(ask(open_large(folder.path()), "international", "W:W31,32,33:B1", conditional) == EGDB_SUBDB_UNAVAILABLE);
  CHECK(ask(open_large(folder.path(), "maxpieces=2"), "international", "W:W31,32:B1", conditional) ==
        EGDB_SUBDB_UNAVAILABLE);
}

TEST_CASE("a conditional look-up reads nothing, and the statistics tell what happened", "[large]") {
  const Small driver = open_small(shared_tables(variant_named("english"), 5).folder(), 5, EGDB_NORMAL, 0);
  REQUIRE(driver);
  const char* const five = "W:WK3,K5:BK1,14,18";
  CHECK(ask(driver, "english", "B:WK2:BK18,K23", EGDB_NORMAL, 1) == EGDB_WIN);
  CHECK(ask(driver, "english", five, EGDB_NORMAL, 1) == EGDB_NOT_IN_CACHE);
  CHECK(driver->get_stats(driver.get())->lru_cache_loads == 0);
  CHECK(ask(driver, "english", five, EGDB_NORMAL, 0) == EGDB_DRAW);
  CHECK(ask(driver, "english", five, EGDB_NORMAL, 1) == EGDB_DRAW);
  CHECK(ask(driver, "english", "W:W30,31,32:B1,2,3") == EGDB_SUBDB_UNAVAILABLE);

  const EGDB_STATS stats = *driver->get_stats(driver.get());
  CHECK(stats.db_requests == 5);
  CHECK(stats.db_returns == 3);
  CHECK(stats.autoload_hits == 1);
  CHECK(stats.lru_cache_hits == 1);
  CHECK(stats.lru_cache_loads > 0);
  CHECK(stats.db_not_present_requests == 1);
  driver->reset_stats(driver.get());
  CHECK(driver->get_stats(driver.get())->db_requests == 0);
  CHECK(driver->get_stats(driver.get())->lru_cache_loads == 0);
}

TEST_CASE("threads share a driver, and no look-up goes uncounted") {
  const Variant variant = variant_named("english");
  const Tablebase tables = shared_tables(variant, 3);
  const Small driver = open_small(tables.folder(), 3);
  const std::vector<Position> positions = samples(variant, 3);
  std::atomic<int> wrong = 0;
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (const Position& position : positions) {
        if (ask(driver, variant, position) != answer_for(name_of(tables.wdl(position)))) ++wrong;
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong == 0);
  CHECK(driver->get_stats(driver.get())->autoload_hits == threads.size() * positions.size());
  driver->reset_stats(driver.get());
  CHECK(driver->get_stats(driver.get())->db_returns == 0);
}

TEST_CASE("distances come in Kingsrow's units") {
  const Variant variant = variant_named("english");
  const Tablebase tables = shared_tables(variant, 3, true);
  CHECK(identified(tables.folder() / "english/dtw").first == EGDB_KINGSROW_DTW);
  CHECK(identified(tables.folder() / "mtc").first == EGDB_KINGSROW32_MTC);
  const Small dtw = open_small(tables.folder() / "english/dtw", 3);
  const Small mtc = open_small(tables.folder() / "mtc", 3);
  int long_conversions = 0;
  for (const Position& position : samples(variant, 3)) {
    const Value value = tables.probe(position);
    const int halved = ask(dtw, variant, position);
    const int rounded = ask(mtc, variant, position);
    if (value.wdl == Outcome::draw) {
      REQUIRE(halved == EGDB_SUBDB_UNAVAILABLE);
    } else {
      REQUIRE(2 * halved + (value.wdl == Outcome::win ? 1 : 0) == value.dtw->count);
    }
    if (!value.dtc || value.dtc->count < MTC_THRESHOLD) {
      REQUIRE(rounded == MTC_LESS_THAN_THRESHOLD);
    } else {
      REQUIRE(rounded == value.dtc->count + value.dtc->count % 2);
      ++long_conversions;
    }
  }
  CHECK(long_conversions > 20);
  const Position beyond = parse_fen(variant, "W:WK1,K2,K3:BK31,K32");
  CHECK(ask(mtc, variant, beyond) == MTC_LESS_THAN_THRESHOLD);
  CHECK(ask(dtw, variant, beyond) == EGDB_SUBDB_UNAVAILABLE);

  const fs::path folder = shared_tables(variant_named("international"), 2, true).folder();
  CHECK(intl::is_dtw(open_large(folder / "dtw").get()));
  CHECK(intl::egdb_get_type(open_large(folder / "international/mtc").get()) == intl::EGDB_MTC_RUNLEN);
}

TEST_CASE("an illegal position is unknown, and the engine is told once") {
  const int conditional = GENERATE(0, 1);
  const Small english = open_small(shared_tables(variant_named("english"), 3).folder(), 3, EGDB_ROW_REVERSED);
  const Large international = open_large(shared_tables(variant_named("international"), 2).folder());
  const auto refused = [&](EGDB_ROW_REVERSED_BITBOARD pieces, int colour) {
    heard.clear();
    EGDB_BITBOARD board{.row_reversed = pieces};
    return english->lookup(english.get(), &board, colour, conditional) == EGDB_UNKNOWN ? heard : "answered";
  };
  CHECK_THAT(refused({1, 1, 0, 64}, EGDB_BLACK), ContainsSubstring("same square"));
  CHECK(refused({1, 1, 0, 64}, EGDB_BLACK).empty());
  CHECK_THAT(refused({1, 0, 0, 64}, 2), ContainsSubstring("the colour is 2"));
  CHECK_THAT(refused({64, 0, 1, 0}, EGDB_WHITE), ContainsSubstring("crown"));
  CHECK(english->lookup(english.get(), nullptr, EGDB_WHITE, conditional) == EGDB_UNKNOWN);

  const intl::EGDB_POSITION in_a_gap{1, 1 << 10, 0};
  CHECK(intl::egdb_lookup(international.get(), &in_a_gap, EGDB_WHITE, conditional) == EGDB_UNKNOWN);
  CHECK_THAT(heard, ContainsSubstring("off the board"));
}

TEST_CASE("verify names a damaged file, and the other tables still answer") {
  const TempFolder folder;
  copy_tables(folder.path(), "english", 3);
  const Small sound = open_small(folder.path(), 3);
  CHECK(sound->verify(sound.get()) == 0);

  damage(folder.path() / "english/KvKM.wdl");
  const Small driver = open_small(folder.path(), 3);
  REQUIRE(driver);
  CHECK(driver->verify(driver.get()) == 1);
  CHECK_THAT(heard, ContainsSubstring("KvKM.wdl  failed"));
  CHECK(ask(driver, "english", "B:WK2:BK18,K23") == EGDB_WIN);
  CHECK(ask(driver, "english", "W:WK2:BK18,14") == EGDB_UNKNOWN);
}

TEST_CASE("egdb_verify speaks the engine's words, and stops when told to") {
  const TempFolder folder;
  copy_tables(folder.path(), "international", 2);
  const Large driver = open_large(folder.path());
  intl::EGDB_VERIFY_MSGS dutch{"mislukt", "goed", "fouten", "geen fouten"};
  int stop = 0;
  CHECK(intl::egdb_verify(driver.get(), hear, &stop, &dutch) == 0);
  CHECK_THAT(heard, ContainsSubstring("KvK.wdl  goed\n") && ContainsSubstring("geen fouten\n"));
  fs::remove(folder.path() / "international/MvM.wdl");
  CHECK(intl::egdb_verify(driver.get(), hear, &stop, &dutch) == 1);
  CHECK_THAT(heard, ContainsSubstring("MvM.wdl  mislukt") && ContainsSubstring("1 fouten\n"));
  CHECK(intl::egdb_verify(driver.get(), nullptr, nullptr, nullptr) == 1);

  heard.clear();
  stop = 1;
  CHECK(intl::egdb_verify(driver.get(), hear, &stop, &dutch) == 4);
  CHECK(heard.empty());
}

}  // namespace
}  // namespace crownhead::test
