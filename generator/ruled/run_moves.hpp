#pragma once

#include "generator/solver/king_moves.hpp"

namespace crownhead {

/// What a king limit needs to know of the edges of KingMoves: which king moves, and which it is afterwards.
class RunMoves {
 public:
  RunMoves(const Variant& variant, const KingMoves& moves, int kings, std::uint32_t ranks) : kings_(kings) {
    first_edge_.reserve(std::size_t{ranks} * kings + 1);
    nth_after_.reserve(moves.first_edge()[ranks]);
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
      for (const Square from : moves.kings(rank)) {
        const SquareSet others = moves.kings(rank).without(from);
        first_edge_.push_back(nth_after_.size());
        for_each_king_step(variant, others, from, [&](Square to, std::uint8_t /*passed*/) {
          nth_after_.push_back(static_cast<std::uint8_t>((others & SquareSet::first_squares(to.index)).size()));
        });
      }
    }
    first_edge_.push_back(nth_after_.size());
  }

  /// The first edge of a rank's nth king, and then that of the next.
  [[nodiscard]] const std::size_t* edges(std::size_t rank, int nth) const { return &first_edge_[rank * kings_ + nth]; }
  [[nodiscard]] int nth_after(std::size_t edge) const { return nth_after_[edge]; }

  [[nodiscard]] std::size_t memory_bytes() const { return std::span(first_edge_).size_bytes() + nth_after_.size(); }

 private:
  std::size_t kings_;
  std::vector<std::size_t> first_edge_;
  std::vector<std::uint8_t> nth_after_;
};

}  // namespace crownhead
