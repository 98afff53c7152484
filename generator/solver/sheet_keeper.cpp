#include "generator/solver/sheet_keeper.hpp"

namespace crownhead {

SheetKeeper::SheetKeeper(const Variant& variant, std::shared_ptr<const Axis> rows, std::shared_ptr<PagedSheet> whole,
                         std::shared_ptr<PagedSheet> arrivals)
    : rows_(std::move(rows)),
      arrival_rows_(variant, *rows_),
      whole_(std::move(whole)),
      arrivals_(std::move(arrivals)) {}

template <class Visit>
void SheetKeeper::for_each_arrival_run(IndexRange block, Visit visit) const {
  for (const Axis::Slice& slice : rows_->slices_in(block)) {
    const IndexRange run{std::max(block.begin, slice.begin + arrival_rows_.first_rank()),
                         std::min(block.end, slice.begin + rows_->slice_size())};
    if (run.begin >= run.end) continue;
    visit(run, arrival_rows_.place_of(slice.begin, arrival_rows_.before(slice.begin),
                                      static_cast<std::uint32_t>(run.begin - slice.begin)));
  }
}

bool SheetKeeper::has_arrivals(IndexRange block) const {
  bool any = false;
  if (arrivals_) for_each_arrival_run(block, [&](IndexRange, std::size_t) { any = true; });
  return any;
}

void SheetKeeper::keep(std::span<const Sheet* const> layers, int strip, StripPart part) const {
  const auto copy = [&](const PagedSheet& target, IndexRange run, std::size_t place, std::span<std::uint8_t> frame) {
    for (int layer = 0; layer < target.layers(); ++layer) {
      const std::span<const std::uint8_t> bytes = layers[layer]->bytes_of(run, part.column, strip);
      std::ranges::copy(bytes, &frame[layer * target.layer_bytes() + place * (bytes.size() / run.size())]);
    }
  };
  for (ArmyIndex row = part.rows.begin; row < part.rows.end; row += rows_->strip()) {
    const IndexRange block{row, row + rows_->strip()};
    if (whole_)
      whole_->store({row, part.column}, [&](std::span<std::uint8_t> frame) { copy(*whole_, block, 0, frame); });
    if (!has_arrivals(block)) continue;
    arrivals_->store({row, part.column}, [&](std::span<std::uint8_t> frame) {
      for_each_arrival_run(block, [&](IndexRange run, std::size_t place) { copy(*arrivals_, run, place, frame); });
    });
  }
}

void SheetKeeper::keep_turned(BuildContext& build, const Kernels& kernels, Scale scale, std::span<const Grid> results,
                              TableCell corner) const {
  const IndexRange rows{corner.row, corner.row + rows_->strip()};
  if (!whole_ && !has_arrivals(rows)) return;
  const auto strip = static_cast<int>((whole_ ? whole_ : arrivals_)->grid().shape().columns());
  const IndexRange columns{corner.column, corner.column + strip};
  std::vector<Sheet> blocks;
  std::vector<const Sheet*> layers;
  blocks.reserve(results.size());
  for (const Grid& layer : results) {
    layers.push_back(&blocks.emplace_back(build.workspace(), rows, columns, chunk_bytes(scale)));
    kernels.hand_over(layer, nullptr, rows_->strip(), {columns, corner.row}, nullptr, blocks.back(), strip);
  }
  keep(layers, strip, {rows, corner.column});
}

void SheetKeeper::release(IndexRange rows, IndexRange columns) const {
  if (whole_) whole_->release(rows, columns);
  if (arrivals_) arrivals_->release(rows, columns);
}

}  // namespace crownhead
