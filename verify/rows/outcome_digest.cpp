#include "verify/rows/outcome_digest.hpp"

#include "crownhead/platform/parallel.hpp"
#include "verify/digest_terms.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace crownhead::checking {
namespace {

/// `key` is the row's share of a draw's key. A win has one more and a loss one less.
std::uint64_t sum_row(std::uint64_t key, const std::uint64_t* keys, std::span<const std::uint64_t> stored,
                      const OutcomeBits* outcomes) {
  std::uint64_t sum = 0;
  for (std::size_t nth = 0; nth < stored.size(); ++nth) {
    const auto add = [&](std::uint64_t cells, std::uint64_t share) {
      for (; cells != 0; cells &= cells - 1) sum += digest_term(share + keys[64 * nth + std::countr_zero(cells)]);
    };
    add(outcomes[nth].losses, key - 1);
    add(stored[nth] & ~outcomes[nth].decided(), key);
    add(outcomes[nth].wins, key + 1);
  }
  return sum;
}

#if defined(__x86_64__)
[[gnu::target("avx512f,avx512dq")]] std::uint64_t sum_row_with_avx512(std::uint64_t key, const std::uint64_t* keys,
                                                                      std::span<const std::uint64_t> stored,
                                                                      const OutcomeBits* outcomes) {
  using Lanes [[gnu::vector_size(64)]] = std::uint64_t;
  const __m512i draw = _mm512_set1_epi64(static_cast<std::int64_t>(key));
  const __m512i win = _mm512_set1_epi64(static_cast<std::int64_t>(key + 1));
  const __m512i loss = _mm512_set1_epi64(static_cast<std::int64_t>(key - 1));
  __m512i sums = _mm512_setzero_si512();
  for (std::size_t nth = 0; nth < stored.size(); ++nth) {
    if (stored[nth] == 0) continue;
#pragma GCC unroll 8
    for (std::size_t part = 0; part < 8; ++part) {
      const __m512i share = _mm512_mask_mov_epi64(_mm512_mask_mov_epi64(draw, bytes_of(outcomes[nth].wins)[part], win),
                                                  bytes_of(outcomes[nth].losses)[part], loss);
      auto terms = reinterpret_cast<Lanes>(_mm512_add_epi64(share, _mm512_loadu_si512(keys + 64 * nth + 8 * part)));
      mix_digest_key(terms);
      sums = _mm512_mask_add_epi64(sums, bytes_of(stored[nth])[part], sums, reinterpret_cast<__m512i>(terms));
    }
  }
  std::uint64_t sum = 0;
  for (int lane = 0; lane < 8; ++lane) sum += reinterpret_cast<Lanes>(sums)[lane];
  return sum;
}
#endif

}  // namespace

StripDigest::StripDigest(const BlackStrip& columns, InstructionSet instructions) : instructions_(instructions) {
  for (std::size_t column = 0; column < columns.places().size(); ++column) {
    keys_[column] = digest_key(columns.army(column), Colour::black);
  }
}

std::uint64_t StripDigest::of(const StoredBlock& block) const {
  auto* sum_of = sum_row;
#if defined(__x86_64__)
  if (instructions_ == InstructionSet::avx512) sum_of = sum_row_with_avx512;
#endif
  const std::size_t across = block.words_across();
  std::uint64_t sum = 0;
  for (const auto& [row, white] : block.whites) {
    sum += sum_of(digest_key(white, Colour::white) + digest_result(Outcome::draw), keys_.data(),
                  {block.stored.row(row), across}, &block.outcomes[row * across]);
  }
  return sum;
}

void digest_outcomes(Pass& pass, TableRows& tables) {
  constexpr std::uint64_t blocks_per_task = 32;
  const InstructionSet instructions = best_instruction_set();
  const BlockReader& table = tables.table(pass.material);
  const BlockGrid& grid = table.grid();
  const std::uint64_t tasks_down = (grid.blocks_down + blocks_per_task - 1) / blocks_per_task;
  parallel_for(grid.blocks_across * tasks_down, [&](std::size_t task) {
    const BlackStrip columns(pass.tablebase.variant(), table.index().columns(), task / tasks_down << grid.column_shift);
    const StripDigest digest(columns, instructions);
    const std::uint64_t first = task % tasks_down * blocks_per_task;
    Findings part;
    for (std::uint64_t nth = first; nth < std::min(first + blocks_per_task, grid.blocks_down); ++nth) {
      const StoredBlock block = tables.stored(table, nth << grid.row_shift, columns);
      part.positions += block.positions;
      part.digests[static_cast<int>(Metric::wdl)] += digest.of(block);
    }
    pass.hand_in(part);
  });
}

}  // namespace crownhead::checking
