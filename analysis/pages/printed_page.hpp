#pragma once

#include <string>
#include <string_view>

// The parts that booklets, sheets of exercises and articles share. Parameters are plain text unless they say markup.

namespace crownhead {

/// Moves are not broken at their dashes, nor from their numbers.
[[nodiscard]] std::string moves_markup(std::string_view text);
/// It is broken only between its squares.
[[nodiscard]] std::string fen_markup(std::string_view fen);

/// Each begins a printed page. `layout` is "diagrams", "maps", "columns" or "prose". Empty if the body is.
[[nodiscard]] std::string page_section(std::string_view heading, std::string_view layout, std::string_view body_markup);

/// A whole document with numbered pages, which loads nothing else and runs no script.
[[nodiscard]] std::string printed_page(std::string_view title, std::string_view body_markup);

}  // namespace crownhead
