#include "cli/answer_lines.hpp"

#include <fmt/format.h>

#include "analysis/solutions/solution_json.hpp"
#include "cli/input.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"

#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

/// A spreadsheet takes a cell that begins with anything but a letter for a formula, a number or a date if it can.
std::string csv_text_cell(std::string_view text) {
  const std::string shown = printable(text, max_fen_length);
  const bool begins_with_letter = !shown.empty() && (shown[0] | 0x20) >= 'a' && (shown[0] | 0x20) <= 'z';
  std::string cell = begins_with_letter || shown.empty() ? "\"" : "\"'";
  for (const char c : shown) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

/// Numbered, so that a line of one move is no date to a spreadsheet.
std::string line_in_a_row(const Variant& variant, const Answer& answer) {
  return fmt::to_string(fmt::join(numbered_line_text(variant, answer.state.position, answer.line->moves), " "));
}

void append_plies(std::string& text, std::string_view before, std::optional<Plies> plies, std::string_view none) {
  text += before;
  if (!plies) {
    text += none;
    return;
  }
  const fmt::format_int digits(plies->count);
  text.append(digits.data(), digits.size());
}

}  // namespace

AnswerLines::AnswerLines(LineFormat format, Question question, bool proofs)
    : format_(format), question_(question), proof_columns_(proofs), colour_(use_colour()) {
  if (format != LineFormat::csv) return;
  print_line(fmt::format("fen,wdl,dtw,dtc,{}{}input,error{},wdl_without_rules,rule,plies_to_spare,draw_rules",
                         question.moves ? "moves," : "", question.line ? "line," : "",
                         proofs ? ",source,at_least,at_most" : ""));
}

void AnswerLines::print(const Referee& referee, const SolvedAnswer& solved) {
  const Answer& answer = solved.answer;
  const bool is_simple =
      !answer.moves && !answer.line && !answer.proved_by && !solved.solution && !referee.rules().any();
  if (format_ == LineFormat::json && !is_simple) return print_json(answer_json(referee, solved));
  text_.clear();
  switch (format_) {
    case LineFormat::text: add_text(referee, answer); break;
    case LineFormat::json: add_json(referee, answer); break;
    case LineFormat::csv: add_csv(referee, answer); break;
  }
  print_line(text_);
}

void AnswerLines::print_refusal(std::string_view input, std::string_view cause) {
  if (format_ == LineFormat::text) return print_line(fmt::format("{:28}  no answer", excerpt(input)));
  if (format_ == LineFormat::json) return print_json({{"input", input}, {"error", cause}});
  print_line(std::string(4 + (question_.moves ? 1 : 0) + (question_.line ? 1 : 0), ',') + csv_text_cell(input) + ',' +
             csv_text_cell(cause) + std::string(proof_columns_ ? 7 : 4, ','));
}

void AnswerLines::print_refusal(std::string_view input, const Referee& referee, const Answer& answer) {
  if (format_ == LineFormat::json) {
    Json json{{"input", input}};
    json.update(answer_json(referee, answer));
    return print_json(json);
  }
  text_.clear();
  if (format_ == LineFormat::csv) {
    add_csv(referee, answer, input);
  } else {
    text_ = fmt::format("{:28}  no answer {}", to_fen(referee, answer.state), rules_text(referee.rules()));
    if (answer.proof != Proof{}) text_.append("; ").append(proof_text(answer.proof));
    if (answer.without_rules) text_ += fmt::format("; a {} without them", name_of(answer.without_rules->wdl));
  }
  print_line(text_);
}

void AnswerLines::add_text(const Referee& referee, const Answer& answer) {
  constexpr std::size_t fen_width = 30;
  const Value& value = *answer.value;
  text_ += to_fen(referee, answer.state);
  text_.resize(std::max(text_.size() + 2, fen_width), ' ');
  text_ += colour_ ? coloured(name_of(value.wdl), value.wdl) : std::string(name_of(value.wdl));
  if (value.dtw) append_plies(text_, "  dtw ", value.dtw, "");
  if (value.dtc) append_plies(text_, "  dtc ", value.dtc, "");
  if (value.plies_to_spare) append_plies(text_, "  to spare ", value.plies_to_spare, "");
  if (answer.rule) text_.append("  by the ").append(name_of(*answer.rule));
  if (answer.source == ValueSource::search) text_ += "  by search";
  text_.append("  rules ").append(referee.rules().name);
  if (answer.moves) text_ += "  moves: " + moves_in_a_row(referee.variant(), answer.state.position, *answer.moves);
  if (answer.line && !answer.line->moves.empty()) text_ += "  line: " + line_in_a_row(referee.variant(), answer);
}

// The same as answer_json gives, many times faster. A canonical FEN has nothing to escape.
void AnswerLines::add_json(const Referee& referee, const Answer& answer) {
  const Value& value = *answer.value;
  text_.append(R"({"fen":")").append(to_fen(referee, answer.state));
  text_.append(R"(","wdl":")").append(name_of(value.wdl));
  append_plies(text_, R"(","dtw":)", value.dtw, "null");
  append_plies(text_, R"(,"dtc":)", value.dtc, "null");
  text_.append(R"(,"source":")").append(name_of(*answer.source));
  text_.append(R"(","at_least":")").append(name_of(value.wdl));
  text_.append(R"(","at_most":")").append(name_of(value.wdl)).append(R"(","draw_rules":"none"})");
}

void AnswerLines::add_csv(const Referee& referee, const Answer& answer, std::string_view input) {
  const Value value = answer.value.value_or(Value{});
  const auto add_cell = [&](const auto& named) { text_.append(",").append(named ? name_of(*named) : ""); };
  text_.append("\"").append(to_fen(referee, answer.state)).append("\"");
  add_cell(answer.proof.outcome());
  append_plies(text_, ",", value.dtw, "");
  append_plies(text_, ",", value.dtc, "");
  if (question_.moves)
    text_ += answer.moves ? ",\"" + moves_in_a_row(referee.variant(), answer.state.position, *answer.moves) + '"' : ",";
  if (question_.line) text_ += answer.line ? ",\"" + line_in_a_row(referee.variant(), answer) + '"' : ",";
  text_ += answer.obstacle ? ',' + csv_text_cell(input) + ',' + csv_text_cell(answer.obstacle->text) : ",,";
  if (proof_columns_) {
    add_cell(answer.source);
    text_ += fmt::format(",{},{}", name_of(answer.proof.at_least), name_of(answer.proof.at_most));
  }
  add_cell(answer.without_rules ? std::optional(answer.without_rules->wdl) : std::nullopt);
  add_cell(answer.rule);
  append_plies(text_, ",", value.plies_to_spare, "");
  text_.append(",").append(referee.rules().name);
}

}  // namespace crownhead::cli
