#include "analysis/solving/kept_search.hpp"

#include <algorithm>

#include "analysis/solving/certificate_writer.hpp"
#include "platform/file.hpp"

namespace crownhead {

KeptSearch::KeptSearch(const Tablebase& tablebase, const GameState& state, int part)
    : folder_(variant_folder(tablebase.folder(), tablebase.variant()) / "searches" /
              file_stem_for(tablebase.referee(), state)),
      part_(part) {}

std::filesystem::path KeptSearch::path_of(int part) const {
  return folder_ / (part == 0 ? "whole" : std::to_string(part) + ".part");
}

std::optional<std::filesystem::path> KeptSearch::file() const {
  return std::filesystem::exists(path_of(part_)) ? std::optional(path_of(part_)) : std::nullopt;
}

std::vector<std::filesystem::path> KeptSearch::parts() const {
  std::vector<std::filesystem::path> parts;
  std::error_code no_folder;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder_, no_folder)) {
    if (entry.path().extension() == ".part") parts.push_back(entry.path());
  }
  std::ranges::sort(parts);
  return parts;
}

std::uint64_t KeptSearch::load_parts(Prover& prover) {
  if (part_ > 0) return prover.load(path_of(part_)).value_or(WorkDone{}).nodes;
  std::uint64_t nodes = 0;
  taken_over_ = parts();
  for (const std::filesystem::path& path : taken_over_) nodes += prover.load(path).value_or(WorkDone{}).nodes;
  return nodes;
}

void KeptSearch::save(const Prover& prover, WorkDone done) {
  constexpr std::uint64_t most_bytes = std::uint64_t{512} << 20;
  if (!may_write_in(folder_)) return;
  create_folder(folder_);
  const File lock = File::open_to_write(folder_ / (std::to_string(part_) + ".lock"));
  if (!lock.try_lock()) return;
  prover.save(path_of(part_), most_bytes, done);
  std::error_code ignored;
  for (const std::filesystem::path& path : std::exchange(taken_over_, {})) std::filesystem::remove(path, ignored);
}

}  // namespace crownhead
