#include <random>

#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "indexing/table_index.hpp"
#include "rules/conversion.hpp"
#include "verify/passes.hpp"

namespace crownhead {
namespace {

constexpr std::uint64_t samples_per_task = 64;

void compare_with_successors(const Pass& pass, const Position& position, Findings& findings) {
  const Variant& variant = pass.tablebase.variant();
  BestMove best(pass.distances);
  for (const Move& move : legal_moves(variant, position)) {
    best.offer(pass.probe(play(position, move)), ends_dtc(variant, position, move));
    if (best.settled()) break;
  }
  const CheckedValue stored = pass.probe(position);
  ++findings.positions;
  if (stored != best.value(variant)) findings.add({position, stored, best.value(variant)});
}

}  // namespace

void sample_tables(Pass& pass, std::uint64_t count, std::uint64_t seed) {
  for_each_sample(pass, count, seed,
                  [&](const Position& position, Findings& part) { compare_with_successors(pass, position, part); });
}

void for_each_sample(Pass& pass, std::uint64_t count, std::uint64_t seed,
                     const std::function<void(const Position&, Findings&)>& check) {
  const Variant& variant = pass.tablebase.variant();
  const TableIndex index(variant, pass.material);
  if (count >= position_count(variant, pass.material)) {
    return parallel_for(index.rows().size() / Axis::narrow_strip, [&](std::size_t run) {
      Findings part;
      index.for_each({run * Axis::narrow_strip, (run + 1) * Axis::narrow_strip}, {0, index.columns().size()},
                     [&](TableCell, const Position& position) { check(position, part); });
      pass.hand_in(part);
    });
  }
  parallel_for((count + samples_per_task - 1) / samples_per_task, [&](std::size_t task) {
    std::seed_seq seeds{seed, seed >> 32, std::uint64_t{task}, std::uint64_t{task} >> 32};
    std::mt19937_64 random(seeds);
    Findings part;
    while (part.positions < std::min(samples_per_task, count - task * samples_per_task)) {
      const Position position = index.sample(random);
      check(random() % 2 == 0 ? position : turned(variant.board(), position), part);
    }
    pass.hand_in(part);
  });
}

}  // namespace crownhead
