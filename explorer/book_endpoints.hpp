#pragma once

#include <string>
#include <string_view>

#include "oracle/answer_json.hpp"
#include "explorer/collection.hpp"

// The replies about a PDN file. The server keeps no file: each request brings the text.

namespace crownhead::explorer {

struct BookInquiry {
  Collection& collection;
  const Inquiry& usual;  ///< of the variant for games that name none
  std::string_view text;
};

/// Every game with its verdict.
[[nodiscard]] Json book_body(const BookInquiry& book);
/// One game, from 1, with its moves, variations and remarks.
[[nodiscard]] Json game_body(const BookInquiry& book, std::uint64_t number);
[[nodiscard]] std::string annotated_body(const BookInquiry& book);
[[nodiscard]] std::string booklet_body(const BookInquiry& book, std::string_view title);

}  // namespace crownhead::explorer
