#include "cli/position_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "crownhead/notation/fen.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead::cli {
namespace {

constexpr std::size_t max_record_bytes = std::size_t{1} << 20;

/// As in RFC 4180: a cell may stand in quotes, and then has its own quotes twice. Nothing if one is still open.
std::optional<std::vector<std::string>> cells_of(std::string_view row, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (is_quoted && row.substr(at).starts_with("\"\"")) {
      cells.back() += row[at++];
    } else if (row[at] == '"' && (is_quoted || trimmed(cells.back()).empty())) {
      is_quoted = !is_quoted;
    } else if (row[at] == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += row[at];
    }
  }
  return is_quoted ? std::nullopt : std::optional(cells);
}

}  // namespace

PositionList::PositionList(ByteSource source, Decoding decoding, const Variant& variant)
    : lines_(std::move(source), max_record_bytes, std::move(decoding)), variant_(variant) {}

std::optional<ListedPosition> PositionList::next() {
  while (const std::optional<TextLine> line = lines_.next()) {
    const std::string_view text = trimmed(line->text);
    if (text.empty() || (text.size() == 5 && text.starts_with("sep="))) continue;  // Excel's first line
    // A title may stand above the heading.
    if (!sheet_ && line->number <= 20) {
      sheet_ = sheet_headed(text);
      if (sheet_) continue;
    }
    const bool is_json = text.starts_with('{');
    const std::size_t most = is_json || sheet_ ? max_record_bytes : max_fen_length;
    if (line->too_long || line->text.size() > most) {
      return {{line->text.substr(0, 80), line->number, fmt::format("a line may have at most {} characters", most)}};
    }
    if (!is_json && (!sheet_ || sheet_->columns == 1)) return {{line->text, line->number}};
    if (sheet_ && text.find_first_not_of(sheet_->separator) == text.npos) continue;
    record_ = line->text;
    try {
      sheet_ ? read_row() : read_json();
      return {{fen_, line->number}};
    } catch (const InvalidInput& fault) {
      return {{std::string_view(record_).substr(0, 80), line->number, fault.what()}};
    }
  }
  return std::nullopt;
}

std::optional<PositionList::Sheet> PositionList::sheet_headed(std::string_view line) {
  for (const char separator : {',', ';', '\t'}) {
    const auto names = cells_of(lower_case(line), separator).value_or(std::vector<std::string>{});
    const auto column = [&](std::string_view name) -> std::size_t {
      return std::ranges::find(names, name, trimmed) - names.begin();
    };
    if (column("fen") < names.size()) return Sheet{separator, names.size(), column("fen"), column("variant")};
  }
  return std::nullopt;
}

void PositionList::read_row() {
  constexpr int most_lines = 100;
  std::optional<std::vector<std::string>> cells;
  for (int count = 1; !(cells = cells_of(record_, sheet_->separator)); ++count) {
    const std::optional<TextLine> more =
        count < most_lines && record_.size() < max_record_bytes ? lines_.next() : std::nullopt;
    if (!more) throw InvalidInput(fmt::format("a quote is not closed within {} lines", count));
    record_.append("\n").append(more->text);
  }
  if (cells->size() > sheet_->columns) {
    throw InvalidInput("the row has more cells than the heading; a FEN with commas needs quotes around it");
  }
  cells->resize(sheet_->columns + 1);
  require_variant(trimmed((*cells)[sheet_->variant]));
  fen_ = (*cells)[sheet_->fen];
  if (trimmed(fen_).empty()) throw InvalidInput("the row has nothing in its column fen");
}

void PositionList::read_json() {
  using nlohmann::json;
  const auto is_shallow = [](int depth, json::parse_event_t, const json&) { return depth <= 1; };
  const json object = json::parse(record_, is_shallow, false);
  const auto text_at = [&](const char* key) {
    return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
  };
  require_variant(text_at("variant"));
  fen_ = text_at(object.contains("usual_fen") ? "usual_fen" : "fen");  // check gives the file's own squares in fen
  if (fen_.empty()) throw InvalidInput("the line is not a JSON object with the key fen");
}

void PositionList::require_variant(std::string_view name) const {
  if (name.empty() || name == variant_.name() || variant_named(name).rules() == variant_.rules()) return;
  throw InvalidInput(fmt::format("the position is of {}, not {}; see --variant", excerpt(name), variant_.name()));
}

}  // namespace crownhead::cli
