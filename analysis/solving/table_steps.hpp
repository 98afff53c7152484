#pragma once

#include "crownhead/generator/generate.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {

/// The smallest step from the folder's tables to more that play from the position can reach. Nothing if there is none,
/// or if it does not fit the memory or half the free disk.
[[nodiscard]] std::optional<Plan> next_tables(const Tablebase& tablebase, const Position& position,
                                              const GenerateOptions& options);

}  // namespace crownhead
