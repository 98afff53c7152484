#include "explorer/endpoints.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/training/purposeful_play.hpp"
#include "analysis/statistics/square_map.hpp"
#include "analysis/valuer.hpp"
#include "crownhead/analysis/claim.hpp"
#include "crownhead/analysis/solution.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/move_generator.hpp"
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
  if (is_a<InvalidVariant>(fault)) return {404, "unknown_variant"};
  if (is_a<IllegalPosition>(fault)) return {400, "illegal_position"};
  if (is_a<LimitExceeded>(fault)) return {400, "limit_exceeded"};
  if (is_a<InvalidInput>(fault)) return {400, "bad_request"};
  if (is_a<MissingTable>(fault) || is_a<MissingRuledTable>(fault)) return {404, "tables_missing"};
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

Answer inquire(const Inquiry& inquiry, const Position& position, Asked asked) {
  return inquiry.answer([&] { return look_up(inquiry.tablebase, position, asked); }, distance_tables(position, asked));
}

Json valued(const Inquiry& inquiry, Valuer& valuer, const Position& position, Asked asked) {
  Proof bounds;
  const auto undecided = [&](const Error& fault) {
    Json json = error_json(fault);
    add_proof(json, bounds, std::nullopt);
    return json;
  };
  try {
    const auto from_tables = [&] { return inquire(inquiry, position, asked); };
    return answer_json(inquiry.variant(), valuer.answer(position, asked, from_tables, bounds));
  } catch (const MissingTable& fault) {
    return undecided(fault);
  } catch (const LimitExceeded& fault) {
    return undecided(fault);
  }
}

bool is_ending(Material material) { return material.mover.size() > 0 && material.waiter.size() > 0; }

/// Builds the distances if they are cheap. Returns null, or else the error that says how to build them.
Json try_for_distances(const Inquiry& inquiry, Material material) {
  if (!is_ending(material) || inquiry.tablebase.has({material, Metric::dtw})) return nullptr;
  // Even pricing the build would open every table behind this one.
  if (material.piece_count() > most_pieces_with_distances && inquiry.is_remote(material)) {
    return error_json(Refusal(404, "not_hosted", "this site has the results of this ending, but not its distances"));
  }
  try {
    inquiry.require({material, Metric::dtw});
    return nullptr;
  } catch (const TablesNeeded& fault) {
    return error_json(fault);
  } catch (const LimitExceeded& fault) {
    return error_json(fault);
  }
}

Json rated_view(const Inquiry& inquiry, const Position& position) {
  Json missing = try_for_distances(inquiry, Material::of(position));
  const Answer answer = inquire(inquiry, position, {.moves = true});
  Json view = answer_json(inquiry.variant(), answer);
  for (std::size_t i = 0; i < answer.moves->size(); ++i) {
    add_routes(view["moves"][i], inquiry.variant(), position, (*answer.moves)[i].move);
  }
  view["missing"] = std::move(missing);
  return view;
}

/// A capture is played out first, so the first table found missing may be only one of several smaller ones.
/// The position's own ending includes them all.
Json whole_need(const Inquiry& inquiry, Material material, const MissingTable& first) {
  Inquiry asking = inquiry;
  asking.may_build = false;
  try {
    if (material.piece_count() <= max_pieces) asking.require({material, Metric::wdl});
  } catch (const TablesNeeded& own) {
    if (!own.command.empty()) return error_json(own);
  } catch (const LimitExceeded&) {
    return error_json(first);
  }
  return error_json(first);
}

Json fens_along(const Variant& variant, Position at, std::span<const Move> moves) {
  Json fens = Json::array();
  for (const Move& move : moves) {
    at = play(at, move);
    fens.push_back(to_fen(variant, at));
  }
  return fens;
}

/// The legal moves alone, so that one may play on towards the tables.
Json unrated_view(const Variant& variant, const Position& position, Json missing) {
  const auto unrated = [&](const Position& at) {
    return Json{{"fen", to_fen(variant, at)}, {"wdl", nullptr}, {"dtw", nullptr}, {"dtc", nullptr}};
  };
  Json view = unrated(position);
  add_proof(view, {}, std::nullopt);
  view["moves"] = Json::array();
  view["missing"] = std::move(missing);
  // On a crowded board the captures could branch for ever.
  if (position.piece_count() > 2 * max_pieces) return view;
  for (const Move& move : legal_moves(variant, position)) {
    Json entry{{"move", move_text(variant, position, move)}};
    entry.update(unrated(play(position, move)));
    entry["only_move"] = false;
    add_routes(entry, variant, position, move);
    view["moves"].push_back(std::move(entry));
  }
  return view;
}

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

Json variants_body(const Collection& collection) {
  const Variant& home = collection.options().home;
  Json variants = Json::array();
  const auto add = [&](const Variant& variant) {
    variants.push_back({{"name", variant.name()},
                        {"squares", variant.board().square_count()},
                        {"start", to_fen(variant, variant.start())}});
  };
  add(home);
  for (const char* suffix : {"", "-losing"}) {
    for (const std::string& name : variant_names()) {
      if (name + suffix != home.name()) add(variant_named(name + suffix));
    }
  }
  return {{"default", home.name()},
          {"variants", std::move(variants)},
          {"limits",
           {{"batch_size", max_batch_size},
            {"body_bytes", max_body_bytes},
            {"build_cpu_seconds", collection.options().on_demand.max_cpu_seconds}}}};
}

