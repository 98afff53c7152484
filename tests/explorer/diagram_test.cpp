#include <cmath>

#include "crownhead/notation/svg_diagram.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("Every board is drawn with its lines straight, and looks the same after half a turn", "[explorer]") {
  for (const Variant& variant : every_variant()) {
    CAPTURE(variant.name());
    const Board& board = variant.board();
    const BoardLayout layout(board);
    std::map<Square, Point> centres;
    for (const BoardLayout::Tile& tile : layout.tiles) centres[tile.square] = tile.centre;
    const auto same = [](Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y) < 1e-9; };
    int faults = 0;
    for (const Square square : board.squares()) {
      const Point at = centres.at(square);
      if (!same(centres.at(board.turned(square)), {layout.width - at.x, layout.height - at.y})) ++faults;
      for (const Direction direction : directions::all) {
        const Square ahead = board.neighbour(square, direction);
        const Square behind = board.neighbour(square, opposite(direction));
        if (ahead == no_square || behind == no_square) continue;
        if (!same(centres.at(ahead), {2 * at.x - centres.at(behind).x, 2 * at.y - centres.at(behind).y})) ++faults;
      }
    }
    CHECK(faults == 0);
    CHECK(centres.at(Square::at(0)).y > layout.height - 1);
    CHECK(occurrences(svg_diagram(variant, variant.start()), R"(<circle r="35")") == variant.start().piece_count());
  }
}

TEST_CASE("A caption stays text, whatever its bytes", "[explorer]") {
  const Variant english = variant_named("english");
  const auto drawn = [&](const std::string& caption) {
    return svg_diagram(english, english.start(), {.caption = caption});
  };
  CHECK_THAT(drawn("<b> & \x01"), ContainsSubstring(">&#60;b&#62; &#38;  <"));
  CHECK_THAT(drawn("Probl\xc3\xa8me \xe2\x84\x96"), ContainsSubstring(">Probl\xc3\xa8me \xe2\x84\x96<"));
  CHECK_THAT(drawn("Probl\xe8me \xe2\x84"), ContainsSubstring(">Probl&#65533;me &#65533;&#65533;<"));
}

TEST_CASE("A long caption wraps between words or characters, and the diagram grows to hold it", "[explorer]") {
  const Variant english = variant_named("english");
  const auto drawn = [&](const std::string& piece, int times) {
    std::string caption;
    while (times-- > 0) caption += piece;
    return svg_diagram(english, english.start(), {.square_names = false, .caption = caption});
  };
  CHECK(occurrences(drawn("position ", 5), "<text") == 1);
  CHECK(occurrences(drawn("position ", 20), "<text") == 4);
  CHECK(occurrences(drawn("position ", 20), "position") == 20);
  CHECK_THAT(drawn("position ", 20), ContainsSubstring(R"(viewBox="-16 -16 832 1008")"));
  CHECK(occurrences(drawn("\xe6\xa3\x8b", 70), "<text") == 3);
  CHECK(occurrences(drawn("\xe6\xa3\x8b", 70), "\xe6\xa3\x8b") == 70);
}

TEST_CASE("A diagram for print has no colour but black and white", "[explorer]") {
  for (const char* const name : {"english", "turkish"}) {
    const Variant variant = variant_named(name);
    const std::string svg = svg_diagram(
        variant, variant.start(), {.marks = {{Square::at(9), {}}, {Square::at(15), {}}}, .black_and_white = true});
    CHECK(occurrences(svg, "\"#") == occurrences(svg, "\"#000\"") + occurrences(svg, "\"#fff\""));
    CHECK(occurrences(svg, R"(<circle r="35" fill="#000")") == variant.start().black.all().size());
  }
}

TEST_CASE("diagram draws a position, and with --map signs every square that the piece could stand on", "[explorer]") {
  const Finished plain = run_crownhead({"diagram", "W:WK19:B12", "--width", "200"});
  CHECK(plain.out.starts_with("<svg "));
  CHECK_THAT(plain.out, ContainsSubstring(R"(width="200")") && ContainsSubstring(">White to move<"));
  CHECK(run_crownhead({"diagram", "W:WK19:B12", "--width", "200", "--flip"}).out != plain.out);

  const std::string map = run_crownhead({"diagram", "W:WK19:B12", "--map", "12"}).out;
  CHECK(occurrences(map, ">+<") + occurrences(map, ">=<") + occurrences(map, ">&#8722;<") == 32 - 4 - 1);
  CHECK_THAT(map, ContainsSubstring("the black man from 12"));

  CHECK(run_crownhead({"diagram", "W:WK19:B12", "--map", "1"}).status == 1);
  CHECK(run_crownhead({"diagram", "W:WK19:B12", "--width", "0"}).status == 2);
  CHECK(run_crownhead({"diagram", "W:WK1:BK9", "--map", "1", "--variant", "canadian", "--no-generate"}).status == 3);
}

}  // namespace crownhead::test
