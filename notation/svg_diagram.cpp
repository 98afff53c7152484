#include "crownhead/notation/svg_diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/errors.hpp"

namespace crownhead {
namespace {

constexpr double hexagon_radius = std::numbers::inv_sqrt3;

// Shapes are drawn around the origin, on a square that is 100 wide.
constexpr std::string_view square_outline = "M-50-50H50V50H-50Z";
constexpr std::string_view hexagon_outline = "M-57.7 0L-28.9-50H28.9L57.7 0L28.9 50H-28.9Z";
constexpr std::string_view crown_outline = "M-17 12L-21-10L-9-1L0-17L9-1L21-10L17 12Z";

constexpr std::array<std::string_view, 3> tile_fills{"#efe2c6", "#a9815a", "#ceb18d"};

struct OutcomeStyle {
  std::string_view fill;
  std::string_view sign;
};

OutcomeStyle style_of(Outcome outcome) {
  if (outcome == Outcome::draw) return {"#66717f", "="};
  return outcome == Outcome::win ? OutcomeStyle{"#1c7c5a", "+"} : OutcomeStyle{"#bb4430", "&#8722;"};
}

/// The length of the character that the text begins with, or 0 unless it is UTF-8 for one that XML allows.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7F >> length);
  for (const char c : text.substr(1, length - 1)) {
    if ((c & 0xC0) != 0x80) return 0;
    code = code << 6 | (c & 0x3F);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool barred = (code >= 0xD800 && code < 0xE000) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return code < least[length] || barred ? 0 : length;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const char c = text.front();
    const std::size_t length = character_length(text);
    if (length == 0 || c == '<' || c == '>' || c == '&' || c == '"') {
      escaped += fmt::format("&#{};", length == 0 ? 0xFFFD : int{c});
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? " " : text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

std::string piece_svg(const Position& position, Square square) {
  const bool white = position.white.all().contains(square);
  const bool king = (position.white.kings | position.black.kings).contains(square);
  const std::string_view edge = white ? "#8d7b5c" : "#0c0b0b";
  return fmt::format(R"(<circle cy="4" r="35" fill="{0}"/><circle r="35" fill="{1}" stroke="{0}" stroke-width="2"/>)",
                     edge, white ? "#fcf8ee" : "#2d2a2b") +
         (king ? fmt::format(R"(<path d="{}" fill="{}"/>)", crown_outline, white ? "#a8741a" : "#ecc25e")
               : fmt::format(R"(<circle r="22" fill="none" stroke="{}" stroke-width="3"/>)",
                             white ? "#d9ccb0" : "#565052"));
}

std::string mark_svg(const Value& value) {
  std::string svg = fmt::format(R"(<text y="{}" font-size="44" font-weight="bold" fill="#fff">{}</text>)",
                                value.dtw ? 8 : 15, style_of(value.wdl).sign);
  if (value.dtw) svg += fmt::format(R"(<text y="36" font-size="24" fill="#fff">{}</text>)", value.dtw->count);
  return svg;
}

class SvgDrawing {
 public:
  SvgDrawing(const Variant& variant, const Position& position, const DiagramOptions& options)
      : variant_(variant), position_(position), options_(options), layout_(variant.board()) {}

  [[nodiscard]] std::string document() const {
    const double width = 100 * layout_.width + 2 * margin;
    const double height = 100 * layout_.height + 2 * margin + (options_.marks.empty() ? 1 : 2) * line_height();
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="-{2} -{2} {3:.0f} {4:.0f}" )"
        R"(role="img" font-family="sans-serif" text-anchor="middle"><title>{5}: {6}</title>)"
        R"(<rect x="-{2}" y="-{2}" width="{3:.0f}" height="{4:.0f}" rx="14" fill="#3b2f27"/>)"
        "\n",
        options_.width, options_.width * height / width, margin, width, height, xml_text(variant_.name()),
        to_fen(variant_, position_));
    for (const BoardLayout::Tile& tile : layout_.tiles) svg += tile_svg(tile);
    svg += footer(0, options_.caption.empty() ? fmt::format("{} to move", name_of(position_.to_move))
                                              : xml_text(options_.caption));
    if (!options_.marks.empty()) {
      svg += footer(1, fmt::format("+ {} wins &#8195; = draw &#8195; &#8722; {} wins", name_of(position_.to_move),
                                   name_of(opponent(position_.to_move))));
    }
    return svg + "</svg>\n";
  }

 private:
  static constexpr int margin = 16;

  [[nodiscard]] double line_height() const { return 5.5 * layout_.width; }

  [[nodiscard]] std::string footer(int line, std::string_view markup) const {
    return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" font-size="{:.0f}" fill="#efe2c6">{}</text>)"
                       "\n",
                       50 * layout_.width, 100 * layout_.height + (line + 0.9) * line_height(), 0.6 * line_height(),
                       markup);
  }

  [[nodiscard]] std::string tile_svg(const BoardLayout::Tile& tile) const {
    const Point at =
        options_.flipped ? Point{layout_.width - tile.centre.x, layout_.height - tile.centre.y} : tile.centre;
    const auto mark = std::ranges::find(options_.marks, tile.square, &SquareMark::square);
    const bool marked = mark != options_.marks.end();
    std::string svg = fmt::format(R"svg(<g transform="translate({:.1f} {:.1f})"><path d="{}" fill="{}"{}/>)svg",
                                  100 * at.x, 100 * at.y, layout_.hexagonal ? hexagon_outline : square_outline,
                                  marked ? style_of(mark->value.wdl).fill : tile_fills[tile.shade],
                                  marked ? R"( stroke="#efe2c6" stroke-width="2")" : "");
    if (tile.square == no_square) return svg + "</g>\n";
    if (options_.square_names) {
      svg += fmt::format(R"(<text {} font-size="17" fill="{}">{}</text>)",
                         layout_.hexagonal ? R"(y="-36")" : R"(x="-47" y="-33" text-anchor="start")",
                         marked ? "#fff" : "#2e2117", square_name(variant_, tile.square));
    }
    if (position_.occupied().contains(tile.square)) {
      svg += piece_svg(position_, tile.square);
      if (marked) svg += badge_svg(mark->value.wdl);
    } else if (marked) {
      svg += mark_svg(mark->value);
    }
    return svg + "</g>\n";
  }

  /// A piece hides the middle of its square.
  static std::string badge_svg(Outcome outcome) {
    const OutcomeStyle style = style_of(outcome);
    return fmt::format(R"(<circle cx="24" cy="28" r="16" fill="{}" stroke="#fff" stroke-width="2"/>)"
                       R"(<text x="24" y="37" font-size="26" font-weight="bold" fill="#fff">{}</text>)",
                       style.fill, style.sign);
  }

  const Variant& variant_;
  const Position& position_;
  const DiagramOptions& options_;
  BoardLayout layout_;
};

}  // namespace

BoardLayout::BoardLayout(const Board& board)
    : hexagonal(board.geometry().shape == Shape::hexagon),
      width(hexagonal ? hexagon_radius * (1.5 * (board.geometry().size - 1) + 2) : board.geometry().size),
      height(board.geometry().size) {
  const int size = board.geometry().size;
  for (int rank = size - 1; rank >= 0; --rank) {
    for (int file = 0; file < size; ++file) {
      const Square square = board.square_at({file, rank});
      if (!hexagonal) {
        const bool dark = board.checkered() ? square != no_square : (file + rank) % 2 == 0;
        tiles.push_back({{file + 0.5, height - rank - 0.5}, dark ? (board.checkered() ? 1 : 2) : 0, square});
      } else if (square != no_square) {
        const Point centre{width / 2 + 1.5 * hexagon_radius * (file - rank), height - 0.5 * (file + rank + 1)};
        tiles.push_back({centre, (file + rank + 1) % 3, square});
      }
    }
  }
}

std::string svg_diagram(const Variant& variant, const Position& position, const DiagramOptions& options) {
  if (options.width < 50 || options.width > 10'000) {
    throw InvalidInput(fmt::format("a diagram is 50 to 10,000 pixels wide, not {}", options.width));
  }
  return SvgDrawing(variant, position, options).document();
}

}  // namespace crownhead
