#pragma once

#include "cli/answer.hpp"

// Answers as one line each, for long runs of positions.

namespace crownhead::cli {

enum class LineFormat : std::uint8_t { text, json, csv };

class AnswerLines {
 public:
  /// Prints a CSV's header. `moves` and `line` say whether the answers will have them, and `ruled` the same
  /// of draw rules. With `proofs` a CSV gets columns for the source and the bounds.
  AnswerLines(const Variant& variant, LineFormat format, bool moves, bool line, bool ruled, bool proofs);

  void print(const Answer& answer);
  /// `position` is given if the input was read, but has no value.
  /// Text says only that there is no answer, and leaves the cause to standard error.
  void print_refusal(std::string_view input, std::string_view cause, const std::optional<Position>& position,
                     Proof bounds);

 private:
  void add_text(const Answer& answer);
  void add_json(const Answer& answer);
  void add_csv(const Answer& answer);

  const Variant& variant_;
  LineFormat format_;
  bool ruled_;
  int extra_columns_;
  bool proof_columns_;
  bool colour_;
  std::string text_;
};

}  // namespace crownhead::cli
