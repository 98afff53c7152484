#include "generator/ruled/ruled_side.hpp"

#include "crownhead/platform/parallel.hpp"
#include "crownhead/rules/move_generator.hpp"

namespace crownhead {
namespace {

/// Smaller crossings are not worth sharing out: their patch has others for the idle threads.
constexpr std::uint64_t least_shared_cells = 1 << 22;

}  // namespace

/// Calls `visit(slice number, king rank, row)`, with the row counted from the tile's first.
template <class Visit>
void RuledSide::for_each_army(Visit visit) const {
  for (std::size_t number = tile_.first_slice; number < tile_.end_slice; ++number) {
    const Axis::Slice& slice = axis_.slices()[number];
    for (std::uint32_t rank = 0; rank < axis_.slice_size(); ++rank) {
      if (!table().side.king_moves->kings(rank).intersects(slice.men))
        visit(number, rank, slice.begin + rank - rows().begin);
    }
  }
}

void RuledSide::for_each_strip(const std::function<void(std::size_t)>& work) const {
  if (rows().size() * columns().size() >= least_shared_cells) return parallel_for(strips_, work);
  for (std::size_t strip = 0; strip < strips_; ++strip) work(strip);
}

RuledSide::RuledSide(const RuledHalf& half, const Axis::Tile& tile, IndexRange columns)
    : build_(half.table.build),
      half_(half),
      axis_(half.axis),
      tile_(tile),
      strip_(half.table.index.columns().strip()),
      width_(strip_ / 64),
      strips_(columns.size() / strip_),
      own_captures_(half.captures ? std::nullopt : std::optional(table().captures.play(rows(), columns))),
      captures_(half.captures ? *half.captures : *own_captures_),
      varying_(table().captures.varying(captures_, rows(), columns)),
      masks_(build_.variant(), table().index.columns(), columns),
      positions_(positions_in(build_.workspace(), axis_, rows(), masks_, strip_)),
      open_(new_bits()) {
  for (std::size_t strip = 0; strip < strips_; ++strip) {
    std::copy_n(words_from(captures_.worst.open, strip_, 1, {rows().begin, columns.begin + strip * strip_}),
                rows().size() * width_, bits(open_).row(strip, 0));
  }
}

Grid RuledSide::new_bits() const { return {build_.workspace(), rows(), columns(), sizeof(std::uint64_t)}; }

Grid RuledSide::new_scores() const { return {build_.workspace(), rows(), columns(), chunk_bytes(Scale::outcomes)}; }

Stack RuledSide::new_stack() const {
  Stack stack;
  stack.layers.reserve(table().planes.mover.count());
  for (int run = 0; run < table().planes.mover.count(); ++run) {
    stack.layers.emplace_back(build_.workspace(), rows(), columns(), strip_);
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
  const SquareSet diagonal = long_diagonal(build_.variant().board());
  const Limits& limits = table().limits;
  const std::vector<std::uint64_t> waiter_on = columns_on(diagonal);
  Grid grid = new_bits();
  const GridWords cells = bits(grid);
  std::ranges::copy(bits(positions_).all(), cells.all().begin());
  for_each_army([&](std::size_t slice, std::uint32_t rank, std::size_t row) {
    const bool mover_on = (axis_.slices()[slice].men | table().side.king_moves->kings(rank)).intersects(diagonal);
    const auto all_if_free = [&](bool on) { return -std::uint64_t{!limits.is_capped(mover_on, on)}; };
    for (std::size_t word = 0; word < waiter_on.size(); ++word) {
      cells.row(word / width_, row)[word % width_] &=
          (waiter_on[word] & all_if_free(true)) | (~waiter_on[word] & all_if_free(false));
    }
  });
  return grid;
}

void RuledSide::mark_stuck(Stack& stack) const {
  const Variant& variant = build_.variant();
  const RunStates& runs = table().planes.mover;
  const GridWords open = bits(open_);
  for (int run = 0; run < runs.count(); ++run) {
    Layer& layer = stack.layers[run];
    const bool barred = run > 0 && runs.moves(run) == runs.limit();
    for_each_army([&](std::size_t slice, std::uint32_t rank, std::size_t row) {
      const SquareSet kings = table().side.king_moves->kings(rank);
      SquareSet targets;
      for_each_man_step(variant, axis_.slices()[slice].men, [&](Square, Square to) { targets.insert(to); });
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
            const ArmyIndex column = columns().begin + strip * strip_ + 64 * word + std::countr_zero(rest);
            if (can_capture(variant, *table().index.unrank({rows().begin + row, column}))) stuck ^= rest & -rest;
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

bool RuledSide::fill_base(const Grid& base, int entry) const {
  std::atomic<bool> goes_on = !varying_.cells.empty();
  for_each_strip([&](std::size_t strip) {
    std::copy_n(words_from(captures_.worst.base, strip_, 2, {rows().begin, columns().begin + strip * strip_}),
                rows().size() * 2 * width_, scores(base).row(strip, 0));
    with_width(width_, [&](auto width) {
      if (take_exits<width>(base, entry, strip)) goes_on = true;
    });
  });
  for (std::size_t nth = 0; nth < varying_.cells.size(); ++nth) {
    const ArmyIndex column = varying_.cells[nth].column;
    std::uint64_t* const wins = words_from(base, strip_, 2, varying_.cells[nth]) + column % strip_ / 64;
    const std::uint64_t score = varying_.score(nth, entry);
    wins[0] |= (score & 1) << column % 64;
    wins[width_] |= (score >> 1) << column % 64;
  }
  return goes_on;
}

template <std::size_t Width>
bool RuledSide::take_exits(const Grid& base, int entry, std::size_t strip) const {
  const TableInProgress& own = table();
  const ArmyIndex column = columns().begin + strip * strip_;
  const int stepped_entry = own.limits.is_ending() ? entry - 1 : entry;
  std::uint64_t later = 0;
  Pager::Lease lease(build_.pager());
  for (std::size_t slice = tile_.first_slice; slice < tile_.end_slice; ++slice) {
    const std::size_t first = axis_.slices()[slice].begin - rows().begin;
    for (const ManMoves::Exit& exit : half_.man_moves.of(slice).exits) {
      if (exit.crowned_on != no_square) {
        later |= take_crowning<Width>(base, entry, strip, slice, exit, lease) ? 1 : 0;
        continue;
      }
      std::uint64_t* best = scores(base).row(strip, first);
      const std::uint64_t* legal = bits(open_).row(strip, first);
      for (ArmyIndex target = exit.slice_begin; target < exit.slice_begin + axis_.slice_size();
           ++target, best += 2 * Width, legal += Width) {
        const auto there =
            own.stepped.read<Width>(lease, {target, column}, target & (axis_.strip() - 1), stepped_entry, later);
        for (std::size_t word = 0; word < 2 * Width; ++word) best[word] |= there[word] & legal[word % Width];
      }
    }
  }
  return later != 0;
}

template <std::size_t Width>
bool RuledSide::take_crowning(const Grid& base, int entry, std::size_t strip, std::size_t slice,
                              const ManMoves::Exit& exit, Pager::Lease& lease) const {
  const TableInProgress& own = table();
  const Axis& crowned = *own.side.crowned;
  const ArrivalRows arrival_rows(build_.variant(), crowned);
  const Limits& next = own.arrivals->entries.limits();
  const int next_entry = own.arrivals->entries.after_move(own.limits, entry, own.limits.is_ending() ? 0 : entry);

  // The count may run on in just the columns that hold the long diagonal, if the mover leaves it to them.
  const bool may_be_held = own.limits.crowns_on_into(next);
  const SquareSet diagonal = may_be_held ? long_diagonal(build_.variant().board()) : SquareSet{};
  const SquareSet men =
      may_be_held ? crowned.slices_in({exit.slice_begin, exit.slice_begin + 1}).front().men : SquareSet{};
  const int entry_if_held = std::max(next.ending - (own.limits.ending - entry + 1), 0);
  std::array<std::uint64_t, Width> held{};
  for (const Square square : diagonal) {
    for (std::size_t word = 0; word < Width; ++word) held[word] |= masks_.occupied(square)[strip * Width + word];
  }

  std::uint64_t later = 0;
  const std::size_t first = axis_.slices()[slice].begin - rows().begin;
  for (std::uint32_t rank = 0; rank < axis_.slice_size(); ++rank) {
    const SquareSet kings = own.side.king_moves->kings(rank);
    if (kings.contains(exit.crowned_on)) continue;
    const std::uint32_t target = crowned.king_rank(kings.with(exit.crowned_on));
    const auto read = [&](int at) {
      return own.arrivals->read<Width>(lease, {exit.slice_begin + target, columns().begin + strip * strip_},
                                       arrival_rows.place_of(exit.slice_begin, exit.arrivals_before, target), at,
                                       later);
    };
    auto there = read(next_entry);
    if (may_be_held && !(men | kings.with(exit.crowned_on)).intersects(diagonal)) {
      const auto if_held = read(entry_if_held);
      for (std::size_t word = 0; word < 2 * Width; ++word)
        there[word] ^= (there[word] ^ if_held[word]) & held[word % Width];
    }
    std::uint64_t* const best = scores(base).row(strip, first + rank);
    const std::uint64_t* const legal = bits(open_).row(strip, first + rank);
    for (std::size_t word = 0; word < 2 * Width; ++word) best[word] |= there[word] & legal[word % Width];
  }
  return later != 0;
}

void RuledSide::begin(Stack& stack, const Grid& base) const {
  const std::span<std::uint64_t> results = scores(stack.layers.front().result).all();
  const std::uint64_t* const in_hand = scores(base).all().data();
  const std::uint64_t* const open = bits(open_).all().data();
  with_width(width_, [&](auto width) {
    for (std::size_t first = 0; 2 * first < results.size(); first += width) {
      for (std::size_t word = 0; word < width; ++word) {
        results[2 * first + word] = ~(in_hand[2 * first + width + word] | open[first + word]);
        results[2 * first + width + word] = ~in_hand[2 * first + word];
      }
    }
  });
  for (Layer& layer : stack.layers) {
    if (&layer != &stack.layers.front()) std::ranges::copy(results, scores(layer.result).all().begin());
    std::ranges::fill(layer.changes, Changes{~std::uint64_t{0}, Changes::everything});
  }
}

bool RuledSide::add_inner_steps(const Grid& base, const Sheet& after, InnerSteps swept) const {
  const GridWords words = scores(base);
  const GridWords sheet = scores(after);
  const GridWords open = bits(open_);
  bool any = false;
  for (std::size_t slice = tile_.first_slice; slice < tile_.end_slice; ++slice) {
    const ManMoves::OfSlice steps = half_.man_moves.of(slice);
    std::vector<ArmyIndex> targets(steps.inner.begin(), steps.inner.end());
    if (swept == InnerSteps::none) targets.insert(targets.end(), steps.sideways.begin(), steps.sideways.end());
    for (const ArmyIndex target : targets) {
      any = true;
      const std::size_t from = axis_.slices()[slice].begin - rows().begin;
      with_width(width_, [&](auto width) {
        for (std::size_t strip = 0; strip < strips_; ++strip) {
          for (std::size_t rank = 0; rank < axis_.slice_size(); ++rank) {
            std::uint64_t* const best = words.row(strip, from + rank);
            const std::uint64_t* const there = sheet.row(strip, target - rows().begin + rank);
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
  build_.check_stop();
  const Variant& variant = build_.variant();
  const Sweep sweep{axis_,
                    tile_,
                    *table().side.king_moves,
                    table().run_moves.get(),
                    half_.man_moves,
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
    if (std::exchange(after.stale[strip], 0) != 0) sweep_strip(sweep, strip, strip_, table().kernels.instructions());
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
    table().kernels.hand_over(layer.result, &layer.changed, strip_, {rows(), columns().begin + strip * strip_},
                              &layer.changes[strip * down], stack.layers[run].sheet, opponent.strip_);
  });
  std::ranges::fill(layer.changes, Changes{});
  return true;
}

void RuledSide::keep(std::span<const Sheet* const> layers) const {
  for_each_strip([&](std::size_t strip) {
    for (const SheetKeeper& keeper : table().keepers)
      keeper.keep(layers, strip_, {rows(), columns().begin + strip * strip_});
  });
}

}  // namespace crownhead
