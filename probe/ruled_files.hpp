#pragma once

#include <list>
#include <map>
#include <mutex>

#include "compression/ruled_file.hpp"
#include "crownhead/probe/ruled_tablebase.hpp"
#include "indexing/block_grid.hpp"
#include "indexing/run_states.hpp"

namespace crownhead {

/// The files under one set of draw rules, each opened on first use, and the planes lately read from them.
/// Safe to use from many threads.
class RuledTablebase::Files {
 public:
  struct Table {
    TableId id;
    RuledFile file;
    TableIndex index;
    RunPlanes planes;
    bool is_ending;
  };

  Files(std::filesystem::path folder, Variant variant, DrawRules rules, std::size_t cache_bytes)
      : folder_(std::move(folder)), variant_(std::move(variant)), rules_(std::move(rules)), cache_bytes_(cache_bytes) {}

  /// Null if there is no such file.
  [[nodiscard]] std::shared_ptr<const Table> find(TableId id);
  /// Throws MissingRuledTable.
  [[nodiscard]] std::shared_ptr<const Table> get(TableId id);

  /// At fresh counts, from a table of outcomes.
  [[nodiscard]] Outcome outcome(const Table& table, const GameState& state, Outcome without_rules);
  /// From a table of needs, for a position that is no draw.
  [[nodiscard]] std::vector<Need> needs(const Table& table, const GameState& state);

 private:
  using PlaneKey = std::pair<TableId, std::uint64_t>;
  using Planes = std::list<std::pair<PlaneKey, std::shared_ptr<const Bytes>>>;

  /// Null if it is all 0.
  [[nodiscard]] std::shared_ptr<const Bytes> plane(const Table& table, PlaneId id);

  std::filesystem::path folder_;
  Variant variant_;
  DrawRules rules_;
  std::size_t cache_bytes_;

  std::mutex mutex_;
  std::map<Force, std::shared_ptr<const Axis>> axes_;
  std::map<TableId, std::shared_ptr<const Table>> tables_;
  Planes planes_;  ///< least recently used first
  std::map<PlaneKey, Planes::iterator> plane_by_key_;
  std::size_t bytes_held_ = 0;
};

}  // namespace crownhead
