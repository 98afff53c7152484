#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/books/book_notes.hpp"
#include "analysis/books/booklet.hpp"
#include "analysis/books/exercise_sheet.hpp"
#include "cli/book_building.hpp"
#include "cli/building.hpp"
#include "cli/game_report.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/output_file.hpp"
#include "oracle/build_hint.hpp"
#include "platform/console.hpp"
#include "platform/signals.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

/// What a run has found so far.
class BookTotals {
 public:
  explicit BookTotals(Library library) : library_(std::move(library)) {}

  void add(const GameReport& report) {
    is_whole_game(report) ? whole_games_.add(report) : void(++counts_[static_cast<int>(report.verdict)]);
    assumed_ = assumed_ || report.variant_assumed;
    if (report.start && report.start->obstacle && report.start->obstacle->table &&
        report.verdict == BookVerdict::unknown) {
      missing_[&library_.open(*report.usual_variant, report.referee->rules())].insert(*report.start->obstacle->table);
    }
    for (const MoveRemark& remark : report.remarks) {
      if (remark.kind == MoveRemark::Kind::mistake) ++(remark.confirmed ? mistakes_ : unconfirmed_);
    }
  }

  [[nodiscard]] bool failed() const { return count(BookVerdict::refuted) + count(BookVerdict::invalid) > 0; }

  void print() const {
    const std::uint64_t games = counts_[0] + counts_[1] + counts_[2] + counts_[3];
    std::string text = whole_games_.games() > 0 ? '\n' + whole_games_.text() : "";
    if (games > 0) {
      text += fmt::format("\n{} {}game{}: {} agree{}, {} refuted, {} unknown, {} invalid", count_text(games),
                          text.empty() ? "" : "other ", games == 1 ? "" : "s", count_text(count(BookVerdict::agrees)),
                          count(BookVerdict::agrees) == 1 ? "s" : "", count_text(count(BookVerdict::refuted)),
                          count_text(count(BookVerdict::unknown)), count_text(count(BookVerdict::invalid)));
    }
    if (mistakes_ > 0)
      text += fmt::format("; {}{} move{} changed the result", games > 0 && whole_games_.games() > 0 ? "in all, " : "",
                          mistakes_, mistakes_ == 1 ? "" : "s");
    if (unconfirmed_ > 0) text += fmt::format("; {} did so for certain only without draw rules", unconfirmed_);
    print_line(text);
    if (std::vector<std::vector<std::string>> rows = whole_games_.rows(); !rows.empty()) {
      rows.insert(rows.begin(), {"ending", "reached", "misplayed"});
      print_table(rows, "lrr");
    }
    print_line("A game is judged without draw rules unless its line names some.");
  }

  void advise(const Common& common) const {
    if (assumed_) {
      report(fmt::format("games without a GameType tag were read as {}; --variant names another game",
                         common.variant.name()));
    }
    for (const auto& [tablebase, tables] : missing_) {
      const auto pieces = [](TableId table) { return table.material.piece_count(); };
      const int fewest = pieces(std::ranges::min(tables, {}, pieces));
      std::vector<TableId> smallest;
      std::ranges::copy_if(tables, std::back_inserter(smallest), [&](TableId id) { return pieces(id) == fewest; });
      report(fmt::format("the smallest set of missing tables has {} pieces; {}", fewest,
                         build_hint(*tablebase, smallest, common.threads).text()));
    }
  }

 private:
  [[nodiscard]] std::uint64_t count(BookVerdict verdict) const { return counts_[static_cast<int>(verdict)]; }

  Library library_;
  std::array<std::uint64_t, 4> counts_{};
  GamesSummary whole_games_;
  std::uint64_t mistakes_ = 0;
  std::uint64_t unconfirmed_ = 0;
  bool assumed_ = false;
  std::map<const Tablebase*, std::set<TableId>> missing_;
};

class CheckCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Judge the problems and games of PDN files"; }

  std::vector<Argument> arguments() override {
    return {{"FILE", &files_, "PDN files, or - for standard input", "", true},
            {"--annotate", &annotate_, "Also write the games, with the findings as comments", "OUT.pdn"},
            {"--html", &html_, "Also write a booklet to print, with diagrams, solutions and corrections", "OUT.html"},
            {"--exercises", &exercises_, "Also write a sheet of the games' mistakes and hard moves, with answers",
             "OUT.html"},
            {"--why", &why_, "Add the reasons for only moves, and what mistakes allow"},
            {"--brief", &brief_, "Show only what is wrong"},
            encoding_.argument(),
            prove_.argument(),
            {"--certificates", &certificates_, "Write a proof into this folder for whatever a search refutes", "DIR"},
            {"--build", &build_, "First build the tables that the problems need, cheapest first, as far as they fit"},
            {"--build-limit", &build_limit_, "With --build, the most CPU time for one table, as estimated", "SECONDS"},
            {"--no-generate", &no_generate_, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    if (build_ && no_generate_) throw UsageError("give --build or --no-generate, not both");
    if (const bool in_range = build_ && build_limit_ >= 0; build_limit_ && !in_range) {
      throw UsageError("--build-limit takes a number of seconds from 0, and goes with --build");
    }
    require_own_outputs({{"--annotate", annotate_}, {"--html", html_}, {"--exercises", exercises_}}, files_);
    if (html_ || exercises_) require_room_in_booklet(common);

    if (!annotate_ && !html_ && !exercises_) end_with_closed_pipe();
    BookOptions options{common.variant_given, common.draw_rules, prove_.budget(common, !no_generate_, !no_generate_),
                        certificates_};
    if (no_generate_) options.budget.most_pieces_built = 0;
    if (build_) {
      build_for_books(
          common, files_, [&](const std::string& file) { return open_book(common, file, false); }, build_limit_);
    }
    const Library library(common.folder);
    totals_.emplace(library);
    BookJudge judge(library, common.variant, std::move(options));
    if (html_) booklet_.emplace(judge);
    if (exercises_) sheet_.emplace(judge);
    bool found_games = true;
    const auto check_files = [&](const TextSink& output) {
      for (const std::string& file : files_) found_games = check_file(common, judge, file, output) && found_games;
      return found_games;
    };
    // A file that cannot be written is refused before the work.
    write_if_asked(html_, [&](const TextSink& page) {
      write_if_asked(exercises_, [&](const TextSink& sheet) {
        write_if_asked(annotate_, check_files);
        if (sheet && found_games) sheet(sheet_->html(page_title("Exercises")));
        return found_games;
      });
      if (page && found_games) page(booklet_->html(page_title("Problems")));
      return found_games;
    });
    if (!common.json && any_game_) totals_->print();
    totals_->advise(common);
    return totals_->failed() || !found_games ? ExitStatus::refused : ExitStatus::done;
  }

 private:
  [[nodiscard]] std::string page_title(const char* usual) const {
    return files_.size() == 1 && files_[0] != "-" ? std::filesystem::path(files_[0]).stem().string() : usual;
  }

  /// Only the `last` reading of a file reports on its text.
  PdnReader open_book(const Common& common, const std::string& file, bool last) {
    Decoding decoding = encoding_.decoding_of(file);
    if (!last) decoding.on_fault = nullptr;
    return PdnReader(build_ || html_ || exercises_ ? inputs_.open(file) : open_input(file),
                     {std::move(decoding), common.variant, common.variant_given});
  }

  void require_room_in_booklet(const Common& common) {
    std::uint64_t games = 0;
    for (const std::string& file : files_) {
      for (PdnReader reader = open_book(common, file, false); reader.next();) Booklet::require_room_for(++games);
    }
  }

  bool check_file(const Common& common, BookJudge& judge, const std::string& file, const TextSink& output) {
    PdnReader reader = open_book(common, file, true);
    if (files_.size() > 1 && !common.json) print_line(printable(file, 200));
    bool found = false;
    while (std::optional<PdnGame> game = reader.next()) {
      found = any_game_ = true;
      const GameReport verdict = judge.judge(*game);
      totals_->add(verdict);
      if (common.json) print_game_json(file, *game, verdict);
      if (!common.json && (!brief_ || finds_fault(verdict))) print_game_report(*game, verdict, {brief_, why_});
      if (booklet_) booklet_->add(*game, verdict);
      if (sheet_) sheet_->add(*game, verdict);
      if (output) output(to_pdn(annotated(*std::move(game), verdict)) + '\n');
    }
    if (!found) report(fmt::format("{}: there is no PDN game in it", file));
    return found;
  }

  std::vector<std::string> files_;
  std::optional<std::string> annotate_;
  std::optional<std::string> html_;
  std::optional<std::string> certificates_;
  EncodingOption encoding_;
  std::optional<std::string> exercises_;
  std::optional<Booklet> booklet_;
  std::optional<ExerciseSheet> sheet_;
  ProveOption prove_;
  std::optional<double> build_limit_;
  RereadInputs inputs_;
  bool build_ = false;
  bool brief_ = false;
  bool why_ = false;
  bool no_generate_ = false;
  bool any_game_ = false;
  std::optional<BookTotals> totals_;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace crownhead::cli
