#include "crownhead/rules/variant.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/rules/errors.hpp"

namespace crownhead {
namespace {

void check_variant_name(const std::string& name) {
  const auto plain = [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_'; };
  if (name.empty() || name.size() > Variant::max_name_length || name[0] == '-' || !std::ranges::all_of(name, plain)) {
    throw InvalidVariant(
        fmt::format("a variant's name takes 1 to {} small letters, digits, '-' and '_', and does not begin with '-'",
                    Variant::max_name_length));
  }
}

void check_rules(const Rules& rules) {
  const auto require = [](bool holds, const char* fault) {
    if (!holds) throw InvalidVariant(fault);
  };
  const bool hexagon = rules.board.shape == Shape::hexagon;
  const Directions used = rules.man_steps | rules.man_jumps | rules.king_steps | rules.king_jumps;
  const Directions onward =
      hexagon ? directions::hexagon_forward : directions::forward | directions::forward_diagonal | directions::sideways;
  require(!hexagon || (used - directions::hexagon_all).empty(), "a hexagonal board has only six directions");
  require(!rules.man_steps.empty(), "men need a direction to step in");
  require((rules.man_steps - onward).empty(), "men cannot step backwards");
  require(rules.crowning == Crowning::no_kings || !rules.king_steps.empty(), "kings need a direction to step in");
  require(rules.landing == Landing::behind || rules.king_range == KingRange::flying,
          "only a flying king can land anywhere: make the king flying, or the landing behind");
  require(!rules.may_turn_back || rules.removal == Removal::at_once,
          "a capture can turn back only if victims are removed at once");
  require(!rules.first_king_wins || rules.crowning != Crowning::no_kings, "the first king cannot win without crowning");
  require(!rules.first_king_wins || !rules.losing, "a losing game cannot be won by the first king");
}

bool starts_on(const Customs& customs, int size, Cell cell) {
  const int depth = customs.setup_depth;
  switch (customs.setup) {
    case Setup::ranks_from_second: return cell.rank >= 1 && cell.rank <= depth;
    case Setup::trapezium: return cell.rank < depth && cell.file >= cell.rank && cell.file < size - cell.rank;
    case Setup::corner: return cell.rank < depth && cell.file < depth;
    case Setup::beside_long_diagonal: return cell.file > cell.rank;
    case Setup::ranks: break;
  }
  return cell.rank < depth;
}

}  // namespace

Variant::Variant(std::string name, const Rules& rules, const Customs& customs, RuleFile file)
    : name_(std::move(name)),
      file_(std::move(file)),
      rules_(rules),
      customs_(customs),
      board_(rules.board),
      man_squares_{board_.squares() - crowning_squares(Colour::white),
                   board_.squares() - crowning_squares(Colour::black)},
      king_squares_(rules.crowning != Crowning::no_kings ? board_.squares() : SquareSet{}) {
  check_variant_name(name_);
  if (!file_.former_name.empty()) check_variant_name(file_.former_name);
  check_rules(rules_);
  if (customs_.start && !(allows(start()) && is_in_play(start()))) {
    throw InvalidVariant("the start must be a legal position of a game that is not over");
  }
}

std::string Variant::table_name() const {
  if (customs_.tables_of.empty()) return name_;
  return std::string(customs_.tables_of) + name_.substr(std::min(name_.find('-'), name_.size()));
}

// The rules fit in 64 bits as they are. The top bits are free for later choices, with 0 for today's behaviour.
std::uint64_t Variant::fingerprint() const {
  std::uint64_t packed = 0;
  int used = 0;
  const auto add = [&](auto value, int bits) {
    packed |= static_cast<std::uint64_t>(value) << used;
    used += bits;
  };
  for (const Directions set : {rules_.man_steps, rules_.man_jumps, rules_.king_steps, rules_.king_jumps}) {
    add(set.bits(), 8);
  }
  add(rules_.board.shape, 3);
  add(rules_.board.size, 5);
  add(rules_.king_range, 1);
  add(rules_.landing, 1);
  add(rules_.removal, 1);
  add(rules_.crowning, 3);
  add(rules_.precedence, 4);
  for (const bool flag : {rules_.men_take_kings, rules_.men_move_in_line, rules_.may_turn_back,
                          rules_.compulsory_capture, rules_.losing, rules_.halt_behind_king, rules_.first_king_wins}) {
    add(flag, 1);
  }
  return packed;
}

Position Variant::start() const {
  if (customs_.start) return {customs_.start->white, customs_.start->black, customs_.first_to_move};
  SquareSet men;
  for (const Square square : man_squares_[0]) {
    if (starts_on(customs_, rules_.board.size, board_.cell(square))) men.insert(square);
  }
  men -= board_.turned(men);
  return {{men, {}}, {board_.turned(men), {}}, customs_.first_to_move};
}

}  // namespace crownhead
