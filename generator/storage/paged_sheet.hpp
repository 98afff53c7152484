#pragma once

#include <deque>
#include <shared_mutex>

#include "generator/storage/grid.hpp"
#include "generator/storage/scratch_file.hpp"
#include "generator/storage/workspace.hpp"
#include "indexing/block_grid.hpp"

namespace crownhead {

class Pager;

/// A table's sheet, block by block. A block is in memory, on the scratch disk, or nowhere, and then it is made from
/// the table's file. Blocks never change, and are read through a Pager::Lease. Safe to use from many threads.
class PagedSheet : public std::enable_shared_from_this<PagedSheet> {
 public:
  /// Stores the block with that cell, and any others that come with it.
  using Maker = std::function<void(PagedSheet& sheet, TableCell cell)>;
  using Filler = std::function<void(std::span<std::uint8_t> block)>;

  /// While one of these lives, blocks that leave memory go to the disk, however little room it has.
  class Use {
   public:
    explicit Use(std::shared_ptr<PagedSheet> sheet) : sheet_(std::move(sheet)) { ++sheet_->uses_; }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { --sheet_->uses_; }

   private:
    std::shared_ptr<PagedSheet> sheet_;
  };

  /// A block has its layers one after another. Only tables under draw rules have more than one.
  PagedSheet(Pager& pager, const BlockGrid& grid, std::size_t layer_bytes, int layers, Maker make);
  PagedSheet(const PagedSheet&) = delete;
  PagedSheet& operator=(const PagedSheet&) = delete;
  ~PagedSheet();

  [[nodiscard]] const BlockGrid& grid() const { return grid_; }
  [[nodiscard]] int layers() const { return static_cast<int>(block_bytes_ / layer_bytes_); }
  [[nodiscard]] std::size_t layer_bytes() const { return layer_bytes_; }
  [[nodiscard]] bool in_use() const { return uses_ > 0; }
  /// Null unless it is in memory. The bytes may be read only under a lease.
  [[nodiscard]] const std::uint8_t* resident(std::uint64_t block) const {
    return frames_[block].load(std::memory_order_seq_cst);
  }
  [[nodiscard]] bool has(TableCell cell) const;

  /// Adds the block with that cell, unless it is there.
  void store(TableCell cell, const Filler& fill);
  /// Forgets the blocks of a rectangle.
  void release(IndexRange rows, IndexRange columns);

  static constexpr std::size_t bytes_per_entry = 40;

 private:
  friend class Pager;
  struct Slab;

  struct Entry {
    std::shared_ptr<Slab> slab;
    ScratchFile::Receipt receipt;

    [[nodiscard]] bool is_on_disk() const { return receipt.size > 0; }
  };

  void fetch(std::uint64_t block);
  void place(std::uint64_t block, const Filler& fill);
  /// False while a block is being written into it.
  bool page_out(Slab& slab);
  void spill(const Slab& slab, std::size_t nth);
  void forget(ScratchFile::Receipt receipt);

  Pager& pager_;
  BlockGrid grid_;
  std::size_t layer_bytes_;
  std::size_t block_bytes_;
  Maker make_;
  Workspace::Reservation reservation_;
  std::vector<std::atomic<const std::uint8_t*>> frames_;
  std::atomic<int> uses_ = 0;

  std::shared_mutex reading_;  ///< keeps a block on the disk while it is read
  std::mutex opening_;         ///< apart from the other, since making room for a slab may page this very sheet out
  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  std::shared_ptr<Slab> open_;
  ScratchFile scratch_;
};

/// Gives a workspace back the memory of paged sheets, the oldest first.
class Pager {
 public:
  /// Keeps the blocks that its holder looks up where they are. Paging waits for it, so it is for a moment's work,
  /// which neither waits nor asks for memory. Reading then costs no lock and no count for each block.
  class Lease {
   public:
    explicit Lease(Pager& pager) : pager_(pager) { begin(); }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { end(); }

    /// Valid until the next call.
    [[nodiscard]] const std::uint8_t* block(PagedSheet& sheet, std::uint64_t number) {
      const std::uint8_t* const bytes = sheet.resident(number);
      return bytes != nullptr ? bytes : fetch(sheet, number);
    }

   private:
    void begin();
    void end();
    const std::uint8_t* fetch(PagedSheet& sheet, std::uint64_t number);

    Pager& pager_;
    std::atomic<int>* count_ = nullptr;
  };

  /// `spare_disk` is what sheets that are not in use may take in the scratch folder. Beyond that they are dropped.
  Pager(Workspace& workspace, std::filesystem::path scratch_folder, std::uint64_t spare_disk);

  [[nodiscard]] const std::filesystem::path& scratch_folder() const { return scratch_folder_; }
  /// What the workspace could give to something else.
  [[nodiscard]] std::uint64_t room() const;

 private:
  friend class PagedSheet;

  bool page_out();
  /// Returns once no lease can still be reading a block that had left its sheet before the call.
  void outlast_leases();

  Workspace& workspace_;
  std::filesystem::path scratch_folder_;
  std::uint64_t spare_disk_;
  std::size_t slab_bytes_;
  std::atomic<std::uint64_t> memory_ = 0;
  std::atomic<std::uint64_t> disk_ = 0;

  std::mutex mutex_;
  std::array<std::deque<std::weak_ptr<PagedSheet::Slab>>, 2> slabs_;  ///< filled for later jobs, and for running ones

  std::mutex turning_;
  std::atomic<unsigned> era_ = 0;
  std::array<std::atomic<int>, 2> leases_{};  ///< of the even and the odd era
};

}  // namespace crownhead
