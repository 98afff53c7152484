#include "explorer/endpoints.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/explain/explanation_text.hpp"
#include "analysis/solutions/solution_json.hpp"
#include "analysis/statistics/heat_map.hpp"
#include "analysis/statistics/material_stats.hpp"
#include "analysis/statistics/square_map.hpp"
#include "analysis/training/practice.hpp"
#include "analysis/training/purposeful_play.hpp"
#include "crownhead/analysis/claim.hpp"
#include "crownhead/analysis/on_demand.hpp"
#include "crownhead/analysis/reasons.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "explorer/api.hpp"
#include "explorer/board_json.hpp"
#include "platform/text.hpp"

namespace crownhead::explorer {
namespace {

template <class Fault>
bool is_a(const std::exception& fault) {
  return dynamic_cast<const Fault*>(&fault) != nullptr;
}

std::pair<int, const char*> status_and_code(const std::exception& fault) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&fault)) return {refusal->status, refusal->code};

  if (is_a<IllegalPosition>(fault)) return {400, "illegal_position"};
  if (is_a<LimitExceeded>(fault)) return {400, "limit_exceeded"};
  if (is_a<InvalidInput>(fault)) return {400, "bad_request"};
  if (is_a<MissingTable>(fault)) return {404, "tables_missing"};
  if (is_a<OutOfTime>(fault) || is_a<Cancelled>(fault)) return {503, "unavailable"};
  return {500, is_a<CorruptTable>(fault) ? "corrupt_table" : "internal"};
}

constexpr std::string_view batch_form = R"(a batch is JSON such as {"fens": ["W:WK19,K23:B12,K28"], "moves": false})";

/// Refuses what has no place in a batch as soon as the parser meets it, so that nothing deep or wide is built.
Json parse_batch(std::string_view text) {
  const auto vet = [](int depth, Json::parse_event_t event, const Json& parsed) {
    if (event == Json::parse_event_t::key && parsed != "fens" && parsed != "moves") {
      throw InvalidInput(fmt::format("unknown key {}; {}", excerpt(parsed.get<std::string>()), batch_form));
    }
    if (depth > 1 && (event != Json::parse_event_t::value || !parsed.is_string())) {
      throw InvalidInput(std::string(batch_form));
    }
    return true;
  };
  Json batch = Json::parse(text, vet, false);
  if (!batch.contains("fens") || !batch["fens"].is_array() ||
      (batch.contains("moves") && !batch["moves"].is_boolean())) {
    throw InvalidInput(std::string(batch_form));
  }
  if (batch["fens"].size() > max_batch_size) {
    throw Refusal(413, "too_large", fmt::format("a batch may have at most {} positions", max_batch_size));
  }
  return batch;
}

Json obstacle_json(const Obstacle& obstacle) {
  try {
    std::rethrow_exception(obstacle.fault);
  } catch (const Error& fault) {
    return error_json(fault);
  }
}

Json with_obstacle(Json json, const Answer& answer) {
  if (answer.obstacle) json.update(obstacle_json(*answer.obstacle));
  return json;
}

/// How every answer about a position begins.
Json heading_json(const Referee& referee, const GameState& state) {
  return {{"fen", to_fen(referee, state)}, {"draw_rules", referee.rules().name}};
}

/// Adds the position after each move of a line, and the moves' numbers.
void add_steps(Json& json, const Referee& referee, GameState at, std::span<const Move> moves) {
  const MoveNumbers numbers(referee.variant(), at.position);
  json["fens"] = json["numbers"] = Json::array();
  for (std::size_t ply = 0; ply < moves.size(); ++ply) {
    at = referee.after(at, moves[ply]);
    json["fens"].push_back(to_fen(referee, at));
    json["numbers"].push_back(numbers.in_text(ply));
  }
}

bool is_remote(const Inquiry& inquiry, Material material) {
  const CollectionOptions& options = inquiry.collection.options();
  return options.is_remote && options.is_remote(table_path(options.folder, inquiry.variant, {material}));
}

void limit_builds(Oracle& oracle, int pieces) {
  Budget budget = oracle.budget();
  budget.most_pieces_built = pieces;
  oracle.set_budget(std::move(budget));
}

/// Builds the table if that is cheap. Returns null, or else the error that says how to build it.
Json supply(const Oracle& oracle, TableId table) {
  try {
    oracle.on_demand().answer([&] {
      if (!oracle.tablebase().has(table)) throw oracle.tablebase().missing(table);
    });
    return nullptr;
  } catch (const MissingTable& fault) {
    return error_json(fault);
  } catch (const LimitExceeded& fault) {
    return error_json(fault);
  }
}

