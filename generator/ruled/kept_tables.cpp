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
  return !limits.is_ending() || limits.group != 0;
}

std::shared_ptr<const WholeTable> KeptTable::new_sheet() const {
  return std::make_shared<WholeTable>(workspace_, index_.columns().size(), index_.rows().size(),
                                      chunk_bytes(Scale::outcomes));
}

unsigned KeptTable::score(int entry, TableCell cell) const {
  const ScoreChunk chunk = sheets_[entry]->row<ScoreChunk>(cell.column)[cell.row / 64];
  return static_cast<unsigned>((chunk.wins >> cell.row % 64 & 1) | (chunk.holds >> cell.row % 64 & 1) << 1);
}

const std::shared_ptr<const WholeTable>& KeptTable::bound(bool best) {
  std::shared_ptr<const WholeTable>& bound = bounds_[best ? 1 : 0];
  if (bound) return bound;
  bound = new_sheet();
  const std::size_t chunks = index_.columns().size() * index_.rows().size() / 64;
  auto* const joined = bound->row<ScoreChunk>(0);
  std::copy_n(sheets_.front()->row<ScoreChunk>(0), chunks, joined);
  for (const std::shared_ptr<const WholeTable>& sheet : sheets_) {
    const auto* const more = sheet->row<ScoreChunk>(0);
    for (std::size_t nth = 0; nth < chunks; ++nth) {
      const auto [wins, holds] = joined[nth];
      joined[nth] = best ? ScoreChunk{wins | more[nth].wins, holds | more[nth].holds}
                         : ScoreChunk{wins & more[nth].wins, holds & more[nth].holds};
    }
  }
  return bound;
}

void KeptTable::finish() {
  for (int entry = 0; entry < std::ssize(sheets_) && !keeps_every_entry_; ++entry) {
    if (entry != fresh_entry()) sheets_[entry].reset();
  }
}

}  // namespace crownhead
