#include "crownhead/explorer/classics.hpp"

namespace crownhead::explorer {

std::vector<Classic> classics_of(const Variant&) { return {}; }

}  // namespace crownhead::explorer
