#include <fmt/format.h>

#include <map>

#include "cli/command.hpp"
#include "cli/json.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/notation/text_diagram.hpp"
#include "crownhead/rules/catalogue.hpp"

namespace crownhead::cli {
namespace {

class VariantsCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override { return "List the variants; with --variant, show one in full"; }
  std::vector<Argument> arguments() override { return {}; }

  ExitStatus run(const Common& common) override {
    if (common.rules_given()) throw UsageError("variants gives no values, so it takes no --draw-rules");
    if (common.variant_given) {
      common.json ? print_variant_json(common.variant) : print_variant(common.variant);
    } else if (common.json) {
      for (const std::string& name : all_game_names()) print_variant_json(variant_named(name));
    } else {
      print_catalogue();
    }
    return ExitStatus::done;
  }

 private:
  static void print_variant_json(const Variant& variant) {
    Json rules;
    // The TOML of a string, a number, a truth value or a list of strings is JSON too.
    for (const auto& [key, value] : rule_choices(variant.rules())) rules[key] = Json::parse(value);
    print_json({{"name", variant.name()},
                {"squares", variant.board().square_count()},
                {"start", to_fen(variant, variant.start())},
                {"rules", rules}});
  }

  static void print_variant(const Variant& variant) {
    print_line(fmt::format("{}\n\n{}", variant.name(), text_diagram(variant, variant.start(), use_colour())));
    for (const auto& [key, value] : rule_choices(variant.rules())) print_line(fmt::format("{} = {}", key, value));
  }

  static void print_catalogue() {
    const std::vector<std::string> keys{"board", "size", "king", "man_jumps", "crowning", "precedence"};
    std::vector<std::vector<std::string>> rows{{"name"}};
    rows[0].insert(rows[0].end(), keys.begin(), keys.end());
    for (const std::string& name : variant_names()) {
      const auto list = rule_choices(variant_named(name).rules());
      std::map<std::string, std::string> choices(list.begin(), list.end());
      std::vector<std::string>& row = rows.emplace_back(1, name);
      for (const std::string& key : keys) {
        std::erase_if(choices[key], [](char c) { return c == '"' || c == '[' || c == ']'; });
        row.push_back(choices[key]);
      }
    }
    print_table(rows, "llrllll");
    print_line(
        "\nEach has a losing game, such as english-losing, and one that the first king wins, such as "
        "english-breakthrough.\n"
        "For all of a variant's rules, add --variant NAME.");
  }
};

}  // namespace

std::unique_ptr<Command> variants_command() { return std::make_unique<VariantsCommand>(); }

}  // namespace crownhead::cli
