#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "crownhead/analysis/on_demand.hpp"
#include "explorer/build_watch.hpp"
#include "explorer/proof_desk.hpp"

namespace crownhead::explorer {

using Clock = std::chrono::steady_clock;

struct CollectionOptions {
  std::filesystem::path folder;
  Variant home;  ///< the one that the page opens with; it may be of house rules
  OnDemandOptions on_demand;
  /// The most CPU time, as estimated, for all builds together. Many small builds could otherwise fill the disk.
  double total_cpu_seconds = 600;
  /// The most that a request may ask for a proof by search. 0 allows none, not even a brief one.
  double proof_seconds = 10;
  /// Every variant may be open at once, so each gets less than a lone tablebase would.
  std::size_t cache_bytes = std::size_t{128} << 20;
  /// Whether a file is read over a network. Such a table is read only for what was asked. Empty if none is.
  std::function<bool(const std::filesystem::path&)> is_remote;
};

/// One request's use of one variant's tables.
struct Inquiry {
  const Tablebase& tablebase;
  OnDemand& on_demand;
  Clock::time_point deadline;
  bool may_build;
  BuildWatch& watch;
  const CollectionOptions& options;

  [[nodiscard]] bool is_remote(Material material) const;
  [[nodiscard]] const Variant& variant() const { return tablebase.variant(); }
  void require(TableId table) const {
    const BuildWatch::Scope scope(watch);
    on_demand.require_table(table, {{}, may_build, deadline});
  }

  template <class Question>
  [[nodiscard]] auto answer(Question question, std::vector<TableId> also_needed = {}) const {
    if (Clock::now() > deadline) throw OutOfTime("the request ran out of time; ask for less at once");
    const BuildWatch::Scope scope(watch);
    return on_demand.answer(question, {std::move(also_needed), may_build, deadline});
  }
};

/// The tables of every variant in one folder, with one build at a time among them all. Safe from many threads.
class Collection {
 public:
  explicit Collection(CollectionOptions options)
      : options_(std::move(options)), builds_(std::make_shared<BuildQueue>(options_.total_cpu_seconds)) {}

  [[nodiscard]] const CollectionOptions& options() const { return options_; }
  [[nodiscard]] std::optional<BuildState> building() const { return watch_.state(); }
  [[nodiscard]] ProofDesk& proof_desk() { return proof_desk_; }

  /// About the home variant or a built-in one, never a rule file. Throws InvalidVariant.
  [[nodiscard]] Inquiry inquiry(std::string_view variant, Clock::time_point deadline, bool may_build);

 private:
  struct Opened {
    Opened(Collection& collection, const Variant& variant);

    Tablebase tablebase;
    OnDemand on_demand;
    Clock::time_point refreshed = Clock::now();
  };

  CollectionOptions options_;
  std::shared_ptr<BuildQueue> builds_;
  BuildWatch watch_;
  std::mutex mutex_;
  std::map<std::string, Opened, std::less<>> opened_;
  ProofDesk proof_desk_;
};

}  // namespace crownhead::explorer
