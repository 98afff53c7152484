#pragma once

#include <span>

#include "generator/plan/progress_meter.hpp"

// A plan's jobs under draw rules. They run one after another, with the tables that they read held in memory.

namespace crownhead {

/// Adds a job for each of the wanted pairs that lacks a file under the request's rules, and for all behind those.
/// `wanted` has every pair behind each of its own, in the order of solving.
void plan_ruled_jobs(Plan& plan, std::span<const Material> wanted);

/// The plain tables must be in the folder.
void run_ruled_jobs(const Plan& plan, const GenerateOptions& options, ProgressMeter& meter);

}  // namespace crownhead