/// A capture is played out first, so the table that was found missing may be only one of several smaller ones.
/// The position's own ending includes them all.
Json whole_need(const Oracle& oracle, Material material, const Obstacle& first) {
  const bool is_part = first.table && first.table->material != material && material.piece_count() <= max_pieces;
  Json own = is_part ? supply(oracle, {material}) : Json();
  return own.contains("build") ? own : obstacle_json(first);
}

Json guess_json(const Oracle& oracle, const GameState& state) {
  Searcher searcher(oracle.tablebase(), {.memory = std::size_t{4} << 20});
  const Budget& budget = oracle.budget();
  const SearchResult result =
      searcher.search(state, {.seconds = budget.proof_seconds, .nodes = brief_proof_nodes, .stop = budget.stop});
  if (!result.move) return nullptr;
  return {{"move", move_text(searcher.variant(), state.position, *result.move)}, {"score", result.score}};
}

StatsOptions stats_options(const Inquiry& inquiry) { return {.may_drop_rules = inquiry.draw_rules == "auto"}; }

}  // namespace

Json error_json(const std::exception& fault) {
  const auto [status, code] = status_and_code(fault);
  Json json{{"error", fault.what()}, {"code", code}, {"status", status}};
  if (const auto* needed = dynamic_cast<const TablesNeeded*>(&fault); needed != nullptr && !needed->command.empty()) {
    json["build"] = {{"command", needed->command},
                     {"seconds", needed->seconds},
                     {"memory", needed->cost.memory},
                     {"disk", needed->cost.disk}};
  }
  return json;
}

std::size_t table_count(const Inquiry& inquiry) {
  const Library& library = inquiry.collection.library();
  std::size_t count = library.open(inquiry.variant).materials().size();
  for (const char* const set : {"official", "lidraughts"}) {
    if (has_draw_rules(inquiry.variant, set))
      count += library.open(inquiry.variant, *load_draw_rules(inquiry.variant, set)).materials().size();
  }
  return count;
}

Json variants_body(const Collection& collection, std::string_view draw_rules) {
  const Variant& home = collection.options().home;
  Json variants = Json::array();
  const auto add = [&](const Variant& variant) {
    variants.push_back({{"name", variant.name()},
                        {"squares", variant.board().square_count()},
                        {"start", to_fen(variant, variant.start())}});
  };
  add(home);
  for (const std::string& name : all_game_names()) {
    if (name != home.name()) add(variant_named(name));
  }
  return {{"default", home.name()},
          {"variants", std::move(variants)},
          {"draw_rules", draw_rules},
          {"limits",
           {{"batch_size", max_batch_size},
            {"body_bytes", max_body_bytes},
            {"book_bytes", max_book_bytes},
            {"build_cpu_seconds", collection.options().budget.max_cpu_seconds}}}};
}

Json building_body(Collection& collection) {
  const std::optional<BuildState> state = collection.watch().state();
  if (!state) return {{"building", nullptr}};
  const Progress& progress = state->progress;
  return {{"building",
           {{"variant", state->variant},
            {"material", name_of(progress.table.material)},
            {"positions", progress.positions},
            {"total", progress.total},
            {"seconds_left", progress.seconds_left}}}};
}

Json probe_body(const Subject& subject, bool with_moves) {
  const Answer answer = subject.oracle.ask(subject.state, {.moves = with_moves});
  return with_obstacle(answer_json(subject.oracle.referee(), answer), answer);
}

Json line_body(const Subject& subject) {
  const Answer answer = subject.oracle.ask(subject.state, {.line = true});
  Json json = answer_json(subject.oracle.referee(), answer);
  if (answer.line) add_steps(json, subject.oracle.referee(), subject.state, answer.line->moves);
  return with_obstacle(std::move(json), answer);
}

Json solution_body(const Subject& subject) {
  const Referee& referee = subject.oracle.referee();
  const SolvedAnswer solved = solve_on_demand(subject.oracle, subject.state);
  if (!solved.solution) return with_obstacle(answer_json(referee, solved.answer), solved.answer);
  Json json = heading_json(referee, subject.state);
  json.update(solution_json(referee.variant(), *solved.solution));
  return json;
}

Json batch_body(Inquiry& inquiry, std::string_view request) {
  const Json batch = parse_batch(request);
  Json results = Json::array();
  for (const Json& fen : batch["fens"]) {
    try {
      results.push_back(probe_body({inquiry, fen.get<std::string>()}, batch.value("moves", false)));
    } catch (const Error& fault) {
      if (is_a<OutOfTime>(fault) || is_a<Cancelled>(fault)) throw;
      results.push_back(error_json(fault));
    }
    if (results.back().contains("error")) results.back()["input"] = fen;
  }
  return {{"results", std::move(results)}};
}

