#pragma once

#include <vector>

#include "crownhead/notation/line_reader.hpp"
#include "crownhead/rules/variant.hpp"

namespace crownhead::cli {

struct ListedPosition {
  std::string_view text;  ///< valid until the next one is read
  std::uint64_t line;
  std::string fault;  ///< if there is one, the text is the beginning of the line
};

/// Reads a list of positions: one a line, a sheet with a column named "fen", or JSON lines with that key.
class PositionList {
 public:
  /// A row that names another variant has a fault. The variant must outlive the list.
  PositionList(ByteSource source, Decoding decoding, const Variant& variant);

  [[nodiscard]] std::optional<ListedPosition> next();

 private:
  struct Sheet {
    char separator;
    std::size_t columns;
    std::size_t fen;
    std::size_t variant;  ///< `columns` if it has none
  };

  [[nodiscard]] static std::optional<Sheet> sheet_headed(std::string_view line);
  void read_row();
  void read_json();
  void require_variant(std::string_view name) const;

  LineReader lines_;
  const Variant& variant_;
  std::optional<Sheet> sheet_;
  std::string record_;
  std::string fen_;
};

}  // namespace crownhead::cli
