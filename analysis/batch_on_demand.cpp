#include "crownhead/analysis/batch_on_demand.hpp"

namespace crownhead {

void BatchOnDemand::supply(const MissingTable& missing, const std::vector<TableId>& also_needed) {
  if (Clock::now() - looked_at_ >= std::chrono::seconds(1)) {
    tablebase_.refresh();
    looked_at_ = Clock::now();
    if (tablebase_.has(missing.table)) return;
  }
  if (missing.table.material.piece_count() > most_pieces_) throw MissingTable(missing);
  const std::pair wanted(missing.table, also_needed);
  if (const auto refusal = refusals_.find(wanted); refusal != refusals_.end()) std::rethrow_exception(refusal->second);
  try {
    on_demand_.require_table(missing.table, {also_needed});
  } catch (const Error&) {
    refusals_.emplace(wanted, std::current_exception());
    throw;
  }
  looked_at_ = Clock::now();
}

}  // namespace crownhead
