#include "crownhead/notation/svg_diagram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/errors.hpp"
#include "notation/markup.hpp"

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

std::string printed_piece_svg(const Position& position, Square square) {
  const bool white = position.white.all().contains(square);
  const std::string_view ink = white ? "#000" : "#fff";
  return fmt::format(R"(<circle r="40" fill="#fff"/><circle r="35" fill="{}" stroke="#000" stroke-width="4"/>)",
                     white ? "#fff" : "#000") +
         ((position.white.kings | position.black.kings).contains(square)
              ? fmt::format(R"svg(<path d="{}" fill="{}" transform="scale(1.15)"/>)svg", crown_outline, ink)
              : fmt::format(R"(<circle r="23" fill="none" stroke="{}" stroke-width="2"/>)", ink));
}

std::string mark_svg(const Value& value, std::string_view ink) {
  std::string svg = fmt::format(R"(<text y="{}" font-size="44" font-weight="bold" fill="{}">{}</text>)",
                                value.dtw ? 8 : 15, ink, style_of(value.wdl).sign);
  if (value.dtw) svg += fmt::format(R"(<text y="36" font-size="24" fill="{}">{}</text>)", ink, value.dtw->count);
  return svg;
}

/// The colours of the three results, mixed by their shares.
std::string heat_fill(const SquareHeat& heat) {
  const auto mixed = [&](int win, int draw, int loss) {
    return std::lround(heat.wins * win + (1 - heat.wins - heat.losses) * draw + heat.losses * loss);
  };
  return fmt::format("#{:02x}{:02x}{:02x}", mixed(0x1c, 0x66, 0xbb), mixed(0x7c, 0x71, 0x44), mixed(0x5a, 0x7f, 0x30));
}

/// Only all is 100, and only none is 0.
std::string heat_svg(const SquareHeat& heat, std::string_view ink) {
  const auto percent = [](double share) {
    return std::clamp(std::lround(100 * share), share > 0 ? 1L : 0L, share < 1 ? 99L : 100L);
  };
  return fmt::format(R"(<text y="12" font-size="38" font-weight="bold" fill="{0}">{1}</text>)"
                     R"(<text y="40" font-size="24" fill="{0}">{2}</text>)",
                     ink, percent(heat.wins), percent(heat.losses));
}

class SvgDrawing {
 public:
  SvgDrawing(const Variant& variant, const Position& position, const DiagramOptions& options)
      : variant_(variant), position_(position), options_(options), layout_(variant.board()) {}

