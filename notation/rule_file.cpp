#include "crownhead/notation/rule_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/line_reader.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "notation/draw_rule_file.hpp"
#include "notation/rule_source.hpp"
#include "platform/text.hpp"
#include "platform/text_file.hpp"

namespace crownhead {
namespace {

using Words = std::initializer_list<std::string_view>;
using DirectionWord = std::pair<std::string_view, Directions>;

/// Larger sets first, so that a set is written with the fewest words.
std::vector<DirectionWord> direction_words(Shape shape) {
  using namespace directions;
  if (shape == Shape::hexagon) {
    return {{"all", hexagon_all}, {"forward", hexagon_forward}, {"backward", hexagon_forward.turned()}};
  }
  return {{"all", all},
          {"diagonal", diagonal},
          {"orthogonal", orthogonal},
          {"forward", forward},
          {"forward-diagonal", forward_diagonal},
          {"sideways", sideways},
          {"backward", forward.turned()},
          {"backward-diagonal", forward_diagonal.turned()}};
}

/// The one list of a rule file's keys. Words are in the order of their enum; the board comes before the directions.
template <class SomeRules, class Visit>
void visit_choices(SomeRules& rules, Visit&& visit) {
  visit("board", rules.board.shape, Words{"checkered", "checkered-mirrored", "full", "hexagon"});
  visit("size", rules.board.size);
  visit("man_steps", rules.man_steps, rules.board.shape);
  visit("man_jumps", rules.man_jumps, rules.board.shape);
  visit("king_steps", rules.king_steps, rules.board.shape);
  visit("king_jumps", rules.king_jumps, rules.board.shape);
  visit("king", rules.king_range, Words{"short", "flying"});
  visit("landing", rules.landing, Words{"behind", "anywhere"});
  visit("removal", rules.removal, Words{"at-end", "at-once"});
  visit("crowning", rules.crowning, Words{"stop", "pass", "at-once", "no-kings"});
  visit("precedence", rules.precedence, Words{"free", "most", "most-then-kings", "king-first", "italian", "frisian"});
  visit("men_take_kings", rules.men_take_kings);
  visit("men_move_in_line", rules.men_move_in_line);
  visit("may_turn_back", rules.may_turn_back);
  visit("compulsory_capture", rules.compulsory_capture);
  visit("losing", rules.losing);
  visit("halt_behind_king", rules.halt_behind_king);
  visit("first_king_wins", rules.first_king_wins);
}

struct ChoiceWriter {
  std::vector<std::pair<std::string, std::string>> choices;

  void operator()(const char* key, auto value) { choices.emplace_back(key, fmt::format("{}", value)); }
  void operator()(const char* key, auto value, Words words) {
    choices.emplace_back(key, fmt::format("\"{}\"", std::data(words)[static_cast<int>(value)]));
  }
  void operator()(const char* key, Directions rest, Shape shape) {
    std::vector<std::string> words;
    for (const auto& [word, set] : direction_words(shape)) {
      if ((rest & set) != set) continue;
      words.push_back(fmt::format("\"{}\"", word));
      rest = rest - set;
    }
    choices.emplace_back(key, fmt::format("[{}]", fmt::join(words.begin(), words.end(), ", ")));
  }
};

class ChoiceReader {
 public:
  explicit ChoiceReader(const toml::table& file) : file_(file) {}

  void operator()(const char* key, bool& value) { value = read<bool>(key, "true or false").value_or(value); }
  void operator()(const char* key, int& value) {
    value = static_cast<int>(std::clamp<std::int64_t>(read<std::int64_t>(key, "a number").value_or(value), -999, 999));
  }
  void operator()(const char* key, std::string& value) { value = read<std::string>(key, "a string").value_or(value); }

  template <class Enum>
  void operator()(const char* key, Enum& value, Words words) {
    const std::string expected = fmt::format("one of {}", fmt::join(words.begin(), words.end(), ", "));
    const std::optional<std::string> word = read<std::string>(key, expected);
    if (!word) return;
    const auto found = std::ranges::find(words, *word);
    if (found == words.end()) refuse(key, expected);
    value = static_cast<Enum>(found - words.begin());
  }

  void operator()(const char* key, Directions& value, Shape shape) {
    known_.emplace_back(key);
    const toml::node* node = file_.get(key);
    if (node == nullptr) return;
    const std::vector<DirectionWord> words = direction_words(shape);
    const auto set_named = [&](const toml::node& word) {
      const auto found = std::ranges::find(words, word.value_or(std::string_view{}), &DirectionWord::first);
      if (found != words.end()) return found->second;
      std::string expected = "a list of";
      for (const DirectionWord& known : words) expected += fmt::format(" \"{}\"", known.first);
      refuse(key, expected);
    };
    value = node->is_array() ? Directions{} : set_named(*node);
    if (!node->is_array()) return;
    for (const toml::node& word : *node->as_array()) value = value | set_named(word);
  }

