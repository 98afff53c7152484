#include "analysis/explain/explanation_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "analysis/pages/printed_page.hpp"
#include "analysis/pages/words.hpp"
#include "analysis/statistics/heat_map.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "notation/markup.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// Rounded down, so that only all of them are 100%.
std::string share_text(std::uint64_t part, std::uint64_t all) {
  return fmt::format("{:.1f}%", std::floor(1000 * static_cast<double>(part) / static_cast<double>(all)) / 10);
}

std::string_view result_words(Outcome outcome) {
  return outcome == Outcome::draw ? "it is a draw" : outcome == Outcome::win ? "White wins" : "Black wins";
}

std::string exceptions_text(const EndingRule& rule) {
  std::vector<std::string> parts;
  for (const Outcome outcome : {Outcome::win, Outcome::draw, Outcome::loss}) {
    const std::uint64_t count = OutcomeCounts(rule.counts).of(outcome);
    if (outcome == rule.wdl) continue;
    parts.push_back(outcome == Outcome::draw
                        ? fmt::format("{} {} drawn", count == 0 ? "none" : count_text(count), count > 1 ? "are" : "is")
                        : fmt::format("{} {}", result_words(outcome), count == 0 ? "none" : count_text(count)));
  }
  return fmt::format("{}", fmt::join(parts, ", and "));
}

Json where_json(const EndingRule& rule) {
  Json where{{"no_captures", true}};
  for (const auto& [words, key, value] : rule.conditions) {
    if (key == "opposition") {
      where[key] = value == "true";
    } else {
      where[key].push_back(value);
    }
  }
  return where;
}

/// The JSON of a string, a truth value or a list of strings is TOML too.
std::string toml_table(const Json& object) {
  std::vector<std::string> entries;
  for (const auto& [key, value] : object.items()) entries.push_back(fmt::format("{} = {}", key, json_text(value)));
  return fmt::format("{{ {} }}", fmt::join(entries, ", "));
}

Outcome result_of_exception(const EndingRule& rule) {
  OutcomeCounts others = rule.counts;
  others.of(rule.wdl) = 0;
  return std::ranges::max({Outcome::draw, Outcome::win, Outcome::loss}, {},
                          [&](Outcome outcome) { return others.of(outcome); });
}

std::string example_figure(const Variant& variant, const Position& position, std::string_view role, Outcome outcome) {
  return fmt::format("<figure>{}<figcaption>{}: {}.</figcaption></figure>\n",
                     svg_diagram(variant, position, {.black_and_white = true}), role, result_words(outcome));
}

}  // namespace

std::string ending_title(Material material) {
  return capitalised(force_words(material.mover)) + " against " + force_words(material.waiter);
}

std::string rule_text(const Explanation& explanation, std::size_t nth) {
  const EndingRule& rule = explanation.rules.at(nth);
  std::vector<std::string_view> words;
  words.reserve(rule.conditions.size());
  for (const Condition& condition : rule.conditions) words.emplace_back(condition.words);
  const std::string opening = !words.empty() ? fmt::format("If {}, ", fmt::join(words, " and "))
                              : nth > 0      ? "Otherwise "
                                             : "";
  const std::uint64_t all = rule.counts.total();
  const std::string positions = count_text(all) + (all == 1 ? " position" : " positions");
  if (rule.exceptions() == 0)
    return capitalised(fmt::format("{}{}, always: in {}.", opening, result_words(rule.wdl), positions));
  return capitalised(fmt::format("{}{} in {} of {}; {}.", opening, result_words(rule.wdl),
                                 share_text(all - rule.exceptions(), all), positions, exceptions_text(rule)));
}

std::string coverage_text(const Referee& referee, const Explanation& explanation) {
  std::uint64_t covered = 0;
  std::uint64_t exceptions = 0;
  for (const EndingRule& rule : explanation.rules) {
    covered += rule.counts.total();
    exceptions += rule.exceptions();
  }
  if (covered == 0) return "Every position of this ending has a capture at hand, so there is no rule.";
  return fmt::format(
      "This is {}, {}, with White to move. The first rule that fits a position counts. Together they give the result "
      "of {} "
      "of {} positions, and leave {} exceptions. They do not cover the {} positions in which a side could capture.",
      referee.variant().name(), rules_text(referee.rules()), share_text(covered - exceptions, covered),
      count_text(covered), count_text(exceptions), count_text(explanation.uncovered));
}

