#include "generator/storage/paged_sheet.hpp"

#include <thread>

#include "platform/mapped_words.hpp"

namespace crownhead {
namespace {

/// With fewer in memory, one block would push out the next, and nothing would get done.
constexpr std::size_t least_slabs = 16;

}  // namespace

/// Blocks that came into memory at about the same time, and leave it together.
struct PagedSheet::Slab {
  Slab(PagedSheet& owner, std::size_t count)
      : sheet(owner.weak_from_this()),
        memory(owner.pager_.memory_),
        block_bytes(owner.block_bytes_),
        capacity(count),
        buffer(owner.pager_.workspace_, count * block_bytes) {
    memory += capacity * block_bytes;
  }
  Slab(const Slab&) = delete;
  Slab& operator=(const Slab&) = delete;
  ~Slab() { memory -= capacity * block_bytes; }

  [[nodiscard]] std::span<std::uint8_t> frame(std::size_t nth) const {
    return {buffer.as<std::uint8_t>() + nth * block_bytes, block_bytes};
  }

  std::weak_ptr<PagedSheet> sheet;
  std::atomic<std::uint64_t>& memory;
  std::size_t block_bytes;
  std::size_t capacity;
  Buffer buffer;
  std::vector<std::uint64_t> blocks;
  int writers = 0;
};

PagedSheet::PagedSheet(Pager& pager, const BlockGrid& grid, std::size_t layer_bytes, int layers, Maker make)
    : pager_(pager),
      grid_(grid),
      layer_bytes_(layer_bytes),
      block_bytes_(layer_bytes * layers),
      make_(std::move(make)),
      reservation_(pager.workspace_, grid.block_count() * bytes_per_entry),
      frames_(grid.block_count()),
      entries_(grid.block_count()),
      scratch_(pager.scratch_folder_) {}

PagedSheet::~PagedSheet() {
  for (const Entry& entry : entries_) pager_.disk_ -= entry.receipt.size;
}

bool PagedSheet::has(TableCell cell) const {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = entries_[grid_.block_of(cell)];
  return entry.slab || entry.is_on_disk();
}

void PagedSheet::store(TableCell cell, const Filler& fill) {
  if (!has(cell)) place(grid_.block_of(cell), fill);
}

void PagedSheet::place(std::uint64_t block, const Filler& fill) {
  std::unique_lock opening(opening_);
  std::unique_lock lock(mutex_);
  if (!open_) {
    lock.unlock();
    const auto fresh = std::make_shared<Slab>(
        *this, std::clamp<std::uint64_t>(pager_.slab_bytes_ / block_bytes_, 1, grid_.block_count()));
    lock.lock();
    open_ = fresh;
    const std::scoped_lock queue(pager_.mutex_);
    pager_.slabs_[in_use() ? 1 : 0].push_back(fresh);
  }
  const std::shared_ptr<Slab> slab = open_;
  const std::span<std::uint8_t> frame = slab->frame(slab->blocks.size());
  slab->blocks.push_back(block);
  if (slab->blocks.size() == slab->capacity) open_.reset();
  ++slab->writers;
  lock.unlock();
  opening.unlock();

  fill(frame);

  lock.lock();
  --slab->writers;
  if (entries_[block].slab) return;
  entries_[block].slab = slab;
  frames_[block] = frame.data();
}

void PagedSheet::fetch(std::uint64_t block) {
  std::shared_lock reading(reading_);
  std::unique_lock lock(mutex_);
  const ScratchFile::Receipt receipt = entries_[block].receipt;
  if (entries_[block].slab) return;
  lock.unlock();
  if (receipt.size > 0) {
    return place(block, [&](std::span<std::uint8_t> frame) { scratch_.read(receipt, frame); });
  }
  reading.unlock();
  make_(*this, {grid_.rows_of(block).begin, grid_.columns_of(block).begin});
}

void PagedSheet::release(IndexRange rows, IndexRange columns) {
  std::vector<std::shared_ptr<Slab>> slabs;
  {
    const std::scoped_lock lock(reading_, mutex_);
    for (ArmyIndex row = rows.begin; row < rows.end; row += grid_.shape().rows()) {
      for (ArmyIndex column = columns.begin; column < columns.end; column += grid_.shape().columns()) {
        const std::uint64_t block = grid_.block_of({row, column});
        Entry entry = std::exchange(entries_[block], {});
        frames_[block] = nullptr;
        if (entry.is_on_disk()) forget(entry.receipt);
        if (entry.slab) slabs.push_back(std::move(entry.slab));
      }
    }
  }
  if (!slabs.empty()) pager_.outlast_leases();
}

bool PagedSheet::page_out(Slab& slab) {
  std::unique_lock lock(mutex_);
  if (slab.writers > 0) return false;
  if (open_.get() == &slab) open_.reset();
  lock.unlock();
  for (std::size_t nth = 0; nth < slab.blocks.size(); ++nth) spill(slab, nth);
  // Only now, since a disk that is full must not take a block from under a lease.
  lock.lock();
  for (const std::uint64_t block : slab.blocks) {
    if (entries_[block].slab.get() != &slab) continue;
    frames_[block] = nullptr;
    entries_[block].slab.reset();
  }
  return true;
}

void PagedSheet::spill(const Slab& slab, std::size_t nth) {
  const std::uint64_t block = slab.blocks[nth];
  const auto is_only_here = [&] { return resident(block) == slab.frame(nth).data() && !entries_[block].is_on_disk(); };
  std::unique_lock lock(mutex_);
  if (!is_only_here() || (!in_use() && pager_.disk_ + block_bytes_ > pager_.spare_disk_)) return;
  lock.unlock();

  const ScratchFile::Receipt receipt = scratch_.write_compressed(slab.frame(nth));
  pager_.disk_ += receipt.size;

  lock.lock();
  if (!is_only_here()) return forget(receipt);
  entries_[block].receipt = receipt;
}

void PagedSheet::forget(ScratchFile::Receipt receipt) {
  scratch_.forget(receipt);
  pager_.disk_ -= receipt.size;
}

Pager::Pager(Workspace& workspace, std::filesystem::path scratch_folder, std::uint64_t spare_disk)
    : workspace_(workspace),
      scratch_folder_(std::move(scratch_folder)),
      spare_disk_(spare_disk),
      slab_bytes_(std::min<std::uint64_t>(std::bit_floor(workspace.limit() / 256), huge_page_bytes)) {
  workspace.page_with([this] { return page_out(); });
}

std::uint64_t Pager::room() const {
  const std::uint64_t all = workspace_.limit() + memory_;
  return all - std::min(all, workspace_.in_use() + least_slabs * slab_bytes_);
}

bool Pager::page_out() {
  for (std::size_t busy = 0; busy < least_slabs && memory_ > least_slabs * slab_bytes_;) {
    std::unique_lock lock(mutex_);
    auto& queue = slabs_[slabs_[0].empty() ? 1 : 0];
    if (queue.empty()) break;
    const std::shared_ptr<PagedSheet::Slab> slab = queue.front().lock();
    queue.pop_front();
    lock.unlock();
    const std::shared_ptr<PagedSheet> sheet = slab ? slab->sheet.lock() : nullptr;
    if (!sheet) continue;
    if (sheet->page_out(*slab)) {
      outlast_leases();
      return true;
    }
    ++busy;
    lock.lock();
    slabs_[1].push_back(slab);
  }
  return false;
}

void Pager::outlast_leases() {
  const std::scoped_lock lock(turning_);
  const std::atomic<int>& count = leases_[era_++ % 2];
  // A lease is over in a moment. An atomic's own wait can miss its wake-up on Windows (GCC bug 106183).
  while (count != 0) std::this_thread::yield();
}

void Pager::Lease::begin() {
  while (true) {
    const unsigned era = pager_.era_;
    count_ = &pager_.leases_[era % 2];
    ++*count_;
    if (pager_.era_ == era) return;
    end();
  }
}

void Pager::Lease::end() {
  std::atomic<int>* const count = std::exchange(count_, nullptr);
  if (count != nullptr) --*count;
}

const std::uint8_t* Pager::Lease::fetch(PagedSheet& sheet, std::uint64_t number) {
  while (true) {
    end();
    sheet.fetch(number);
    begin();
    if (const std::uint8_t* const bytes = sheet.resident(number)) return bytes;
  }
}

}  // namespace crownhead
