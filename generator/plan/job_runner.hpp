#pragma once

#include "crownhead/generator/options.hpp"
#include "crownhead/generator/plan.hpp"

namespace crownhead {

/// Runs a plan that fits its memory limit, in a folder that exists. Throws the first failure of any job.
void run_jobs(const Plan& plan, const GenerateOptions& options);

}  // namespace crownhead
