#include "crownhead/probe/ruled_tablebase.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crownhead/rules/conversion.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "probe/generate_command.hpp"
#include "probe/ruled_files.hpp"
#include "rules/shortest_count.hpp"

namespace crownhead {
namespace {

Plies plies_of(int count) { return {static_cast<std::uint16_t>(count)}; }

/// The most plies, up to `most`, that can be taken off the counts while `stands(state)`. Fewer never help a winner.
template <class Stands>
std::optional<Plies> plies_to_spare(const GameState& state, int most, Stands stands) {
  if (state.plies_left() == no_count) return std::nullopt;
  int least = 0;
  while (least < most) {
    const int spent = (least + most + 1) / 2;
    GameState later = state;
    for (int* const left : {&later.quiet_left, &later.ending_left}) *left -= *left == no_count ? 0 : spent;
    if (stands(later)) {
      least = spent;
    } else {
      most = spent - 1;
    }
  }
  return plies_of(least);
}

}  // namespace

MissingRuledTable::MissingRuledTable(const std::filesystem::path& folder, const Variant& variant,
                                     const DrawRules& rules, TableId missing)
    : MissingRuledTable(fmt::format("the value under draw rules is unknown, as {} is missing; if there is room "
                                    "(--dry-run tells the cost), build it with: {} --draw-rules {}",
                                    ruled_path(folder, variant, rules, missing).string(),
                                    generate_command(folder, variant, {&missing, 1}), rules.name),
                        missing) {}

RuledTablebase::RuledTablebase(const Tablebase& plain, DrawRules rules, std::size_t cache_bytes)
    : plain_(plain),
      referee_(plain.variant(), rules),
      files_(std::make_unique<Files>(plain.folder(), plain.variant(), std::move(rules), cache_bytes)) {}
RuledTablebase::RuledTablebase(RuledTablebase&&) noexcept = default;
RuledTablebase::~RuledTablebase() = default;

bool RuledTablebase::is_stored(const Position& position) const {
  const Variant& variant = referee_.variant();
  return position.has_both_sides() && !(variant.rules().compulsory_capture && can_capture(variant, position));
}

bool RuledTablebase::kings_are_limited(const Position& position) const {
  return referee_.rules().king_limit > 0 && !(position.white.men | position.black.men).empty();
}

Outcome RuledTablebase::wdl(const GameState& state) const {
  const Position& position = state.position;
  if (state.plies_left() == 0 && position.has_both_sides()) {
    return referee_.drawn_by(state) ? Outcome::draw : referee_.variant().outcome_without_moves();
  }
  const Outcome without_rules = plain_.wdl(position);
  // A count only ever turns a result into a draw.
  if (!position.has_both_sides() || (without_rules == Outcome::draw && !kings_are_limited(position))) {
    return without_rules;
  }
  if (is_stored(position)) return stored_wdl(state, without_rules);
  Outcome best = Outcome::loss;
  for (const Move& move : legal_captures(referee_.variant(), position)) {
    best = std::max(best, reversed(wdl(referee_.after(state, move))));
    if (best == Outcome::win) break;
  }
  return best;
}

Outcome RuledTablebase::stored_wdl(const GameState& state, Outcome without_rules) const {
  const Material material = Material::of(state.position);
  const std::shared_ptr<const Files::Table> outcomes = files_->find({material});
  if (!outcomes) return proved_by_distances(state, {material});
  const Outcome fresh = files_->outcome(*outcomes, state, without_rules);
  if (fresh == Outcome::draw) return fresh;

  const RuledHeader& header = outcomes->file.header();
  const int most_left = referee_.start(state.position).ending_left;
  const Need enough{std::min<int>(header.most_ending, most_left), header.most_quiet};
  if (enough.is_met(state.ending_left, state.quiet_left)) return fresh;
  const std::shared_ptr<const Files::Table> needs = files_->find({material, Metric::dtc});
  if (!needs) return proved_by_distances(state, {material, Metric::dtc});
  const auto is_met = [&](Need need) { return need.is_met(state.ending_left, state.quiet_left); };
  return std::ranges::any_of(files_->needs(*needs, state), is_met) ? fresh : Outcome::draw;
}

Outcome RuledTablebase::proved_by_distances(const GameState& state, TableId missing) const {
  if (referee_.moves(state).empty()) return referee_.variant().outcome_without_moves();
  if (!kings_are_limited(state.position)) {
    const auto [wdl, dtw, dtc] = plain_.probe(state.position);
    if (dtw && dtw->count <= std::min(state.plies_left(), shortest_count(referee_.rules()))) return wdl;
    // Neither count can start afresh before a conversion. A sideways step starts the quiet count, but ends no dtc.
    const int left = men_step_sideways(referee_.variant()) ? state.ending_left : state.plies_left();
    if (dtc && left != no_count && dtc->count > left) return Outcome::draw;
  }
  throw MissingRuledTable(plain_.folder(), referee_.variant(), referee_.rules(), missing);
}

std::vector<Need> RuledTablebase::needs(const GameState& state) const {
  const Material material = Material::of(state.position);
  const Outcome without_rules = plain_.wdl(state.position);
  if (!is_stored(state.position)) throw InvalidInput("a position with a forced capture has no needs of its own");
  if (files_->outcome(*files_->get({material}), state, without_rules) == Outcome::draw) return {};
  return files_->needs(*files_->get({material, Metric::dtc}), state);
}

std::optional<Plies> RuledTablebase::dtc(const GameState& state) const {
  if (state.ending_left != no_count) return std::nullopt;
  if (!is_stored(state.position)) return plies_of(referee_.moves(state).empty() ? 0 : 1);
  const std::shared_ptr<const Files::Table> needs = files_->find({Material::of(state.position), Metric::dtc});
  return needs ? std::optional(plies_of(files_->needs(*needs, state).front().quiet)) : std::nullopt;
}

RuledValue RuledTablebase::probe(const GameState& state) const {
  const Outcome without_rules = plain_.wdl(state.position);
  RuledValue value{wdl(state), without_rules};
  if (value.wdl == Outcome::draw || !state.position.has_both_sides()) return value;
  if (!has({Material::of(state.position), Metric::dtc})) return value;
  value.dtc = dtc(state);
  value.plies_to_spare =
      plies_to_spare(state, state.plies_left(), [&](const GameState& later) { return wdl(later) == value.wdl; });
  return value;
}

RuledValue RuledTablebase::probe(const GameState& state, const Move& move) const {
  const GameState next = referee_.after(state, move);
  const Outcome without_rules = reversed(plain_.wdl(next.position));
  RuledValue value{state.plies_left() == 0 ? Outcome::draw : reversed(wdl(next)), without_rules};
  if (value.wdl == Outcome::draw) return value;
  if (state.position.has_both_sides() && !has({Material::of(state.position), Metric::dtc})) return value;
  if (state.ending_left == no_count) {
    const bool ends = state.quiet_left == no_count ? ends_dtc(referee_.variant(), state.position, move)
                                                   : converts(state.position, move);
    if (const std::optional<Plies> rest = ends ? Plies{0} : dtc(next)) value.dtc = rest->next();
  }
  value.plies_to_spare = plies_to_spare(state, state.plies_left() - 1, [&](const GameState& later) {
    return reversed(wdl(referee_.after(later, move))) == value.wdl;
  });
  return value;
}

bool RuledTablebase::has(TableId table) const { return files_->find(table) != nullptr; }

std::vector<Material> RuledTablebase::materials(Metric metric) const {
  std::vector<Material> materials = plain_.materials();
  std::erase_if(materials, [&](Material material) {
    std::error_code fault;
    return !std::filesystem::exists(
        ruled_path(plain_.folder(), referee_.variant(), referee_.rules(), {material, metric}), fault);
  });
  return materials;
}

TableSummary RuledTablebase::summary(TableId table) const {
  const RuledHeader header = files_->get(table)->file.header();
  return {table, header.wins, header.draws, header.losses, header.file_size};
}

void RuledTablebase::check(TableId table) const { files_->get(table)->file.check(); }

}  // namespace crownhead
