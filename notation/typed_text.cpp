#include "notation/typed_text.hpp"

#include <algorithm>
#include <array>

#include "platform/text.hpp"

namespace crownhead {
namespace {

// clang-format off
constexpr auto stand_ins = std::to_array<TypedCharacter>({
    {"\uFEFF", ""}, {"\u200B", ""}, {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "},
    {"“", "\""}, {"”", "\""}, {"‘", "'"}, {"’", "'"}, {"–", "-"}, {"—", "-"}, {"−", "-"},
    {"×", "x"}, {"½", "1/2"}, {"…", "..."},
    // The same signs in a file that Windows has saved in its Western code page.
    {"\xA0", " "}, {"\x93", "\""}, {"\x94", "\""}, {"\x91", "'"}, {"\x92", "'"}, {"\x96", "-"}, {"\x97", "-"},
    {"\xD7", "x"}, {"\xBD", "1/2"}, {"\x85", "..."},
    // Cyrillic letters that look Latin.
    {"\u0430", "a"}, {"\u0441", "c"}, {"\u0435", "e"}, {"\u043A", "k"}, {"\u0445", "x"},
    {"\u0410", "A"}, {"\u0412", "B"}, {"\u0421", "C"}, {"\u0415", "E"}, {"\u041D", "H"}, {"\u041A", "K"},
    {"\u0425", "X"},
});
// clang-format on

}  // namespace

TypedCharacter first_unusual_character(std::string_view text) {
  const std::string_view typed = first_character(text);
  const auto found = std::ranges::find(stand_ins, typed, &TypedCharacter::typed);
  return {typed, found == stand_ins.end() ? typed : found->plain};
}

std::string plainly_typed(std::string_view text) {
  std::string plain;
  bool has_foreign_letter = false;
  for (std::string_view rest = text; !rest.empty();) {
    const TypedCharacter character = first_typed_character(rest);
    has_foreign_letter |= character.plain.starts_with('\xD0') || character.plain.starts_with('\xD1');
    plain += character.plain;
    rest.remove_prefix(character.typed.size());
  }
  return has_foreign_letter ? std::string(text) : plain;
}

}  // namespace crownhead
