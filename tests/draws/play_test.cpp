#include <random>

#include "compression/ruled_file.hpp"
#include "crownhead/probe/best_play.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "crownhead/verify/verifier.hpp"
#include "indexing/table_index.hpp"
#include "tests/draws/ruled_tables.hpp"
#include "tests/support/tables.hpp"

namespace crownhead::test {
namespace {

/// The official rules of four variants, written from their texts with nothing of Referee or its data.
class Umpire {
 public:
  Umpire(const Variant& variant, const Position& start) : variant_(variant), position_(start) { recount(true); }

  /// False if the game was drawn before, or the move is barred.
  bool play_move(const Move& move) {
    const int quiet_limit = is("english") ? 80 : is("russian") ? 30 : is("international") ? 50 : 999;
    if (quiet_ >= quiet_limit || ending_left_ == 0 || is_barred(move)) return false;
    const bool by_king = position_.mover().kings.contains(move.from) && !move.is_capture();
    auto& [king, run] = runs_[static_cast<int>(position_.to_move)];
    run = !by_king ? 0 : king == move.from ? run + 1 : 1;
    king = move.to;
    quiet_ = by_king ? quiet_ + 1 : 0;
    const int before = ending_limit();
    position_ = play(position_, move);
    const bool runs_on = is("international") ? before != 999 : is("russian") && before == 10;
    recount(((move.is_capture() || move.crowns) && !runs_on) || ending_limit() == 999);
    return true;
  }

  [[nodiscard]] bool has_lost(Colour side) const {
    return position_.to_move == side &&
           std::ranges::all_of(legal_moves(variant_, position_), [&](const Move& move) { return is_barred(move); });
  }

 private:
  [[nodiscard]] bool is(std::string_view name) const { return variant_.name() == name; }
  [[nodiscard]] bool is_barred(const Move& move) const {
    const auto [king, run] = runs_[static_cast<int>(position_.to_move)];
    return is("frisian") && run >= 3 && king == move.from && !move.is_capture() && !position_.mover().men.empty();
  }

  [[nodiscard]] int ending_limit() const {
    const int pieces = position_.piece_count();
    if (is("english") || position_.white.kings.empty() || position_.black.kings.empty()) return 999;
    if (is("frisian")) return !(position_.white.men | position_.black.men).empty() ? 999 : pieces == 2 ? 4 : 14;
    const bool lone = position_.white.all().size() == 1 || position_.black.all().size() == 1;
    return pieces <= 3 ? 10 : is("russian") ? 60 : lone ? 32 : 999;
  }

  void recount(bool afresh) {
    ending_left_ = afresh ? ending_limit() : std::min(ending_left_ - 1, ending_limit());
    SquareSet on_diagonal;
    for (const Square square : position_.occupied()) {
      if (variant_.board().cell(square).file == variant_.board().cell(square).rank) on_diagonal.insert(square);
    }
    const bool held =
        on_diagonal.size() == 1 && (on_diagonal == position_.white.all() || on_diagonal == position_.black.all());
    if (held && position_.piece_count() == 4 && ending_limit() != 999) ending_left_ = std::min(ending_left_, 10);
  }

