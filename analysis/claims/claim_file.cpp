#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <set>
#include <sstream>

#include "crownhead/analysis/claim.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/line_reader.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "platform/text.hpp"
#include "platform/text_file.hpp"

namespace crownhead {
namespace {

/// The keys of one TOML table. A key that nobody asks for is refused, so that a slip cannot weaken a claim unseen.
class ClaimKeys {
 public:
  /// `line` follows the reading, for the message if something is thrown.
  ClaimKeys(const toml::node& node, std::uint32_t& line) : table_(node.as_table()), line_(line) {
    line_ = node.source().begin.line;
    if (table_ == nullptr) throw InvalidInput("expected a table of keys");
  }

  [[nodiscard]] ClaimKeys nested(const toml::node& node) const { return {node, line_}; }
  [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }

  const toml::node* take(std::string_view key) {
    known_.emplace(key);
    const toml::node* const node = table_->get(key);
    if (node != nullptr) line_ = node->source().begin.line;
    return node;
  }

  /// The elements of a list, or a single value as a list of one.
  std::vector<const toml::node*> list(std::string_view key) {
    const toml::node* const node = take(key);
    if (node == nullptr) return {};
    if (!node->is_array()) return {node};
    std::vector<const toml::node*> elements;
    for (const toml::node& element : *node->as_array()) elements.push_back(&element);
    return elements;
  }

  /// Line ends and other control characters become blanks, since the text is printed again.
  static std::string text_of(const toml::node& node, std::string_view key) {
    if (!node.is_string()) throw InvalidInput(fmt::format("{} takes text in quotes", key));
    std::string text = node.as_string()->get();
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return std::string(trimmed(text));
  }

  std::optional<std::string> text(std::string_view key) {
    const toml::node* const node = take(key);
    return node != nullptr ? std::optional(text_of(*node, key)) : std::nullopt;
  }

  template <class Parse>
  auto parsed(std::string_view key, Parse parse) {
    const std::optional<std::string> given = text(key);
    return given ? std::optional(parse(*given)) : std::nullopt;
  }

  template <class Parse>
  auto parsed_list(std::string_view key, Parse parse) {
    std::vector<decltype(parse(""))> values;
    for (const toml::node* const node : list(key)) values.push_back(parse(text_of(*node, key)));
    return values;
  }

  std::optional<bool> flag(std::string_view key) {
    const toml::node* const node = take(key);
    if (node != nullptr && !node->is_boolean()) throw InvalidInput(fmt::format("{} takes true or false", key));
    return node != nullptr ? node->value<bool>() : std::nullopt;
  }

  static std::uint64_t number_of(const toml::node& node, std::string_view key, std::int64_t most) {
    const std::int64_t number = node.value_exact<std::int64_t>().value_or(-1);
    if (number < 0 || number > most) throw InvalidInput(fmt::format("{} takes a whole number from 0 to {}", key, most));
    return number;
  }

  std::optional<std::uint64_t> number(std::string_view key,
                                      std::int64_t most = std::numeric_limits<std::int64_t>::max()) {
    const toml::node* const node = take(key);
    return node != nullptr ? std::optional(number_of(*node, key, most)) : std::nullopt;
  }

  std::optional<Plies> plies(std::string_view key) {
    const std::optional<std::uint64_t> count = number(key, std::numeric_limits<std::uint16_t>::max());
    return count ? std::optional(Plies{static_cast<std::uint16_t>(*count)}) : std::nullopt;
  }

  std::optional<double> percent(std::string_view key) {
    const toml::node* const node = take(key);
    if (node == nullptr) return std::nullopt;
    const double share = node->is_number() ? node->value_or(-1.0) : -1;
    if (share >= 0 && share <= 100) return share;
    throw InvalidInput(fmt::format("{} takes a number from 0 to 100", key));
  }

  /// A number of pieces, or the least and the most.
  std::pair<int, int> piece_range(std::string_view key) {
    const std::vector<const toml::node*> ends = list(key);
    if (ends.empty()) return {0, max_pieces};
    const std::pair<int, int> range(number_of(*ends.front(), key, max_pieces),
                                    number_of(*ends.back(), key, max_pieces));
    if (ends.size() > 2 || range.first > range.second) {
      throw InvalidInput(fmt::format("{} takes a number, or the least and the most, like [1, 8]", key));
    }
    return range;
  }

  void refuse_the_rest() const {
    for (const auto& [key, node] : *table_) {
      if (known_.contains(key.str())) continue;
      line_ = node.source().begin.line;
      throw InvalidInput(
          fmt::format("{} is not a key here; those are {}", excerpt(key.str()), fmt::join(known_, ", ")));
    }
  }

