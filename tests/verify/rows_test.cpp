#include <random>
#include <set>

#include "crownhead/generator/generate.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "crownhead/verify/verifier.hpp"
#include "tests/support/tables.hpp"
#include "verify/digest_terms.hpp"
#include "verify/passes.hpp"
#include "verify/rows/outcome_digest.hpp"
#include "verify/rows/outcome_proof.hpp"
#include "verify/rows/row_captures.hpp"

namespace crownhead::checking {
namespace {

/// A random army of White's against a random strip of Black's.
void compare_captures(const Variant& variant, const Axis& blacks, std::mt19937_64& random, int& longest) {
  const BlackStrip strip(variant, blacks, random() % (blacks.size() / blacks.strip()) * blacks.strip());
  Army white;
  for (int nth = 0; nth < 3; ++nth) {
    const Square square = Square::at(static_cast<int>(random() % variant.board().square_count()));
    const bool king =
        variant.has_kings() && (random() % 2 == 0 || variant.crowning_squares(Colour::white).contains(square));
    if (!king && variant.crowning_squares(Colour::white).contains(square)) continue;
    if (!white.all().contains(square)) white.of(king ? Piece::king : Piece::man).insert(square);
  }
  const Cells positions = strip.positions(white);
  const Cells unforced = strip.unforced(white, positions);
  std::vector<RowCapture> captures;
  list_row_captures(strip, white, positions, captures);
  positions.for_each([&](std::size_t column) {
    const Position position{white, strip.army(column)};
    std::set<std::pair<Army, SquareSet>> due;
    std::set<std::pair<Army, SquareSet>> found;
    for (const Move& move : legal_captures(variant, position)) {
      due.emplace(play(position, move).white, move.captured);
      longest = std::max(longest, move.captured.size());
    }
    for (const RowCapture& capture : captures) {
      if (capture.cells.contains(column)) found.emplace(capture.white, capture.victims.all());
    }
    if (found != due || unforced.contains(column) != (due.empty() || !variant.rules().compulsory_capture)) {
      FAIL(variant.name() << ' ' << to_fen(variant, position));
    }
  });
}

TEST_CASE("The proof's captures are the scalar generator's, in every variant", "[verify]") {
  std::mt19937_64 random(1);
  int longest = 0;
  for (const Variant& variant : test::every_variant()) {
    const int kings = variant.has_kings() ? 3 : 0;
    const Axis blacks(variant, {kings, variant.has_kings() ? 2 : 3});
    for (int round = 0; round < (test::sanitized ? 2 : 100); ++round)
      compare_captures(variant, blacks, random, longest);
  }
  CHECK(longest >= (test::sanitized ? 2 : 5));
}

TEST_CASE("Every way to add up a digest gives the published one, however little is kept", "[verify]") {
  const Variant variant = variant_named("english");
  const Material material = parse_material(variant, test::sanitized ? "KKvK" : "KKvKK");
  const test::TempFolder folder;
  generate(make_plan(folder.path(), variant, {.materials = {material}, .compact = GENERATE(false, true)}),
           {.samples_for_every_model = 5000});
  const Tablebase tablebase(folder.path(), variant);
  const std::string published = DigestList::published().find(variant, material)[0];
  TableRows tables(folder.path(), variant);
  tables.start_afresh(0);
  const auto digest_by = [&](const std::function<void(Pass&)>& work) {
    Pass pass(tablebase, material, {}, [](std::uint64_t) {});
    work(pass);
    CHECK(pass.findings().wrong == 0);
    CHECK(pass.findings().positions == position_count(variant, material));
    return digest_text(pass.findings().digests[0]);
  };
  CHECK(digest_by(digest_tables) == published);
  CHECK(digest_by([&](Pass& pass) { digest_outcomes(pass, tables); }) == published);
  CHECK(digest_by([&](Pass& pass) { prove_outcomes(pass, tables); }) == published);
  const BlackStrip columns(variant, tables.table(material).index().columns(), 0);
  CHECK(digest_text(
            StripDigest(columns, InstructionSet::portable).of(tables.stored(tables.table(material), 0, columns))) ==
        published);
}

}  // namespace
}  // namespace crownhead::checking
