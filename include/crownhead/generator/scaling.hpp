#pragma once

#include "crownhead/generator/generate.hpp"

namespace crownhead {

/// One build of a measurement.
struct TimedBuild {
  int threads;
  double seconds;        ///< on the clock
  double speed_up;       ///< against one thread
  double longest_chain;  ///< as in Progress
};

/// Builds the request from nothing with 1, 2, 4, ... threads, up to those that the options allow, and tells `on_built`
/// of each. It works in a folder of its own within `folder`, which it removes again. Throws as generate() does.
void measure_scaling(const std::filesystem::path& folder, const Variant& variant, const Request& request,
                     GenerateOptions options, const std::function<void(const TimedBuild&)>& on_built);

}  // namespace crownhead
