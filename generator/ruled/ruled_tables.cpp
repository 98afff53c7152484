#include "generator/ruled/ruled_tables.hpp"

#include "generator/ruled/grid_words.hpp"
#include "generator/ruled/ruled_reader.hpp"
#include "generator/storage/conversion.hpp"

namespace crownhead {
namespace {

/// Makes each cell's worst or best score from all of its entries.
class BoundSource final : public SheetSource {
 public:
  BoundSource(RuledTables& tables, const SheetName& name)
      : build_(tables.build()), all_(tables.finished(name.table.material)), best_(name.entries == Entries::best) {}

  [[nodiscard]] std::pair<IndexRange, IndexRange> part_with(TableCell cell) const override {
    const BlockGrid& grid = all_.sheet->grid();
    const std::uint64_t block = grid.block_of({cell.column, cell.row});
    return {grid.columns_of(block), grid.rows_of(block)};
  }

  void make(IndexRange movers, IndexRange waiters, PagedSheet& /*sheet*/, const SheetKeeper& keeper) const override {
    const Sheet bound(build_.workspace(), waiters, movers, chunk_bytes(Scale::outcomes));
    const auto strip = static_cast<int>(movers.size());
    with_width(strip / 64, [&](auto width) { fill<width>(GridWords(bound, strip, 2), waiters, movers.begin); });
    keeper.keep(bound, strip, {waiters, movers.begin});
  }

 private:
  template <std::size_t Width>
  void fill(const GridWords& bound, IndexRange rows, ArmyIndex column) const {
    // A higher ending count only ever decides more, so its two ends stand for all.
    const int step = std::max(all_.entries.fresh(), 1);
    const int last = std::max(all_.entries.fresh(), all_.entries.runs().count() - 1);
    Pager::Lease lease(build_.pager());
    std::uint64_t later = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::uint64_t* const own = bound.row(0, row);
      std::fill_n(own, 2 * Width, best_ ? 0 : ~std::uint64_t{0});
      for (int entry = 0; entry <= last; entry += step) {
        const auto scores = all_.read<Width>(lease, {rows.begin, column}, row, entry, later);
        for (std::size_t word = 0; word < scores.size(); ++word)
          own[word] = best_ ? own[word] | scores[word] : own[word] & scores[word];
      }
    }
  }

  BuildContext& build_;
  EntrySheet all_;
  bool best_;
};

}  // namespace

RuledTables::RuledTables(BuildContext& build, DrawRules rules)
    : build_(build),
      rules_(std::move(rules)),
      shelf_(build, Scale::outcomes,
             [this](const SheetName& name, std::shared_ptr<const Journal> journal) -> std::unique_ptr<SheetSource> {
               if (name.entries == Entries::worst || name.entries == Entries::best)
                 return std::make_unique<BoundSource>(*this, name);
               return std::make_unique<RuledReader>(*this, name, std::move(journal));
             }) {}

EntrySheet RuledTables::finished(Material material, bool arrivals) {
  const SheetName name = name_for_others(material, arrivals);
  return {{rules_, material},
          is_plain(material) ? build_.solved().shelf().use({{material}, arrivals}) : shelf_.use(name, layers_of(name))};
}

std::shared_ptr<PagedSheet> RuledTables::bound(Material material, Entries bound) {
  return shelf_.use({.table = {material}, .entries = bound});
}

EntrySheet RuledTables::in_progress(Material material) {
  const SheetName name{.table = {material}, .entries = Entries::all};
  return {{rules_, material}, shelf_.use(name, layers_of(name))};
}

std::array<SheetKeeper, 2> RuledTables::keepers(Material material) {
  const auto for_others = [&](bool arrivals) -> std::shared_ptr<PagedSheet> {
    const SheetName name = name_for_others(material, arrivals);
    if (!build_.options().keep_sheets || !build_.has_reader(name)) return nullptr;
    return shelf_.find(name, layers_of(name));
  };
  const std::shared_ptr<const Axis> rows = build_.axis(material.waiter);
  return {SheetKeeper(build_.variant(), rows, material.waiter.men > 0 ? in_progress(material).sheet : nullptr, nullptr),
          SheetKeeper(build_.variant(), rows, for_others(false), for_others(true))};
}

// Counts only ever turn a result into a draw, so as many draws mean the same values. A king limit can do more.
bool RuledTables::is_plain(Material material) {
  if (rules_.king_limit > 0 || layers_of(name_for_others(material, false)) > 1) return false;
  const std::scoped_lock lock(mutex_);
  if (const auto known = plain_.find(material); known != plain_.end()) return known->second;
  const File file = open_ruled_file(build_, rules_, {material});
  return plain_[material] = RuledFile(file, build_.variant(), rules_, {material}).header().draws ==
                            table_of(build_, {material}).tally().count(Outcome::draw);
}

}  // namespace crownhead
