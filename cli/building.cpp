#include "cli/building.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cli/output.hpp"
#include "crownhead/platform/parallel.hpp"
#include "platform/console.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  void show(const Progress& progress) {
    const bool is_due = pace_.is_due(progress.seconds);
    if (progress.positions == progress.total) return erase();
    if (!is_due) return;
    const int decimals = progress.positions_per_second < 1e7 ? 3 : 0;  // a sample goes at thousands a second
    const std::string text =
        progress.waiting
            ? fmt::format("waiting for another build that is solving {}", file_name(progress.table))
            : fmt::format("{:5.1f}%  {:.{}f} million positions/s  {} left  {}",
                          100.0 * static_cast<double>(progress.positions) / static_cast<double>(progress.total),
                          progress.positions_per_second / 1e6, decimals, duration_text(progress.seconds_left),
                          file_name(progress.table));
    std::fputs((terminal_ ? "\r" + text + "\x1b[K" : text + "\n").c_str(), stderr);
    on_screen_ = terminal_;
  }

 private:
  void erase() {
    if (std::exchange(on_screen_, false)) std::fputs("\r\x1b[K", stderr);
  }

  bool terminal_ = is_terminal(stderr);
  bool on_screen_ = false;
  ReportPace pace_ = terminal_ ? ReportPace(0.2, 0.2) : ReportPace(1, 30);
};

}  // namespace

bool ReportPace::is_due(double seconds) {
  if (seconds < std::exchange(latest_, seconds)) shown_at_ = 0;
  if (seconds - shown_at_ < std::clamp(seconds / 4, shortest_, longest_)) return false;
  shown_at_ = seconds;
  return true;
}

std::function<void(const Progress&)> progress_printer() {
  return [line = std::make_shared<ProgressLine>()](const Progress& progress) { line->show(progress); };
}

std::string size_text(const Plan& plan) {
  const std::array<std::string, 5> purposes{"", " to turn back from compact to standard",
                                            ' ' + rules_text(plan.request.draw_rules), " to make compact",
                                            " to upgrade"};
  std::map<JobKind, std::pair<std::size_t, std::uint64_t>> sums;
  for (const Job& job : plan.jobs) {
    auto& [tables, positions] = sums[job.kind];
    tables += materials_of(job.pair.material).size();
    positions += job.cost.positions;
  }
  std::string text;
  for (const auto& [kind, sum] : sums) {
    text += fmt::format("{}{} table{}, {} positions{}", text.empty() ? "" : "; ", sum.first, sum.first == 1 ? "" : "s",
                        count_text(sum.second), purposes[static_cast<int>(kind)]);
  }
  return text;
}

std::vector<Material> chosen_materials(const Variant& variant, std::optional<std::int64_t> pieces,
                                       std::optional<std::int64_t> per_side, const std::vector<std::string>& names) {
  std::vector<Material> materials;
  if (per_side && !pieces) throw UsageError("--per-side goes with --pieces");
  if (per_side && *per_side < 1) throw UsageError("--per-side takes a number from 1");
  if (pieces) {
    if (!std::in_range<int>(*pieces)) throw LimitExceeded(fmt::format("no board has room for {} pieces", *pieces));
    materials = materials_up_to(variant, static_cast<int>(*pieces),
                                static_cast<int>(std::min<std::int64_t>(per_side.value_or(max_pieces), max_pieces)));
  }
  for (const std::string& name : names) {
    if (!name.empty() && name.find_first_not_of("0123456789") == std::string::npos) {
      throw UsageError(
          fmt::format("{} is not a material like KKvK; a number of pieces goes after --pieces", excerpt(name)));
    }
    materials.push_back(parse_material(variant, name));
  }
  return materials;
}

Budget building_budget(const Common& common, bool allowed) {
  Budget budget{.threads = common.threads, .on_progress = progress_printer()};
  if (!allowed) budget.max_cpu_seconds = 0;
  budget.on_build = [threads = common.threads](const Plan& plan) {
    const bool distances =
        std::ranges::any_of(plan.jobs, [](const Job& job) { return job.pair.metric != Metric::wdl; });
    report(fmt::format("building {}{} in {} (about {})", size_text(plan), distances ? ", for distances," : "",
                       variant_folder(plan.folder, plan.variant).string(),
                       duration_text(plan.seconds(threads) + 0.05)));
  };
  budget.on_learn = [threads = common.threads](double cpu_seconds) {
    report(fmt::format("learning an evaluation from the tables, to guide the search (about {})",
                       duration_text(cpu_seconds / threads_meant(threads) + 0.05)));
  };
  return budget;
}

Budget ProveOption::budget(const Common& common, bool builds, bool briefly) const {
  if (const bool in_range = seconds.value_or(0) >= 0 && seconds.value_or(0) <= max_proof_seconds; !in_range) {
    throw UsageError("--prove takes a number of seconds from 0 to 1000000");
  }
  Budget budget = building_budget(common, builds);
  if (seconds || briefly) budget.proof_seconds = seconds;
  return budget;
}

}  // namespace crownhead::cli
