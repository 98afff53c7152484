#include "generator/ruled/ruled_side.hpp"

#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

/// Smaller crossings are not worth sharing out: their front has others for the idle threads.
constexpr std::uint64_t least_shared_cells = 1 << 22;

/// Calls `work` with the strip's width in words as a constant, so that its loops are unrolled.
template <class Work>
void with_width(std::size_t width, Work work) {
  if (width == 1) return work(std::integral_constant<std::size_t, 1>{});
  work(std::integral_constant<std::size_t, Axis::wide_strip / 64>{});
}

}  // namespace

/// Calls `visit(slice number, king rank, row)`, with the row counted from the tile's first.
template <class Visit>
void RuledSide::for_each_army(Visit visit) const {
  for (std::size_t number = tile_.first_slice; number < tile_.end_slice; ++number) {
    const Axis::Slice& slice = axis_.slices()[number];
    for (std::uint32_t rank = 0; rank < axis_.slice_size(); ++rank) {
      if (!table().moves.kings(rank).intersects(slice.men)) visit(number, rank, slice.begin + rank - rows().begin);
    }
  }
}

template <class Work>
void RuledSide::for_each_strip(Work work) const {
  if (rows().size() * columns().size() >= least_shared_cells) return parallel_for(strips_, work);
  for (std::size_t strip = 0; strip < strips_; ++strip) work(strip);
}

RuledSide::RuledSide(const RuledBuild& job, const RuledHalf& half, const Axis::Tile& tile, IndexRange columns)
    : job_(job),
      half_(half),
      axis_(half.table.index.rows()),
      tile_(tile),
      strip_(half.captures.strip),
      width_(strip_ / 64),
      strips_(columns.size() / strip_),
      masks_(job.build.variant(), half.table.index.columns(), columns),
      positions_(new_bits()),
      open_(new_bits()),
      entries_(table().limits.is_ending() ? table().limits.ending + 1 : table().planes.waiter.count()) {
  const GridWords positions = bits(positions_);
  std::ranges::fill(positions.all(), 0);
  for_each_strip([&](std::size_t strip) {
    std::copy_n(captures_row(half.captures.open, 1, strip), rows().size() * width_, bits(open_).row(strip, 0));
    with_width(width_, [&](auto width) {
      for_each_army([&](std::size_t slice, std::uint32_t rank, std::size_t row) {
        std::array<std::uint64_t, width> cells;
        std::copy_n(masks_.real() + strip * width, cells.size(), cells.begin());
        for (const Square square : axis_.slices()[slice].men | table().moves.kings(rank)) {
          for (std::size_t word = 0; word < width; ++word)
            cells[word] &= ~masks_.occupied(square)[strip * width + word];
        }
        std::ranges::copy(cells, positions.row(strip, row));
      });
    });
  });
  if (half.best_captures != nullptr) play_varying_captures();
}

Grid RuledSide::new_bits() const { return {job_.build.workspace(), rows(), columns(), sizeof(std::uint64_t)}; }

Grid RuledSide::new_scores() const { return {job_.build.workspace(), rows(), columns(), chunk_bytes(Scale::outcomes)}; }

/// Where this tile's rows of a strip begin in a grid of the whole patch.
const std::uint64_t* RuledSide::captures_row(const Grid& grid, int planes, std::size_t strip) const {
  return GridWords(grid, strip_, planes)
      .row((columns().begin - grid.columns().begin) / strip_ + strip, rows().begin - grid.rows().begin);
}

Position RuledSide::position_at(std::size_t strip, std::size_t row, unsigned column) const {
  return *table().index.unrank({rows().begin + row, columns().begin + strip * strip_ + column});
}