std::vector<Json> explanation_json(const Referee& referee, const Explanation& explanation) {
  std::vector<Json> lines;
  lines.reserve(explanation.rules.size());
  for (const EndingRule& rule : explanation.rules) {
    lines.push_back({{"material", name_of(explanation.material)},
                     {"rule", lines.size() + 1},
                     {"text", rule_text(explanation, lines.size())},
                     {"where", where_json(rule)},
                     {"wdl", name_of(rule.wdl)},
                     {"positions", rule.counts.total()},
                     {"exceptions", rule.exceptions()},
                     {"wins", rule.counts.wins},
                     {"draws", rule.counts.draws},
                     {"losses", rule.counts.losses},
                     {"example", to_fen(referee.variant(), rule.example)},
                     {"exception", rule.exception ? Json(to_fen(referee.variant(), *rule.exception)) : Json()},
                     {"uncovered", explanation.uncovered},
                     {"draw_rules", referee.rules().name}});
  }
  return lines;
}

std::string explanation_claims(const Referee& referee, const Explanation& explanation) {
  const Variant& variant = referee.variant();
  const std::string source =
      is_rule_file(variant.source()) ? std::filesystem::absolute(variant.source()).string() : variant.source();
  std::string text =
      fmt::format("title = {}\nvariant = {}\ndraw_rules = \"{}\"\n", json_text(ending_title(explanation.material)),
                  json_text(source), referee.rules().name);
  const auto add_set = [&](const std::string& name, const std::string& statement, const std::string& keys) {
    text += fmt::format("\n[[claim]]\nname = \"{}\"\nstatement = {}\nmaterial = \"{}\"\n{}", name, json_text(statement),
                        name_of(explanation.material), keys);
  };
  const auto add_position = [&](const std::string& name, const Position& position, Outcome outcome) {
    text += fmt::format("\n[[claim]]\nname = \"{}\"\nfen = \"{}\"\nwdl = \"{}\"\n", name, to_fen(variant, position),
                        name_of(outcome));
  };
  std::string earlier;
  for (std::size_t nth = 0; const EndingRule& rule : explanation.rules) {
    const std::string where = toml_table(where_json(rule));
    const std::string name = fmt::format("Rule {}", nth + 1);
    add_set(name, rule_text(explanation, nth++),
            fmt::format("where = {}\n{}count = {}\nwins = {}\ndraws = {}\nlosses = {}\n", where,
                        earlier.empty() ? "" : "unless = [\n" + earlier + "]\n", rule.counts.total(), rule.counts.wins,
                        rule.counts.draws, rule.counts.losses));
    add_position(name + ", an example", rule.example, rule.wdl);
    if (rule.exception) add_position(name + ", an exception", *rule.exception, result_of_exception(rule));
    earlier += "  " + where + ",\n";
  }
  add_set("Not covered", "In these positions a side could capture.",
          fmt::format("unless = {{ no_captures = true }}\ncount = {}\n", explanation.uncovered));
  return text;
}

std::string explanation_article(const Tablebase& tablebase, const Explanation& explanation,
                                const FindOptions& options) {
  const Variant& variant = tablebase.variant();
  std::string rules;
  for (std::size_t nth = 0; const EndingRule& rule : explanation.rules) {
    rules += fmt::format(
        "<article><h3>Rule {}</h3><p>{}</p><div class=\"diagrams\">\n{}{}</div></article>\n", nth + 1,
        markup_text(rule_text(explanation, nth)), example_figure(variant, rule.example, "An example", rule.wdl),
        rule.exception ? example_figure(variant, *rule.exception, "An exception", result_of_exception(rule)) : "");
    ++nth;
  }
  std::string maps;
  for (const auto& [colour, force] :
       {std::pair(Colour::white, explanation.material.mover), {Colour::black, explanation.material.waiter}}) {
    for (const Piece piece : {Piece::king, Piece::man}) {
      if (force.count(piece) == 0 || rules.empty()) continue;
      DiagramOptions diagram;
      add_heat_map(diagram, tablebase, explanation.material, {colour, piece}, options);
      maps += fmt::format("<figure>{}</figure>\n", svg_diagram(variant, {}, diagram));
    }
  }
  return printed_page(
      ending_title(explanation.material),
      fmt::format("<p>{} White is at the bottom of each diagram, and ranks are counted from there.</p>\n{}{}",
                  markup_text(coverage_text(tablebase.referee(), explanation)), page_section("Rules", "prose", rules),
                  page_section("Where the pieces stand best", "maps", maps)));
}

}  // namespace crownhead
