#include "crownhead/analysis/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "oracle/build_hint.hpp"
#include "analysis/claims/judge_play.hpp"
#include "analysis/ruled_answer.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "platform/text.hpp"
#include "probe/generate_command.hpp"

namespace crownhead {
namespace {

Judgement judge_placements(const Variant& variant, const PlacementClaim& claim) {
  std::uint64_t placements = 0;
  for (const Material material : claim.materials) placements += position_count(variant, material);
  return {placements == claim.placements ? ClaimVerdict::confirmed : ClaimVerdict::refuted,
          count_text(placements) + " placements"};
}

/// All that a claim is known to need, given the first table that was found missing, so that one command does it.
std::vector<TableId> tables_for_claim(const Claim& claim, TableId missing) {
  std::vector<Material> materials{missing.material};
  std::vector<Metric> metrics{missing.metric};
  if (const auto* const set = std::get_if<SetClaim>(&claim.about)) {
    materials = set->materials;
    if (set->max_plies || set->longest || set->longest_at_least) metrics.push_back(set->where.metric);
  } else if (const auto* const play = std::get_if<PlayClaim>(&claim.about)) {
    if (play->position.piece_count() <= max_pieces) materials = {Material::of(play->position)};
    if (play->dtw || play->passes_through) metrics.push_back(Metric::dtw);
    if (play->dtc) metrics.push_back(Metric::dtc);
  }
  std::vector<TableId> tables;
  for (const Material material : materials) {
    for (const Metric metric : metrics) {
      if (std::ranges::count(tables, TableId{material, metric}) == 0) tables.push_back({material, metric});
    }
  }
  return tables;
}

Judgement unknown_for_want_of(const Tablebase& tablebase, std::vector<TableId> tables) {
  BuildHint hint = build_hint(tablebase.folder(), tablebase.variant(), tables, 0);
  std::string reason = "its tables cannot be built here: " + hint.obstacle;
  if (hint.obstacle.empty()) {
    reason =
        fmt::format("its tables take about {} of CPU time, {} of memory and {} of disk",
                    duration_text(hint.cost.cpu_seconds), bytes_text(hint.cost.memory), bytes_text(hint.cost.disk));
  }
  if (!hint.read_only_folder.empty()) reason += ", and their folder is read-only";
  return {.verdict = ClaimVerdict::unknown,
          .reason = std::move(reason),
          .needs = std::move(tables),
          .command = std::move(hint.command)};
}

Judgement unknown_under(std::string_view draw_rules, const Tablebase& tablebase, TableId missing) {
  return {.verdict = ClaimVerdict::unknown,
          .reason = "its tables under draw rules are missing; --dry-run tells their cost",
          .needs = {missing},
          .command = fmt::format("{} --draw-rules {}",
                                 generate_command(tablebase.folder(), tablebase.variant(), {&missing, 1}), draw_rules)};
}

/// best_line() breaks ties by dtc where it can. This takes the first move, so it is the same with or without that.
Line line_by_dtw(const Tablebase& tablebase, Position position) {
  Line best = best_line(tablebase, position);
  Line line{best.outcome};
  for (std::size_t left = best.moves.size(); left > 0; --left) {
    const MoveList moves = legal_moves(tablebase.variant(), position);
    const Outcome reply = reversed(tablebase.wdl(position));
    const Move* const next = std::ranges::find_if(moves, [&](const Move& move) {
      const Value value = tablebase.probe(play(position, move));
      return value.wdl == reply && value.dtw && value.dtw->count == left - 1;
    });
    if (next == moves.end()) return best;
    line.moves.push_back(*next);
    position = play(position, *next);
  }
  return line;
}

}  // namespace

struct ClaimJudge::OpenVariant {
  OpenVariant(const std::filesystem::path& folder, const Variant& variant, const OnDemandOptions& options,
              const ProofTerms& proofs)
      : tablebase(folder, variant), tables(tablebase, options), valuer(tablebase, proofs, options) {}

