#include "cli/answer_lines.hpp"

#include <fmt/format.h>

#include "cli/input.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn_play.hpp"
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

/// "19-15 win 87, 23-18 draw"
std::string moves_in_a_row(const Variant& variant, const Answer& answer) {
  std::string text;
  if (answer.proved_moves) {
    for (const auto& [move, proof] : *answer.proved_moves) {
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", move_text(variant, answer.position, move),
                          proof_word(proof));
    }
    return text;
  }
  for (const RatedMove& rated : *answer.moves) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", move_text(variant, answer.position, rated.move),
                        name_of(rated.value.wdl));
    if (rated.value.dtw) text += fmt::format(" {}", rated.value.dtw->count);
  }
  return text;
}

/// Numbered, so that a line of one move is no date to a spreadsheet.
std::string line_in_a_row(const Variant& variant, const Answer& answer) {
  std::string text;
  const PdnGame game = game_of(variant, answer.position, answer.line->moves, answer.line->outcome);
  const std::vector<std::string> moves = line_text(variant, answer.position, answer.line->moves);  // PDN abridges
  for (std::size_t ply = 0; ply < moves.size(); ++ply) {
    const std::string& number = game.main.moves[ply].number;
    text += fmt::format("{}{}{}{}", text.empty() ? "" : " ", number, number.empty() ? "" : " ", moves[ply]);
  }
  return text;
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

AnswerLines::AnswerLines(const Variant& variant, LineFormat format, bool moves, bool line, bool ruled, bool proofs)
    : variant_(variant),
      format_(format),
      ruled_(ruled),
      extra_columns_((moves ? 1 : 0) + (line ? 1 : 0)),
      proof_columns_(proofs),
      colour_(use_colour()) {
  if (format != LineFormat::csv) return;
  print_line(fmt::format("fen,wdl,dtw,dtc,{}{}input,error{}{}", moves ? "moves," : "", line ? "line," : "",
                         ruled ? ",wdl_without_rules,rule,plies_to_spare" : "",
                         proofs ? ",source,at_least,at_most" : ""));
}

void AnswerLines::print(const Answer& answer) {
  if (format_ == LineFormat::json && (extra_columns_ > 0 || ruled_ || answer.solution || answer.proved_by)) {
    return print_json(answer_json(variant_, answer));
  }
  text_.clear();
  switch (format_) {
    case LineFormat::text: add_text(answer); break;
    case LineFormat::json: add_json(answer); break;
    case LineFormat::csv: add_csv(answer); break;
  }
  print_line(text_);
}

void AnswerLines::print_refusal(std::string_view input, std::string_view cause, const std::optional<Position>& position,
                                Proof bounds) {
  const std::string fen = position ? to_fen(variant_, *position) : "";
  if (format_ == LineFormat::text) {
    return print_line(fmt::format("{:28}  no answer{}", position ? fen : excerpt(input),
                                  bounds == Proof{} ? "" : fmt::format("; {}", proof_text(bounds))));
  }
  if (format_ == LineFormat::csv) {
    const std::string proved =
        position ? fmt::format(",,{},{}", name_of(bounds.at_least), name_of(bounds.at_most)) : ",,,";
    return print_line((position ? csv_text_cell(fen) : "") + std::string(4 + extra_columns_, ',') +
                      csv_text_cell(input) + ',' + csv_text_cell(cause) + (ruled_ ? ",,," : "") +
                      (proof_columns_ ? proved : ""));
  }
  Json json{{"input", input}, {"error", cause}};
  if (position) {
    json["fen"] = fen;
    add_proof(json, bounds, std::nullopt);
  }
  print_json(json);
}

void AnswerLines::add_text(const Answer& answer) {
  constexpr std::size_t fen_width = 30;
  const auto& [wdl, dtw, dtc] = answer.value;
  text_ += fen_of(variant_, answer);
  text_.resize(std::max(text_.size() + 2, fen_width), ' ');
  text_ += colour_ ? coloured(name_of(wdl), wdl) : std::string(name_of(wdl));
  if (dtw) append_plies(text_, "  dtw ", dtw, "");
  if (dtc) append_plies(text_, "  dtc ", dtc, "");
  if (ruled_ && answer.ruled->position.plies_to_spare)
    append_plies(text_, "  to spare ", answer.ruled->position.plies_to_spare, "");
  if (ruled_ && answer.ruled->rule) text_.append("  by the ").append(name_of(*answer.ruled->rule));
  if (answer.source == ValueSource::search) text_ += "  by search";
  if (answer.moves || answer.proved_moves) text_ += "  moves: " + moves_in_a_row(variant_, answer);
  if (answer.line && !answer.line->moves.empty()) text_ += "  line: " + line_in_a_row(variant_, answer);
}

// The same as answer_json gives, many times faster. A canonical FEN has nothing to escape.
void AnswerLines::add_json(const Answer& answer) {
  text_.append(R"({"fen":")").append(to_fen(variant_, answer.position));
  text_.append(R"(","wdl":")").append(name_of(answer.value.wdl));
  append_plies(text_, R"(","dtw":)", answer.value.dtw, "null");
  append_plies(text_, R"(,"dtc":)", answer.value.dtc, "null");
  text_.append(R"(,"source":")").append(name_of(answer.source));
  text_.append(R"(","at_least":")").append(name_of(answer.value.wdl));
  text_.append(R"(","at_most":")").append(name_of(answer.value.wdl)).append(R"("})");
}

void AnswerLines::add_csv(const Answer& answer) {
  text_.append("\"").append(fen_of(variant_, answer)).append("\",").append(name_of(answer.value.wdl));
  append_plies(text_, ",", answer.value.dtw, "");
  append_plies(text_, ",", answer.value.dtc, "");
  if (answer.moves || answer.proved_moves) text_ += ",\"" + moves_in_a_row(variant_, answer) + '"';
  if (answer.line) text_ += ",\"" + line_in_a_row(variant_, answer) + '"';
  text_ += ",,";
  if (ruled_) {
    text_.append(",").append(name_of(answer.ruled->position.wdl_without_rules));
    text_.append(",").append(answer.ruled->rule ? name_of(*answer.ruled->rule) : "");
    append_plies(text_, ",", answer.ruled->position.plies_to_spare, "");
  }
  if (proof_columns_) text_ += fmt::format(",{0},{1},{1}", name_of(answer.source), name_of(answer.value.wdl));
}

}  // namespace crownhead::cli