Json view_body(const Inquiry& inquiry, const Subject& subject) {
  const auto& [oracle, state] = subject;
  const Position& position = state.position;
  const Material material = Material::of(position);
  const bool has_rules = oracle.referee().rules().any();
  // Even pricing a build would fetch the head of every hosted table behind it.
  constexpr int most_pieces_priced = 5;
  const bool is_hosted = material.piece_count() > most_pieces_priced && is_remote(inquiry, material);
  if (is_hosted) limit_builds(oracle, most_pieces_priced);

  Json missing;
  if (inquiry.variant.is_in_play(position) && material.piece_count() <= max_pieces) {
    missing = supply(oracle, {material, metric_of_lines(oracle.tablebase())});
    if (has_rules) oracle.on_demand().try_for({material, Metric::dtw});
  }
  Answer answer = oracle.ask(state, {.moves = position.piece_count() <= most_pieces_played_out});
  if (is_hosted && !missing.is_null()) {
    missing = error_json(Refusal(404, "not_hosted",
                                 answer.obstacle ? "this site has this ending only without draw rules"
                                                 : "this site has the results of this ending, but not its distances"));
  } else if (answer.obstacle) {
    missing = whole_need(oracle, material, *answer.obstacle);
  }
  answer.obstacle.reset();
  if (!answer.moves) answer.moves.emplace();
  // Reasons look at many more positions, each of which would be fetched.
  if (!is_hosted) Reasoner(oracle).add_to(answer);

  Json view = answer_json(oracle.referee(), answer);
  for (std::size_t nth = 0; nth < answer.moves->size(); ++nth) {
    add_routes(view["moves"][nth], inquiry.variant, position, (*answer.moves)[nth].move);
  }
  view["missing"] = std::move(missing);
  view["material"] = inquiry.variant.is_in_play(position) ? Json(name_of(material)) : Json();
  if (has_rules) view["counts"] = counts_json(oracle.referee(), state);
  view["tables"] = table_count(inquiry);
  return view;
}

Json proof_body(const Inquiry& inquiry, const Subject& subject) {
  const auto& [oracle, state] = subject;
  if (!oracle.budget().searches()) throw Refusal(403, "forbidden", "a proof needs time; see crownhead serve --prove");
  // A proof ends in tables, and these take a second or so.
  limit_builds(oracle, inquiry.variant.board().square_count() <= 32 ? 5 : 4);
  const ProofResult result = inquiry.collection.go_on_proving(oracle, state);
  Json json = heading_json(oracle.referee(), state);
  add_bounds(json, result.proof);
  if (oracle.referee().rules().any()) json["wdl_without_rules"] = json_of(result.without_rules.outcome());
  json["moves"] = Json::array();
  for (const ProvedMove& proved : result.moves) {
    json["moves"].push_back({{"move", move_text(inquiry.variant, state.position, proved.move)}});
    add_bounds(json["moves"].back(), proved.proof);
  }
  json["nodes"] = result.nodes;
  json["guess"] = result.proof.outcome() ? Json() : guess_json(oracle, state);
  return json;
}

Json map_body(const Subject& subject, Square square) {
  const Tablebase& tablebase = subject.oracle.tablebase();
  const auto marks = subject.oracle.on_demand().answer([&] { return square_map(tablebase, subject.state, square); });
  Json json = heading_json(tablebase.referee(), subject.state);
  json["square"] = square_name(tablebase.variant(), square);
  json["squares"] = marks_json(tablebase.referee(), marks);
  return json;
}

Json advice_body(const Subject& subject) {
  const Tablebase& tablebase = subject.oracle.tablebase();
  const auto moves = subject.oracle.on_demand().answer([&] { return purposeful_line(tablebase, subject.state); });
  Json json = heading_json(tablebase.referee(), subject.state);
  json["line"] = line_text(tablebase.variant(), subject.state.position, moves);
  add_steps(json, tablebase.referee(), subject.state, moves);
  return json;
}

Json exercise_body(Inquiry& inquiry, const ExerciseOrder& order) {
  const Oracle& oracle = inquiry.oracles.for_games(inquiry.variant);
  const std::optional<GameState> state = find_exercise(oracle.on_demand(), order);
  if (!state) throw Refusal(404, "not_found", "no such exercise was found; try another goal, difficulty or ending");
  return heading_json(oracle.referee(), *state);
}