  Tablebase tablebase;
  OnDemand tables;
  Valuer valuer;
};

ClaimJudge::ClaimJudge(std::filesystem::path folder, OnDemandOptions options, ProofTerms proofs)
    : folder_(std::move(folder)), options_(std::move(options)), proofs_(std::move(proofs)) {}
ClaimJudge::~ClaimJudge() = default;

ClaimJudge::OpenVariant& ClaimJudge::open(const Variant& variant) {
  if (!open_ || open_->tablebase.variant().source() != variant.source() ||
      open_->tablebase.variant().rules() != variant.rules()) {
    open_ = std::make_unique<OpenVariant>(folder_, variant, options_, proofs_);
  }
  return *open_;
}

const Tablebase& ClaimJudge::tablebase(const Variant& variant) { return open(variant).tablebase; }

Judgement ClaimJudge::judge(const Claim& claim) {
  if (const auto* const counted = std::get_if<PlacementClaim>(&claim.about)) {
    return judge_placements(claim.variant, *counted);
  }
  OpenVariant& at_hand = open(claim.variant);
  const auto* const play = std::get_if<PlayClaim>(&claim.about);
  const auto question = [&] {
    return play != nullptr ? judge_play(at_hand.tablebase, *play)
                           : judge_set(at_hand.tablebase, std::get<SetClaim>(claim.about), options_.generate.threads);
  };
  Judgement unknown;
  try {
    try {
      Judgement judgement = at_hand.tables.answer(question);
      judgement.source = ValueSource::table;
      if (play != nullptr) at_hand.valuer.note_table_for(play->position);
      return judgement;
    } catch (const TablesNeeded& needed) {
      unknown = unknown_for_want_of(at_hand.tablebase, tables_for_claim(claim, needed.table));
    }
  } catch (const LimitExceeded& limit) {
    unknown = {ClaimVerdict::unknown, limit.what()};
  }
  if (play == nullptr || !proofs_.searches()) return unknown;
  Judgement proved = judge_play_by_proof(at_hand.valuer, *play);
  if (proved.verdict != ClaimVerdict::unknown) return proved;
  unknown.proof = proved.proof;
  if (proved.proof != Proof{}) unknown.reason += fmt::format("; a search proves {}", proof_text(proved.proof));
  return unknown;
}

Judgement ClaimJudge::judge(const Claim& claim, std::string_view draw_rules) {
  if (std::holds_alternative<PlacementClaim>(claim.about)) return judge(claim);
  try {
    const std::optional<DrawRules> rules = load_draw_rules(claim.variant, draw_rules);
    if (!rules) return judge(claim);
    OpenVariant& at_hand = open(claim.variant);
    const RuledTablebase ruled(at_hand.tablebase, *rules);
    const auto* const play = std::get_if<PlayClaim>(&claim.about);
    Judgement judgement = RuledOnDemand(ruled, at_hand.tables).answer([&] {
      return play != nullptr ? judge_play(ruled, *play)
                             : judge_set(ruled, std::get<SetClaim>(claim.about), options_.generate.threads);
    });
    judgement.source = ValueSource::table;
    return judgement;
  } catch (const MissingTable& missing) {
    return unknown_under(draw_rules, tablebase(claim.variant), missing.table);
  } catch (const MissingRuledTable& missing) {
    return unknown_under(draw_rules, tablebase(claim.variant), missing.table);
  } catch (const InvalidVariant& no_rules) {
    return {ClaimVerdict::unknown, no_rules.what()};
  } catch (const LimitExceeded& limit) {
    return {ClaimVerdict::unknown, limit.what()};
  }
}

std::optional<Line> ClaimJudge::best_play(const Variant& variant, const Position& position) {
  OpenVariant& at_hand = open(variant);
  try {
    return at_hand.tables.answer([&] { return line_by_dtw(at_hand.tablebase, position); });
  } catch (const TablesNeeded&) {
    return std::nullopt;
  } catch (const LimitExceeded&) {
    return std::nullopt;
  }
}

}  // namespace crownhead
