#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// Pieces of a colour and a kind, or of any, and some squares.
struct Placement {
  std::optional<Colour> colour;
  std::optional<Piece> piece;
  SquareSet squares;

  /// Where such pieces stand, on those squares or not.
  [[nodiscard]] SquareSet pieces_in(const Position& position) const;
};

/// Reads "BK:1,5", "W:9-12", "M:c3", "BK:long-diagonal" or "14,15": W or B, K or M, a colon, and squares or regions.
/// Throws InvalidInput.
[[nodiscard]] Placement parse_placement(const Variant& variant, std::string_view text);
/// These read "win", "draw" or "loss"; "white" or "black"; and "dtw" or "dtc". They throw InvalidInput.
[[nodiscard]] Outcome parse_outcome(std::string_view text);
[[nodiscard]] Colour parse_colour(std::string_view text);
[[nodiscard]] Metric parse_distance_metric(std::string_view text);

/// A side can force a capture of its own within so many plies, the capture included, whatever it gives up for it.
struct Shot {
  static constexpr int max_plies = 9;

  Colour by;
  int plies;
};

/// Reads "black:3". Throws InvalidInput.
[[nodiscard]] Shot parse_shot(std::string_view text);

/// Conditions on the positions of a material. A position passes if it meets them all.
struct Filter {
  static constexpr int max_solution_plies = 25;

  Colour to_move = Colour::white;  ///< the colour of the material's first side
  std::optional<Outcome> wdl;      ///< for the side to move
  Metric metric = Metric::dtw;     ///< what a length is: dtw or dtc
  std::optional<Plies> min_plies;  ///< with either bound, no draw passes
  std::optional<Plies> max_plies;
  std::vector<Placement> on;       ///< for each, at least one such piece stands on one of its squares
  std::vector<Placement> off;      ///< for each, no such piece stands on any of its squares
  std::vector<Placement> within;   ///< for each, every such piece stands on one of its squares
  bool no_captures = false;        ///< neither side could capture if it were its turn
  std::optional<bool> opposition;  ///< whether the side to move has it
  bool only_move = false;          ///< there is a choice, and exactly one move keeps the win or the draw
  bool zugzwang = false;           ///< whichever side is to move would get a better result by passing
  std::optional<Shot> forces_capture;
  /// It has an only move, and whatever the defence no later turn within so many plies has two moves that keep the
  /// result.
  std::optional<int> unique_solution;
  /// Neither side could capture, and every move that keeps the win or the draw lets the opponent, though not all moves
  /// do.
  bool sacrifice = false;
  bool full_point_zugzwang = false;  ///< whichever side is to move loses

  [[nodiscard]] bool bounds_length() const { return min_plies || max_plies; }
  /// Whether a position with this result could pass.
  [[nodiscard]] bool allows(Outcome outcome) const;
  /// Whether any condition needs a table.
  [[nodiscard]] bool asks_about_value() const {
    return !allows(Outcome::win) || !allows(Outcome::draw) || !allows(Outcome::loss);
  }
};

/// "The move" of the books: an odd number of pieces on the mover's back rank and every second rank from there.
[[nodiscard]] bool has_opposition(const Variant& variant, const Position& position);

/// Throws InvalidInput if the filter makes no sense for the material.
void require_applicable(const Variant& variant, Material material, const Filter& filter);

/// Whether one side's pieces leave it possible that the position passes.
[[nodiscard]] bool may_pass(const Filter& filter, const Army& army, Colour colour);

/// Whether a position meets the conditions on where its pieces stand: on, off, within and the opposition.
[[nodiscard]] bool is_placed(const Variant& variant, const Filter& filter, const Position& position);

/// Whether a position meets the conditions; its colour to move is not one of them. Throws as Tablebase::probe does.
[[nodiscard]] bool passes(const Tablebase& tablebase, const Filter& filter, const Position& position);

}  // namespace crownhead
