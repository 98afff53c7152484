#pragma once

#include "crownhead/search/prover.hpp"

namespace crownhead {

/// The files in which the search of one state waits between runs: one for the whole, and one for each part that has
/// been worked on since.
class KeptSearch {
 public:
  /// `part` is 0 for the whole search.
  KeptSearch(const Tablebase& tablebase, const GameState& state, int part);

  [[nodiscard]] bool is_empty() const { return !file() && parts().empty(); }
  /// Its own, if that is there.
  [[nodiscard]] std::optional<std::filesystem::path> file() const;

  WorkDone load_whole(Prover& prover) const { return prover.load(path_of(0)).value_or(WorkDone{}); }
  /// The whole takes over every part, and a part its own earlier work. Returns their nodes.
  [[nodiscard]] std::uint64_t load_parts(Prover& prover);

  /// Removes the parts that the whole has taken over. It does nothing in a read-only folder, or while another run is
  /// saving the same.
  void save(const Prover& prover, WorkDone done);

 private:
  [[nodiscard]] std::filesystem::path path_of(int part) const;
  [[nodiscard]] std::vector<std::filesystem::path> parts() const;

  std::filesystem::path folder_;
  int part_;
  std::vector<std::filesystem::path> taken_over_;
};

}  // namespace crownhead