  void refuse_other_keys() const {
    for (const auto& [key, node] : file_) {
      if (std::ranges::find(known_, key.str()) != known_.end()) continue;
      throw InvalidVariant(fmt::format("line {}: unknown key {}; the keys are {}", node.source().begin.line,
                                       excerpt(key.str()), fmt::join(known_, ", ")));
    }
  }

 private:
  template <class T>
  std::optional<T> read(const char* key, std::string_view expected) {
    known_.emplace_back(key);
    if (!file_.contains(key)) return std::nullopt;
    std::optional<T> value = file_[key].value_exact<T>();
    if (!value) refuse(key, expected);
    return value;
  }

  [[noreturn]] void refuse(const char* key, std::string_view expected) const {
    throw InvalidVariant(fmt::format("line {}: {} must be {}", file_.get(key)->source().begin.line, key, expected));
  }

  const toml::table& file_;
  std::vector<std::string_view> known_{"draw_rules"};
};

/// House rules under a built-in name would share its folder of tables.
void refuse_built_in_name(const Variant& house) {
  std::optional<Variant> built_in;
  try {
    built_in = variant_named(house.name());
  } catch (const InvalidVariant&) {
    return;
  }
  if (built_in->name() == house.name() && built_in->rules() != house.rules()) {
    throw InvalidVariant(fmt::format("'{}' is a built-in variant; give these rules another name", house.name()));
  }
}

Position stated_start(const Variant& house, std::string_view fen, unsigned line) {
  try {
    return parse_fen(house, fen);
  } catch (const InvalidInput& fault) {
    throw InvalidVariant(fmt::format("line {}: start: {}", line, fault.what()));
  }
}

std::string plain_name_of(std::string_view stem) {
  std::string name = lower_case(stem.substr(0, Variant::max_name_length));
  for (char& c : name) {
    if ((c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-') c = '_';
  }
  return name;
}

/// Letters beyond ASCII leave nothing in a plain name, so a hash (FNV-1a) tells such files apart.
std::string distinct_name_of(std::string_view stem) {
  std::string name = plain_name_of(stem);
  if (std::ranges::all_of(stem, [](unsigned char byte) { return byte < 0x80; })) return name;
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : stem) hash = (hash ^ byte) * 16777619U;
  std::erase(name, '_');
  name.erase(0, name.find_first_not_of('-'));
  return fmt::format("{}-{:08x}", name.empty() ? "rules" : name.substr(0, Variant::max_name_length - 9), hash);
}

}  // namespace

Variant parse_rule_file(std::string_view text, std::string_view default_name) {
  if (text.size() > max_rule_file_bytes) {
    throw LimitExceeded(fmt::format("a rule file may have at most {} bytes", max_rule_file_bytes));
  }
  toml::table file;
  try {
    file = toml::parse(plain_text(text));
  } catch (const toml::parse_error& fault) {
    throw InvalidVariant(fmt::format("line {}: {}", fault.source().begin.line, fault.description()));
  }
  ChoiceReader reader(file);
  std::string base_name;
  std::string name(default_name);
  reader("base", base_name);
  std::string start;
  reader("name", name);
  reader("start", start);
  if (base_name.empty())
    throw InvalidVariant("the variant to start from is missing; add a line like base = \"english\"");
  const Variant base = variant_named(base_name);
  Rules rules = base.rules();
  visit_choices(rules, reader);
  reader.refuse_other_keys();

  Customs customs = base.customs();
  customs.game_type = 0;
  customs.tables_of = {};
  if (rules.board.size != base.rules().board.size) customs.setup_depth = (rules.board.size - 1) / 2;
  if (rules.board.shape == Shape::full || rules.board.shape == Shape::hexagon) customs.naming = Naming::algebraic;
  if (file.contains("start")) {
    customs.start = stated_start({name, rules, customs}, start, file.get("start")->source().begin.line);
    customs.first_to_move = customs.start->to_move;
  }
  Variant house(std::move(name), rules, customs);
  refuse_built_in_name(house);
  const std::optional<DrawRules> counts = read_draw_rules(file, house);
  if (!counts) return house;
  return {house.name(), rules, customs, {.draw_rules = std::make_shared<const DrawRules>(*counts)}};
}

Variant variant_in_rule_file(const std::filesystem::path& path) {
  std::string text;
  try {
    text = read_limited_file(path, max_rule_file_bytes);
  } catch (const LimitExceeded& fault) {
    throw InvalidVariant(fault.what());
  }
  const std::string name = distinct_name_of(path.stem().string());
  const std::string plain_name = plain_name_of(path.stem().string());
  try {
    const Variant house = parse_rule_file(text, name);
    const bool renamed = house.name() == name && name != plain_name && !plain_name.starts_with('-');
    return {house.name(),
            house.rules(),
            house.customs(),
            {path.string(), renamed ? plain_name : "", house.rule_file().draw_rules}};
  } catch (const InvalidInput& fault) {
    throw InvalidVariant(fmt::format("{}: {}", path.string(), fault.what()));
  }
}

std::vector<std::pair<std::string, std::string>> rule_choices(const Rules& rules) {
  ChoiceWriter writer;
  visit_choices(rules, writer);
  return std::move(writer.choices);
}

}  // namespace crownhead
