#pragma once

#include <map>
#include <mutex>
#include <string>

#include "crownhead/oracle/library.hpp"
#include "explorer/build_watch.hpp"

namespace crownhead::explorer {

using Clock = Budget::Clock;

struct CollectionOptions {
  std::filesystem::path folder;
  Variant home;   ///< the one that the page opens with; it may be of house rules
  Budget budget;  ///< for builds; each request sets its own time for proofs, deadline and stop
  /// The most CPU time, as estimated, for all builds together. Many small builds could otherwise fill the disk.
  double total_cpu_seconds = 600;
  /// The most that a request may ask for a proof by search. 0 allows none, not even a brief one.
  double proof_seconds = 10;
  std::string draw_rules = "auto";                ///< for requests that choose none
  TablebaseOptions tables{.max_open_files = 64};  ///< for all variants together
  bool hides_paths = false;                       ///< see Collection::without_paths()
  /// Whether a file is read over a network. Such a table is read only for what was asked. Empty if none is.
  std::function<bool(const std::filesystem::path&)> is_remote;
};

/// All that lasts from one request to the next. Safe from many threads.
class Collection {
 public:
  /// Throws InvalidVariant if the home variant lacks the draw rules.
  explicit Collection(CollectionOptions options);

  [[nodiscard]] const CollectionOptions& options() const { return options_; }
  [[nodiscard]] const Library& library() const { return library_; }
  [[nodiscard]] BuildWatch& watch() { return watch_; }

  /// The home variant or a built-in one, never a rule file. Throws InvalidVariant.
  [[nodiscard]] const Variant& variant(std::string_view name);

  /// A message as strangers may see it, if the options say so: with DIR for the folder, and a rule file's name alone.
  [[nodiscard]] std::string without_paths(std::string message) const;

  /// Oracle::prove under the asker's rules and budget, by the one oracle that outlasts its request. So a long proof can
  /// be asked for in short turns, and stops when the asking stops.
  [[nodiscard]] ProofResult go_on_proving(const Oracle& asker, const GameState& state);

 private:
  BuildWatch watch_;
  CollectionOptions options_;
  Library library_;
  std::mutex variants_mutex_;
  std::map<std::string, const Variant*, std::less<>> variants_;
  std::mutex proving_mutex_;
  std::optional<Oracle> proving_;
};

}  // namespace crownhead::explorer
