#pragma once

#include <exception>
#include <string_view>

#include "analysis/training/exercise.hpp"
#include "explorer/collection.hpp"
#include "oracle/answer_json.hpp"

// The bodies of the API's replies, one function for each path.

namespace crownhead::explorer {

/// What one request asks with.
struct Inquiry {
  Collection& collection;
  const Variant& variant;
  std::string draw_rules;  ///< the request's choice, which may be "auto"
  Oracles oracles;         ///< under that choice, and within the request's budget
};

/// A request's position, and the oracle of the draw rules that hold for it.
struct Subject {
  Subject(Inquiry& inquiry, std::string_view fen)
      : oracle(inquiry.oracles.for_fen(inquiry.variant, fen)), state(parse_fen(oracle.referee(), fen)) {}

  Oracle& oracle;
  GameState state;
};

/// A request that fails with a status and a code of its own.
struct Refusal : InvalidInput {
  Refusal(int http_status, const char* error_code, const std::string& message)
      : InvalidInput(message), status(http_status), code(error_code) {}

  int status;
  const char* code;
};

/// The one map from exceptions to errors: `error`, `code`, `status`, and for missing tables how to build them.
[[nodiscard]] Json error_json(const std::exception& fault);

/// How many tables of results the variant has, with and without draw rules. A page that sees it grow knows more is
/// decided.
[[nodiscard]] std::size_t table_count(const Inquiry& inquiry);

[[nodiscard]] Json variants_body(const Collection& collection, std::string_view draw_rules);
[[nodiscard]] Json building_body(Collection& collection);

// These three are errors too if a part of the question has no answer, and then hold all that is known.
[[nodiscard]] Json probe_body(const Subject& subject, bool with_moves);
[[nodiscard]] Json line_body(const Subject& subject);
[[nodiscard]] Json solution_body(const Subject& subject);

[[nodiscard]] Json batch_body(Inquiry& inquiry, std::string_view request);
[[nodiscard]] Json view_body(const Inquiry& inquiry, const Subject& subject);
/// What one more turn of the server's prover has made certain, and apart from that, a brief search's guess.
[[nodiscard]] Json proof_body(const Inquiry& inquiry, const Subject& subject);
[[nodiscard]] Json map_body(const Subject& subject, Square square);
[[nodiscard]] Json advice_body(const Subject& subject);
[[nodiscard]] Json exercise_body(Inquiry& inquiry, const ExerciseOrder& order);
[[nodiscard]] Json offers_body(Inquiry& inquiry, Material material);
[[nodiscard]] Json explanation_body(Inquiry& inquiry, Material material);
[[nodiscard]] std::string heat_body(Inquiry& inquiry, Material material, std::string_view pieces);
[[nodiscard]] Json practice_body(Inquiry& inquiry, std::string_view request, Colour pupil);
[[nodiscard]] Json stats_body(Inquiry& inquiry, Material material);
[[nodiscard]] Json all_stats_body(Inquiry& inquiry);
[[nodiscard]] Json classics_body(Inquiry& inquiry);

}  // namespace crownhead::explorer