  /// For what is wrong with the table as a whole.
  void require(bool holds, const char* fault) const {
    if (holds) return;
    line_ = table_->source().begin.line;
    throw InvalidInput(fault);
  }

 private:
  const toml::table* table_;
  std::uint32_t& line_;
  std::set<std::string, std::less<>> known_;
};

/// Moves between blanks, with or without their numbers.
std::vector<std::string> moves_in_text(const std::string& text) {
  std::vector<std::string> moves;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    word.erase(0, word.find_last_of('.') + 1);
    if (!word.empty()) moves.push_back(word);
  }
  return moves;
}

Filter read_claim_filter(ClaimKeys keys, const Variant& variant) {
  const auto placement = [&](std::string_view text) { return parse_placement(variant, text); };
  Filter filter{.wdl = keys.parsed("wdl", parse_outcome),
                .metric = keys.parsed("metric", parse_distance_metric).value_or(Metric::dtw),
                .min_plies = keys.plies("min_plies"),
                .max_plies = keys.plies("max_plies"),
                .on = keys.parsed_list("on", placement),
                .off = keys.parsed_list("off", placement),
                .within = keys.parsed_list("within", placement),
                .no_captures = keys.flag("no_captures").value_or(false),
                .opposition = keys.flag("opposition"),
                .only_move = keys.flag("only_move").value_or(false),
                .zugzwang = keys.flag("zugzwang").value_or(false),
                .forces_capture = keys.parsed("forces_capture", parse_shot)};
  keys.refuse_the_rest();
  return filter;
}

/// The counts may be such as only draw rules allow. Whether those apply is told when the claim is judged.
Position read_claim_position(const Variant& variant, std::string_view fen) {
  return parse_fen(Referee(variant, official_draw_rules(variant).value_or(DrawRules{})), fen).position;
}

PlayClaim read_play_claim(ClaimKeys& keys, const Variant& variant) {
  const auto fen = [&](std::string_view text) { return read_claim_position(variant, text); };
  const auto material = [&](std::string_view text) { return parse_material(variant, text); };
  PlayClaim claim{.position = keys.parsed("fen", fen).value_or(variant.start()),
                  .move = keys.text("move"),
                  .line = keys.parsed("line", moves_in_text).value_or(std::vector<std::string>{}),
                  .wdl = keys.parsed("wdl", parse_outcome),
                  .dtw = keys.plies("dtw"),
                  .dtc = keys.plies("dtc"),
                  .only_move = keys.flag("only_move").value_or(false),
                  .passes_through = keys.parsed("passes_through", material),
                  .ends_in = keys.parsed("ends_in", fen),
                  .end_wdl = keys.parsed("end_wdl", parse_outcome),
                  .legal_moves = keys.parsed("legal_moves", moves_in_text),
                  .fen = keys.text("fen").value_or(""),
                  .ends_in_fen = keys.text("ends_in").value_or("")};
  keys.refuse_the_rest();
  const bool of_position = claim.dtw || claim.dtc || claim.passes_through;
  const bool of_line = !claim.line.empty() || claim.ends_in || claim.end_wdl || claim.legal_moves;
  keys.require(claim.move || !claim.only_move, "only_move needs a move");
  keys.require(!claim.move || !(of_position || of_line), "a move goes with wdl and only_move alone");
  keys.require(claim.wdl || claim.only_move || of_position || of_line, "this claims nothing; give it a wdl, say");
  return claim;
}

/// The letters of every mix of kings and men if a side is given as a number, and else the side as it is written.
std::vector<std::string> mixes_of(const Variant& variant, std::string_view side) {
  int size = 0;
  const auto [end, fault] = std::from_chars(side.data(), side.data() + side.size(), size);
  if (fault != std::errc() || end != side.data() + side.size() || size < 1) return {std::string(side)};
  if (size >= max_pieces) throw LimitExceeded(fmt::format("a table has at most {} pieces", max_pieces));
  std::vector<std::string> mixes;
  for (int kings = variant.has_kings() ? size : 0; kings >= 0; --kings) {
    mixes.push_back(std::string(kings, 'K') + std::string(size - kings, 'M'));
  }
  return mixes;
}

std::vector<Material> read_claim_materials(ClaimKeys& keys, const Variant& variant) {
  std::vector<Material> materials;
  for (const toml::node* const node : keys.list("material")) {
    const std::string text = ClaimKeys::text_of(*node, "material");
    const std::size_t versus = text.find_first_of("vV");
    if (versus == std::string::npos) {
      materials.push_back(parse_material(variant, text));
      continue;
    }
    for (const std::string& first : mixes_of(variant, std::string_view(text).substr(0, versus))) {
      for (const std::string& second : mixes_of(variant, std::string_view(text).substr(versus + 1))) {
        materials.push_back(parse_material(variant, fmt::format("{}v{}", first, second)));
      }
    }
  }
  return materials;
}

SetClaim read_set_claim(ClaimKeys& keys, const Variant& variant) {
  SetClaim claim{.materials = read_claim_materials(keys, variant),
                 .wdl = keys.parsed_list("wdl", parse_outcome),
                 .max_plies = keys.plies("max_plies"),
                 .at_least_percent = keys.percent("at_least_percent"),
                 .at_most_percent = keys.percent("at_most_percent"),
                 .count = keys.number("count"),
                 .wins = keys.number("wins"),
                 .draws = keys.number("draws"),
                 .losses = keys.number("losses"),
                 .longest = keys.plies("longest"),
                 .longest_at_least = keys.plies("longest_at_least")};
  if (const toml::node* const where = keys.take("where")) claim.where = read_claim_filter(keys.nested(*where), variant);
  for (const toml::node* const other : keys.list("unless"))
    claim.unless.push_back(read_claim_filter(keys.nested(*other), variant));
  const std::string to_move = keys.text("to_move").value_or("white");
  claim.either_to_move = to_move == "either";
  try {
    claim.where.to_move = claim.either_to_move ? Colour::white : parse_colour(to_move);
  } catch (const InvalidInput&) {
    throw InvalidInput(fmt::format("to_move takes white, black or either, not {}", excerpt(to_move)));
  }
  for (const toml::node* const exception : keys.list("except")) {
    if (exception->is_table()) {
      claim.except_where.push_back(read_claim_filter(keys.nested(*exception), variant));
    } else {
      claim.except_positions.push_back(parse_fen(variant, ClaimKeys::text_of(*exception, "except")));
    }
  }
  keys.refuse_the_rest();
  const bool of_each = !claim.wdl.empty() || claim.max_plies;
  const bool of_share = claim.at_least_percent || claim.at_most_percent;
  keys.require(!claim.materials.empty(), "the list of materials is empty");
  keys.require(std::set(claim.materials.begin(), claim.materials.end()).size() == claim.materials.size(),
               "a material is listed twice");
  keys.require(of_each || !(of_share || keys.has("except")), "a share or an exception needs a wdl or max_plies");
  keys.require(!of_share || !keys.has("except"), "a share takes no exceptions; narrow the set with where");
  keys.require(of_each || claim.count || claim.counts_results() || claim.longest || claim.longest_at_least,
               "this claims nothing; give it a wdl, say");
  for (const Material material : claim.materials) {
    require_applicable(variant, material, claim.where);
    for (const Filter& filter : claim.unless) require_applicable(variant, material, filter);
    for (const Filter& filter : claim.except_where) require_applicable(variant, material, filter);
  }
  return claim;
}

PlacementClaim read_placement_claim(ClaimKeys& keys, const Variant& variant) {
  PlacementClaim claim{read_claim_materials(keys, variant), *keys.number("placements")};
  const auto [fewest, most] = keys.piece_range("pieces");
  const auto [fewest_a_side, most_a_side] = keys.piece_range("per_side");
  keys.refuse_the_rest();
  keys.require(claim.materials.empty() == keys.has("pieces") && (keys.has("pieces") || !keys.has("per_side")),
               "placements goes with either material, or pieces and perhaps per_side");
  if (!claim.materials.empty()) return claim;
  std::vector<Force> forces;
  for (int size = fewest_a_side; size <= most_a_side; ++size) {
    for (int kings = 0; kings <= (variant.has_kings() ? size : 0); ++kings) forces.push_back({kings, size - kings});
  }
  for (const Force white : forces) {
    for (const Force black : forces) {
      const Material material{white, black};
      if (material.piece_count() >= fewest && material.piece_count() <= most) claim.materials.push_back(material);
    }
  }
  return claim;
}

/// A name, the path of a rule file, or the keys of one.
Variant read_claim_variant(const toml::node& node, const std::filesystem::path& origin) {
  if (const toml::table* const rules = node.as_table()) {
    if (!rules->contains("name")) throw InvalidInput("a variant that is spelled out needs a name for its tables");
    toml::table whole = *rules;
    whole.is_inline(false);
    return parse_rule_file((std::ostringstream() << whole).str(), "");
  }
  const std::string name = ClaimKeys::text_of(node, "variant");
  return load_variant(is_rule_file(name) ? (origin.parent_path() / name).string() : name);
}

std::vector<Variant> read_claim_variants(ClaimKeys& keys, const std::vector<Variant>& usual,
                                         const std::filesystem::path& origin) {
  std::vector<Variant> variants;
  for (const toml::node* const node : keys.list("variant")) {
    Variant variant = read_claim_variant(*node, origin);
    if (std::ranges::count(variants, variant.name(), &Variant::name) > 0) {
      throw InvalidInput(fmt::format("{} is listed twice", variant.name()));
    }
    variants.push_back(std::move(variant));
  }
  if (variants.empty() && keys.has("variant")) throw InvalidInput("the list of variants is empty");
  return variants.empty() ? usual : variants;
}

std::string read_claim_rules(ClaimKeys& keys, const std::string& usual) {
  std::string rules = keys.text("draw_rules").value_or(usual);
  if (keys.has("draw_rules")) require_rule_choice(rules);
  return rules;
}

Claim read_claim(ClaimKeys keys, const Variant& variant, const std::string& usual_rules) {
  Claim claim{.name = keys.text("name").value_or(""),
              .variant = variant,
              .statement = keys.text("statement").value_or(""),
              .reading = keys.text("reading").value_or(""),
              .correction = keys.text("correction").value_or(""),
              .source = keys.text("source").value_or(""),
              .draw_rules = read_claim_rules(keys, usual_rules),
              .classic = keys.flag("classic").value_or(false)};
  if (keys.has("placements")) {
    claim.about = read_placement_claim(keys, claim.variant);
  } else if (keys.has("material")) {
    claim.about = read_set_claim(keys, claim.variant);
  } else {
    claim.about = read_play_claim(keys, claim.variant);
  }
  keys.require(!claim.name.empty(), "a claim needs a name");
  keys.require(!claim.classic || (keys.has("fen") && keys.has("wdl")), "a classic needs a fen and a wdl");
  return claim;
}

/// toml++ limits the nesting of values but not of dotted keys, whose tables it walks by recursion.
void require_shallow_keys(std::string_view text, std::uint32_t& line) {
  constexpr int max_dots = 1000;
  int dots = 0;
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      dots = 0;
    } else if (c == '.' && ++dots > max_dots) {
      throw LimitExceeded(fmt::format("a line is beyond the limit of {} full stops", max_dots));
    }
  }
}

}  // namespace

