#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crownhead {

/// The FEN of a position in words, such as "Black: 12, king 28. White: kings 19, 23. White to play". Nothing for a text
/// that names no colour in full. Throws IllegalPosition for words that are not understood, or that leave a doubt.
[[nodiscard]] std::optional<std::string> fen_of_words(std::string_view text);

}  // namespace crownhead
