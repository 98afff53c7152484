#include "compression/paged/segments.hpp"

#include <algorithm>
#include <stdexcept>

namespace crownhead {

int append_segments(Bytes& block, ByteSpan contents, std::span<const std::uint32_t> ends, int shift) {
  const auto begin_of = [&](std::size_t segment) { return segment == 0 ? 0 : ends[segment - 1]; };
  for (std::size_t segment = 0; segment < ends.size(); ++segment) {
    while (ends[segment] - begin_of(segment) > 255U << shift) ++shift;
  }
  if (shift > Segments::max_shift) throw std::logic_error("a segment of a block is too long for its mark");

  const Segments segments{block.size(), static_cast<unsigned>(ends.size()), shift};
  const std::size_t first = segments.mark_of(segments.count + Segments::per_mark - 1);
  block.resize(first + contents.size() + (ends.size() << shift));
  std::size_t units = 0;
  for (unsigned segment = 0; segment < segments.count; ++segment) {
    std::uint8_t* const mark = &block[segments.mark_of(segment)];
    if (segment % Segments::per_mark == 0) {
      mark[0] = static_cast<std::uint8_t>(units);
      mark[1] = static_cast<std::uint8_t>(units >> 8);
    }
    const ByteSpan bytes = contents.subspan(begin_of(segment), ends[segment] - begin_of(segment));
    std::ranges::copy(bytes, &block[first + (units << shift)]);
    units += mark[2 + segment % Segments::per_mark] =
        static_cast<std::uint8_t>((bytes.size() + (1U << shift) - 1) >> shift);
  }
  block.resize(first + (units << shift));
  return shift;
}

}  // namespace crownhead
