#pragma once

#include "tests/support/tables.hpp"

namespace crownhead::test {

/// The most pieces of each kind of table.
struct Reach {
  int wdl = 0;
  int distances = 0;
  int ruled_wdl = 0;
  int ruled_dtc = 0;
};

/// Some of the tables of another folder, under the same draw rules.
class SmallerTables {
 public:
  SmallerTables(const Tablebase& all, Reach reach)
      : tablebase_(Tablebase(folder_.path(), all.variant()).under(all.rules())) {
    add(all, reach);
  }

  void add(const Tablebase& all, Reach reach) const {
    link(all.plain(), Metric::wdl, reach.wdl);
    link(all.plain(), Metric::dtw, reach.distances);
    link(all.plain(), Metric::dtc, reach.distances);
    link(all, Metric::wdl, reach.ruled_wdl);
    link(all, Metric::dtc, reach.ruled_dtc);
  }

  [[nodiscard]] const Tablebase& tablebase() const { return tablebase_; }

 private:
  void link(const Tablebase& all, Metric metric, int pieces) const {
    for (const Material material : all.materials(metric)) {
      const std::filesystem::path path = table_path(folder_.path(), all.variant(), {material, metric}, all.rules());
      if (material.piece_count() > pieces || std::filesystem::exists(path)) continue;
      std::filesystem::create_directories(path.parent_path());
      std::filesystem::create_symlink(
          std::filesystem::absolute(table_path(all.folder(), all.variant(), {material, metric}, all.rules())), path);
    }
  }

  TempFolder folder_;
  Tablebase tablebase_;
};

}  // namespace crownhead::test
