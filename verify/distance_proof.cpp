// Distances are proved a *band* at a time: all White's armies against one strip of Black's. Every position of the band
// is probed once with Black to move, and White's steps, unless they crown, then find their successors in that array.
// A distance falls with every ply of a win, so no ring of false wins and losses can agree with itself.

#include "crownhead/platform/parallel.hpp"
#include "indexing/table_index.hpp"
#include "rules/capture_test.hpp"
#include "verify/army_steps.hpp"
#include "verify/digest_terms.hpp"
#include "verify/passes.hpp"

namespace crownhead {
namespace {

class DistanceBand {
 public:
  DistanceBand(Pass& pass, const CaptureTest& could_capture, const TableIndex& index, IndexRange strip)
      : pass_(pass), variant_(pass.tablebase.variant()), could_capture_(could_capture), rows_(index.rows()) {
    index.columns().for_each(strip, [&](ArmyIndex, const Army& as_white) {
      const Army black = turned(variant_.board(), as_white);
      columns_.push_back({black, digest_key(black, Colour::black)});
    });
    replies_.resize(rows_.size() * columns_.size());
  }

  void prove() {
    for_each_row(&DistanceBand::probe_row);
    for_each_row(&DistanceBand::compare_row);
  }

 private:
  struct Column {
    Army army;
    std::uint64_t digest_key;
  };

  void for_each_row(void (DistanceBand::*work)(ArmyIndex, const Army&, Findings&)) {
    constexpr ArmyIndex length = Axis::narrow_strip;
    parallel_for(rows_.size() / length, [&](std::size_t run) {
      Findings part;
      rows_.for_each({run * length, (run + 1) * length},
                     [&](ArmyIndex row, const Army& white) { (this->*work)(row, white, part); });
      pass_.hand_in(part);
    });
  }

  [[nodiscard]] CheckedValue& reply(ArmyIndex row, std::size_t column) {
    return replies_[row * columns_.size() + column];
  }

  void probe_row(ArmyIndex row, const Army& white, Findings& part) {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (white.all().intersects(columns_[column].army.all())) continue;
      reply(row, column) = pass_.probe({white, columns_[column].army, Colour::black});
      ++part.outcomes.of(reply(row, column).wdl);
    }
  }

  void compare_row(ArmyIndex /*row*/, const Army& white, Findings& part) {
    const std::vector<ArmyStep> steps = army_steps(variant_, rows_, white, Colour::white);
    const std::uint64_t key = digest_key(white, Colour::white);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const Position position{white, columns_[column].army, Colour::white};
      if (white.all().intersects(position.black.all())) continue;
      ++part.positions;
      // Nothing is stored where a capture is forced: the probe plays it out.
      if (variant_.rules().compulsory_capture && could_capture_(position)) continue;
      const CheckedValue stored = pass_.probe(position);
      add_to_digests(part, key + columns_[column].digest_key, stored, pass_.distances);
      const CheckedValue due = value_of_moves(position, column, steps);
      if (stored != due) part.add({position, stored, due});
    }
  }

  [[nodiscard]] CheckedValue value_of_moves(const Position& position, std::size_t column,
                                            std::span<const ArmyStep> steps) {
    BestMove best(pass_.distances);
    for (const ArmyStep& step : steps) {
      if (step.path.intersects(position.black.all())) continue;
      best.offer(step.move.crowns ? pass_.probe(play(position, step.move)) : reply(step.place, column), step.advances);
    }
    if (!variant_.rules().compulsory_capture && could_capture_(position)) {
      for (const Move& move : legal_captures(variant_, position)) best.offer(pass_.probe(play(position, move)), true);
    }
    return best.value(variant_);
  }

  Pass& pass_;
  const Variant& variant_;
  const CaptureTest& could_capture_;
  const Axis& rows_;
  std::vector<Column> columns_;
  std::vector<CheckedValue> replies_;  ///< with Black to move
};

}  // namespace

void prove_distances(Pass& pass) {
  const TableIndex index(pass.tablebase.variant(), pass.material);
  const CaptureTest could_capture(pass.tablebase.variant());
  const ArmyIndex width = index.columns().strip();
  for (ArmyIndex begin = 0; begin < index.columns().size(); begin += width) {
    DistanceBand(pass, could_capture, index, {begin, begin + width}).prove();
  }
}

std::uint64_t distance_proof_memory(const Variant& variant, Material material) {
  const TableIndex index(variant, material);
  const std::uint64_t width =
      std::min<std::uint64_t>(index.columns().strip(), Axis::unpadded_size(variant, material.waiter));
  return index.rows().size() * width * sizeof(CheckedValue);
}

}  // namespace crownhead
