#include "crownhead/generator/scaling.hpp"

#include <chrono>

#include "crownhead/platform/parallel.hpp"
#include "generator/plan/memory_budget.hpp"
#include "platform/file.hpp"

namespace crownhead {
namespace {

/// Its name is always the same, so that the next measurement clears up after one that was killed.
class TrialFolder {
 public:
  explicit TrialFolder(const std::filesystem::path& within) : path_(within / ".scaling-trial") {
    create_folder(path_);
    lock_ = File::open_to_write(path_ / "lock");
    if (!lock_->try_lock()) throw StorageError("another measurement is running in " + path_.string());
  }
  TrialFolder(const TrialFolder&) = delete;
  TrialFolder& operator=(const TrialFolder&) = delete;
  ~TrialFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
    // Windows keeps the lock's name until it is closed.
    lock_.reset();
    std::filesystem::remove(path_, ignored);
  }

  [[nodiscard]] std::filesystem::path emptied() const {
    std::error_code fault;
    std::filesystem::remove_all(path_ / "tables", fault);
    if (fault) throw StorageError("cannot empty " + path_.string() + ": " + fault.message());
    return path_ / "tables";
  }

 private:
  std::filesystem::path path_;
  std::optional<File> lock_;
};

}  // namespace

void measure_scaling(const std::filesystem::path& folder, const Variant& variant, const Request& request,
                     GenerateOptions options, const std::function<void(const TimedBuild&)>& on_built) {
  const TrialFolder trial(folder);
  const Plan whole = make_plan(trial.emptied(), variant, request);
  require_room(whole, options);
  const int most = std::min(MemoryBudget(whole, options).threads, most_threads());
  double longest_chain = 0;
  options.on_progress = [&longest_chain, listener = options.on_progress](const Progress& progress) {
    longest_chain = progress.longest_chain;
    if (listener) listener(progress);
  };
  double alone = 0;
  for (options.threads = 1;; options.threads = std::min(2 * options.threads, most)) {
    const Plan plan = make_plan(trial.emptied(), variant, request);
    const auto start = std::chrono::steady_clock::now();
    generate(plan, options);
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (options.threads == 1) alone = seconds;
    on_built({options.threads, seconds, alone / seconds, longest_chain});
    if (options.threads == most) return;
  }
}

}  // namespace crownhead
