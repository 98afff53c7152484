#pragma once

#include <string>
#include <string_view>

#include "explorer/endpoints.hpp"

// The replies about a PDN file. The server keeps no file: each request brings the text. The inquiry's variant is for
// games that name none.

namespace crownhead::explorer {

/// The reports of up to `limit` games after the first `skip`, so that a long file can be asked about in turns.
[[nodiscard]] Json book_body(const Inquiry& inquiry, std::string_view text, std::uint64_t skip, std::uint64_t limit);
/// One game, from 1, with its moves and variations too.
[[nodiscard]] Json game_body(const Inquiry& inquiry, std::string_view text, std::uint64_t number);
[[nodiscard]] std::string annotated_body(const Inquiry& inquiry, std::string_view text);
[[nodiscard]] std::string booklet_body(const Inquiry& inquiry, std::string_view text, std::string_view title);
[[nodiscard]] std::string sheet_body(const Inquiry& inquiry, std::string_view text, std::string_view title);

}  // namespace crownhead::explorer
