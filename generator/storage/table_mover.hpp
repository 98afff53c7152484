#pragma once

#include "generator/storage/journal.hpp"

namespace crownhead {

/// Writes a table's file from a journal, which lets go of each block once the file has it on the disk.
///
/// The draft has a fixed name and outlasts a kill. The next run writes the same bytes over it, and takes what the
/// journal has lost from the draft itself, or from the finished file.
class TableMover {
 public:
  /// The journal must have begun moving, and no other thread may read it yet.
  TableMover(Journal& journal, Material material, std::uint64_t block_count, std::filesystem::path path);

  /// It waits for the disk once for so many bytes. `pause` is called as often, and may throw.
  void write(const Variant& variant, TableId table, Form form, std::uint64_t bytes_at_once,
             const std::function<void()>& pause) const;

 private:
  struct Places {
    std::vector<File> files;             ///< the draft first
    std::vector<std::uint64_t> offsets;  ///< of the blocks in the stream, and of its end
  };

  Journal& journal_;
  std::filesystem::path path_;
  std::shared_ptr<Places> places_ = std::make_shared<Places>();  ///< shared with the journal
};

}  // namespace crownhead
