#include "generator/plan/disk_model.hpp"

#include <cstdlib>

#include "crownhead/generator/plan.hpp"

namespace crownhead {

double disk_bytes(const Variant& variant, TableId pair) {
  const int gap = std::abs(pair.material.mover.size() - pair.material.waiter.size());
  const double wdl_bytes = gap == 0 ? 0.046 : gap == 1 ? 0.02 : gap == 2 ? 0.004 : 0.0003;
  double positions = 0;
  for (const Material side : materials_of(pair.material))
    positions += static_cast<double>(position_count(variant, side));
  return 1000 + positions * (pair.metric == Metric::wdl ? wdl_bytes : 0.3);
}

}  // namespace crownhead
