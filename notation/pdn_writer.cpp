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

class PdnWriter {
 public:
  std::string write(const PdnGame& game) {
    add_comments(game.foreword);
    end_line();
    for (const PdnTag& tag : game.tags) {
      add('[' + tag.name + ' ' + pdn_string(tag.value) + ']');
      end_line();
    }
    if (!game.tags.empty()) text_ += '\n';
    add_line(game.main);
    add(game.result.empty() ? "*" : game.result);
    end_line();
    add_comments(game.afterword);
    end_line();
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

  void add_line(const PdnLine& line) {
    add_comments(line.comments);
    for (const PdnMove& move : line.moves) {
      const std::string text = move.kind == PdnMove::Kind::setup ? "/FEN " + pdn_string(move.text) + '/' : move.text;
      add(move.number + (move.number.empty() ? "" : " ") + text + move.strength);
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
  return game.fault ? std::string(trimmed(game.source)) + '\n' : PdnWriter().write(game);
}

}  // namespace crownhead
