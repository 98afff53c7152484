#include "analysis/pages/printed_page.hpp"

#include <fmt/format.h>

#include "notation/markup.hpp"

namespace crownhead {
namespace {

constexpr std::string_view page_style = R"(
@page { margin: 18mm; @bottom-center { content: counter(page); font: 9pt Georgia, serif; } }
body { font: 10.5pt/1.35 Georgia, serif; color: #000; background: #fff; max-width: 174mm; margin: auto; }
@media screen { body { padding: 8mm 4mm; } }
h1, h2, body > p { text-align: center; }
h1, h3, p, figcaption { overflow-wrap: anywhere; }
h2 { break-after: avoid; }
section + section { break-before: page; }
h3 { font-size: 1em; margin: 0; break-after: avoid; }
a { color: inherit; text-decoration: none; }
.diagrams { display: grid; grid-template-columns: repeat(auto-fill, minmax(52mm, 1fr)); gap: 6mm; }
.maps { display: grid; grid-template-columns: repeat(auto-fill, minmax(75mm, 1fr)); gap: 6mm; }
figure { margin: 0; text-align: center; break-inside: avoid; }
small { display: block; }
svg { width: 100%; height: auto; }
.columns { columns: 70mm; column-gap: 8mm; }
.prose article { break-inside: avoid; }
article { margin-bottom: 4mm; }
article p { margin: 1mm 0; }
.note { font-size: 0.9em; padding-left: 2em; text-indent: -2em; }
.fen { font: 0.8em monospace; overflow-wrap: normal; break-after: avoid; }
)";

}  // namespace

std::string moves_markup(std::string_view text) {
  const std::string safe = markup_text(text);
  const auto is_digit = [&](std::size_t at) { return at < safe.size() && safe[at] >= '0' && safe[at] <= '9'; };
  std::string markup;
  for (std::size_t at = 0; at < safe.size(); ++at) {
    const bool after_number = at > 1 && safe[at - 1] == '.' && (is_digit(at - 2) || safe[at - 2] == '.');
    markup += safe[at] == ' ' && after_number ? "&nbsp;" : std::string(1, safe[at]);
    if (safe[at] == '-' && is_digit(at - 1)) markup += "&#8288;";
  }
  return markup;
}

std::string fen_markup(std::string_view fen) {
  std::string markup;
  for (const char c : markup_text(fen)) markup += c == ',' ? ",<wbr>" : std::string(1, c);
  return markup;
}

std::string page_section(std::string_view heading, std::string_view layout, std::string_view body_markup) {
  if (body_markup.empty()) return "";
  return fmt::format("<section><h2>{}</h2><div class=\"{}\">\n{}</div></section>\n", markup_text(heading), layout,
                     body_markup);
}

std::string printed_page(std::string_view title, std::string_view body_markup) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}</html>
)",
                     markup_text(title), page_style, body_markup);
}

}  // namespace crownhead
