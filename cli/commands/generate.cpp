#include "crownhead/generator/generate.hpp"

#include <fmt/format.h>

#include <chrono>
#include <set>
#include <sstream>

#include "cli/building.hpp"
#include "cli/json.hpp"
#include "crownhead/generator/scaling.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class GenerateCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Build tables, and all that they depend on"; }

  std::vector<Argument> arguments() override {
    return {
        {"MATERIAL", &materials_, "Endings such as KKMvKM: kings and men, one side against the other"},
        {"--pieces", &pieces_, "Every ending with up to so many pieces", "N"},
        {"--per-side", &per_side_, "With --pieces: only endings with at most N pieces a side", "N"},
        {"--dtw", &request_.dtw, "Also the distances to the end of the game"},
        {"--dtc", &request_.dtc, "Also the distances to the next capture or advance of a man"},
        {"--compact", &request_.compact,
         "Write, or convert to, the smallest files; this takes far longer than solving"},
        {"--standard", &request_.standard, "Convert compact tables back to those that are quick to probe"},
        {"--upgrade", &request_.upgrade, "Convert the folder's tables to the newest format, and rebuild outdated ones"},
        {"--memory", &memory_, "The most memory to use, such as 8G (a safe share of the machine's)", "SIZE"},
        {"--scratch", &scratch_, "Where what does not fit the memory waits (the tables' folder)", "DIR"},
        {"--part", &part_, "Solve one part of a pair, such as 2,3/4, for a cluster's job", "ROW,COLUMN/SIDE"},
        {"--dry-run", &dry_run_, "List the work and its cost, and build nothing"},
        {"--scaling", &scaling_, "Time this build with 1, 2, 4, ... threads, and keep no table"}};
  }

  ExitStatus run(const Common& common) override {
    const bool only_upgrades = request_.upgrade && !pieces_ && materials_.empty();
    if (!only_upgrades && (common.rules_given() || (!request_.upgrade && !part_))) {
      request_.draw_rules = RuleChoice(common.variant, common.draw_rules).for_positions();
    }
    if (request_.compact && request_.standard) throw UsageError("give --compact or --standard, not both");
    if (scaling_ && (dry_run_ || part_ || request_.upgrade || request_.standard))
      throw UsageError("--scaling builds from nothing, so not with --dry-run, --part, --upgrade or --standard");
    if (!pieces_ && materials_.empty()) {
      if (!request_.upgrade) throw UsageError("generate needs --pieces N, or a material such as KKvK");
      if (!common.variant_given) return upgrade_every_variant(common);
    }
    request_.materials = chosen_materials(common.variant, pieces_, per_side_, materials_);
    if (part_) request_.part = read_part();
    return scaling_ ? print_scaling(common) : build(common, common.variant);
  }

 private:
  [[nodiscard]] PairPart read_part() const {
    if (pieces_) throw UsageError("--part goes with one material, and not with --pieces");
    PairPart part{};
    std::array<char, 2> signs{};
    std::istringstream text(*part_);
    text >> part.row >> signs[0] >> part.column >> signs[1] >> part.side;
    if (!text || !text.eof() || signs != std::array{',', '/'}) {
      throw UsageError(
          fmt::format("--part takes a row, a column and the grid's side, such as 2,3/4, not {}", excerpt(*part_)));
    }
    return part;
  }

  [[nodiscard]] GenerateOptions options_for(const Common& common) {
    const auto on_progress = [this, print = progress_printer()](const Progress& progress) {
      longest_chain_ = progress.longest_chain;
      print(progress);
    };
    return {.threads = common.threads,
            .memory = memory_ ? memory_->bytes : 0,
            .on_progress = on_progress,
            .scratch = scratch_.value_or("")};
  }

  void announce(const Common& common, const Plan& plan, const GenerateOptions& options) const {
    if (dry_run_) common.json ? print_jobs_json(plan) : print_plan(plan);
    const Cost cost = plan.cost();
    std::uint64_t files = 0;
    for (const Job& job : plan.jobs) files += job.converts() ? 0 : job.cost.disk;
    const std::uint64_t memory = expected_memory(plan, options);
    report(fmt::format("{}: about {}, {} of disk ({} while it runs) and {} of memory (at least {}, at most {})",
                       size_text(plan), duration_text(plan.seconds(common.threads)), bytes_text(files),
                       bytes_text(cost.disk + scratch_disk(plan, options)), bytes_text(memory),
                       bytes_text(cost.least_memory), bytes_text(std::max(memory, memory_limit(plan, options)))));
  }

  void run_timed(const std::function<void()>& work, const std::string& folder) const {
    const auto start = std::chrono::steady_clock::now();
    work();
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (seconds >= 1 && longest_chain_ > 0) {
      report(fmt::format("the longest chain of dependent tasks had {:.2f}% of the work", 100 * longest_chain_));
    }
    report(fmt::format("done in {}; the {} in {}", duration_text(seconds), part_ ? "part is" : "tables are", folder));
  }

  ExitStatus upgrade_every_variant(const Common& common) {
    std::error_code fault;
    std::set<std::string> others;
    for (const auto& entry : std::filesystem::directory_iterator(common.folder, fault)) {
      if (entry.is_directory(fault)) others.insert(entry.path().filename().string());
    }
    if (others.empty()) throw StorageError(fmt::format("{} has no tables to upgrade", common.folder.string()));
    for (const std::string& name : all_game_names()) {
      const Variant variant = variant_named(name);
      if (others.erase(variant.table_name()) > 0) build(common, variant);
    }
    for (const std::string& name : others) {
      report(fmt::format("{} is not a built-in variant; to upgrade its tables, give its rule file with --variant",
                         excerpt(name)));
    }
    return ExitStatus::done;
  }

  ExitStatus build(const Common& common, const Variant& variant) {
    const GenerateOptions options = options_for(common);
    const Plan plan = after_pilot(make_plan(common.folder, variant, request_), options);
    const std::string folder = variant_folder(common.folder, variant).string();
    if (plan.empty()) {
      if (!dry_run_) generate(plan, options);  // which clears up after a killed build
      report(request_.materials.empty() ? "nothing to do: no table has an older format in " + folder
                                        : "nothing to do: all these tables are in " + folder);
      return ExitStatus::done;
    }
    announce(common, plan, options);
    if (!dry_run_) run_timed([&] { generate(plan, options); }, folder);
    return ExitStatus::done;
  }

  ExitStatus print_scaling(const Common& common) {
    measure_scaling(common.folder, common.variant, request_, options_for(common), [&](const TimedBuild& build) {
      if (common.json) {
        return print_json({{"threads", build.threads},
                           {"seconds", build.seconds},
                           {"speed_up", build.speed_up},
                           {"longest_chain", build.longest_chain}});
      }
      if (build.threads == 1) print_line("threads  seconds  speed-up  longest chain");
      print_line(fmt::format("{:7}{:9.2f}{:10.2f}{:14.2f}%", build.threads, build.seconds, build.speed_up,
                             100 * build.longest_chain));
    });
    return ExitStatus::done;
  }

  static void print_jobs_json(const Plan& plan) {
    for (const Job& job : plan.jobs) {
      if (job.converts()) break;
      Json needs = Json::array();
      for (const TableId need : job.rests_on) {
        if (need.metric != job.pair.metric) continue;
        for (const Material material : materials_of(need.material)) needs.push_back(name_of(material));
      }
      const std::vector<Material> materials = materials_of(job.pair.material);
      for (const Material material : materials) {
        print_json({{"material", name_of(material)},
                    {"metric", name_of(job.pair.metric)},
                    {"pair", name_of(job.pair.material)},
                    {"needs", needs},
                    {"positions", position_count(plan.variant, material)},
                    {"cpu_seconds", job.cost.cpu_seconds / static_cast<double>(materials.size())},
                    {"disk", job.cost.disk / materials.size()},
                    {"memory", job.cost.memory},
                    {"least_memory", job.cost.least_memory},
                    {"draw_rules", plan.rules_of(job).name}});
      }
    }
  }

  static void print_plan(const Plan& plan) {
    std::vector<std::vector<std::string>> rows{{"pair", "positions", "CPU time", "disk", "memory", "at least"}};
    const std::array<std::string, 5> purposes{"", " to standard", ", " + plan.request.draw_rules.name, " to compact",
                                              " to upgrade"};
    for (const Job& job : plan.jobs) {
      rows.push_back({file_name(job.pair) + purposes[static_cast<int>(job.kind)], count_text(job.cost.positions),
                      duration_text(job.cost.cpu_seconds)});
      if (job.converts()) continue;
      for (const std::uint64_t bytes : {job.cost.disk, job.cost.memory, job.cost.least_memory})
        rows.back().push_back(bytes_text(bytes));
    }
    print_table(rows, "lrrrrr");

    print_line(fmt::format("\n{} of CPU time in all; the longest chain of dependent pairs has {:.1f}% of it.",
                           duration_text(plan.cost().cpu_seconds), 100 * plan.critical_share()));
  }

  std::vector<std::string> materials_;
  std::optional<std::int64_t> pieces_;
  std::optional<std::int64_t> per_side_;
  std::optional<Size> memory_;
  std::optional<std::string> scratch_;
  std::optional<std::string> part_;
  bool dry_run_ = false;
  bool scaling_ = false;
  double longest_chain_ = 0;
  Request request_;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<GenerateCommand>(); }

}  // namespace crownhead::cli
