#include "probe/ruled_table.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "compression/block.hpp"

namespace crownhead {

RuledTable::RuledTable(TableStore& store, const File& file, TableId id, const DrawRules& rules)
    : TableHandle(store, file, id),
      file_(file, variant_, rules, id),
      planes_(rules, id.material),
      is_ending_(limits_of(rules, id.material).is_ending()),
      plane_bytes_(grid_.cells_per_block() / (id.metric == Metric::wdl ? 4 : 1)),
      pages_per_plane_((plane_bytes_ + sizeof(Page) - 1) / sizeof(Page)),
      first_page_(memory_.pages.new_keys(pages_to_preload())),
      first_of_block_(grid_.block_count() + 1),
      stands_alone_(file_.stored_planes()) {
  for (std::size_t stored = 0; stored < file_.stored_planes(); ++stored) {
    const auto [block, plane] = file_.plane_of(stored);
    if (block >= grid_.block_count()) file_.refuse("has a damaged directory");
    ++first_of_block_[block + 1];
    plane_numbers_.push_back(static_cast<std::uint16_t>(plane));
  }
  std::partial_sum(first_of_block_.begin(), first_of_block_.end(), first_of_block_.begin());
}

std::size_t RuledTable::find(std::uint64_t block, int plane) const {
  const auto end = plane_numbers_.begin() + first_of_block_[block + 1];
  const auto found = std::lower_bound(plane_numbers_.begin() + first_of_block_[block], end, plane);
  return found != end && *found == plane ? found - plane_numbers_.begin() : absent;
}

std::vector<std::uint64_t> RuledTable::load(std::size_t stored, Visit& visit, PageCache::Keep keep) const {
  const Bytes bytes = read_file(visit, [&](const File& file) { return file_.read(file, stored, plane_bytes_); });
  stands_alone_[stored] = bytes.size() > plane_bytes_;
  std::vector<std::uint64_t> words(pages_per_plane_ * PageCache::page_words);
  std::memcpy(words.data(), bytes.data(), plane_bytes_);
  for (std::size_t nth = 0; nth < pages_per_plane_; ++nth) {
    memory_.pages.store(first_page_ + (stored * pages_per_plane_ + nth),
                        std::span(words).subspan(nth * PageCache::page_words, PageCache::page_words), keep);
  }
  return words;
}

bool RuledTable::read(std::size_t stored, std::size_t first, std::span<std::uint64_t> words, Visit& visit) const {
  const PageKey page = first_page_ + (stored * pages_per_plane_ + first / PageCache::page_words);
  if (memory_.pages.read(page, first % PageCache::page_words, words)) return true;
  if (!visit.may_read()) return false;
  std::copy_n(load(stored, visit, PageCache::Keep::while_used).data() + first, words.size(), words.begin());
  return true;
}

int RuledTable::plane_of_runs(const GameState& state) const {
  const auto of = [&](const RunStates& states, Colour colour) {
    return states.state_of(state.position.army(colour).kings, colour, state.run(colour));
  };
  const Colour mover = state.position.to_move;
  return planes_.plane(of(planes_.mover, mover), of(planes_.waiter, opponent(mover)));
}

std::optional<Outcome> RuledTable::outcome(const GameState& state, TableCell cell, Outcome without_rules,
                                           Visit& visit) const {
  const std::size_t offset = grid_.offset_of(cell);
  unsigned code = Code::of(without_rules).number;
  for (int plane = plane_of_runs(state);; plane = planes_.parent(plane)) {
    if (const std::size_t stored = find(grid_.block_of(cell), plane); stored != absent) {
      std::array<std::uint64_t, 2> words;
      if (!read(stored, offset / 64 * 2, words, visit)) return std::nullopt;
      code ^= OutcomeBits{words[0], words[1]}.at(offset % 64).number;
      if (stands_alone_[stored].load(std::memory_order_relaxed)) code ^= Code::of(without_rules).number;
    }
    if (plane == 0) break;
  }
  if (code > 2) file_.refuse("disagrees with its plain table");
  return Code{static_cast<std::uint16_t>(code)}.outcome();
}

std::optional<int> RuledTable::byte_at(TableCell cell, int plane, Visit& visit) const {
  const std::size_t stored = find(grid_.block_of(cell), plane);
  const std::size_t offset = grid_.offset_of(cell);
  std::uint64_t word = 0;
  if (stored != absent && !read(stored, offset / 8, {&word, 1}, visit)) return std::nullopt;
  return static_cast<int>(word >> offset % 8 * 8 & 255);
}

std::optional<Need> RuledTable::need(const GameState& state, TableCell cell, int nth, Visit& visit) const {
  if (is_ending_) {
    const std::optional<int> ending = byte_at(cell, 2 * nth, visit);
    const std::optional<int> quiet = byte_at(cell, 2 * nth + 1, visit);
    return ending && quiet ? std::optional(Need{*ending, *quiet}) : std::nullopt;
  }
  int sum = 0;
  for (int plane = plane_of_runs(state);; plane = planes_.parent(plane)) {
    const std::optional<int> difference = byte_at(cell, plane, visit);
    if (!difference) return std::nullopt;
    sum += *difference;
    if (plane == 0) return Need{0, sum % 256};
  }
}

void RuledTable::preload(Visit& visit) const {
  for (std::size_t stored = 0; stored < file_.stored_planes(); ++stored) load(stored, visit, PageCache::Keep::for_good);
}

TableSummary RuledTable::summary() const {
  const RuledHeader& header = file_.header();
  return {id(), header.wins, header.draws, header.losses, header.file_size};
}

}  // namespace crownhead
