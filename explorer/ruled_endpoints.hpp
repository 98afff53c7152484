#pragma once

#include "oracle/answer_json.hpp"
#include "analysis/ruled_answer.hpp"
#include "explorer/collection.hpp"

namespace crownhead::explorer {

/// The bodies of those replies that can be under draw rules. For one request.
class RuledInquiry {
 public:
  RuledInquiry(const Inquiry& inquiry, const DrawRules& rules);

  [[nodiscard]] Json answer_body(std::string_view fen, Asked asked);
  /// As view_body() without rules, and the counts that are left.
  [[nodiscard]] Json view_body(std::string_view fen);
  [[nodiscard]] Json stats_body(Material material);
  [[nodiscard]] Json all_stats_body();

 private:
  [[nodiscard]] Json unrated_body(const GameState& state, const std::exception& fault) const;

  const Inquiry& inquiry_;
  RuledTablebase tablebase_;
  RuledOnDemand builder_;
};

}  // namespace crownhead::explorer
