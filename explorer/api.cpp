#include "explorer/api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "analysis/statistics/square_map.hpp"
#include "crownhead/analysis/filter.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/square_names.hpp"
#include "explorer/board_json.hpp"
#include "explorer/book_endpoints.hpp"
#include "explorer/endpoints.hpp"
#include "explorer/proof_endpoint.hpp"
#include "explorer/ruled_endpoints.hpp"
#include "page_files.hpp"
#include "platform/text.hpp"

namespace crownhead::explorer {
namespace {

/// Bytes that are not UTF-8, as refused input may hold, become replacement characters.
Reply json_reply(const Json& body, int status = 200) {
  return {status, body.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'};
}

Reply fault_reply(const std::exception& fault) {
  const Json body = error_json(fault);
  return json_reply(body, body["status"].get<int>());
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

/// One thread, and memory within what the server allows for an answer.
ProofTerms proof_terms(const Collection& collection, const Inquiry& inquiry, const Call& call) {
  const double most = collection.options().proof_seconds;
  ProofTerms terms{.threads = 1, .most_memory = std::size_t{48} << 20};
  const std::optional<std::string> text = parameter(call, "prove");
  if (!text) {
    const bool may_build = inquiry.may_build && collection.options().on_demand.max_cpu_seconds > 0;
    if (most > 0 && may_build && call.method != "POST") terms.seconds.reset();
    return terms;
  }
  const char* const end = text->data() + text->size();
  const auto [rest, fault] = std::from_chars(text->data(), end, *terms.seconds);
  if (const bool in_range = terms.seconds >= 0 && terms.seconds <= most;
      !in_range || fault != std::errc{} || rest != end) {
    throw InvalidInput(
        fmt::format("the parameter prove is from 0 to {} seconds on this server, not {}", most, excerpt(*text)));
  }
  return terms;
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

Reply diagram_reply(const Inquiry& inquiry, const Call& call, const Position& position) {
  DiagramOptions options{.flipped = switch_parameter(call, "flip", false),
                         .square_names = switch_parameter(call, "names", true)};
  if (const std::optional<std::string> name = parameter(call, "square")) {
    const Square square = parse_square(inquiry.variant(), *name);
    options.marks = inquiry.answer([&] { return square_map(inquiry.tablebase, position, square); });
    options.caption = map_caption(inquiry.variant(), position, square);
  }
  return {200, svg_diagram(inquiry.variant(), position, options), "image/svg+xml"};
}

std::uint64_t number_parameter(const Call& call, const std::string& name) {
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

Reply book_reply(const BookInquiry& book, const Call& call, std::string_view topic) {
  if (call.method != "POST") return wrong_method(call, "POST");
  if (topic == "/book") return json_reply(book_body(book));
  if (topic == "/book/game") return json_reply(game_body(book, number_parameter(call, "game")));
  if (topic == "/book/annotated") return {200, annotated_body(book), content_type_of(".pdn")};
  if (topic == "/book/booklet") {
    return {200, booklet_body(book, parameter(call, "title").value_or("Problems")), content_type_of(".html")};
  }
  return not_found(call);
}

Reply ruled_reply(const Inquiry& inquiry, const Call& call, std::string_view topic, const std::string& set) {
  std::optional<DrawRules> rules;
  try {
    rules = load_draw_rules(inquiry.variant(), set);
  } catch (const InvalidVariant& fault) {
    throw InvalidInput(fault.what());  // the variant itself is known
  }
  RuledInquiry ruled(inquiry, *rules);
  if (call.method == "POST" && topic.empty()) {
    return json_reply(batch_body(
        call.body, [&](const std::string& fen, bool moves) { return ruled.answer_body(fen, {.moves = moves}); }));
  }
  if (call.method == "POST")
    throw InvalidInput(fmt::format("{} does not take draw_rules in a POST", excerpt(call.path)));
  if (topic.empty()) return json_reply(ruled.answer_body(needed_parameter(call, "fen"), {.moves = true}));
  if (topic == "/line") return json_reply(ruled.answer_body(needed_parameter(call, "fen"), {.line = true}));
  if (topic == "/view") return json_reply(ruled.view_body(needed_parameter(call, "fen")));
  if (topic == "/stats") return json_reply(ruled.all_stats_body());
  if (constexpr std::string_view stats = "/stats/"; topic.starts_with(stats)) {
    return json_reply(ruled.stats_body(parse_material(inquiry.variant(), topic.substr(stats.size()))));
  }
  throw InvalidInput(fmt::format("{} does not take draw_rules", excerpt(call.path)));
}

/// `topic` is what follows /api/VARIANT in the path.
Reply variant_reply(Collection& collection, const Inquiry& inquiry, const Call& call, std::string_view topic) {
  const Variant& variant = inquiry.variant();
  const auto position = [&] { return parse_fen(variant, needed_parameter(call, "fen")); };
  if (call.method == "POST") return json_reply(batch_body(inquiry, call.body, proof_terms(collection, inquiry, call)));
  if (topic.empty()) {
    const Json body = probe_body(inquiry, position(), true, proof_terms(collection, inquiry, call));
    return json_reply(body, body.value("status", 200));
  }
  if (topic == "/line") return json_reply(line_body(inquiry, position()));
  if (topic == "/advice") return json_reply(advice_body(inquiry, position()));
  if (topic == "/solution") return json_reply(solution_body(inquiry, position()));
  if (topic == "/exercise") return json_reply(exercise_body(inquiry, exercise_order(variant, call)));
  if (topic == "/proof") return json_reply(proof_body(collection, inquiry, position()));
  if (topic == "/view") return json_reply(view_body(inquiry, position()));
  if (topic == "/map") {
    return json_reply(map_body(inquiry, position(), parse_square(variant, needed_parameter(call, "square"))));
  }
  if (topic == "/diagram") return diagram_reply(inquiry, call, position());
  if (topic == "/board") return json_reply(board_json(variant));
  if (topic == "/classics") return json_reply(classics_body(inquiry));
  if (topic == "/stats") return json_reply(all_stats_body(inquiry));
  if (constexpr std::string_view stats = "/stats/"; topic.starts_with(stats)) {
    return json_reply(stats_body(inquiry, parse_material(variant, topic.substr(stats.size()))));
  }
  return not_found(call);
}

Reply route(Collection& collection, const Call& call) {
  constexpr std::string_view api = "/api/";
  const std::string_view path = call.path;
  const std::string_view rest = path.starts_with(api) ? path.substr(api.size()) : "";
  const std::string_view variant = rest.substr(0, rest.find('/'));
  const std::string_view topic = rest.substr(variant.size());
  const bool of_variant = !rest.empty() && rest != "variants" && rest != "building" && rest != "openapi.json";
  const std::string draw_rules = parameter(call, "draw_rules").value_or("none");
  if (of_variant && draw_rules != "none" && (call.method == "GET" || call.method == "HEAD" || call.method == "POST")) {
    return ruled_reply(collection.inquiry(variant, call.deadline, switch_parameter(call, "build", true)), call, topic,
                       draw_rules);
  }
  if (of_variant && (topic == "/book" || topic.starts_with("/book/"))) {
    const Inquiry usual = collection.inquiry(variant, call.deadline, switch_parameter(call, "build", true));
    return book_reply({collection, usual, call.body}, call, topic);
  }
  const bool takes_batch = of_variant && topic.empty();
  if (call.method != "GET" && call.method != "HEAD" && (call.method != "POST" || !takes_batch)) {
    return wrong_method(call, takes_batch ? "GET, HEAD, POST" : "GET, HEAD");
  }
  if (of_variant) {
    const bool may_build = switch_parameter(call, "build", true);
    return variant_reply(collection, collection.inquiry(variant, call.deadline, may_build), call, topic);
  }
  if (rest == "variants") return json_reply(variants_body(collection));
  if (rest == "building") return json_reply(building_body(collection));
  if (!rest.empty()) return file_reply(call, rest);
  if (!path.starts_with('/')) return not_found(call);
  return file_reply(call, path == "/" ? "index.html" : path.substr(1));
}

}  // namespace

Reply respond(Collection& collection, const Call& call) {
  try {
    return route(collection, call);
  } catch (const std::exception& fault) {
    return fault_reply(fault);
  }
}

Reply error_reply(int status, std::string_view code, std::string_view message) {
  return json_reply({{"error", message}, {"code", code}, {"status", status}}, status);
}

}  // namespace crownhead::explorer
