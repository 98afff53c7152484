#include "probe/ruled_table.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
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
    if (block >= grid_.block_count() || (has_planes_of_runs() && plane >= planes_.count())) {
      file_.refuse("has a damaged directory");
    }
    ++first_of_block_[block + 1];
    plane_numbers_.push_back(static_cast<std::uint16_t>(plane));
  }
  std::partial_sum(first_of_block_.begin(), first_of_block_.end(), first_of_block_.begin());
}

std::size_t RuledTable::find(std::uint64_t block, int plane) const {
  const auto end = plane_numbers_.begin() + first_of_block_[block + 1];
  for (;; plane = planes_.parent(plane)) {
    const auto found = std::lower_bound(plane_numbers_.begin() + first_of_block_[block], end, plane);
    if (found != end && *found == plane) return found - plane_numbers_.begin();
    if (plane == 0 || !has_planes_of_runs()) return absent;
  }
}

std::vector<std::uint64_t> RuledTable::load(std::size_t stored, Visit& visit, PageCache::Keep keep) const {
  const Bytes bytes = read_file(visit, [&](const File& file) { return file_.read(file, stored, plane_bytes_); });

  std::vector<std::uint64_t> words(pages_per_plane_ * PageCache::page_words);
  std::memcpy(words.data(), bytes.data(), plane_bytes_);
  const auto [block, plane] = file_.plane_of(stored);
  const std::size_t parent = plane > 0 && has_planes_of_runs() ? find(block, planes_.parent(plane)) : absent;
  if (parent != absent) add_parent(parent, words, visit);
  stands_alone_[stored] = bytes.size() > plane_bytes_ || (parent != absent && stands_alone_[parent]);
  for (std::size_t nth = 0; nth < pages_per_plane_; ++nth) {
    memory_.pages.store(first_page_ + (stored * pages_per_plane_ + nth),
                        std::span(words).subspan(nth * PageCache::page_words, PageCache::page_words), keep);
  }
  return words;
}

void RuledTable::add_parent(std::size_t parent, std::span<std::uint64_t> words, Visit& visit) const {
  std::vector<std::uint64_t> theirs(words.size());
  for (std::size_t nth = 0; nth < pages_per_plane_; ++nth) {
    const auto page = std::span(theirs).subspan(nth * PageCache::page_words, PageCache::page_words);
    if (memory_.pages.read(first_page_ + (parent * pages_per_plane_ + nth), 0, page)) continue;
    theirs = load(parent, visit, PageCache::Keep::while_used);
    break;
  }
  if (id().metric == Metric::wdl) {
    std::ranges::transform(words, theirs, words.begin(), std::bit_xor{});
    return;
  }
  auto* const bytes = reinterpret_cast<std::uint8_t*>(words.data());
  std::transform(bytes, bytes + plane_bytes_, reinterpret_cast<const std::uint8_t*>(theirs.data()), bytes,
                 std::plus<std::uint8_t>{});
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
  const std::size_t stored = find(grid_.block_of(cell), plane_of_runs(state));
  if (stored == absent) return without_rules;
  const std::size_t offset = grid_.offset_of(cell);
  std::array<std::uint64_t, 2> words;
  if (!read(stored, offset / 64 * 2, words, visit)) return std::nullopt;
  unsigned code = OutcomeBits{words[0], words[1]}.at(offset % 64).number;
  if (!stands_alone_[stored].load(std::memory_order_relaxed)) code ^= Code::of(without_rules).number;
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
  const std::optional<int> quiet = byte_at(cell, plane_of_runs(state), visit);
  return quiet ? std::optional(Need{0, *quiet}) : std::nullopt;
}

void RuledTable::preload(Visit& visit) const {
  for (std::size_t stored = 0; stored < file_.stored_planes(); ++stored) load(stored, visit, PageCache::Keep::for_good);
}

TableSummary RuledTable::summary() const {
  const RuledHeader& header = file_.header();
  return {id(), header.wins, header.draws, header.losses, header.file_size};
}

}  // namespace crownhead
