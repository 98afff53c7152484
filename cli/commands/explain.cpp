#include "crownhead/analysis/explain.hpp"

#include <fmt/format.h>

#include "analysis/explain/explanation_text.hpp"
#include "cli/building.hpp"
#include "cli/json.hpp"
#include "cli/output_file.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"

namespace crownhead::cli {
namespace {

class ExplainCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "Sum an ending up in a few rules, with exact counts"; }

  std::vector<Argument> arguments() override {
    return {{"MATERIAL", &material_, "An ending such as KKvKM, the side to move first", "", true},
            {"--rules", &rules_, "The most rules (6)", "N"},
            {"--claims", &claims_, "Also write the rules as a file that 'claims' confirms", "OUT.toml"},
            {"--html", &html_, "Also write an article, with diagrams and heat maps", "OUT.html"},
            {"--no-generate", &no_generate_, "Never build a table"}};
  }

  ExitStatus run(const Common& common) override {
    if (rules_ && (*rules_ < 1 || *rules_ > max_rule_count))
      throw UsageError(fmt::format("--rules takes a number from 1 to {}", max_rule_count));
    require_own_outputs({{"--claims", claims_}, {"--html", html_}}, {common.variant.rule_file().path});
    const Material material = parse_material(common.variant, material_.value_or(""));
    const Tablebase tablebase =
        Tablebase(common.folder, common.variant).under(RuleChoice(common.variant, common.draw_rules).for_positions());
    const FindOptions options{.threads = common.threads, .on_progress = progress_printer()};
    // A file that cannot be written is refused before the work.
    write_if_asked(claims_, [&](const TextSink& claims) {
      write_if_asked(html_, [&](const TextSink& article) {
        const Explanation explanation = OnDemand(tablebase, building_budget(common, !no_generate_)).answer([&] {
          return explain(tablebase, material, static_cast<int>(rules_.value_or(usual_rule_count)), options);
        });
        print_explanation(common, tablebase.referee(), explanation);
        if (claims) claims(explanation_claims(tablebase.referee(), explanation));
        if (article) article(explanation_article(tablebase, explanation, options));
        return true;
      });
      return true;
    });
    return ExitStatus::done;
  }

 private:
  static void print_explanation(const Common& common, const Referee& referee, const Explanation& explanation) {
    if (common.json) {
      for (const Json& line : explanation_json(referee, explanation)) print_json(line);
      return;
    }
    print_line(ending_title(explanation.material) + '\n');
    for (std::size_t nth = 0; const EndingRule& rule : explanation.rules) {
      print_line(fmt::format("{}. {}\n   Example: {}{}", nth + 1, rule_text(explanation, nth),
                             to_fen(common.variant, rule.example),
                             rule.exception ? "   Exception: " + to_fen(common.variant, *rule.exception) : ""));
      ++nth;
    }
    print_line('\n' + coverage_text(referee, explanation));
  }

  std::optional<std::string> material_;
  std::optional<std::int64_t> rules_;
  std::optional<std::string> claims_;
  std::optional<std::string> html_;
  bool no_generate_ = false;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace crownhead::cli
