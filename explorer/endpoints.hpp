#pragma once

#include <exception>
#include <string_view>

#include "oracle/answer_json.hpp"
#include "explorer/collection.hpp"
#include "explorer/exercise.hpp"

// The bodies of the API's replies, one function for each path.

namespace crownhead::explorer {

/// Distances of up to this many pieces are worth trying for, whatever else is asked.
inline constexpr int most_pieces_with_distances = 5;

/// A request that fails with a status and a code of its own.
struct Refusal : InvalidInput {
  Refusal(int http_status, const char* error_code, const std::string& message)
      : InvalidInput(message), status(http_status), code(error_code) {}

  int status;
  const char* code;
};

/// The one map from exceptions to errors: `error`, `code`, `status`, and for missing tables how to build them.
[[nodiscard]] Json error_json(const std::exception& fault);

[[nodiscard]] Json variants_body(const Collection& collection);
[[nodiscard]] Json building_body(const Collection& collection);
/// An error, with the bounds that were proved, if nothing decides the position.
[[nodiscard]] Json probe_body(const Inquiry& inquiry, const Position& position, bool with_moves,
                              const ProofTerms& terms);
[[nodiscard]] Json batch_body(const Inquiry& inquiry, std::string_view request, const ProofTerms& terms);
[[nodiscard]] Json batch_body(std::string_view request,
                              const std::function<Json(const std::string& fen, bool with_moves)>& answer);
[[nodiscard]] Json line_body(const Inquiry& inquiry, const Position& position);
[[nodiscard]] Json advice_body(const Inquiry& inquiry, const Position& position);
[[nodiscard]] Json solution_body(const Inquiry& inquiry, const Position& position);
[[nodiscard]] Json exercise_body(const Inquiry& inquiry, const ExerciseOrder& order);
[[nodiscard]] Json view_body(const Inquiry& inquiry, const Position& position);
[[nodiscard]] Json map_body(const Inquiry& inquiry, const Position& position, Square square);
[[nodiscard]] Json stats_body(const Inquiry& inquiry, Material material);
[[nodiscard]] Json all_stats_body(const Inquiry& inquiry);
[[nodiscard]] Json classics_body(const Inquiry& inquiry);

}  // namespace crownhead::explorer