void for_each_claim(std::string_view text, const Variant& variant, const std::filesystem::path& origin,
                    const ClaimVisitor& visit) {
  std::uint32_t line = 1;
  bool is_visiting = false;  // what the visitor throws is no fault of the file's
  const auto located = [&](std::string_view fault) {
    return fmt::format("{}, line {}: {}", origin.string(), std::max(line, 1U), fault);
  };
  try {
    require_shallow_keys(text, line);
    const toml::table file = toml::parse(text);
    ClaimKeys keys(file, line);
    const std::vector<Variant> usual = read_claim_variants(keys, {variant}, origin);
    const std::string usual_rules = read_claim_rules(keys, "");
    const std::string title = keys.text("title").value_or("");
    const std::vector<const toml::node*> entries = keys.list("claim");
    keys.refuse_the_rest();
    keys.require(!entries.empty(), "there is no claim; each begins with a line [[claim]]");
    for (const toml::node* const entry : entries) {
      ClaimKeys own = keys.nested(*entry);
      const std::vector<Variant> variants = read_claim_variants(own, usual, origin);
      for (const Variant& each : variants) {
        Claim claim = read_claim(own, each, usual_rules);
        if (variants.size() > 1) claim.name += fmt::format(" ({})", each.name());
        claim.title = title;
        is_visiting = true;
        visit(claim);
        is_visiting = false;
      }
    }
  } catch (const toml::parse_error& fault) {
    line = fault.source().begin.line;
    throw InvalidInput(located(fault.description()));
  } catch (const InvalidInput& fault) {
    if (is_visiting) throw;
    throw InvalidInput(located(fault.what()));
  } catch (const StorageError& fault) {
    if (is_visiting) throw;
    throw StorageError(located(fault.what()));
  }
}

std::vector<Claim> parse_claims(std::string_view text, const Variant& variant, const std::filesystem::path& origin) {
  std::vector<Claim> claims;
  for_each_claim(text, variant, origin, [&](const Claim& claim) { claims.push_back(claim); });
  return claims;
}

std::vector<Claim> read_claims(const std::filesystem::path& path, const Variant& variant) {
  return parse_claims(plain_text(read_limited_file(path, max_claim_file_bytes)), variant, path);
}

}  // namespace crownhead
