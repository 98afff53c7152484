#pragma once

#include <set>

#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// What the program takes beside its workspace: code, a few threads, and buffers too small to count.
inline constexpr std::uint64_t uncounted_memory = std::uint64_t{64} << 20;
/// How many threads that is.
inline constexpr int least_threads = 4;

/// The cost of solving one pair. It builds no axis, so it is quick for any size.
[[nodiscard]] Cost estimate_cost(const Plan& plan, TableId pair);

/// For files of so many bytes.
[[nodiscard]] Cost estimate_upgrade(const Plan& plan, TableId pair, std::uint64_t bytes);

/// The cost of solving a pair under the plan's draw rules.
[[nodiscard]] Cost estimate_under_rules(const Plan& plan, const Job& job);

/// The tables whose sheets a pair's man moves lead to when they crown.
[[nodiscard]] std::set<Material> crowned_tables(const Variant& variant, Material pair);

/// The smaller tables that the captures of these tables lead to.
[[nodiscard]] std::set<Material> tables_after_captures(const Variant& variant, const std::set<Material>& tables);

}  // namespace crownhead