  const Variant& variant_;
  Position position_;
  int quiet_ = 0;
  int ending_left_ = 0;
  std::array<std::pair<Square, int>, 2> runs_{};
};

TEST_CASE("The top move wins before any count runs out, against the best defence and any other", "[large]") {
  std::mt19937_64 random(15);
  for (const std::string name : {"english", "russian", "international", "frisian"}) {
    const Variant variant = variant_named(name);
    const int pieces = name == "frisian" ? 3 : 4;
    const RuledTables tables(variant, "official", pieces);
    std::size_t longest = 0;
    for (const Material material : materials_up_to(variant, pieces)) {
      const TableIndex index(variant, material);
      for (int game = 0; game < 20; ++game) {
        GameState state = tables.ruled.referee().start(index.sample(random));
        if (tables.ruled.wdl(state) != Outcome::win) continue;
        INFO(name << ' ' << to_fen(variant, state.position));
        Umpire umpire(variant, state.position);
        std::size_t plies = 0;
        for (; !umpire.has_lost(Colour::black); ++plies) {
          const std::vector<RatedMove> moves = rated_moves(tables.ruled, state);
          const bool strays = state.position.to_move == Colour::black && game % 2 == 1;
          if (moves.empty() || plies > 999) FAIL("the game does not end in a win");
          const RatedMove& chosen = moves[strays ? random() % moves.size() : 0];
          if (!umpire.play_move(chosen.move)) FAIL("the umpire stops the game at ply " << plies);
          state = chosen.after;
        }
        longest = std::max(longest, plies);
      }
    }
    CHECK(longest > 20);
  }
}

TEST_CASE("An answer names the rule that makes the difference, and the plies to spare", "[large]") {
  const RuledTables frisian(variant_named("frisian"), "official", 3);
  const Value too_slow = frisian.ruled.probe(frisian.state("W:WK42,K47:BK5"));
  CHECK(too_slow.wdl == Outcome::draw);
  CHECK(too_slow.wdl_without_rules == Outcome::win);
  CHECK_FALSE(too_slow.plies_to_spare);
  CHECK(deciding_rule(frisian.ruled, frisian.state("W:WK42,K47:BK5")) == DrawRule::ending_count);
  CHECK(deciding_rule(frisian.ruled, frisian.state("W:WK11,16:BK32:+0+311")) == DrawRule::king_limit);
  CHECK_FALSE(deciding_rule(frisian.ruled, frisian.state("W:WK14,K22:BK3")).has_value());
  // The independent solver has this won at H10 and drawn at H11.
  CHECK(frisian.ruled.probe(frisian.state("W:WK14,K22:BK3:H3")).plies_to_spare == Plies{7});
  CHECK(best_line(frisian.ruled, frisian.state("W:WK14,K22:BK3:H10")).moves.size() <= 4 + 4);

  const RuledTables english(variant_named("english"), "official", 3);
  const Value won = english.ruled.probe(english.state("W:WK4,K32:BK30"));
  CHECK(won.wdl == Outcome::win);
  CHECK(won.wdl_without_rules == Outcome::win);
  CHECK(won.plies_to_spare == Plies{69});
  CHECK(won.dtc == Plies{11});
  CHECK(deciding_rule(english.ruled, english.state("W:WK4,K32:BK30:H70")) == DrawRule::quiet_count);
}

TEST_CASE("Without its table a value is proved from the plain distances, or is unknown") {
  const TempFolder folder;
  const Variant english = variant_named("english");
  generate(make_plan(folder.path(), english, {{parse_material(english, "KKvK")}, true, true}));
  const Tablebase plain(folder.path(), english);
  const Tablebase ruled = plain.under(*official_draw_rules(english));
  const auto wdl = [&](const std::string& fen) { return ruled.wdl(parse_fen(ruled.referee(), fen)); };
  CHECK(wdl("W:WK4,K32:BK30:H69") == Outcome::win);
  CHECK(wdl("W:WK4,K32:BK30:H70") == Outcome::draw);
  std::filesystem::remove(table_path(folder.path(), english, {parse_material(english, "KvKK"), Metric::dtw}));
  CHECK_THROWS_WITH(wdl("W:WK30:BK4,K32"), ContainsSubstring("unknown") && ContainsSubstring("--draw-rules official"));
}

TEST_CASE("Tables under draw rules are the same by any path, and damage to them is found") {
  Rules small = variant_named("frisian").rules();
  small.board.size = 6;
  const Variant variant("small", small);
  const DrawRules rules{"official", 6, 2};
  const std::vector<Material> materials{parse_material(variant, sanitized ? "KMvK" : "KMvKM")};
  const TempFolder usual;
  const TempFolder other;
  generate(make_plan(usual.path(), variant, {.materials = materials, .dtc = true, .draw_rules = rules}));
  generate(make_plan(other.path(), variant, {.materials = materials, .draw_rules = rules}),
           {.threads = 1, .instructions = InstructionSet::portable, .panel_size = 512});
  CHECK(make_plan(other.path(), variant, {.materials = materials, .draw_rules = rules}).empty());
  for (const auto& file : std::filesystem::directory_iterator(variant_folder(other.path(), variant, rules))) {
    INFO(file.path());
    CHECK((read_file(file.path()) == read_file(variant_folder(usual.path(), variant, rules) / file.path().filename())));
  }

  const Tablebase plain(usual.path(), variant);
  const TableId table{parse_material(variant, "KMvK")};
  const auto first_fault = [&](VerifyLevel level) {
    const std::vector<MaterialReport> reports = verify_tables(plain.under(rules), {table.material}, {.level = level});
    return reports.front().ok() ? "" : reports.front().faults.front().message;
  };
  CHECK(first_fault(VerifyLevel::deep).empty());
  CHECK_THROWS_WITH(plain.under({"official", 7, 2}).check(table), ContainsSubstring("other draw rules"));
  const std::filesystem::path path = table_path(usual.path(), variant, table, rules);
  const RuledHeader header = RuledFile(*File::open_to_read(path), variant, rules, table).header();
  std::string bytes = read_file(path);
  bytes[sizeof(RuledHeader) + 9] ^= 1;
  write_file(path, bytes);
  CHECK_THAT(first_fault(VerifyLevel::checksums), ContainsSubstring("fails its checksum"));
  // A sound file that claims the rules make no difference.
  write_ruled_file(path, header, [](const FrameVisitor&) {});
  CHECK(first_fault(VerifyLevel::checksums).empty());
  CHECK_THAT(first_fault(VerifyLevel::deep), ContainsSubstring("its moves make it"));
}

TEST_CASE("Tables under draw rules can be built over compact ones", "[large]") {
  const TempFolder folder;
  const Variant frisian = variant_named("frisian");
  const Material material = parse_material(frisian, "KMvK");
  generate(make_plan(folder.path(), frisian, {.materials = {material}, .compact = true}));
  const RuledTables usual(frisian, "official", 3);
  generate(make_plan(folder.path(), frisian, {.materials = {material}, .draw_rules = usual.ruled.rules()}));
  const Tablebase plain(folder.path(), frisian);
  const Tablebase ruled = plain.under(usual.ruled.rules());
  std::mt19937_64 random(3);
  for (const Material side : materials_of(material)) {
    CHECK(plain.summary({side}).compact);
    const TableIndex index(frisian, side);
    int wrong = 0;
    for (int nth = 0; nth < 3000; ++nth) {
      const GameState state = ruled.referee().start(index.sample(random));
      wrong += ruled.wdl(state) != usual.ruled.wdl(state) ? 1 : 0;
    }
    CHECK(wrong == 0);
  }
}

}  // namespace
}  // namespace crownhead::test
