#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crownhead/rules/move.hpp"
#include "crownhead/rules/variant.hpp"

namespace crownhead {

/// "22-18", "26x17x10", "c3-d4" or "h6:f8:b4:e1": a capture with all its landing squares, so never ambiguous.
[[nodiscard]] std::string move_text(const Variant& variant, const Position& position, const Move& move);

/// The texts of moves played one after another.
[[nodiscard]] std::vector<std::string> line_text(const Variant& variant, Position position, std::span<const Move> line);

/// Numbers the plies of a line, which count from 0.
class MoveNumbers {
 public:
  /// From 1, which belongs to the side that starts an ordinary game.
  MoveNumbers(const Variant& variant, const Position& start)
      : MoveNumbers(1, start.to_move != variant.customs().first_to_move) {}
  MoveNumbers(std::size_t first, bool opens_with_reply) : offset_(2 * first + (opens_with_reply ? 1 : 0)) {}

  /// "3." or "3..."
  [[nodiscard]] std::string of(std::size_t ply) const {
    return std::to_string((offset_ + ply) / 2) + ((offset_ + ply) % 2 == 0 ? "." : "...");
  }
  /// In running text a reply has no number, unless the text begins or `resumes` with it.
  [[nodiscard]] std::string in_text(std::size_t ply, bool resumes = false) const {
    return ply == 0 || resumes || (offset_ + ply) % 2 == 0 ? of(ply) : "";
  }

 private:
  std::size_t offset_;
};

/// "1... 23-27", "2. 28-24", "27-23": each move of a line, with its number if running text has one there.
[[nodiscard]] std::vector<std::string> numbered_line_text(const Variant& variant, const Position& position,
                                                          std::span<const Move> line);

/// The legal moves that a text can mean: "28x8", "28x17x8", "18-9" for a jump, "1- 6", "c3d4", "cd4", "3228".
/// Throws IllegalMove if the text is not a move at all.
[[nodiscard]] std::vector<Move> moves_matching(const Variant& variant, const Position& position, std::string_view text);

/// The one legal move that a text means. Throws IllegalMove, listing the candidates or the legal moves.
[[nodiscard]] Move parse_move(const Variant& variant, const Position& position, std::string_view text);

}  // namespace crownhead
