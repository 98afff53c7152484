#include "probe/rule_prober.hpp"

#include <algorithm>

#include "rules/conversion.hpp"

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

const RuledTable* Tablebase::RuleProber::table(TableId id, FileAccess access) {
  const RuledTable* const open = tables_.if_open(id);
  return open != nullptr || access == FileAccess::memory_only ? open : tables_.open(id);
}

bool Tablebase::RuleProber::has_needs(const Position& position) {
  return referee_.variant().is_in_play(position) && position.piece_count() <= max_pieces &&
         tables_.open({Material::of(position), Metric::dtc}) != nullptr;
}

Proof Tablebase::RuleProber::bounds(const GameState& state, FileAccess access) {
  Visit visit{access};
  const Proof known = bounds(state, visit);
  prober_.counts().add(visit, known.at_least == known.at_most);
  return known;
}

// One capture may decide a position although another leads to a missing table, so that is thrown only afterwards.
Outcome Tablebase::RuleProber::wdl(const GameState& state) {
  const Proof known = bounds(state, FileAccess::read_files);
  return known.at_least == known.at_most ? known.at_least : bounds(state, FileAccess::insist).at_least;
}

Proof Tablebase::RuleProber::bounds(const GameState& state, Visit& visit) {
  const Position& position = state.position;
  if (state.plies_left() == 0 && referee_.variant().is_in_play(position))
    return Proof::of(referee_.final_outcome(state));
  if (!prober_.is_stored(position)) return after_captures(state, visit);
  const Material material = Material::of(position);
  const OpenTable* const plain_table = prober_.table({material}, visit.access);
  if (plain_table == nullptr) return {};
  const TableCell cell = plain_table->index().rank(position);
  const std::optional<Outcome> plain = prober_.wdl(position, *plain_table, cell, visit);
  if (!plain) return {};
  const Proof known = referee_.rules().limit_kings_in(position) ? Proof{} : or_drawn(Proof::of(*plain));
  if (known.at_least == known.at_most) return known;

  const RuledTable* const outcomes = table({material}, visit.access);
  if (outcomes == nullptr) return without_table(state, {material}, known, visit);
  const std::optional<Outcome> fresh = tables_.with_current(
      *outcomes, [&](const RuledTable& current) { return current.outcome(state, cell, *plain, visit); });
  if (!fresh) return known;
  const Need largest = outcomes->largest_need();
  const bool has_enough =
      state.quiet_left >= largest.quiet &&
      (state.ending_left >= largest.ending || state.ending_left >= referee_.start(position).ending_left);
  return fresh == Outcome::draw || has_enough ? Proof::of(*fresh) : with_counts_used(state, cell, *fresh, visit);
}

Proof Tablebase::RuleProber::after_captures(const GameState& state, Visit& visit) {
  // The plain prober knows a side without pieces, and refuses a board so full that its captures could branch for ever.
  if (!referee_.variant().is_in_play(state.position) || state.position.piece_count() > most_pieces_played_out) {
    const std::optional<Outcome> outcome = prober_.wdl(state.position, visit);
    return outcome ? Proof::of(*outcome) : Proof{};
  }
  Proof best = Proof::of(Outcome::loss);
  for (const Move& move : legal_captures(referee_.variant(), state.position)) {
    const Proof reply = bounds(referee_.after(state, move), visit);
    best = choice_of(best, reversed(reply));
    if (best.at_least == Outcome::win || reply == Proof{}) break;
  }
  return best;
}

Proof Tablebase::RuleProber::with_counts_used(const GameState& state, TableCell cell, Outcome fresh, Visit& visit) {
  const TableId id{Material::of(state.position), Metric::dtc};
  const RuledTable* const needs = table(id, visit.access);
  if (needs == nullptr) return without_table(state, id, or_drawn(Proof::of(fresh)), visit);
  return tables_.with_current(*needs, [&](const RuledTable& current) {
    for (int nth = 0;; ++nth) {
      const std::optional<Need> need = current.need(state, cell, nth, visit);
      if (!need) return or_drawn(Proof::of(fresh));
      if (nth > 0 && need->ending == 0) break;
      if (need->is_met(state.ending_left, state.quiet_left)) return Proof::of(fresh);
      if (!current.has_need_after(*need, nth)) break;
    }
    return Proof::of(Outcome::draw);
  });
}

bool Tablebase::RuleProber::ends_in_time(const GameState& state, std::optional<Plies> dtw) const {
  return dtw && dtw->count <= referee_.safe_plies(state) && !referee_.rules().limit_kings_in(state.position);
}

