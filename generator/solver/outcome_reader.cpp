#include "generator/solver/outcome_reader.hpp"

#include <array>
#include <map>

#include "generator/plan/estimate.hpp"
#include "generator/solver/table_reader.hpp"

namespace crownhead {

namespace {

/// A row of results: for the side that waits, the columns that it wins and then those that it does not lose.
template <int Columns>
struct ResultRow {
  static constexpr int columns = Columns;
  std::array<std::uint64_t, Columns / 64> wins;
  std::array<std::uint64_t, Columns / 64> holds;
};

template <int Columns>
std::vector<OutcomeBits> outcomes_in(const CaptureScores& results, StripPart block) {
  std::vector<OutcomeBits> outcomes;
  outcomes.reserve(block.rows.size() * Columns / 64);
  for (const auto& row :
       std::span(results.base.at<ResultRow<Columns>>(block.rows.begin, block.column), block.rows.size())) {
    for (std::size_t word = 0; word < row.wins.size(); ++word) outcomes.push_back({~row.holds[word], row.wins[word]});
  }
  return outcomes;
}

}  // namespace

struct OutcomeReader::State {
  State(const std::filesystem::path& folder, const Variant& variant, std::uint64_t memory, StopToken stop)
      : options{.stop = std::move(stop), .scratch = std::filesystem::temp_directory_path()},
        build(folder, variant, options, {memory}) {}

  const TableReader& reader(Material material) {
    return readers.try_emplace(material, build, build.solved(), material, nullptr).first->second;
  }

  GenerateOptions options;
  BuildContext build;
  std::map<Material, TableReader> readers;
};

std::uint64_t OutcomeReader::cells_held(const Variant& variant, Material material) {
  std::uint64_t cells = 0;
  for (const Material table : tables_after_captures(variant, {material})) {
    cells += Axis::unpadded_size(variant, table.mover) * Axis::unpadded_size(variant, table.waiter);
  }
  return cells;
}

// Two bits a cell, and as much again for padding.
std::uint64_t OutcomeReader::memory_for(std::uint64_t cells) { return cells / 2 + (std::uint64_t{64} << 20); }

OutcomeReader::OutcomeReader(const std::filesystem::path& folder, const Variant& variant, std::uint64_t memory,
                             StopToken stop)
    : state_(std::make_unique<State>(folder, variant, memory, std::move(stop))) {}

OutcomeReader::~OutcomeReader() = default;

bool OutcomeReader::can_read(Material material) { return state_->reader(material).is_complete(); }

void OutcomeReader::read(Material material, IndexRange rows, IndexRange columns, const Visitor& visit) {
  state_->reader(material).read(rows, columns, [&](const CaptureScores& results, StripPart block) {
    visit({block.rows.begin, block.column}, results.strip == Axis::wide_strip
                                                ? outcomes_in<Axis::wide_strip>(results, block)
                                                : outcomes_in<Axis::narrow_strip>(results, block));
  });
}

}  // namespace crownhead