  [[nodiscard]] std::string document() const {
    const double width = 100 * layout_.width + 2 * margin;
    const std::vector<std::string> lines = footer_lines();
    const double height = 100 * layout_.height + 2 * margin + static_cast<double>(lines.size()) * line_height();
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="-{2} -{2} {3:.0f} {4:.0f}" )"
        R"(role="img" font-family="sans-serif" text-anchor="middle"><title>{5}: {6}</title>)"
        R"(<rect x="-{2}" y="-{2}" width="{3:.0f}" height="{4:.0f}" rx="14" fill="{7}"/>)"
        "\n",
        options_.width, options_.width * height / width, margin, width, height, markup_text(variant_.name()),
        position_.occupied().empty() ? markup_text(options_.caption) : to_fen(variant_, position_),
        options_.black_and_white ? "#fff" : "#3b2f27");
    for (const BoardLayout::Tile& tile : layout_.tiles) svg += tile_svg(tile);
    if (options_.black_and_white && !layout_.hexagonal) {
      svg += fmt::format(R"(<path d="M-3-3H{0}V{0}H-3Z" fill="none" stroke="#000" stroke-width="6"/>)",
                         100 * layout_.width + 3);
    }
    for (const Route& route : options_.arrows) svg += arrow_svg(route);
    for (int nth = 0; const std::string& line : lines) svg += footer(nth++, line);
    return svg + "</svg>\n";
  }

 private:
  static constexpr int margin = 16;

  /// A printed diagram is small, so its letters are larger.
  [[nodiscard]] double line_height() const { return (options_.black_and_white ? 7.5 : 5.5) * layout_.width; }
  [[nodiscard]] double font_size() const { return (options_.black_and_white ? 0.75 : 0.6) * line_height(); }

  [[nodiscard]] std::vector<std::string> footer_lines() const {
    std::vector<std::string> lines;
    for (const std::string_view line : wrapped_lines(options_.caption, (100 * layout_.width + margin) / font_size())) {
      lines.push_back(markup_text(line));
    }
    if (lines.empty()) lines.push_back(fmt::format("{} to move", name_of(position_.to_move)));
    if (!options_.marks.empty()) {
      lines.push_back(fmt::format("+ {} wins &#8195; = draw &#8195; &#8722; {} wins", name_of(position_.to_move),
                                  name_of(opponent(position_.to_move))));
    }
    if (!options_.heat.empty()) lines.emplace_back("Large: % that White wins. Small: % that Black wins.");
    return lines;
  }

  [[nodiscard]] std::string footer(int line, std::string_view markup) const {
    return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" font-size="{:.0f}" fill="{}">{}</text>)"
                       "\n",
                       50 * layout_.width, 100 * layout_.height + (line + 0.9) * line_height(), font_size(),
                       options_.black_and_white ? "#000" : "#efe2c6", markup);
  }

  [[nodiscard]] Point place_of(const BoardLayout::Tile& tile) const {
    const Point at =
        options_.flipped ? Point{layout_.width - tile.centre.x, layout_.height - tile.centre.y} : tile.centre;
    return {100 * at.x, 100 * at.y};
  }

  /// The head is a shape of its own, since a marker would need an id.
  [[nodiscard]] std::string arrow_svg(const Route& route) const {
    std::vector<Point> points;
    for (const Square square : route) {
      const auto tile = std::ranges::find(layout_.tiles, square, &BoardLayout::Tile::square);
      if (square == no_square || tile == layout_.tiles.end()) throw InvalidInput("an arrow leaves the board");
      points.push_back(place_of(*tile));
    }
    if (points.size() < 2) throw InvalidInput("an arrow needs two squares");
    const Point tip = points.back();
    const double angle = std::atan2(tip.y - points[points.size() - 2].y, tip.x - points[points.size() - 2].x);
    points.back() = {tip.x - 30 * std::cos(angle), tip.y - 30 * std::sin(angle)};
    std::string shaft;
    for (const Point point : points)
      shaft += fmt::format("{}{:.0f} {:.0f}", shaft.empty() ? 'M' : 'L', point.x, point.y);
    return fmt::format(
        R"svg(<g fill="none" stroke-linejoin="round"><path d="{0}" stroke="#fff" stroke-width="18"/>)svg"
        R"svg(<path d="M4 0L-36-21V21Z" transform="translate({1:.0f} {2:.0f}) rotate({3:.0f})" fill="{4}" )svg"
        R"svg(stroke="#fff" stroke-width="3"/><path d="{0}" stroke="{4}" stroke-width="12"/></g>)svg"
        "\n",
        shaft, tip.x, tip.y, angle * 180 / std::numbers::pi, options_.black_and_white ? "#000" : "#1d5fbf");
  }

  /// Dark squares are hatched, by one broad dashed stroke. Where all squares are played on, they are ruled instead.
  [[nodiscard]] std::string printed_tile_svg(const BoardLayout::Tile& tile, const SquareMark* mark,
                                             const SquareHeat* heat) const {
    std::string svg;
    if (!variant_.board().checkered() || mark != nullptr || heat != nullptr) {
      svg = fmt::format(R"(<path d="{}" fill="none" stroke="#000" stroke-width="2"/>)",
                        layout_.hexagonal ? hexagon_outline : square_outline);
    } else if (tile.square != no_square) {
      svg = R"(<path d="M0-50V50" stroke="#000" stroke-width="100" stroke-dasharray="2 7.8"/>)";
    }
    if (tile.square == no_square) return svg;
    const bool occupied = position_.occupied().contains(tile.square);
    if (occupied) svg += printed_piece_svg(position_, tile.square);
    if (mark != nullptr) svg += occupied ? badge_svg(mark->value.wdl, "#000") : mark_svg(mark->value, "#000");
    if (heat != nullptr && !occupied) svg += heat_svg(*heat, "#000");
    if (!options_.square_names) return svg;
    return svg + fmt::format(R"(<text {} font-size="22" stroke="#fff" stroke-width="8" paint-order="stroke">{}</text>)",
                             layout_.hexagonal ? R"(y="-30")" : R"(x="-47" y="-30" text-anchor="start")",
                             square_name(variant_, tile.square));
  }

  [[nodiscard]] std::string tile_svg(const BoardLayout::Tile& tile) const {
    const Point at = place_of(tile);
    const auto mark = std::ranges::find(options_.marks, tile.square, &SquareMark::square);
    const bool marked = mark != options_.marks.end();
    const auto heat = std::ranges::find(options_.heat, tile.square, &SquareHeat::square);
    const bool heated = heat != options_.heat.end();
    const std::string fill =
        heated ? heat_fill(*heat) : std::string(marked ? style_of(mark->value.wdl).fill : tile_fills[tile.shade]);
    std::string svg = fmt::format(R"svg(<g transform="translate({:.1f} {:.1f})">)svg", at.x, at.y);
    if (options_.black_and_white)
      return svg + printed_tile_svg(tile, marked ? &*mark : nullptr, heated ? &*heat : nullptr) + "</g>\n";
    svg += fmt::format(R"(<path d="{}" fill="{}"{}/>)", layout_.hexagonal ? hexagon_outline : square_outline, fill,
                       marked || heated ? R"( stroke="#efe2c6" stroke-width="2")" : "");
    if (tile.square == no_square) return svg + "</g>\n";
    if (options_.square_names) {
      svg += fmt::format(R"(<text {} font-size="17" fill="{}">{}</text>)",
                         layout_.hexagonal ? R"(y="-36")" : R"(x="-47" y="-33" text-anchor="start")",
                         marked || heated ? "#fff" : "#2e2117", square_name(variant_, tile.square));
    }
    if (position_.occupied().contains(tile.square)) {
      svg += piece_svg(position_, tile.square);
      if (marked) svg += badge_svg(mark->value.wdl, style_of(mark->value.wdl).fill);
    } else if (marked) {
      svg += mark_svg(mark->value, "#fff");
    } else if (heated) {
      svg += heat_svg(*heat, "#fff");
    }
    return svg + "</g>\n";
  }

  /// A piece hides the middle of its square.
  static std::string badge_svg(Outcome outcome, std::string_view fill) {
    return fmt::format(R"(<circle cx="24" cy="28" r="16" fill="{}" stroke="#fff" stroke-width="2"/>)"
                       R"(<text x="24" y="37" font-size="26" font-weight="bold" fill="#fff">{}</text>)",
                       fill, style_of(outcome).sign);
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

std::vector<Route> arrows_for(const Variant& variant, const Position& position, const std::vector<std::string>& moves) {
  std::vector<Route> routes;
  Position reached = position;
  for (const std::string& text : moves) {
    const Position from = moves_matching(variant, position, text).empty() ? reached : position;
    const Move move = parse_move(variant, from, text);
    routes.push_back(routes_of(variant, from, move).front());
    reached = play(from, move);
  }
  return routes;
}

std::string svg_diagram(const Variant& variant, const Position& position, const DiagramOptions& options) {
  if (options.width < 50 || options.width > 10'000) {
    throw InvalidInput(fmt::format("a diagram is 50 to 10,000 pixels wide, not {}", options.width));
  }
  return SvgDrawing(variant, position, options).document();
}

}  // namespace crownhead
