#include "explorer/api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "analysis/statistics/square_map.hpp"
#include "crownhead/analysis/filter.hpp"
#include "crownhead/notation/square_names.hpp"
#include "explorer/board_json.hpp"
#include "explorer/book_endpoints.hpp"
#include "explorer/endpoints.hpp"
#include "explorer/lidraughts.hpp"
#include "page_files.hpp"
#include "platform/text.hpp"

namespace crownhead::explorer {
namespace {

struct NeedsLongWork : std::exception {};

Reply json_reply(const Json& body, int status = 200) { return {status, json_text(body) + '\n'}; }

void hide_paths(const Collection& collection, Json& json) {
  for (auto member = json.begin(); json.is_structured() && member != json.end(); ++member) {
    const bool is_message =
        json.is_object() && member->is_string() && (member.key() == "error" || member.key() == "command");
    is_message ? void(*member = collection.without_paths(member->get<std::string>())) : hide_paths(collection, *member);
  }
}

/// For a body that may have errors in it. One that is an error has its own status.
Reply body_reply(const Collection& collection, Json body) {
  hide_paths(collection, body);
  return json_reply(body, body.value("status", 200));
}

/// What follows /api/VARIANT in a path.
std::string_view topic_of(std::string_view path) {
  constexpr std::string_view api = "/api/";
  return path.starts_with(api) ? path.substr(std::min(path.find('/', api.size()), path.size())) : "";
}

Reply not_found(const Call& call) {
  return error_reply(404, "not_found",
                     fmt::format("there is nothing at {}; /api/openapi.json lists the paths", excerpt(call.path)));
}

Reply wrong_method(const Call& call, const char* allowed) {
  Reply reply = error_reply(405, "method_not_allowed", fmt::format("{} takes {}", excerpt(call.path), allowed));
  reply.allow = allowed;
  return reply;
}

std::optional<std::string> parameter(const Call& call, const std::string& name) {
  if (call.parameters.count(name) > 1) throw InvalidInput(fmt::format("the parameter {} is given twice", name));
  const auto found = call.parameters.find(name);
  return found == call.parameters.end() ? std::nullopt : std::optional(found->second);
}

std::string needed_parameter(const Call& call, const std::string& name) {
  std::optional<std::string> text = parameter(call, name);
  if (!text) throw InvalidInput(fmt::format("the parameter {} is missing", name));
  return std::move(*text);
}

bool switch_parameter(const Call& call, const std::string& name, bool usual) {
  const std::optional<std::string> text = parameter(call, name);
  if (text && text != "true" && text != "false") {
    throw InvalidInput(fmt::format("the parameter {} is true or false, not {}", name, excerpt(*text)));
  }
  return text ? text == "true" : usual;
}

/// What a path does about a position that no table has, unless the request gives a time.
enum class Searching : std::uint8_t { never, on_request, briefly, in_turns };

Searching searching_at(const Call& call, std::string_view topic) {
  if (topic == "/proof") return Searching::in_turns;
  if (topic == "/view" || (topic.empty() && call.method == "POST")) return Searching::on_request;
  const bool searches = topic.empty() || topic == "/line" || topic == "/solution" || topic.starts_with("/book");
  return searches ? Searching::briefly : Searching::never;
}

double seconds_from(const std::string& text, double most) {
  const double seconds = parse_decimal(text).value_or(-1);
  if (seconds >= 0 && seconds <= most) return seconds;
  throw InvalidInput(
      fmt::format("the parameter prove is from 0 to {} seconds on this server, not {}", most, excerpt(text)));
}

Budget budget_of(const CollectionOptions& options, const Call& call, Searching searching) {
  constexpr double seconds_a_turn = 1.5;
  Budget budget = options.budget;
  budget.deadline = call.deadline;
  budget.stop = call.stop;
  budget.proof_memory = std::size_t{48} << 20;  // within what the server allows for an answer
  budget.proof_seconds = 0;
  if (!switch_parameter(call, "build", true)) budget.max_cpu_seconds = 0;
  if (const std::optional<std::string> text = parameter(call, "prove")) {
    if (searching == Searching::never) throw InvalidInput(fmt::format("{} does not take prove", excerpt(call.path)));
    budget.proof_seconds = seconds_from(*text, options.proof_seconds);
  } else if (searching == Searching::in_turns) {
    budget.proof_seconds = std::min(seconds_a_turn, options.proof_seconds);
  } else if (searching == Searching::briefly && options.proof_seconds > 0 && budget.max_cpu_seconds > 0) {
    budget.proof_seconds.reset();
  }
  if (budget.proof_seconds > 0) budget.threads = 1;  // one request's search must not take every core
  return budget;
}

const char* content_type_of(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return name.ends_with(".json") ? "application/json" : "text/plain; charset=utf-8";
}

Reply file_reply(const Call& call, std::string_view name) {
  const auto files = page_files();
  const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
  return file == files.end() ? not_found(call) : Reply{200, std::string(file->contents), content_type_of(name)};
}

Reply diagram_reply(const Subject& subject, const Call& call) {
  const Tablebase& tablebase = subject.oracle.tablebase();
  DiagramOptions options{.flipped = switch_parameter(call, "flip", false),
                         .square_names = switch_parameter(call, "names", true)};
  if (const std::optional<std::string> name = parameter(call, "square")) {
    const Square square = parse_square(tablebase.variant(), *name);
    options.marks = subject.oracle.on_demand().answer([&] { return square_map(tablebase, subject.state, square); });
    options.caption = map_caption(tablebase.referee(), subject.state.position, square);
  }
  return {200, svg_diagram(tablebase.variant(), subject.state.position, options), "image/svg+xml"};
}

std::uint64_t number_parameter(const Call& call, const std::string& name, std::optional<std::uint64_t> usual = {}) {
  if (usual && !parameter(call, name)) return *usual;
  const std::string text = needed_parameter(call, name);
  std::uint64_t number = 0;
  const auto [rest, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc{} || rest != text.data() + text.size()) {
    throw InvalidInput(fmt::format("the parameter {} is a whole number, not {}", name, excerpt(text)));
  }
  return number;
}

ExerciseOrder exercise_order(const Variant& variant, const Call& call) {
  return {parse_material(variant, needed_parameter(call, "material")), parse_outcome(needed_parameter(call, "goal")),
          parse_difficulty(needed_parameter(call, "difficulty")), number_parameter(call, "seed")};
}

Reply book_reply(const Inquiry& inquiry, const Call& call, std::string_view topic) {
  if (topic == "/book") {
    return json_reply(book_body(inquiry, call.body, number_parameter(call, "skip", 0),
                                number_parameter(call, "limit", max_book_bytes)));
  }
  if (topic == "/book/game") return json_reply(game_body(inquiry, call.body, number_parameter(call, "game")));
  if (topic == "/book/annotated") return {200, annotated_body(inquiry, call.body), content_type_of(".pdn")};
  if (topic == "/book/booklet") {
    return {200, booklet_body(inquiry, call.body, parameter(call, "title").value_or("Problems")),
            content_type_of(".html")};
  }
  if (topic == "/book/exercises") {
    return {200, sheet_body(inquiry, call.body, parameter(call, "title").value_or("Exercises")),
            content_type_of(".html")};
  }
  return not_found(call);
}

/// `topic` is what follows /api/VARIANT in the path.
Reply variant_reply(Inquiry& inquiry, const Call& call, std::string_view topic) {
  const Variant& variant = inquiry.variant;
  if (topic.starts_with("/book")) return book_reply(inquiry, call, topic);  // its games may be of other variants
  const Referee& referee = inquiry.oracles.for_positions(variant).referee();
  const auto subject = [&] { return Subject(inquiry, needed_parameter(call, "fen")); };
  const auto material = [&] { return parse_material(variant, needed_parameter(call, "material")); };
  if (topic.empty())
    return body_reply(inquiry.collection,
                      call.method == "POST" ? batch_body(inquiry, call.body) : probe_body(subject(), true));
  if (topic == "/line") return body_reply(inquiry.collection, line_body(subject()));
  if (topic == "/solution") return body_reply(inquiry.collection, solution_body(subject()));
  if (topic == "/advice") return json_reply(advice_body(subject()));
  if (topic == "/exercise") return json_reply(exercise_body(inquiry, exercise_order(variant, call)));
  if (topic == "/exercises") return json_reply(offers_body(inquiry, material()));
  if (topic == "/explain") return json_reply(explanation_body(inquiry, material()));
  if (topic == "/heat") return {200, heat_body(inquiry, material(), needed_parameter(call, "by")), "image/svg+xml"};
  if (topic == "/practice")
    return json_reply(practice_body(inquiry, call.body, parse_colour(needed_parameter(call, "side"))));
  if (topic == "/proof") return json_reply(proof_body(inquiry, subject()));
  if (topic == "/view") return body_reply(inquiry.collection, view_body(inquiry, subject()));
  if (topic == "/map") return json_reply(map_body(subject(), parse_square(variant, needed_parameter(call, "square"))));
  if (topic == "/diagram") return diagram_reply(subject(), call);
  if (topic == "/board") return json_reply(board_json(referee));
  if (topic == "/classics") return json_reply(classics_body(inquiry));
  if (topic == "/stats") return json_reply(all_stats_body(inquiry));
  if (constexpr std::string_view stats = "/stats/"; topic.starts_with(stats)) {
    return json_reply(stats_body(inquiry, parse_material(variant, topic.substr(stats.size()))));
  }
  return not_found(call);
}

const Variant& variant_at(Collection& collection, std::string_view name) {
  try {
    return collection.variant(name);
  } catch (const InvalidVariant& fault) {
    throw Refusal(404, "unknown_variant", fault.what());
  }
}

Oracles oracles_for(Collection& collection, const Call& call, const std::string& draw_rules, Searching searching,
                    bool only_tables) {
  Budget budget = budget_of(collection.options(), call, searching);
  if (only_tables) budget.before_long_work = [] { throw NeedsLongWork(); };
  return {collection.library(), std::move(budget), draw_rules};
}

/// Under the draw rules of that site, where a variant has them.
Reply lidraughts_reply(Collection& collection, const Call& call, std::string_view key, bool only_tables) {
  const BuildWatch::Scope scope(collection.watch());
  const Variant& variant = variant_at(collection, variant_of_lidraughts(key));
  const std::string rules =
      parameter(call, "draw_rules").value_or(built_in_draw_rules(variant, "lidraughts") ? "lidraughts" : "auto");
  Inquiry inquiry{collection, variant, rules, oracles_for(collection, call, rules, Searching::never, only_tables)};
  return json_reply(lidraughts_body({inquiry, needed_parameter(call, "fen")}));
}

Reply route(Collection& collection, const Call& call, bool only_tables) {
  constexpr std::string_view api = "/api/";
  const std::string_view path = call.path;
  const std::string_view rest = path.starts_with(api) ? path.substr(api.size()) : "";
  const std::string_view variant = rest.substr(0, rest.find('/'));
  const std::string_view topic = topic_of(path);
  const bool of_variant = !rest.empty() && rest != "variants" && rest != "building" && rest != "openapi.json";
  const bool needs_body = of_variant && (topic == "/book" || topic.starts_with("/book/") || topic == "/practice");
  const bool takes_body = needs_body || (of_variant && topic.empty());
  if (call.method == "POST" ? !takes_body : needs_body || (call.method != "GET" && call.method != "HEAD")) {
    return wrong_method(call, needs_body ? "POST" : takes_body ? "GET, HEAD, POST" : "GET, HEAD");
  }
  const std::string draw_rules = parameter(call, "draw_rules").value_or(collection.options().draw_rules);
  require_rule_choice(draw_rules);
  if (constexpr std::string_view panel = "/lidraughts/"; path.starts_with(panel))
    return lidraughts_reply(collection, call, path.substr(panel.size()), only_tables);
  if (of_variant) {
    const BuildWatch::Scope scope(collection.watch());
    const Variant& asked = variant_at(collection, variant);
    Inquiry inquiry{collection, asked, draw_rules,
                    oracles_for(collection, call, draw_rules, searching_at(call, topic), only_tables)};
    inquiry.oracles.budget().require_time();
    return variant_reply(inquiry, call, topic);
  }
  if (rest == "variants") return json_reply(variants_body(collection, draw_rules));
  if (rest == "building") return json_reply(building_body(collection));
  if (!rest.empty()) return file_reply(call, rest);
  if (!path.starts_with('/')) return not_found(call);
  return file_reply(call, path == "/" ? "index.html" : path.substr(1));
}

}  // namespace

Reply respond(Collection& collection, const Call& call) {
  try {
    return route(collection, call, false);
  } catch (const std::exception& fault) {
    return body_reply(collection, error_json(fault));
  }
}

std::optional<Reply> respond_from_tables(Collection& collection, const Call& call) {
  try {
    return route(collection, call, true);
  } catch (const NeedsLongWork&) {
    return std::nullopt;
  } catch (const std::exception& fault) {
    return body_reply(collection, error_json(fault));
  }
}

std::size_t body_limit_at(std::string_view path) {
  return topic_of(path).starts_with("/book") ? max_book_bytes : max_body_bytes;
}

Lane lane_of(const Call& call) {
  const std::string_view topic = topic_of(call.path);
  if (topic == "/proof") return Lane::proof;
  if (topic.starts_with("/book")) return Lane::lengthy;
  constexpr std::array takes_a_while{"/solution", "/exercise", "/exercises", "/advice", "/explain", "/heat"};
  return std::ranges::count(takes_a_while, topic) > 0 ? lane_for_long_work(call) : Lane::look_up;
}

Lane lane_for_long_work(const Call& call) {
  return call.method == "POST" || call.parameters.contains("prove") ? Lane::lengthy : Lane::brief;
}

Reply error_reply(int status, std::string_view code, std::string_view message) {
  return json_reply({{"error", message}, {"code", code}, {"status", status}}, status);
}

}  // namespace crownhead::explorer
