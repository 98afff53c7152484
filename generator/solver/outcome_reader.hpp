#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "compression/block.hpp"
#include "crownhead/platform/stop.hpp"

namespace crownhead {

/// The outcomes of whole blocks of wdl tables, forced captures included, at the solver's speed and not the probe's.
/// It holds the tables that captures lead to in memory, so it pays only for a large part of a table.
class OutcomeReader {
 public:
  /// Is given a block's first cell and its outcomes in reading order, from any thread. Cells that hold no position
  /// have any outcome.
  using Visitor = std::function<void(TableCell corner, std::vector<OutcomeBits> outcomes)>;

  /// The cells that are read, and then held, before the first block of that material.
  [[nodiscard]] static std::uint64_t cells_held(const Variant& variant, Material material);
  /// The memory that goes with so many.
  [[nodiscard]] static std::uint64_t memory_for(std::uint64_t cells);

  /// The variant must outlive the reader.
  OutcomeReader(const std::filesystem::path& folder, const Variant& variant, std::uint64_t memory, StopToken stop);
  ~OutcomeReader();

  /// False for a compact table that leaves blocks out.
  [[nodiscard]] bool can_read(Material material);
  /// The ranges are whole strips. Use it within with_threads(). Throws StorageError or Cancelled.
  void read(Material material, IndexRange rows, IndexRange columns, const Visitor& visit);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crownhead