Json offers_body(Inquiry& inquiry, Material material) {
  const Oracle& oracle = inquiry.oracles.for_games(inquiry.variant);
  Json json{{"material", name_of(material)}, {"draw_rules", oracle.referee().rules().name}};
  for (const Outcome goal : {Outcome::win, Outcome::draw}) {
    Json& offered = json[std::string(name_of(goal))] = Json::array();
    try {
      for (const Difficulty one : difficulties_on_offer(oracle.on_demand(), material, goal))
        offered.push_back(name_of(one));
    } catch (const MissingTable&) {
      // Wins need the distances too, and draws can do without.
      if (goal == Outcome::draw) throw;
    }
  }
  return json;
}

Json explanation_body(Inquiry& inquiry, Material material) {
  const Oracle& oracle = inquiry.oracles.for_positions(inquiry.variant);
  const Explanation explanation = oracle.on_demand().answer(
      [&] { return explain(oracle.tablebase(), material, usual_rule_count, find_options_within(oracle.budget())); });
  return {{"rules", explanation_json(oracle.referee(), explanation)},
          {"coverage", coverage_text(oracle.referee(), explanation)}};
}

std::string heat_body(Inquiry& inquiry, Material material, std::string_view pieces) {
  const Oracle& oracle = inquiry.oracles.for_positions(inquiry.variant);
  const Grouping by = parse_grouping(inquiry.variant, pieces);
  if (!std::holds_alternative<Placement>(by)) throw InvalidInput("a heat map is by pieces, like BM");
  DiagramOptions diagram;
  oracle.on_demand().answer([&] {
    add_heat_map(diagram, oracle.tablebase(), material, std::get<Placement>(by), find_options_within(oracle.budget()));
  });
  return svg_diagram(inquiry.variant, {}, diagram);
}

Json practice_body(Inquiry& inquiry, std::string_view request, Colour pupil) {
  const Json batch = parse_batch(request);
  if (batch.contains("moves") || batch["fens"].empty()) {
    throw InvalidInput(R"(a game is JSON with its positions so far, such as {"fens": ["W:WK1:BK32", "B:WK5:BK32"]})");
  }
  const Oracle& oracle = inquiry.oracles.for_fen(inquiry.variant, batch["fens"][0].get<std::string>());
  std::vector<GameState> game;
  for (const Json& fen : batch["fens"]) game.push_back(parse_fen(oracle.referee(), fen.get<std::string>()));
  const auto [wdl, end, moves_left] =
      oracle.on_demand().answer([&] { return standing_of(oracle.tablebase(), game, pupil); });
  Json json = heading_json(oracle.referee(), game.back());
  json["wdl"] = name_of(wdl);
  json["end"] = end ? Json(name_of(*end)) : Json();
  json["moves_left"] = moves_left ? Json(*moves_left) : Json();
  return json;
}

Json stats_body(Inquiry& inquiry, Material material) {
  const Oracle& oracle = inquiry.oracles.for_positions(inquiry.variant);
  oracle.tablebase().refresh(std::chrono::seconds(1));  // for distances that somebody else has built
  return stats_json(inquiry.variant, oracle.on_demand().answer([&] {
    return stats_of(oracle.tablebase(), material, stats_options(inquiry));
  }));
}

Json all_stats_body(Inquiry& inquiry) {
  const Tablebase& tablebase = inquiry.oracles.for_positions(inquiry.variant).tablebase();
  Json materials = Json::array();
  for (const Material material : materials_with_stats(tablebase, stats_options(inquiry))) {
    materials.push_back(stats_body(inquiry, material));
  }
  return {{"draw_rules", tablebase.rules().name}, {"materials", std::move(materials)}};
}

Json classics_body(Inquiry& inquiry) {
  static const std::vector<Classic> all = classic_positions();
  Oracle& oracle = inquiry.oracles.for_positions(inquiry.variant);
  limit_builds(oracle, 0);
  const DrawRules& rules = oracle.referee().rules();
  Json classics = Json::array();
  for (const Classic& classic : all) {
    // By source and not by name, which house rules may have taken.
    if (classic.variant != inquiry.variant.source()) continue;
    const GameState state = parse_fen(oracle.referee(), classic.fen);
    const Rating rating = is_remote(inquiry, Material::of(state.position)) ? Rating{} : oracle.ask(state);
    classics.push_back({{"name", classic.name},
                        {"source", classic.source},
                        {"fen", classic.fen},
                        {"claimed", name_of(classic.wdl)},
                        {"correction", classic.correction.empty() ? Json() : Json(classic.correction)},
                        {"wdl", json_of(rating.proof.outcome())}});
    add_without_rules(classics.back(), rules, rating);
  }
  return {{"draw_rules", rules.name}, {"classics", std::move(classics)}};
}

}  // namespace crownhead::explorer