// Whether a capture takes the king that has the run differs from column to column, which the capture pass cannot
// follow. It is played against the worst and the best of all entries, and the few cells that differ one by one.
void RuledSide::play_varying_captures() {
  for (std::size_t strip = 0; strip < strips_; ++strip) {
    const std::uint64_t* worst = captures_row(half_.captures.base, 2, strip);
    const std::uint64_t* best = captures_row(half_.best_captures->base, 2, strip);
    for (std::size_t row = 0; row < rows().size(); ++row, worst += 2 * width_, best += 2 * width_) {
      for (std::size_t word = 0; word < width_; ++word) {
        for (std::uint64_t rest = (worst[word] ^ best[word]) | (worst[width_ + word] ^ best[width_ + word]); rest != 0;
             rest &= rest - 1) {
          varying_.push_back({strip, row, static_cast<unsigned>(64 * word + std::countr_zero(rest))});
        }
      }
    }
  }
  varying_scores_.resize(varying_.size() * entries_);
  for (std::size_t nth = 0; nth < varying_.size(); ++nth) {
    const auto [strip, row, column] = varying_[nth];
    score_captures(position_at(strip, row, column), std::span(varying_scores_).subspan(nth * entries_, entries_));
  }
}

void RuledSide::score_captures(const Position& position, std::span<std::uint8_t> by_entry) const {
  const Limits& limits = table().limits;
  for (const Move& move : legal_captures(job_.build.variant(), position)) {
    const Position next = play(position, move);
    if (!next.has_both_sides()) continue;  // worth the same in every entry, so the base has it
    const KeptTable& kept = job_.kept.at(Material::of(next));
    const TableCell cell = kept.index().rank(next);
    for (int entry = limits.is_ending() ? 1 : 0; entry < std::ssize(by_entry); ++entry) {
      const KingRun run =
          table().planes.waiter.run_of(position.black.kings, Colour::black, limits.is_ending() ? 0 : entry);
      const int state = kept.runs().state_of(next.black.kings, Colour::black, run);
      by_entry[entry] |= kept.score(kept.entry_from(limits, entry, state), cell);
    }
  }
}

Stack RuledSide::new_stack() const {
  Stack stack;
  stack.layers.reserve(table().planes.mover.count());
  for (int run = 0; run < table().planes.mover.count(); ++run) {
    stack.layers.emplace_back(job_.build.workspace(), rows(), columns(), strip_);
  }
  reset(stack);
  return stack;
}

void RuledSide::reset(Stack& stack) const {
  stack.stale.assign(strips_, 1);
  const std::span<std::uint64_t> draws = scores(stack.layers.front().result).all();
  const std::uint64_t* const positions = bits(positions_).all().data();
  with_width(width_, [&](auto width) {
    for (std::size_t first = 0; 2 * first < draws.size(); first += width) {
      for (std::size_t word = 0; word < width; ++word) {
        draws[2 * first + word] = 0;
        draws[2 * first + width + word] = positions[first + word];
      }
    }
  });
  for (Layer& layer : stack.layers) {
    if (&layer != &stack.layers.front()) std::ranges::copy(draws, scores(layer.result).all().begin());
    std::ranges::copy(draws, scores(layer.sheet).all().begin());
    std::ranges::fill(layer.changes, Changes{});
  }
}

std::vector<std::uint64_t> RuledSide::columns_on(SquareSet squares) const {
  std::vector<std::uint64_t> columns(masks_.words());
  for (const Square square : squares) {
    for (std::size_t word = 0; word < columns.size(); ++word) columns[word] |= masks_.occupied(square)[word];
  }
  return columns;
}

Grid RuledSide::uncapped() const {
  const SquareSet diagonal = long_diagonal(job_.build.variant().board());
  const Limits& limits = table().limits;
  const std::vector<std::uint64_t> waiter_on = columns_on(diagonal);
  Grid grid = new_bits();
  const GridWords cells = bits(grid);
  std::ranges::copy(bits(positions_).all(), cells.all().begin());
  for_each_army([&](std::size_t slice, std::uint32_t rank, std::size_t row) {
    const bool mover_on = (axis_.slices()[slice].men | table().moves.kings(rank)).intersects(diagonal);
    const auto all_if_free = [&](bool on) { return -std::uint64_t{!limits.is_capped(mover_on, on)}; };
    for (std::size_t word = 0; word < waiter_on.size(); ++word) {
      cells.row(word / width_, row)[word % width_] &=
          (waiter_on[word] & all_if_free(true)) | (~waiter_on[word] & all_if_free(false));
    }
  });
  return grid;
}