Proof Tablebase::RuleProber::without_table(const GameState& state, TableId missing, Proof known, Visit& visit) {
  const Variant& variant = referee_.variant();
  if (!excludes(known, variant.outcome_without_moves()) && referee_.moves(state).empty()) {
    return Proof::of(variant.outcome_without_moves());
  }
  if (!referee_.rules().limit_kings_in(state.position) && visit.may_read()) {
    const Outcome plain = known.at_most == Outcome::win ? Outcome::win : Outcome::loss;
    Visit optional{FileAccess::read_files};
    const std::optional<Plies> dtw = prober_.distance(state.position, plain, Metric::dtw, optional);
    const std::optional<Plies> dtc = prober_.distance(state.position, plain, Metric::dtc, optional);
    visit.reads += optional.reads;
    if (ends_in_time(state, dtw)) return Proof::of(plain);
    // Neither count can start afresh before a conversion. A sideways step starts the quiet count, but ends no dtc.
    const int left = std::min(referee_.longest_ending(state), men_step_sideways(variant) ? no_count : state.quiet_left);
    if (dtc && left != no_count && dtc->count > left) return Proof::of(Outcome::draw);
  }
  if (visit.access == FileAccess::insist) {
    throw MissingTable(plain_.folder(), variant, missing, referee_.rules());
  }
  return known;
}

std::vector<Need> Tablebase::RuleProber::needs(const GameState& state) {
  if (!prober_.is_stored(state.position)) throw InvalidInput("a position with a forced capture has no needs");
  const Material material = Material::of(state.position);
  const Outcome plain = plain_.wdl(state.position);
  const RuledTable& outcomes = tables_.get({material});
  const TableCell cell = outcomes.index().rank(state.position);
  Visit visit{FileAccess::read_files};
  const auto fresh = [&](const RuledTable& current) { return current.outcome(state, cell, plain, visit); };
  if (tables_.with_current(outcomes, fresh) == Outcome::draw) return {};
  return tables_.with_current(tables_.get({material, Metric::dtc}), [&](const RuledTable& current) {
    std::vector<Need> needs{*current.need(state, cell, 0, visit)};
    for (int nth = 1; current.has_need_after(needs.back(), nth - 1); ++nth) {
      const Need next = *current.need(state, cell, nth, visit);
      if (next.ending == 0) break;
      needs.push_back(next);
    }
    return needs;
  });
}

std::optional<Plies> Tablebase::RuleProber::dtc(const GameState& state) {
  if (state.ending_left != no_count) return std::nullopt;
  if (!prober_.is_stored(state.position)) return plies_of(referee_.moves(state).empty() ? 0 : 1);
  return has_needs(state.position) ? std::optional(plies_of(needs(state).front().quiet)) : std::nullopt;
}

Value Tablebase::RuleProber::value(const GameState& state) {
  const Value plain = prober_.value(state.position, true, false);
  Value value{.wdl = wdl(state), .wdl_without_rules = plain.wdl, .dtw_without_rules = plain.dtw};
  if (value.wdl == Outcome::draw) return value;
  if (ends_in_time(state, plain.dtw)) value.dtw = plain.dtw;
  if (!has_needs(state.position)) return value;
  value.dtc = dtc(state);
  value.plies_to_spare =
      plies_to_spare(state, state.plies_left(), [&](const GameState& later) { return wdl(later) == value.wdl; });
  return value;
}

Value Tablebase::RuleProber::value(const GameState& state, const Move& move) {
  const GameState next = referee_.after(state, move);
  const Value plain = prober_.value(next.position, true, false);
  Value value{.wdl = state.plies_left() == 0 ? Outcome::draw : reversed(wdl(next)),
              .wdl_without_rules = reversed(plain.wdl)};
  if (plain.dtw) value.dtw_without_rules = plain.dtw->next();
  if (value.wdl == Outcome::draw) return value;
  if (ends_in_time(next, plain.dtw)) value.dtw = value.dtw_without_rules;
  if (referee_.variant().is_in_play(state.position) && !has_needs(state.position)) return value;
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

std::optional<Plies> Tablebase::RuleProber::distance(const GameState& state, Metric metric) {
  const Outcome outcome = wdl(state);
  if (outcome == Outcome::draw) return std::nullopt;
  if (metric == Metric::dtw) {
    const Value plain = prober_.value(state.position, true, false);
    return plain.wdl == outcome ? plain.dtw : std::nullopt;
  }
  if (!has_needs(state.position)) return std::nullopt;
  if (state.ending_left == no_count) return dtc(state);
  GameState later = state;
  later.quiet_left = no_count;  // so that only the ending count is taken off
  const std::optional<Plies> spare = plies_to_spare(later, state.ending_left, [&](GameState shortened) {
    shortened.quiet_left = state.quiet_left;
    return wdl(shortened) == outcome;
  });
  return plies_of(state.ending_left - spare->count);
}

}  // namespace crownhead
