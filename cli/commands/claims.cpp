#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "cli/building.hpp"
#include "cli/draw_rules.hpp"
#include "cli/json.hpp"
#include "cli/proving.hpp"
#include "analysis/claims/claim_page.hpp"
#include "crownhead/notation/fen.hpp"

namespace crownhead::cli {
namespace {

class ClaimsCommand : public Command {
 public:
  [[nodiscard]] std::string name() const override { return "claims"; }
  [[nodiscard]] std::string summary() const override { return "Judge the classic claims of the books, or your own"; }

  std::vector<Argument> arguments() override {
    return {{"FILE", &files_, "Claims in TOML (the bundled ones, of every variant unless --variant is given)"},
            {"--name", &name_, "Only the claims with this in their name", "TEXT"},
            {"--markdown", &markdown_, "Write a page with diagrams and best play"},
            {"--build-limit", &build_limit_, "The most CPU time for one build, as estimated (20)", "SECONDS"},
            prove_.argument(),
            draw_rules_.argument(),
            {"--no-generate", &no_generate_, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    if (markdown_ && common.json) throw UsageError("give --markdown or --json, not both");
    if (build_limit_ && no_generate_) throw UsageError("give --build-limit or --no-generate, not both");
    if (build_limit_ && !(*build_limit_ >= 0)) throw UsageError("--build-limit takes a number of seconds from 0");
    const bool ruled = draw_rules_.given();
    if (ruled && markdown_) throw UsageError("the best play on the page ignores draw rules; leave out --markdown");
    if (ruled && prove_.seconds > 0) report("under draw rules only the tables judge claims; --prove has no effect");
    const std::vector<Claim> claims = chosen_claims(common);
    OnDemandOptions options = on_demand_options(common, !no_generate_);
    options.max_cpu_seconds = build_limit_.value_or(options.max_cpu_seconds);
    ClaimJudge judge(common.folder, options, prove_.terms(common, !no_generate_));

    ExitStatus status = ExitStatus::done;
    std::array<int, 3> counts{};
    if (markdown_) print_lines(claim_page_heading());
    for (const Claim& claim : claims) {
      const Judgement judgement = ruled ? judge.judge(claim, *draw_rules_.set) : judge.judge(claim);
      if (markdown_) print_lines(claim_page_section(judge, claim, judgement));
      if (common.json) print_json(judgement_json(claim, judgement));
      if (!markdown_ && !common.json) print_judgement(claim, judgement);
      flush_output();
      ++counts[static_cast<int>(judgement.verdict)];
      status = std::max(status, status_for(claim, judgement));
    }
    if (!markdown_ && !common.json) {
      print_line(fmt::format("\n{} confirmed, {} refuted, {} unknown.", counts[0], counts[1], counts[2]));
    }
    return status;
  }

 private:
  static void print_lines(std::string_view text) { print_line(text.substr(0, text.size() - 1)); }

  [[nodiscard]] std::vector<Claim> chosen_claims(const Common& common) const {
    std::vector<Claim> claims = files_.empty() ? bundled_claims() : std::vector<Claim>{};
    for (const std::string& file : files_) {
      std::ranges::move(read_claims(file, common.variant), std::back_inserter(claims));
    }
    const auto folded = [](unsigned char c) { return std::tolower(c); };
    std::erase_if(claims, [&](const Claim& claim) {
      return (files_.empty() && common.variant_given && claim.variant.name() != common.variant.name()) ||
             (name_ && !name_->empty() && std::ranges::search(claim.name, *name_, {}, folded, folded).empty());
    });
    if (claims.empty()) {
      throw InvalidInput(name_ ? "no claim has that in its name" : "no claim is bundled for " + common.variant.name());
    }
    return claims;
  }

  /// A verdict that the file foresaw is no failure, and neither is a bundled claim whose tables are too large.
  [[nodiscard]] ExitStatus status_for(const Claim& claim, const Judgement& judgement) const {
    if (judgement.verdict == ClaimVerdict::unknown) return files_.empty() ? ExitStatus::done : ExitStatus::storage;
    const bool foreseen = (judgement.verdict == ClaimVerdict::refuted) == !claim.correction.empty();
    return foreseen ? ExitStatus::done : ExitStatus::refused;
  }

  [[nodiscard]] Json judgement_json(const Claim& claim, const Judgement& judgement) const {
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    const auto* const play = std::get_if<PlayClaim>(&claim.about);
    const bool of_set = std::holds_alternative<SetClaim>(claim.about) && judgement.verdict != ClaimVerdict::unknown;
    Json json{{"name", claim.name},
              {"verdict", name_of(judgement.verdict)},
              {"variant", claim.variant.name()},
              {"fen", play != nullptr ? Json(to_fen(claim.variant, play->position)) : Json()},
              {"reason", or_null(judgement.reason)},
              {"positions", of_set ? Json(judgement.positions) : Json()},
              {"against", of_set ? Json(judgement.against) : Json()},
              {"counterexamples", Json::array()},
              {"needs", Json::array()},
              {"command", or_null(judgement.command)},
              {"statement", or_null(claim.statement)},
              {"reading", or_null(claim.reading)},
              {"correction", or_null(claim.correction)},
              {"source", or_null(claim.source)}};
    // A claim's `source` has always been the book that it comes from.
    json["value_source"] = judgement.source ? Json(name_of(*judgement.source)) : Json();
    json["at_least"] = play != nullptr ? Json(name_of(judgement.proof.at_least)) : Json();
    json["at_most"] = play != nullptr ? Json(name_of(judgement.proof.at_most)) : Json();
    for (const Counterexample& example : judgement.counterexamples) {
      json["counterexamples"].push_back(
          {{"fen", example.fen.empty() ? to_fen(claim.variant, example.position) : example.fen},
           {"wdl", name_of(example.wdl)},
           {"refutation", example.refutation}});
    }
    for (const TableId table : judgement.needs) json["needs"].push_back(file_name(table));
    if (draw_rules_.given()) json["draw_rules"] = *draw_rules_.set;
    return json;
  }

  static void print_judgement(const Claim& claim, const Judgement& judgement) {
    constexpr std::array shades{Outcome::win, Outcome::loss, Outcome::draw};
    const std::string verdict = fmt::format("{:9}", name_of(judgement.verdict));
    print_line(coloured(verdict, shades[static_cast<int>(judgement.verdict)]) + "  " + claim.name);
    const auto detail = [](std::string_view label, const std::string& text) {
      if (!text.empty()) print_line(fmt::format("{:13}{}{}", "", label, text));
    };
    detail("reading: ", claim.reading);
    detail("", judgement.reason);
    if (judgement.source == ValueSource::search) detail("", "proved by search");
    for (const Counterexample& example : judgement.counterexamples) {
      detail("", counterexample_text(claim.variant, example));
    }
    const bool contradicted = judgement.verdict == ClaimVerdict::confirmed;
    detail(contradicted ? "yet the file corrects it: " : "the truth: ", claim.correction);
    detail("", judgement.command);
  }

  std::vector<std::string> files_;
  std::optional<std::string> name_;
  std::optional<double> build_limit_;
  ProveOption prove_;
  DrawRulesOption draw_rules_;
  bool markdown_ = false;
  bool no_generate_ = false;
};

}  // namespace

std::unique_ptr<Command> claims_command() { return std::make_unique<ClaimsCommand>(); }

}  // namespace crownhead::cli