void RuledSide::mark_stuck(Stack& stack) const {
  const Variant& variant = job_.build.variant();
  const RunStates& runs = table().planes.mover;
  const GridWords open = bits(open_);
  for (int run = 0; run < runs.count(); ++run) {
    Layer& layer = stack.layers[run];
    const bool barred = run > 0 && runs.moves(run) == runs.limit();
    for_each_army([&](std::size_t slice, std::uint32_t rank, std::size_t row) {
      const SquareSet kings = table().moves.kings(rank);
      SquareSet targets;
      for (const ArmyMoves::ManStep& step : table().moves.of_men(slice)) targets.insert(step.to);
      for (const Square from : barred ? kings.without(runs.run_of(kings, Colour::white, run).king) : kings) {
        for (const Direction direction : variant.steps(Piece::king)) {
          if (const Square to = variant.board().neighbour(from, direction); to != no_square) targets.insert(to);
        }
      }
      targets -= kings | axis_.slices()[slice].men;
      if (targets.size() > table().material.waiter.size()) return;

      for (std::size_t strip = 0; strip < strips_; ++strip) {
        std::uint64_t* const result = scores(layer.result).row(strip, row);
        for (std::size_t word = 0; word < width_; ++word) {
          std::uint64_t stuck = open.row(strip, row)[word];
          for (const Square square : targets) stuck &= masks_.occupied(square)[strip * width_ + word];
          for (std::uint64_t rest = variant.rules().compulsory_capture ? 0 : stuck; rest != 0; rest &= rest - 1) {
            const auto column = static_cast<unsigned>(64 * word + std::countr_zero(rest));
            if (can_capture(variant, position_at(strip, row, column))) stuck ^= rest & -rest;
          }
          bits(layer.changed).row(strip, row)[word] = stuck;
          if (stuck == 0) continue;
          result[variant.rules().losing ? width_ + word : word] ^= stuck;
          Changes& group = layer.changes[(strip * rows().size() + row) / 64];
          group.rows |= std::uint64_t{1} << row % 64;
          group.cells += count_bits(stuck);
        }
      }
    });
  }
}

void RuledSide::fill_base(const Grid& base, int entry) const {
  const TableInProgress& own = table();
  const bool ending = own.limits.is_ending();
  const Sheet* const stepped = own.after_steps.sheet(ending ? entry - 1 : entry).get();
  const Sheet* const crowned =
      own.after_crowning == nullptr
          ? nullptr
          : own.after_crowning->sheet(own.after_crowning->entry_from(own.limits, entry, ending ? 0 : entry)).get();
  const GridWords words = scores(base);
  const GridWords open = bits(open_);
  for (std::size_t strip = 0; strip < strips_; ++strip) {
    std::copy_n(captures_row(half_.captures.base, 2, strip), rows().size() * 2 * width_, words.row(strip, 0));
  }
  for (std::size_t nth = 0; nth < varying_.size(); ++nth) {
    const auto [strip, row, column] = varying_[nth];
    const std::uint64_t score = varying_scores_[nth * entries_ + entry];
    words.row(strip, row)[column / 64] |= (score & 1) << column % 64;
    words.row(strip, row)[width_ + column / 64] |= (score >> 1) << column % 64;
  }
  if (own.material.mover.men == 0) return;

  // After a crowning the count runs on in the columns that hold the long diagonal, if the mover leaves it to them.
  const Sheet* crowned_if_held = nullptr;
  if (crowned != nullptr && own.limits.crowns_on_into(own.after_crowning->limits())) {
    const int used = own.limits.ending - entry + 1;
    crowned_if_held = own.after_crowning->sheet(std::max(own.after_crowning->limits().ending - used, 0)).get();
  }
  const SquareSet diagonal = crowned_if_held != nullptr ? long_diagonal(job_.build.variant().board()) : SquareSet{};
  const std::vector<std::uint64_t> holding = columns_on(diagonal);

  with_width(width_, [&](auto width) {
    for_each_army([&](std::size_t slice, std::uint32_t rank, std::size_t row) {
      const SquareSet kings = own.moves.kings(rank);
      for (const ArmyMoves::ManStep& step : own.moves.of_men(slice)) {
        if (step.kind > ArmyMoves::Kind::leaves_tile || kings.contains(step.to)) continue;
        const bool crowns = step.kind == ArmyMoves::Kind::crowns;
        const GridWords sheet = scores(crowns ? *crowned : *stepped);
        const ArmyIndex target = step.slice_begin + (crowns ? own.crowned->king_rank(kings.with(step.to)) : rank);
        const bool may_be_held =
            crowns && crowned_if_held != nullptr &&
            !(axis_.slices()[slice].men.without(step.from) | kings.with(step.to)).intersects(diagonal);
        for (std::size_t strip = 0; strip < strips_; ++strip) {
          std::uint64_t* const best = words.row(strip, row);
          const std::uint64_t* const there = sheet.row(columns().begin / strip_ + strip, target);
          const std::uint64_t* const legal = open.row(strip, row);
          if (!may_be_held) {
            for (std::size_t word = 0; word < 2 * width; ++word) best[word] |= there[word] & legal[word % width];
            continue;
          }
          const std::uint64_t* const if_held = scores(*crowned_if_held).row(columns().begin / strip_ + strip, target);
          for (std::size_t word = 0; word < 2 * width; ++word) {
            const std::uint64_t held = holding[strip * width + word % width];
            best[word] |= ((if_held[word] & held) | (there[word] & ~held)) & legal[word % width];
          }
        }
      }
    });
  });
}

