#include "crownhead/probe/tablebase.hpp"

#include <fmt/format.h>

#include "crownhead/notation/fen.hpp"
#include "probe/generate_command.hpp"
#include "probe/rule_prober.hpp"
#include "rules/conversion.hpp"

namespace crownhead {
namespace {

std::string missing_text(const std::filesystem::path& folder, const Variant& variant, TableId missing,
                         const DrawRules& rules) {
  return fmt::format("{}{}; if there is room (--dry-run tells the cost), build it with: {}",
                     rules.any() ? "the value under draw rules is unknown, as " : "",
                     absence_text(folder, variant, missing, rules),
                     generate_command(folder, variant, {&missing, 1}, rules));
}

/// As require_legal(), with the quick test first.
void require_allowed(const Variant& variant, const Position& position) {
  if (!variant.allows(position)) require_legal(variant, position);
}

}  // namespace

MissingTable::MissingTable(const std::filesystem::path& folder, const Variant& variant, TableId missing,
                           const DrawRules& rules)
    : StorageError(missing_text(folder, variant, missing, rules)), table(missing), draw_rules(rules) {}

Tablebase::Tablebase(std::filesystem::path folder, Variant variant, const TablebaseOptions& options)
    : prober_(std::make_shared<Prober>(std::move(folder), std::move(variant), std::make_shared<TableMemory>(options))) {
}

Tablebase Tablebase::under(DrawRules rules) const {
  require_playable(variant(), rules);
  Tablebase tablebase = plain();
  if (rules.any()) tablebase.ruled_ = std::make_shared<RuleProber>(plain(), std::move(rules));
  return tablebase;
}

Tablebase Tablebase::of_variant(Variant variant) const {
  return Tablebase(std::make_shared<Prober>(folder(), std::move(variant), prober_->store().memory));
}

const Tablebase& Tablebase::plain() const { return ruled_ ? ruled_->plain() : *this; }
const Variant& Tablebase::variant() const { return prober_->variant(); }
const Referee& Tablebase::referee() const { return ruled_ ? ruled_->referee() : prober_->referee(); }
const std::filesystem::path& Tablebase::folder() const { return prober_->store().folder; }

Outcome Tablebase::wdl(const Position& position) const {
  if (ruled_) return wdl(referee().start(position));
  require_allowed(variant(), position);
  return *prober_->counted_wdl(position, FileAccess::insist);
}

Outcome Tablebase::wdl(const GameState& state) const {
  if (!ruled_) return wdl(state.position);
  require_allowed(variant(), state.position);
  return ruled_->wdl(state);
}

std::optional<Outcome> Tablebase::find_wdl(const Position& position) const {
  if (ruled_) return find_wdl(referee().start(position));
  require_allowed(variant(), position);
  return prober_->counted_wdl(position, FileAccess::read_files);
}

Proof Tablebase::bounds(const GameState& state) const {
  require_allowed(variant(), state.position);
  if (ruled_) return ruled_->bounds(state, FileAccess::read_files);
  const std::optional<Outcome> outcome = prober_->counted_wdl(state.position, FileAccess::read_files);
  return outcome ? Proof::of(*outcome) : Proof{};
}

std::vector<std::optional<Outcome>> Tablebase::find_each_wdl(std::span<const Position> positions) const {
  for (const Position& position : positions) require_allowed(variant(), position);
  std::vector<std::optional<Outcome>> outcomes(positions.size());
  if (!ruled_) prober_->wdl(positions, outcomes, FileAccess::read_files);
  for (std::size_t nth = 0; ruled_ && nth < positions.size(); ++nth) outcomes[nth] = find_wdl(positions[nth]);
  return outcomes;
}

std::optional<Outcome> Tablebase::cached_wdl(const Position& position) const {
  if (ruled_) return cached_wdl(referee().start(position));
  return variant().allows(position) ? prober_->counted_wdl(position, FileAccess::memory_only) : std::nullopt;
}

std::optional<Outcome> Tablebase::cached_wdl(const GameState& state) const {
  if (!ruled_) return cached_wdl(state.position);
  return variant().allows(state.position) ? ruled_->bounds(state, FileAccess::memory_only).outcome() : std::nullopt;
}

std::optional<Plies> Tablebase::distance(const Position& position, Metric metric) const {
  return distance(referee().start(position), metric);
}

std::optional<Plies> Tablebase::distance(const GameState& state, Metric metric) const {
  if (metric == Metric::wdl) throw InvalidInput("wdl is not a distance; ask for dtw or dtc");
  require_allowed(variant(), state.position);
  if (ruled_) return ruled_->distance(state, metric);
  const Value value = prober_->value(state.position, metric == Metric::dtw, metric == Metric::dtc);
  return metric == Metric::dtw ? value.dtw : value.dtc;
}

Value Tablebase::probe(const Position& position) const {
  return ruled_ ? ruled_->value(referee().start(position)) : prober_->value(position, true, true);
}

Value Tablebase::probe(const GameState& state) const { return ruled_ ? ruled_->value(state) : probe(state.position); }

Value Tablebase::probe(const GameState& state, const Move& move) const {
  if (ruled_) return ruled_->value(state, move);
  const Position& position = state.position;
  const Value reply = probe(play(position, move));
  Value value{reversed(reply.wdl)};
  if (reply.dtw) value.dtw = reply.dtw->next();
  const bool ends_count = ends_dtc(variant(), position, move);
  if (value.wdl == Outcome::draw || !(reply.dtc || ends_count)) return value;
  if (!variant().is_in_play(position) || has({Material::of(position), Metric::dtc})) {
    value.dtc = ends_count ? Plies{1} : reply.dtc->next();
  }
  return value;
}

std::vector<Need> Tablebase::needs(const GameState& state) const {
  if (!ruled_) throw InvalidInput("without draw rules there are no counts to need");
  require_allowed(variant(), state.position);
  return ruled_->needs(state);
}

bool Tablebase::has(TableId table) const {
  const auto is_side = [](Force force) { return force.kings >= 0 && force.men >= 0 && force.size() > 0; };
  if (!is_side(table.material.mover) || !is_side(table.material.waiter)) return false;
  if (table.material.piece_count() > max_pieces) return false;
  return is_ruled(table.metric) ? ruled_->tables().open(table) != nullptr : prober_->tables().open(table) != nullptr;
}

MissingTable Tablebase::missing(TableId table) const {
  return {folder(), variant(), table, is_ruled(table.metric) ? rules() : DrawRules{}};
}

std::vector<Material> Tablebase::materials(Metric metric) const {
  return materials_in(folder(), variant(), metric, is_ruled(metric) ? rules() : DrawRules{});
}

TableSummary Tablebase::summary(TableId table) const {
  return is_ruled(table.metric) ? ruled_->tables().summary(table) : prober_->tables().summary(table);
}

void Tablebase::check(TableId table) const {
  is_ruled(table.metric) ? ruled_->tables().check(table) : prober_->tables().check(table);
}

void Tablebase::preload(int pieces) const {
  if (pieces < 0) throw InvalidInput(fmt::format("cannot preload the tables of {} pieces", pieces));
  refresh();
  const auto tables_of = [&](const Tablebase& tablebase, std::initializer_list<Metric> metrics) {
    std::vector<TableId> tables;
    for (const Metric metric : metrics) {
      for (const Material material : tablebase.materials(metric)) {
        if (material.piece_count() <= pieces) tables.push_back({material, metric});
      }
    }
    return tables;
  };
  // Under draw rules, the value at a count that has been used takes the dtc table too.
  const std::vector<TableId> counted = ruled_ ? tables_of(*this, {Metric::wdl, Metric::dtc}) : std::vector<TableId>{};
  Visit visit{FileAccess::read_files};
  prober_->tables().preload(tables_of(plain(), {Metric::wdl}), visit,
                            ruled_ ? ruled_->tables().pages_to_preload(counted) : 0);
  if (ruled_) ruled_->tables().preload(counted, visit);
  prober_->counts().add_reads(visit.reads);
}

ProbeCounters Tablebase::counters() const {
  ProbeCounters counters = prober_->counts().sum();
  counters.bytes_held = prober_->store().memory->pages.bytes_held();
  return counters;
}

void Tablebase::refresh(std::chrono::seconds unless_within) const { prober_->store().refresh(unless_within); }

std::uint32_t Tablebase::revision() const { return prober_->store().revision(); }

}  // namespace crownhead
