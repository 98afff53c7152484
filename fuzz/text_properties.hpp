#pragma once

#include <algorithm>
#include <stdexcept>

#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/encoding.hpp"

// What must hold of the text readers for any bytes at all. The fuzz targets and the seeded tests share it.

namespace crownhead::fuzz {

inline void ensure(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

inline std::optional<Position> position_or_none(const Variant& variant, std::string_view text) {
  try {
    return parse_fen(variant, text);
  } catch (const IllegalPosition&) {
    return std::nullopt;
  }
}

/// Returns whether the text is a position.
inline bool check_fen_properties(const Variant& variant, std::string_view text) {
  const std::optional<Position> position = position_or_none(variant, text);
  if (text.size() < max_fen_length) {
    ensure(position == position_or_none(variant, ' ' + std::string(text)), "the quick and the general reader agree");
  }
  if (!position) return false;
  ensure(variant.allows(*position), "what is read is legal");
  ensure(parse_fen(variant, to_fen(variant, *position)) == *position, "the canonical form reads back");
  return true;
}

inline bool same_moves(const PdnLine& a, const PdnLine& b) {
  return std::ranges::equal(a.moves, b.moves, [](const PdnMove& x, const PdnMove& y) {
    return x.kind == y.kind && x.text == y.text && std::ranges::equal(x.variations, y.variations, same_moves);
  });
}

inline void check_replay(const Variant& usual, const PdnGame& game) {
  std::optional<Variant> variant;
  Position start;
  try {
    variant = reading_of(game, usual).written;
    start = start_of(*variant, game);
  } catch (const InvalidInput&) {
    return;
  }
  const Replay played = replay(*variant, start, game.main);
  ensure(variant->allows(played.end), "a replay ends in a legal position");
  for (const PlayedMove& move : played.moves) {
    ensure(parse_move(*variant, move.before, move_text(*variant, move.before, move.move)) == move.move,
           "a move that was played is legal, and its text reads back");
  }
  if (game.fault || played.fault) return;
  const PdnGame standard = read_pdn("\n\n" + to_pdn(standardised(game, *variant, false))).at(0);
  ensure(replay(*variant, start_of(*variant, standard), standard.main).end == played.end,
         "the standard spelling is the same game");
}

/// Writing may move a result from the end of the moves into a tag.
inline bool same_tags(PdnGame a, PdnGame b) {
  for (PdnGame* game : {&a, &b}) game->set_tag("Result", "");
  return a.tags == b.tags;
}

/// Returns how many games have no fault.
inline int check_pdn_properties(const Variant& variant, std::string_view text) {
  PdnReader trickle([whole = text_source(text)](std::span<char> buffer) { return whole(buffer.first(3)); });
  const bool is_utf8 = as_utf8(text) == text && text.substr(0, 2).find('\0') == std::string_view::npos;
  int sound = 0;
  for (const PdnGame& game : read_pdn(text)) {
    const std::string written = to_pdn(game);
    const std::optional<PdnGame> twin = trickle.next();
    ensure(twin && twin->line == game.line && to_pdn(*twin) == written, "how the bytes arrive makes no difference");
    ensure(!is_utf8 || as_utf8(written) == written, "UTF-8 is written as UTF-8");
    check_replay(variant, game);
    if (game.fault) continue;
    const std::vector<PdnGame> again = read_pdn('\n' + ('\n' + written));
    ensure(again.size() == 1 && !again[0].fault, "a game that was written is one sound game");
    ensure(same_tags(again[0], game) && same_moves(again[0].main, game.main), "writing keeps the tags and moves");
    ++sound;
  }
  ensure(!trickle.next(), "how the bytes arrive makes no difference");
  return sound;
}

/// One of each way to name squares and to capture.
inline const std::vector<Variant>& sample_variants() {
  static const std::vector<Variant> variants{variant_named("english"),       variant_named("russian"),
                                             variant_named("international"), variant_named("spanish"),
                                             variant_named("turkish"),       variant_named("hexdame")};
  return variants;
}

}  // namespace crownhead::fuzz
