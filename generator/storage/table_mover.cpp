#include "generator/storage/table_mover.hpp"

#include "compression/paged/paged_file.hpp"
#include "platform/file_steps.hpp"

namespace crownhead {

TableMover::TableMover(Journal& journal, Material material, std::uint64_t block_count, std::filesystem::path path)
    : journal_(journal), path_(std::move(path)) {
  const std::filesystem::path draft = journal.draft_path(material);
  places_->files.push_back(File::open_to_write(draft));
  sync_folder_of(draft);
  if (std::optional<File> finished = File::open_to_read(path_)) places_->files.push_back(*std::move(finished));

  std::vector<std::uint64_t>& offsets = places_->offsets;
  offsets.push_back(end_of_directory(journal.tally(material), block_count));
  for (std::uint64_t block = 0; block < block_count; ++block)
    offsets.push_back(offsets.back() + journal.size_of(material, block));

  journal.look_also(material, [places = places_](std::uint64_t block) {
    std::vector<Bytes> found;
    for (const File& file : places->files)
      found.push_back(
          read_unchecked(file, places->offsets[block], places->offsets[block + 1] - places->offsets[block]));
    return found;
  });
}

void TableMover::write(const Variant& variant, TableId table, Form form, std::uint64_t bytes_at_once,
                       const std::function<void()>& pause) const {
  const File& draft = places_->files.front();
  const std::vector<std::uint64_t>& offsets = places_->offsets;
  std::uint64_t kept = 0;  // the first block that has not been dealt with
  const auto let_go_before = [&](std::uint64_t offset) {
    for (; kept + 1 < offsets.size() && offsets[kept + 1] <= offset; ++kept) {
      const bool shares_a_page_with_the_directory = offsets[kept] < offsets.front() + page_contents;
      if (!shares_a_page_with_the_directory) journal_.let_go(table.material, kept);
    }
  };
  std::uint64_t synced = offsets.front();
  const auto block_at = [&](std::uint64_t block) {
    if (offsets[block] >= synced + most_unwritten + bytes_at_once) {
      draft.sync();
      synced = offsets[block] - most_unwritten;
      let_go_before(synced);
      pause();
    }
    return journal_.read_block(table.material, block);
  };
  const TableContents contents{form, journal_.tally(table.material), offsets.size() - 1, block_at};
  write_paged_file(draft, header_of(variant, table, contents), contents);
  put_in_place(draft, path_);
  let_go_before(offsets.back());
}

}  // namespace crownhead
