#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "crownhead/indexing/progress.hpp"
#include "crownhead/platform/instruction_set.hpp"
#include "crownhead/platform/stop.hpp"

namespace crownhead {

/// How to run a build. None of this changes a value, and only the settings for small tables a byte of the files.
struct GenerateOptions {
  int threads = 0;           ///< 0 for every core
  std::uint64_t memory = 0;  ///< the most bytes for the whole process; 0 for a safe share of the machine's
  /// Called often, from any thread but one at a time. It may throw to stop the build.
  std::function<void(const Progress&)> on_progress;
  /// A request to stop makes the build throw Cancelled within moments. What is done is kept.
  StopToken stop;
  /// The best that the processor has, unless a lower one is given.
  std::optional<InstructionSet> instructions;

  // These let small tables take the paths of large ones.
  std::uint64_t panel_size = 0;  ///< places a panel; 0 for the usual
  int short_step_limit = 125;    ///< the distance at which one byte a cell is given up; at most 125
  bool keep_sheets = true;       ///< false makes every solved sheet again from the disk
  /// A larger table of distances stores its losses alone, which halves it and makes a probe of a win slower.
  std::uint64_t most_positions_with_wins = 1 << 21;
  /// A larger journal gives its room back while its tables are written, so that they are not on the disk twice.
  std::uint64_t most_copied_bytes = 128 << 20;
  bool stream_crossings = false;  ///< true streams every crossing, as if none fitted the memory
  /// If not 0, a compact table gets a model of that width, trained on so many positions, even where none pays.
  std::uint64_t samples_for_every_model = 0;
  unsigned width_of_every_model = 32;

  /// Where what does not fit the memory waits; empty for the tables' own folder.
  std::filesystem::path scratch;
};

}  // namespace crownhead
