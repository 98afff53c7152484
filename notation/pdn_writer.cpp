#include <algorithm>

#include "crownhead/notation/pdn.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

std::string pdn_string(std::string_view value) {
  std::string text = "\"";
  for (const char c : value) {
    if (c == '"' || c == '\\') text += '\\';
    text += c == '\n' || c == '\r' ? ' ' : c;
  }
  return text + '"';
}

bool is_given(std::string_view result) { return !result.empty() && result != "*" && result != "?"; }

class PdnWriter {
 public:
  std::string write(const PdnGame& game) {
    add_prose(game.foreword);
    for (const PdnTag& tag : game.tags) {
      add('[' + tag.name + ' ' + pdn_string(tag.value) + ']');
      end_line();
    }
    if (!game.tags.empty()) text_ += '\n';
    add_line(game.main);
    if (is_given(game.result) && game.result != game.tag("Result")) add_comments({game.result});
    add("*");
    end_line();
    add_prose(game.afterword);
    return std::move(text_);
  }

 private:
  static constexpr std::size_t width = 79;

  void end_line() {
    if (column_ > 0) text_ += '\n';
    column_ = 0;
  }

  void add(std::string_view word) {
    if (column_ + word.size() >= width) end_line();
    if (column_ > 0 && text_.back() != '(' && word != ")") {
      text_ += ' ';
      ++column_;
    }
    text_ += word;
    column_ += word.size();
  }

  void add_comments(const std::vector<std::string>& comments) {
    for (std::string comment : comments) {
      std::ranges::replace(comment, '}', ')');
      add('{' + comment + '}');
    }
  }

  /// Between games the grammar has no place for braces.
  void add_prose(const std::vector<std::string>& paragraphs) {
    for (const std::string& paragraph : paragraphs) {
      text_ += "% ";
      for (const char c : paragraph) text_ += c == '\n' || c == '\r' ? "\n% " : std::string(1, c);
      text_ += '\n';
    }
  }

  void add_move(const PdnMove& move) {
    std::string text = move.number;
    if (move.after_dots && text.ends_with("...")) {
      text.insert(text.size() - 2, " .");
    } else if (move.after_dots) {
      text.insert(0, text.empty() ? "..." : "... ");
    }
    if (!text.empty()) text += ' ';
    text += move.kind == PdnMove::Kind::setup ? "/FEN " + pdn_string(move.text) + '/' : move.text;
    std::string strength = move.strength;
    const bool forced = std::erase(strength, '*') > 0;
    if (move.kind != PdnMove::Kind::none) add(text + strength);
    if (forced) add("$7");
  }

  void add_line(const PdnLine& line) {
    add_comments(line.comments);
    for (const PdnMove& move : line.moves) {
      add_move(move);
      for (const std::string& glyph : move.glyphs) add(glyph);
      add_comments(move.comments);
      for (const PdnLine& variation : move.variations) {
        add("(");
        add_line(variation);
        add(")");
      }
    }
  }

  std::string text_;
  std::size_t column_ = 0;
};

}  // namespace

std::string to_pdn(const PdnGame& game) {
  if (game.fault) return std::string(trimmed(game.source)) + '\n';
  if (!is_given(game.result) || is_given(game.tag("Result")) || game.tags.size() >= max_pdn_tags)
    return PdnWriter().write(game);
  PdnGame tagged = game;
  tagged.set_tag("Result", game.result);
  return PdnWriter().write(tagged);
}

}  // namespace crownhead
