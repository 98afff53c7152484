#include "generator/ruled/kept_tables.hpp"

namespace crownhead {

KeptTable::KeptTable(BuildContext& build, const DrawRules& rules, Material material)
    : workspace_(build.workspace()),
      index_(build.index(material)),
      limits_(limits_of(rules, material)),
      runs_(rules, material.mover),
      keeps_every_entry_(keeps_every_entry(rules, material)),
      sheets_(entry_count(rules, material)) {
  for (int entry = 0; entry < std::ssize(sheets_); ++entry) {
    if (entry == fresh_entry() || reads_every_entry(rules, material)) sheets_[entry] = new_sheet();
  }
}

int KeptTable::entry_count(const DrawRules& rules, Material material) {
  const Limits limits = limits_of(rules, material);
  return limits.is_ending() ? limits.ending + 1 : RunStates(rules, material.mover).count();
}

bool KeptTable::reads_every_entry(const DrawRules& rules, Material material) {
  return keeps_every_entry(rules, material) || material.mover.men + material.waiter.men > 0;
}

bool KeptTable::keeps_every_entry(const DrawRules& rules, Material material) {
  const Limits limits = limits_of(rules, material);
  return !limits.is_ending() || limits.group != 0 || limits.capped_limit != no_count;
}

std::shared_ptr<const Sheet> KeptTable::new_sheet() const {
  return std::make_shared<Sheet>(workspace_, IndexRange{0, index_.columns().size()},
                                 IndexRange{0, index_.rows().size()}, chunk_bytes(Scale::outcomes));
}

unsigned KeptTable::score(int entry, TableCell cell) const {
  const int strip = index_.rows().strip();
  const std::uint64_t* const wins =
      GridWords(*sheets_[entry], strip, 2).row(cell.row / strip, cell.column) + cell.row % strip / 64;
  return static_cast<unsigned>((*wins >> cell.row % 64 & 1) | (wins[strip / 64] >> cell.row % 64 & 1) << 1);
}

const std::shared_ptr<const Sheet>& KeptTable::bound(bool best) {
  std::shared_ptr<const Sheet>& bound = bounds_[best ? 1 : 0];
  if (bound) return bound;
  bound = new_sheet();
  const auto words_of = [&](const Sheet& sheet) { return GridWords(sheet, index_.rows().strip(), 2).all(); };
  const std::span<std::uint64_t> joined = words_of(*bound);
  std::ranges::copy(words_of(*sheets_.front()), joined.begin());
  for (const std::shared_ptr<const Sheet>& sheet : sheets_) {
    std::ranges::transform(joined, words_of(*sheet), joined.begin(),
                           [best](std::uint64_t a, std::uint64_t b) { return best ? a | b : a & b; });
  }
  return bound;
}

void KeptTable::finish() {
  for (int entry = 0; entry < std::ssize(sheets_) && !keeps_every_entry_; ++entry) {
    if (entry != fresh_entry()) sheets_[entry].reset();
  }
}

}  // namespace crownhead
