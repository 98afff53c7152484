#include <fmt/format.h>

#include <chrono>

#include "cli/answer.hpp"
#include "cli/building.hpp"
#include "crownhead/search/learning.hpp"
#include "oracle/learned_json.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

class LearnCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Learn an evaluation from the tables, which makes the search stronger";
  }

  std::vector<Argument> arguments() override {
    return {{"--positions", &positions_, "How many to learn from; more make it better (4000000)", "N"}};
  }

  ExitStatus run(const Common& common) override {
    if (positions_ && (*positions_ < 1 || static_cast<std::uint64_t>(*positions_) > LearningOptions::most_positions))
      throw UsageError("--positions takes a number from 1 to " + count_text(LearningOptions::most_positions));
    LearningOptions options{.threads = common.threads, .on_progress = [this](double share) { show(share); }};
    if (positions_) options.positions = static_cast<std::uint64_t>(*positions_);
    building_budget(common).on_learn(learning_cpu_seconds(common.variant, options.positions));
    const Learned learned = learn_evaluation(Tablebase(common.folder, common.variant, cache_for_learning()), options);
    if (common.json) {
      print_json(learned_json(learned));
    } else {
      print_line(fmt::format(
          "Learned from {} positions and {}. Searches now use {}.", count_text(learned.positions),
          learned.table_pieces > 0 ? fmt::format("tables of up to {} pieces", learned.table_pieces) : "no tables",
          learned.file.string()));
    }
    return ExitStatus::done;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void show(double share_done) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    if (share_done == 0 || !pace_.is_due(seconds)) return;
    report(fmt::format("{:.0f}%, {} left", 100 * share_done, duration_text(seconds / share_done - seconds)));
  }

  std::optional<std::int64_t> positions_;
  Clock::time_point start_ = Clock::now();
  ReportPace pace_;
};

}  // namespace

std::unique_ptr<Command> learn_command() { return std::make_unique<LearnCommand>(); }

}  // namespace crownhead::cli
