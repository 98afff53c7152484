#include "compression/paged/pieces.hpp"

#include <algorithm>
#include <stdexcept>

namespace crownhead {

int append_pieces(Bytes& block, ByteSpan contents, std::span<const std::uint32_t> ends) {
  const auto begin_of = [&](std::size_t piece) { return piece == 0 ? 0 : ends[piece - 1]; };
  int shift = 0;
  for (std::size_t piece = 0; piece < ends.size(); ++piece) {
    while (ends[piece] - begin_of(piece) > 255U << shift) ++shift;
  }
  if (shift > Pieces::max_shift) throw std::logic_error("a piece of a block is too long for its mark");

  const Pieces pieces{block.size(), static_cast<unsigned>(ends.size()), shift};
  const std::size_t first = pieces.mark_of(pieces.count + Pieces::per_mark - 1);
  block.resize(first + contents.size() + (ends.size() << shift));
  std::size_t units = 0;
  for (unsigned piece = 0; piece < pieces.count; ++piece) {
    std::uint8_t* const mark = &block[pieces.mark_of(piece)];
    if (piece % Pieces::per_mark == 0) {
      mark[0] = static_cast<std::uint8_t>(units);
      mark[1] = static_cast<std::uint8_t>(units >> 8);
    }
    const ByteSpan bytes = contents.subspan(begin_of(piece), ends[piece] - begin_of(piece));
    std::ranges::copy(bytes, &block[first + (units << shift)]);
    units += mark[2 + piece % Pieces::per_mark] =
        static_cast<std::uint8_t>((bytes.size() + (1U << shift) - 1) >> shift);
  }
  block.resize(first + (units << shift));
  return shift;
}

}  // namespace crownhead
