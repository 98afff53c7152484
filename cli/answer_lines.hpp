#pragma once

#include "cli/answer.hpp"

// Answers as one line each, for long runs of positions.

namespace crownhead::cli {

enum class LineFormat : std::uint8_t { text, json, csv };

class AnswerLines {
 public:
  /// Prints a CSV's header. With `proofs` it gets columns for the source and the bounds.
  AnswerLines(LineFormat format, Question question, bool proofs);

  void print(const Referee& referee, const SolvedAnswer& solved);

  /// For an input that cannot be read, or one whose answer has an obstacle. Text says only what is known, and leaves
  /// the cause to standard error.
  void print_refusal(std::string_view input, std::string_view cause);
  void print_refusal(std::string_view input, const Referee& referee, const Answer& answer);

 private:
  void add_text(const Referee& referee, const Answer& answer);
  void add_json(const Referee& referee, const Answer& answer);
  void add_csv(const Referee& referee, const Answer& answer, std::string_view input = {});

  LineFormat format_;
  Question question_;
  bool proof_columns_;
  bool colour_;
  std::string text_;
};

}  // namespace crownhead::cli
