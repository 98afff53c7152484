#include "generator/compact/lessons.hpp"

#include "compression/learned/bit_store.hpp"
#include "compression/paged/plot.hpp"
#include "crownhead/platform/parallel.hpp"

namespace crownhead {
namespace {

// Cells of one band teach much the same, so fewer are better, as long as decoding the band does not take all the time.
constexpr std::size_t outcomes_per_band = 768;
constexpr std::size_t distances_per_band = 3072;

}  // namespace

Lessons::Lessons(const BlockReader& table, const Variant& variant, std::vector<std::uint64_t> blocks,
                 std::size_t per_lesson)
    : table_(table),
      variant_(variant),
      rows_(variant, table.index().material()),
      blocks_(std::move(blocks)),
      lesson_{table.table().header().metric == Metric::wdl ? outcomes_per_band : distances_per_band} {
  lesson_.samples.resize(std::max<std::size_t>(per_lesson / lesson_.per_band, 1) * lesson_.per_band);
  std::ranges::sort(blocks_, {}, scrambled);
}

const Lesson& Lessons::next() {
  const std::size_t count = lesson_.samples.size() / lesson_.per_band;
  parallel_for(count, [&](std::size_t nth) {
    draw(drawn_ + nth, std::span(lesson_.samples).subspan(nth * lesson_.per_band, lesson_.per_band));
  });
  drawn_ += count;
  return lesson_;
}

void Lessons::draw(std::uint64_t seed, std::span<Sample> samples) const {
  const std::uint64_t block = blocks_[seed % blocks_.size()];
  const BlockShape shape = table_.grid().shape();
  const IndexRange columns = table_.grid().columns_of(block);
  const std::size_t first_row = scrambled(~seed) % (shape.rows() / plot_side) * plot_side;
  const ArmyIndex top = table_.grid().rows_of(block).begin + first_row;
  const IndexRange rows{top, top + plot_side};
  CellMask stored(shape.cells() / 64);
  std::ranges::copy(stored_cells(variant_, table_.index(), rows, columns), &stored[first_row * shape.words_across()]);
  const BlockValues values = table_.decode(table_.read(block), block, stored);

  // The waiter's features are put behind room for the mover's, so that a cell's are those of its row and column ORed.
  const auto features_in = [&](const Axis& axis, IndexRange places, int first) {
    std::vector<ModelRows::Features> all(places.size(), {.count = static_cast<std::uint8_t>(first)});
    axis.for_each(places,
                  [&](ArmyIndex place, const Army& army) { rows_.add(all[place - places.begin], army, first == 0); });
    return all;
  };
  const TableIndex& index = table_.index();
  const std::vector movers = features_in(index.rows(), rows, 0);
  const std::vector waiters = features_in(index.columns(), columns, index.material().mover.size());

  seed *= lesson_.per_band;
  for (Sample& sample : samples) {
    const std::size_t within = scrambled(++seed) & (plot_side * shape.columns() - 1);
    const std::size_t cell = first_row * shape.columns() + within;
    const ModelRows::Features& mover = movers[within >> shape.column_shift];
    const ModelRows::Features& waiter = waiters[within & (shape.columns() - 1)];
    decltype(mover.numbers) numbers;
    for (std::size_t nth = 0; nth < numbers.size(); ++nth) numbers[nth] = mover.numbers[nth] | waiter.numbers[nth];
    sample.features.numbers = numbers;
    sample.features.count = static_cast<std::uint8_t>(waiter.count * (stored[cell / 64] >> cell % 64 & 1));
    sample.features.parity = mover.parity ^ waiter.parity;
    sample.code = values.steps ? values.at(cell) : values.outcomes[cell / 64].at(cell % 64);
  }
}

}  // namespace crownhead