bool RuledSide::add_inner_steps(const Grid& base, const Sheet& after, InnerSteps swept) const {
  const GridWords words = scores(base);
  const GridWords sheet = scores(after);
  const GridWords open = bits(open_);
  bool any = false;
  for (std::size_t slice = tile_.first_slice; slice < tile_.end_slice; ++slice) {
    for (const ArmyMoves::ManStep& step : table().moves.of_men(slice)) {
      const bool sideways = step.kind == ArmyMoves::Kind::sideways;
      if (sideways ? swept != InnerSteps::none : step.kind != ArmyMoves::Kind::advances) continue;
      any = true;
      const std::size_t from = axis_.slices()[slice].begin - rows().begin;
      with_width(width_, [&](auto width) {
        for (std::size_t strip = 0; strip < strips_; ++strip) {
          for (std::size_t rank = 0; rank < axis_.slice_size(); ++rank) {
            std::uint64_t* const best = words.row(strip, from + rank);
            const std::uint64_t* const there = sheet.row(strip, step.slice_begin - rows().begin + rank);
            const std::uint64_t* const legal = open.row(strip, from + rank);
            for (std::size_t word = 0; word < 2 * width; ++word) best[word] |= there[word] & legal[word % width];
          }
        }
      });
    }
  }
  return any;
}

void RuledSide::sweep(Stack& after, Stack& stack, const Grid& base, const Grid& watched, InnerSteps inner) const {
  job_.build.check_stop();
  const Variant& variant = job_.build.variant();
  const Sweep sweep{axis_,
                    tile_,
                    table().moves,
                    masks_,
                    variant.board().square_count(),
                    axis_.force().kings > 0 && variant.flies(Piece::king),
                    table().planes.mover,
                    inner,
                    base,
                    open_,
                    watched,
                    after.layers,
                    stack.layers};
  for_each_strip([&](std::size_t strip) {
    if (std::exchange(after.stale[strip], 0) != 0) sweep_strip(sweep, strip, strip_, job_.kernels.instructions());
  });
}

bool RuledSide::hand_over(Layer& layer, const RuledSide& opponent, Stack& stack, std::size_t run) const {
  const std::size_t down = rows().size() / 64;
  bool any = false;
  for (std::size_t group = 0; group < layer.changes.size(); ++group) {
    if (layer.changes[group].rows == 0) continue;
    stack.stale[group % down * 64 / opponent.strip_] = 1;
    any = true;
  }
  if (!any) return false;
  for_each_strip([&](std::size_t strip) {
    job_.kernels.hand_over(layer.result, &layer.changed, strip_, {rows(), columns().begin + strip * strip_},
                           &layer.changes[strip * down], stack.layers[run].sheet, opponent.strip_);
  });
  std::ranges::fill(layer.changes, Changes{});
  return true;
}

void RuledSide::keep(const Layer& layer, int entry) const {
  const std::shared_ptr<const Sheet>& whole = table().after_steps.sheet(entry);
  for (ArmyIndex column = columns().begin; whole && column < columns().end; column += strip_) {
    std::ranges::copy(layer.sheet.bytes_of(rows(), column, strip_), whole->bytes_of(rows(), column, strip_).begin());
  }
}

}  // namespace crownhead
