#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <set>

#include "analysis/build_hint.hpp"
#include "cli/building.hpp"
#include "cli/game_report.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "crownhead/analysis/book_notes.hpp"
#include "platform/signals.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

/// Takes its name only when it is whole, so that a failed run leaves an earlier file as it was.
class AnnotatedFile {
 public:
  explicit AnnotatedFile(const std::string& path) : path_(path), written_(path) {
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::symlink_status(path, ignored);
    if (!exists(status) || is_regular_file(status)) written_ += fmt::format(".{}.new", std::random_device()());
    stream_.open(written_, std::ios::binary);
    require_success();
  }
  AnnotatedFile(const AnnotatedFile&) = delete;
  AnnotatedFile& operator=(const AnnotatedFile&) = delete;
  ~AnnotatedFile() {
    if (written_ != path_) std::remove(written_.c_str());
  }

  void add(const PdnGame& game) {
    stream_ << to_pdn(game) << '\n';
    require_success();
  }

  void finish() {
    stream_.close();
    if (stream_ && written_ != path_ && std::rename(written_.c_str(), path_.c_str()) != 0) {
      stream_.setstate(std::ios::failbit);
    }
    require_success();
  }

 private:
  void require_success() const {
    if (!stream_)
      throw StorageError(fmt::format("{}: cannot write: {}", path_, std::generic_category().message(errno)));
  }

  std::string path_;
  std::string written_;
  std::ofstream stream_;
};

/// What a run has found so far.
class BookTotals {
 public:
  void add(const GameReport& report) {
    ++counts_[static_cast<int>(report.verdict)];
    assumed_ = assumed_ || report.variant_assumed;
    if (report.missing && report.verdict == BookVerdict::unknown) {
      missing_[report.variant].insert(*report.missing);
    }
    mistakes_ += std::ranges::count(report.remarks, MoveRemark::Kind::mistake, &MoveRemark::kind);
  }

  [[nodiscard]] bool failed() const { return count(BookVerdict::refuted) + count(BookVerdict::invalid) > 0; }

  void print() const {
    const std::uint64_t games = counts_[0] + counts_[1] + counts_[2] + counts_[3];
    std::string text = fmt::format("\n{} game{}: {} agree{}, {} refuted, {} unknown, {} invalid", count_text(games),
                                   games == 1 ? "" : "s", count_text(count(BookVerdict::agrees)),
                                   count(BookVerdict::agrees) == 1 ? "s" : "", count_text(count(BookVerdict::refuted)),
                                   count_text(count(BookVerdict::unknown)), count_text(count(BookVerdict::invalid)));
    if (mistakes_ > 0) text += fmt::format("; {} move{} changed the result", mistakes_, mistakes_ == 1 ? "" : "s");
    print_line(text);
  }

  void advise(const Common& common) const {
    if (assumed_) {
      report(fmt::format("games without a GameType tag were read as {}; --variant names another game",
                         common.variant.name()));
    }
    for (const auto& [variant, tables] : missing_) {
      const auto pieces = [](TableId table) { return table.material.piece_count(); };
      const int fewest = pieces(std::ranges::min(tables, {}, pieces));
      std::vector<TableId> smallest;
      std::ranges::copy_if(tables, std::back_inserter(smallest), [&](TableId id) { return pieces(id) == fewest; });
      report(fmt::format("the smallest set of missing tables has {} pieces; {}", fewest,
                         build_hint(common.folder, *variant, smallest, common.threads).text()));
    }
  }

 private:
  [[nodiscard]] std::uint64_t count(BookVerdict verdict) const { return counts_[static_cast<int>(verdict)]; }

  std::array<std::uint64_t, 4> counts_{};
  std::uint64_t mistakes_ = 0;
  bool assumed_ = false;
  std::map<const Variant*, std::set<TableId>> missing_;
};

class CheckCommand : public Command {
 public:
  [[nodiscard]] std::string name() const override { return "check"; }
  [[nodiscard]] std::string summary() const override { return "Judge the problems and games of PDN files"; }

  std::vector<Argument> arguments() override {
    return {{"FILE", &files_, "PDN files, or - for standard input", "", true},
            {"--annotate", &annotate_, "Also write the games, with the findings as comments", "OUT.pdn"},
            {"--brief", &brief_, "Show only what is wrong"},
            {"--no-generate", &no_generate_, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    if (annotate_) {
      require_new_output();
      output_.emplace(*annotate_);
    } else {
      end_with_closed_pipe();
    }
    BookOptions options{.force_variant = common.variant_given, .on_demand = on_demand_options(common, !no_generate_)};
    if (no_generate_) options.build_pieces = 0;
    BookJudge judge(common.folder, common.variant, std::move(options));
    bool found_games = true;
    for (const std::string& file : files_) found_games = check_file(common, judge, file) && found_games;
    if (output_ && found_games) output_->finish();
    if (!common.json && any_game_) totals_.print();
    totals_.advise(common);
    return totals_.failed() || !found_games ? ExitStatus::refused : ExitStatus::done;
  }

 private:
  void require_new_output() const {
    if (annotate_->empty() || annotate_ == "-") throw UsageError("--annotate takes the name of a file");
    for (const std::string& file : files_) {
      std::error_code absent;
      if (!std::filesystem::equivalent(file == "-" ? "/dev/stdin" : file, *annotate_, absent)) continue;
      throw UsageError(fmt::format("--annotate would replace {}, which is being read; name another file", *annotate_));
    }
  }

  bool check_file(const Common& common, BookJudge& judge, const std::string& file) {
    PdnReader reader(open_input(file));
    if (files_.size() > 1 && !common.json) print_line(printable(file, 200));
    bool found = false;
    while (std::optional<PdnGame> game = reader.next()) {
      found = any_game_ = true;
      const GameReport verdict = judge.judge(*game);
      totals_.add(verdict);
      if (common.json) print_game_json(file, *game, verdict);
      if (!common.json && (!brief_ || finds_fault(verdict))) print_game_report(*game, verdict, brief_);
      if (output_) output_->add(annotated(*std::move(game), verdict));
    }
    if (!found) report(fmt::format("{}: there is no PDN game in it", file));
    return found;
  }

  static bool finds_fault(const GameReport& verdict) {
    return verdict.verdict == BookVerdict::refuted || verdict.fault || !verdict.warnings.empty() ||
           (verdict.ending && verdict.ending->claimed && verdict.ending->claimed != verdict.ending->wdl) ||
           std::ranges::count(verdict.remarks, MoveRemark::Kind::mistake, &MoveRemark::kind) > 0;
  }

  std::vector<std::string> files_;
  std::optional<std::string> annotate_;
  bool brief_ = false;
  bool no_generate_ = false;
  bool any_game_ = false;
  std::optional<AnnotatedFile> output_;
  BookTotals totals_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace crownhead::cli
