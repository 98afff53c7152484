#include "explorer/collection.hpp"

#include <algorithm>

#include "crownhead/rules/catalogue.hpp"

namespace crownhead::explorer {
namespace {

// Every variant may be open at once, so each gets less than a lone tablebase would.
constexpr TablebaseOptions share_of_one_variant{.cache_bytes = std::size_t{128} << 20, .max_open_files = 8};

/// How soon tables that another process has built are noticed.
constexpr std::chrono::seconds refresh_interval{2};

}  // namespace

/// The right to build, while it lives.
class Collection::Turn {
 public:
  Turn(Collection& collection, Clock::time_point deadline) : collection_(collection) {
    std::unique_lock lock(collection.mutex_);
    if (!collection.turn_over_.wait_until(lock, deadline, [&] { return !collection.building_; })) {
      throw OutOfTime("other tables are being built; ask again shortly");
    }
    collection.building_ = true;
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    const std::scoped_lock lock(collection_.mutex_);
    collection_.building_ = false;
    collection_.turn_over_.notify_all();
  }

 private:
  Collection& collection_;
};

const Tablebase& Collection::tablebase(std::string_view variant) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  auto found = opened_.find(variant);
  if (found == opened_.end()) {
    const Variant named = variant == options_.home.name() ? options_.home : variant_named(variant);
    if (named.name() == options_.home.name() && named.fingerprint() != options_.home.fingerprint()) {
      throw InvalidVariant("house rules have taken the name " + named.name() + " on this server");
    }
    found = opened_.find(named.name());
    if (found == opened_.end()) {
      found = opened_.emplace(named.name(), Opened{{options_.folder, named, share_of_one_variant}, now}).first;
    }
  }
  Opened& opened = found->second;
  if (now - opened.refreshed > refresh_interval) {
    opened.tablebase.refresh();
    opened.refreshed = now;
  }
  return opened.tablebase;
}

void Collection::require(const Tablebase& tablebase, TableId table, bool may_build, Clock::time_point deadline) {
  const Request request{.materials = {table.material},
                        .dtw = table.metric == Metric::dtw,
                        .dtc = table.metric == Metric::dtc,
                        .keep_forms = true};
  const auto affordable_plan = [&] {
    Plan plan = make_plan(options_.folder, tablebase.variant(), request);
    const std::scoped_lock lock(mutex_);
    const double allowed =
        std::min(options_.on_demand.max_cpu_seconds, options_.total_cpu_seconds - cpu_seconds_spent_);
    if (!plan.jobs.empty() && (!may_build || plan.cost().cpu_seconds >= allowed)) {
      throw TablesNeeded(plan, table, options_.on_demand.generate.threads);
    }
    return plan;
  };
  // A refusal need not wait for someone else's build, but what is left to do is known only after it.
  if (!affordable_plan().jobs.empty()) {
    const Turn turn(*this, deadline);
    const Plan plan = affordable_plan();
    if (!plan.jobs.empty()) build(plan, deadline);
  }
  tablebase.refresh();
}

void Collection::build(const Plan& plan, Clock::time_point deadline) {
  {
    const std::scoped_lock lock(mutex_);
    cpu_seconds_spent_ += plan.cost().cpu_seconds;
  }
  const OnDemandOptions& on_demand = options_.on_demand;
  if (on_demand.on_build) on_demand.on_build(plan);
  GenerateOptions options = on_demand.generate;
  options.on_progress = [&](const Progress& progress) {
    if (Clock::now() > deadline) throw OutOfTime("the tables are not finished yet; ask again to carry on");
    if (on_demand.generate.on_progress) on_demand.generate.on_progress(progress);
  };
  generate(plan, options);
}

}  // namespace crownhead::explorer