Json building_body(const Collection& collection) {
  const std::optional<BuildState> state = collection.building();
  if (!state) return {{"building", nullptr}};
  const Progress& progress = state->progress;
  return {{"building",
           {{"variant", state->variant},
            {"material", name_of(progress.table.material)},
            {"positions", progress.positions},
            {"total", progress.total},
            {"seconds_left", progress.seconds_left}}}};
}

Json probe_body(const Inquiry& inquiry, const Position& position, bool with_moves, const ProofTerms& terms) {
  Valuer valuer(inquiry.tablebase, terms);
  return valued(inquiry, valuer, position, {.moves = with_moves});
}

Json batch_body(const Inquiry& inquiry, std::string_view request, const ProofTerms& terms) {
  Valuer valuer(inquiry.tablebase, terms);
  return batch_body(request, [&](const std::string& fen, bool with_moves) {
    return valued(inquiry, valuer, parse_fen(inquiry.variant(), fen), {.moves = with_moves});
  });
}

Json batch_body(std::string_view request, const std::function<Json(const std::string& fen, bool with_moves)>& answer) {
  const Json batch = parse_batch(request);
  const bool with_moves = batch.value("moves", false);
  Json results = Json::array();
  for (const Json& fen : batch["fens"]) {
    try {
      results.push_back(answer(fen.get<std::string>(), with_moves));
      if (results.back().contains("error")) results.back()["input"] = fen;
    } catch (const Error& fault) {
      if (is_a<OutOfTime>(fault) || is_a<Cancelled>(fault)) throw;
      results.push_back({{"input", fen}});
      results.back().update(error_json(fault));
    }
  }
  return {{"results", std::move(results)}};
}

Json line_body(const Inquiry& inquiry, const Position& position) {
  const Answer answer = inquire(inquiry, position, {.line = true});
  Json json = answer_json(inquiry.variant(), answer);
  json["fens"] = fens_along(inquiry.variant(), position, answer.line->moves);
  return json;
}

Json advice_body(const Inquiry& inquiry, const Position& position) {
  const std::vector<Move> moves = inquiry.answer([&] {
    if (inquiry.tablebase.wdl(position) != Outcome::draw) return headway_line(inquiry.tablebase, position);
    return std::vector<Move>{*most_testing_move(inquiry.tablebase, position)};
  });
  return {{"fen", to_fen(inquiry.variant(), position)},
          {"line", line_text(inquiry.variant(), position, moves)},
          {"fens", fens_along(inquiry.variant(), position, moves)}};
}

Json solution_body(const Inquiry& inquiry, const Position& position) {
  const auto answer = [&](const auto& question) { return inquiry.answer(question); };
  Json json = solution_json(inquiry.variant(), solution_on_demand(inquiry.tablebase, position, answer));
  json["fen"] = to_fen(inquiry.variant(), position);
  return json;
}

Json exercise_body(const Inquiry& inquiry, const ExerciseOrder& order) {
  const std::optional<Position> position = find_exercise(inquiry, order);
  if (!position) throw Refusal(404, "not_found", "no such exercise was found; try another goal, difficulty or ending");
  return {{"fen", to_fen(inquiry.variant(), *position)}};
}

Json view_body(const Inquiry& inquiry, const Position& position) {
  Json view;
  try {
    view = rated_view(inquiry, position);
  } catch (const MissingTable& fault) {
    view = unrated_view(inquiry.variant(), position, whole_need(inquiry, Material::of(position), fault));
  } catch (const LimitExceeded& fault) {
    view = unrated_view(inquiry.variant(), position, error_json(fault));
  }
  const Material material = Material::of(position);
  view["material"] = is_ending(material) ? Json(name_of(material)) : Json();
  return view;
}

Json map_body(const Inquiry& inquiry, const Position& position, Square square) {
  const auto marks = inquiry.answer([&] { return square_map(inquiry.tablebase, position, square); });
  return {{"fen", to_fen(inquiry.variant(), position)},
          {"square", square_name(inquiry.variant(), square)},
          {"squares", marks_json(inquiry.variant(), marks)}};
}

Json stats_body(const Inquiry& inquiry, Material material) {
  return stats_json(inquiry.variant(), inquiry.answer([&] { return MaterialStats(inquiry.tablebase, material); }));
}

Json all_stats_body(const Inquiry& inquiry) {
  Json materials = Json::array();
  for (const Material material : inquiry.tablebase.materials()) materials.push_back(stats_body(inquiry, material));
  return {{"materials", std::move(materials)}};
}

Json classics_body(const Inquiry& inquiry) {
  static const std::vector<Classic> all = classic_positions();
  const Variant& variant = inquiry.variant();
  Json classics = Json::array();
  for (const Classic& classic : all) {
    // By source and not by name, which house rules may have taken.
    if (classic.variant != variant.source()) continue;
    const Position position = parse_fen(variant, classic.fen);
    const std::optional<Outcome> wdl =
        inquiry.is_remote(Material::of(position)) ? std::nullopt : inquiry.tablebase.find_wdl(position);
    classics.push_back({{"name", classic.name},
                        {"source", classic.source},
                        {"fen", classic.fen},
                        {"claimed", name_of(classic.wdl)},
                        {"correction", classic.correction.empty() ? Json() : Json(classic.correction)},
                        {"wdl", wdl ? Json(name_of(*wdl)) : Json()}});
  }
  return {{"classics", std::move(classics)}};
}

}  // namespace crownhead::explorer
