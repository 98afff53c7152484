#include "generator/plan/packing_estimate.hpp"

#include "generator/compact/course.hpp"
#include "generator/compact/packer.hpp"
#include "generator/compact/trainer.hpp"
#include "generator/plan/estimate.hpp"
#include "generator/solver/footprints.hpp"

namespace crownhead {
namespace {

/// The times are fitted to those in docs/performance.md.
Cost estimate_packing(const Variant& variant, TableId table, double standard_bytes) {
  const Material material = table.material;
  const bool has_distances = table.metric != Metric::wdl;
  const auto positions = static_cast<double>(position_count(variant, material));
  // Of outcomes, the losses are half the bytes between equal sides, and few for the side that is ahead.
  const int lead = material.mover.size() - material.waiter.size();
  const double bytes = standard_bytes * (has_distances || lead < 0 ? 1 : lead == 0 ? 0.5 : 0.08);
  const ModelRows rows(variant, material);
  const Course course = Course::of(rows, subject_of(table.metric, compact_outcome_form(material)), bytes);

  double nanoseconds = 5 * std::min(positions, 600 * standard_bytes);
  double memory = 2 * (axis_bytes(variant, material.mover) + axis_bytes(variant, material.waiter));
  memory += positions / 512;  // for the lists of blocks
  if (course.width > 0) {
    const double per_sample = 250 + (4 + 0.08 * course.width) * std::pow(material.piece_count(), 2);
    nanoseconds += (has_distances ? 1.7 : 1) * per_sample * static_cast<double>(course.samples);
    nanoseconds += has_distances ? 1900 * bytes : 40 * std::min(positions, 60 * bytes) + 300 * bytes;
    memory += static_cast<double>(Lesson::most_bytes + 2 * Trainer::memory_bytes(rows, course.width));
  }
  return {.cpu_seconds = 0.001 + nanoseconds * 1e-9,
          .disk = static_cast<std::uint64_t>(bytes),
          .least_memory = uncounted_memory + static_cast<std::uint64_t>(memory)};
}

}  // namespace

Cost estimate_compaction(const Plan& plan, TableId pair) {
  const Cost solving = estimate_cost(plan, pair);
  const std::vector<Material> materials = materials_of(pair.material);
  Cost cost{solving.positions};
  bool is_expanded_first = false;
  for (const Material material : materials) {
    const TableId table{material, pair.metric};
    const std::optional<TableFile> file = find_table_file(plan.folder, plan.variant, table);
    const bool is_compact = file && file->header().is_compact();
    is_expanded_first = is_expanded_first || (is_compact && !file->header().is_paged());
    const std::uint64_t bytes = file && !is_compact ? file->size() : solving.disk / materials.size();
    const Cost own = estimate_packing(plan.variant, table, static_cast<double>(bytes));
    cost.cpu_seconds += own.cpu_seconds;
    cost.disk += own.disk;
    cost.least_memory = std::max(cost.least_memory, own.least_memory);
  }
  cost.memory = cost.least_memory;
  if (is_expanded_first) {
    cost.cpu_seconds += expansion_seconds(plan, pair);
    cost.disk += solving.disk;
    cost.memory += solving.memory;
    cost.least_memory += solving.least_memory;
  }
  return cost;
}

double expansion_seconds(const Plan& plan, TableId pair) { return 3 * estimate_cost(plan, pair).cpu_seconds; }

}  // namespace crownhead
