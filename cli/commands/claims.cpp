#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/claims/claim_page.hpp"
#include "analysis/claims/judgement_json.hpp"
#include "cli/building.hpp"
#include "cli/input.hpp"
#include "cli/json.hpp"

namespace crownhead::cli {
namespace {

class ClaimsCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Judge the classic claims of the books, or your own"; }

  std::vector<Argument> arguments() override {
    return {{"FILE", &files_, "Claims in TOML (the bundled ones, of every variant unless --variant is given)"},
            {"--name", &name_, "Only the claims with this in their name", "TEXT"},
            {"--markdown", &markdown_, "Write a page with diagrams and best play"},
            {"--build-limit", &build_limit_, "The most CPU time for one build, as estimated (20)", "SECONDS"},
            prove_.argument(),
            {"--certificates", &certificates_, "Write a proof into this folder for whatever a search refutes", "DIR"},
            encoding_.argument(),
            {"--no-generate", &no_generate_, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    if (markdown_ && common.json) throw UsageError("give --markdown or --json, not both");
    if (build_limit_ && no_generate_) throw UsageError("give --build-limit or --no-generate, not both");
    if (build_limit_ && !(*build_limit_ >= 0)) throw UsageError("--build-limit takes a number of seconds from 0");
    const ClaimChoice choice{files_, common.variant, common.variant_given, name_.value_or(""),
                             [&](const std::string& file) { return encoding_.decoding_of(file); }};
    Budget budget = prove_.budget(common, !no_generate_, !no_generate_);
    budget.max_cpu_seconds = build_limit_.value_or(budget.max_cpu_seconds);
    Oracles oracles(Library(common.folder), budget, common.draw_rules);
    ExitStatus status = ExitStatus::done;
    std::array<int, 3> counts{};
    for_each_claim(choice, [&](const Claim& claim) {
      if (markdown_ && counts == std::array{0, 0, 0}) print_lines(claim_page_heading(choice, claim));
      const Judgement judgement = judge_claim(oracles, claim, certificates_);
      if (markdown_) print_lines(claim_page_section(oracles, claim, judgement));
      if (common.json) print_json(judgement_json(claim, judgement));
      if (!markdown_ && !common.json) print_judgement(claim, judgement);
      flush_output();
      ++counts[static_cast<int>(judgement.verdict)];
      status = std::max(status, status_for(claim, judgement));
    });
    if (!markdown_ && !common.json) {
      print_line(
          fmt::format("\n{} confirmed, {} refuted, {} unknown. A verdict is without draw rules unless it names some.",
                      counts[0], counts[1], counts[2]));
    }
    return status;
  }

 private:
  static void print_lines(std::string_view text) { print_line(text.substr(0, text.size() - 1)); }

  /// A verdict that the file foresaw is no failure, and neither is a bundled claim whose tables are too large.
  [[nodiscard]] ExitStatus status_for(const Claim& claim, const Judgement& judgement) const {
    if (judgement.verdict == ClaimVerdict::unknown) return files_.empty() ? ExitStatus::done : ExitStatus::storage;
    return is_foreseen(claim, judgement) ? ExitStatus::done : ExitStatus::refused;
  }

  static void print_judgement(const Claim& claim, const Judgement& judgement) {
    constexpr std::array shades{Outcome::win, Outcome::loss, Outcome::draw};
    const std::string verdict = fmt::format("{:9}", name_of(judgement.verdict));
    print_line(coloured(verdict, shades[static_cast<int>(judgement.verdict)]) + "  " + claim.name);
    const auto detail = [](std::string_view label, const std::string& text) {
      if (!text.empty()) print_line(fmt::format("{:13}{}{}", "", label, text));
    };
    if (judgement.draw_rules.any()) detail("", rules_text(judgement.draw_rules));
    detail("reading: ", claim.reading);
    detail("", judgement.reason);
    if (judgement.without_rules) detail("without draw rules it is ", std::string(name_of(*judgement.without_rules)));
    if (judgement.source == ValueSource::search) detail("", "proved by search");
    for (const std::filesystem::path& file : judgement.certificates) detail("certificate: ", file.string());
    for (const Counterexample& example : judgement.counterexamples) {
      detail("", counterexample_text(example));
    }
    const bool contradicted = judgement.verdict == ClaimVerdict::confirmed;
    detail(contradicted ? "yet the file corrects it: " : "the truth: ", claim.correction);
    detail("", judgement.command);
  }

  std::vector<std::string> files_;
  std::optional<std::string> name_;
  std::optional<std::string> certificates_;
  std::optional<double> build_limit_;
  ProveOption prove_;
  EncodingOption encoding_;
  bool markdown_ = false;
  bool no_generate_ = false;
};

}  // namespace

std::unique_ptr<Command> claims_command() { return std::make_unique<ClaimsCommand>(); }

}  // namespace crownhead::cli
