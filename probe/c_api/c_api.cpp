#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <span>

#include "crownhead.h"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/game_state.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/probe/best_play.hpp"
#include "notation/bitboards.hpp"
#include "probe/complete_pieces.hpp"

struct crownhead_tablebase {
  /// What a choice of draw rules comes to.
  struct Chosen {
    Chosen(const crownhead::Tablebase& plain, std::string_view name)
        : choice(plain.variant(), name),
          for_positions(plain.under(choice.for_positions())),
          for_games(choice.for_positions().any() ? for_positions : plain.under(choice.for_games())) {}

    [[nodiscard]] const crownhead::Tablebase& for_fen(std::string_view fen) const {
      return choice.takes_for_a_game(for_games.variant(), fen) ? for_games : for_positions;
    }

    crownhead::RuleChoice choice;
    crownhead::Tablebase for_positions;
    crownhead::Tablebase for_games;
  };

  Chosen chosen;
  crownhead::Bitboards bitboards;
  const crownhead::Tablebase& tables = chosen.for_positions;
  mutable std::mutex mutex;
  mutable std::map<std::string, Chosen> others;  ///< the choices that single calls have named
};

namespace {

using namespace crownhead;

// Of a fixed size, so that even a lack of memory can be reported.
thread_local std::array<char, 4096> last_error{};

void copy_text(std::string_view text, std::span<char> buffer) noexcept {
  *std::copy_n(text.begin(), std::min(text.size(), buffer.size() - 1), buffer.begin()) = '\0';
}

crownhead_status failure(crownhead_status status, std::string_view message) noexcept {
  copy_text(message, last_error);
  return status;
}

/// Runs the body of an exported function, and turns what it throws into a status. It may also return one.
template <class Body>
crownhead_status guarded(Body body) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return CROWNHEAD_OK;
    } else {
      return body();
    }
  } catch (const MissingTable& fault) {
    return failure(CROWNHEAD_MISSING_TABLE, fault.what());
  } catch (const CorruptTable& fault) {
    return failure(CROWNHEAD_CORRUPT_TABLE, fault.what());
  } catch (const StorageError& fault) {
    return failure(CROWNHEAD_IO_ERROR, fault.what());
  } catch (const IllegalPosition& fault) {
    return failure(CROWNHEAD_ILLEGAL_POSITION, fault.what());
  } catch (const LimitExceeded& fault) {
    return failure(CROWNHEAD_LIMIT_EXCEEDED, fault.what());
  } catch (const InvalidInput& fault) {
    return failure(CROWNHEAD_INVALID_ARGUMENT, fault.what());
  } catch (const std::system_error& fault) {
    return failure(CROWNHEAD_IO_ERROR, fault.what());
  } catch (const std::bad_alloc&) {
    return failure(CROWNHEAD_OUT_OF_MEMORY, "out of memory; open the tablebase with a smaller cache");
  } catch (const std::exception& fault) {
    return failure(CROWNHEAD_INTERNAL_ERROR, fault.what());
  } catch (...) {
    return failure(CROWNHEAD_INTERNAL_ERROR, "an unknown fault");
  }
}

template <class... Pointers>
void require_given(const char* function, const Pointers*... pointers) {
  if ((!pointers || ...)) throw InvalidInput(fmt::format("{} was given a null pointer", function));
}

Position from_c(const Bitboards& bitboards, const crownhead_position& position) {
  if (position.to_move != CROWNHEAD_WHITE && position.to_move != CROWNHEAD_BLACK) {
    throw IllegalPosition(fmt::format("no side to move: to_move is {}, not 0 or 1", position.to_move));
  }
  const auto squares = [&](crownhead_squares set) {
    return bitboards.squares(Bitboards::Bits{set.high} << 64 | set.low);
  };
  return {{squares(position.white_men), squares(position.white_kings)},
          {squares(position.black_men), squares(position.black_kings)},
          position.to_move == CROWNHEAD_WHITE ? Colour::white : Colour::black};
}

crownhead_squares to_c(const Bitboards& bitboards, SquareSet squares) {
  const Bitboards::Bits bits = bitboards.bits(squares);
  return {static_cast<std::uint64_t>(bits), static_cast<std::uint64_t>(bits >> 64)};
}

crownhead_position to_c(const Bitboards& bitboards, const Position& position) {
  return {to_c(bitboards, position.white.men), to_c(bitboards, position.white.kings),
          to_c(bitboards, position.black.men), to_c(bitboards, position.black.kings),
          position.to_move == Colour::white ? CROWNHEAD_WHITE : CROWNHEAD_BLACK};
}

crownhead_wdl to_c(Outcome outcome) { return static_cast<crownhead_wdl>(outcome); }

crownhead_value to_c(const Value& value) {
  const auto plies = [](std::optional<Plies> distance) {
    return distance ? std::int32_t{distance->count} : std::int32_t{CROWNHEAD_NO_DISTANCE};
  };
  return {to_c(value.wdl), plies(value.dtw), plies(value.dtc)};
}

crownhead_move to_c(const crownhead_tablebase& tablebase, const Position& position, const RatedMove& rated) {
  const Tablebase& tables = tablebase.tables;
  const Bitboards& bitboards = tablebase.bitboards;
  crownhead_move move{.from = square_number(tables.variant(), rated.move.from),
                      .to = square_number(tables.variant(), rated.move.to),
                      .captured = to_c(bitboards, rated.move.captured),
                      .after = to_c(bitboards, rated.after.position),
                      .value = to_c(rated.value)};
  const std::string text = move_text(tables.variant(), position, rated.move);
  if (text.size() >= sizeof move.text) throw LimitExceeded("a move takes more pieces than its text can name");
  copy_text(text, move.text);
  return move;
}

const crownhead_tablebase::Chosen& chosen_by(const crownhead_tablebase& tablebase, const char* draw_rules) {
  if (draw_rules == nullptr) return tablebase.chosen;
  const std::scoped_lock lock(tablebase.mutex);
  return tablebase.others.try_emplace(draw_rules, tablebase.tables.plain(), draw_rules).first->second;
}

}  // namespace

const char* crownhead_version() { return CROWNHEAD_VERSION; }

const char* crownhead_last_error() { return last_error.data(); }

crownhead_status crownhead_open(const char* folder, const char* variant, size_t cache_bytes,
                                crownhead_tablebase** tablebase) {
  return crownhead_open_under(folder, variant, nullptr, cache_bytes, tablebase);
}

crownhead_status crownhead_open_under(const char* folder, const char* variant, const char* draw_rules,
                                      size_t cache_bytes, crownhead_tablebase** tablebase) {
  return guarded([&] {
    require_given("crownhead_open", tablebase);
    const Variant game = load_variant(variant != nullptr ? variant : "english");
    const std::filesystem::path path = folder != nullptr ? folder : default_folder();
    if (!std::filesystem::is_directory(path)) {
      throw StorageError(fmt::format("'{}' is not a folder; 'crownhead generate' makes one", path.string()));
    }
    TablebaseOptions options;
    if (cache_bytes != 0) options.cache_bytes = cache_bytes;
    // Files are opened later, perhaps after the caller has changed its working folder.
    const Tablebase plain(std::filesystem::absolute(path), game, options);
    *tablebase = new crownhead_tablebase{{plain, draw_rules != nullptr ? draw_rules : "auto"}, Bitboards(game)};
  });
}

void crownhead_close(crownhead_tablebase* tablebase) { delete tablebase; }

crownhead_status crownhead_draw_rules(const crownhead_tablebase* tablebase, const char* fen, const char** name) {
  return guarded([&] {
    require_given("crownhead_draw_rules", tablebase, name);
    const Tablebase& tables = fen != nullptr ? tablebase->chosen.for_fen(fen) : tablebase->tables;
    if (fen != nullptr) std::ignore = parse_fen(tables.referee(), fen);
    *name = tables.rules().name.c_str();
  });
}

crownhead_status crownhead_complete_pieces(const crownhead_tablebase* tablebase, int32_t* pieces) {
  return guarded([&] {
    require_given("crownhead_complete_pieces", tablebase, pieces);
    return crownhead_complete_pieces_per_side(tablebase, max_pieces, pieces);
  });
}

crownhead_status crownhead_complete_pieces_per_side(const crownhead_tablebase* tablebase, int32_t per_side,
                                                    int32_t* pieces) {
  return guarded([&] {
    require_given("crownhead_complete_pieces_per_side", tablebase, pieces);
    if (per_side < 1) throw InvalidInput(fmt::format("a side has at least 1 piece, not {}", per_side));
    const Tablebase& tables = tablebase->tables;
    tables.refresh();
    *pieces = std::min(complete_pieces(tables.variant(), tables.materials(), per_side),
                       complete_pieces(tables.variant(), tables.plain().materials(), per_side));
  });
}

crownhead_status crownhead_parse_fen(const crownhead_tablebase* tablebase, const char* fen,
                                     crownhead_position* position) {
  return guarded([&] {
    require_given("crownhead_parse_fen", tablebase, fen, position);
    *position = to_c(tablebase->bitboards, parse_fen(tablebase->tables.variant(), fen));
  });
}

crownhead_status crownhead_probe_wdl(const crownhead_tablebase* tablebase, const crownhead_position* position,
                                     crownhead_wdl* wdl) {
  return guarded([&] {
    require_given("crownhead_probe_wdl", tablebase, position, wdl);
    *wdl = to_c(tablebase->tables.wdl(from_c(tablebase->bitboards, *position)));
  });
}

crownhead_status crownhead_probe_cached(const crownhead_tablebase* tablebase, const crownhead_position* position,
                                        crownhead_wdl* wdl) {
  return guarded([&] {
    require_given("crownhead_probe_cached", tablebase, position, wdl);
    const Position asked = from_c(tablebase->bitboards, *position);
    const std::optional<Outcome> outcome = tablebase->tables.cached_wdl(asked);
    if (!outcome) {
      const Variant& variant = tablebase->tables.variant();
      if (!variant.allows(asked)) require_legal(variant, asked);
      return CROWNHEAD_NOT_CACHED;
    }
    *wdl = to_c(*outcome);
    return CROWNHEAD_OK;
  });
}

crownhead_status crownhead_probe(const crownhead_tablebase* tablebase, const crownhead_position* position,
                                 crownhead_value* value) {
  return guarded([&] {
    require_given("crownhead_probe", tablebase, position, value);
    *value = to_c(tablebase->tables.probe(from_c(tablebase->bitboards, *position)));
  });
}

crownhead_status crownhead_probe_fen(const crownhead_tablebase* tablebase, const char* fen, crownhead_value* value) {
  return guarded([&] {
    require_given("crownhead_probe_fen", tablebase, fen, value);
    const Tablebase& tables = tablebase->chosen.for_fen(fen);
    *value = to_c(tables.probe(parse_fen(tables.referee(), fen)));
  });
}

crownhead_status crownhead_best_move(const crownhead_tablebase* tablebase, const crownhead_position* position,
                                     crownhead_move* move) {
  return guarded([&] {
    require_given("crownhead_best_move", tablebase, position, move);
    const Position asked = from_c(tablebase->bitboards, *position);
    const std::vector<RatedMove> moves = rated_moves(tablebase->tables, asked);
    if (moves.empty()) return CROWNHEAD_NO_MOVE;
    *move = to_c(*tablebase, asked, moves.front());
    return CROWNHEAD_OK;
  });
}

crownhead_status crownhead_probe_moves(const crownhead_tablebase* tablebase, const crownhead_position* position,
                                       crownhead_move* moves, size_t capacity, size_t* count) {
  return guarded([&] {
    require_given("crownhead_probe_moves", tablebase, position, count);
    if (capacity > 0) require_given("crownhead_probe_moves", moves);
    const Position asked = from_c(tablebase->bitboards, *position);
    std::vector<crownhead_move> found;
    for (const RatedMove& rated : rated_moves(tablebase->tables, asked))
      found.push_back(to_c(*tablebase, asked, rated));
    *count = found.size();
    if (found.size() > capacity) {
      throw LimitExceeded(fmt::format("there are {} moves, and room for {}", found.size(), capacity));
    }
    std::ranges::copy(found, moves);
  });
}

crownhead_status crownhead_probe_wdl_batch(const crownhead_tablebase* tablebase, const crownhead_position* positions,
                                           size_t count, crownhead_wdl* wdl) {
  return guarded([&] {
    require_given("crownhead_probe_wdl_batch", tablebase);
    if (count > 0) require_given("crownhead_probe_wdl_batch", positions, wdl);
    constexpr std::size_t at_once = 256;
    std::vector<crownhead_wdl> found;
    std::vector<Position> asked;
    for (std::size_t first = 0; first < count; first += at_once) {
      asked.clear();
      for (const crownhead_position& position : std::span(positions + first, std::min(at_once, count - first))) {
        asked.push_back(from_c(tablebase->bitboards, position));
      }
      for (std::size_t nth = 0; const std::optional<Outcome> outcome : tablebase->tables.find_each_wdl(asked)) {
        // Asking again throws with the cause.
        found.push_back(to_c(outcome ? *outcome : tablebase->tables.wdl(asked[nth])));
        ++nth;
      }
    }
    std::ranges::copy(found, wdl);
  });
}

crownhead_status crownhead_preload(const crownhead_tablebase* tablebase, int32_t pieces) {
  return guarded([&] {
    require_given("crownhead_preload", tablebase);
    tablebase->tables.preload(pieces);
  });
}

crownhead_status crownhead_counters(const crownhead_tablebase* tablebase, crownhead_counts* counters) {
  return guarded([&] {
    require_given("crownhead_counters", tablebase, counters);
    const ProbeCounters now = tablebase->tables.counters();
    *counters = {now.probes, now.hits, now.reads, now.bytes_held};
  });
}

crownhead_status crownhead_probe_ruled(const crownhead_tablebase* tablebase, const char* draw_rules, const char* fen,
                                       int32_t with_move, crownhead_ruled_value* value) {
  return guarded([&] {
    require_given("crownhead_probe_ruled", tablebase, fen, value);
    const Tablebase& tables = chosen_by(*tablebase, draw_rules).for_fen(fen);
    const GameState state = parse_fen(tables.referee(), fen);
    const Value found = tables.probe(state);
    const std::optional<DrawRule> rule = deciding_rule(tables, state);
    crownhead_ruled_value answer{
        to_c(found.wdl), to_c(found.wdl_without_rules.value_or(found.wdl)),
        rule ? static_cast<crownhead_rule>(CROWNHEAD_QUIET_COUNT + static_cast<int>(*rule)) : CROWNHEAD_NO_RULE,
        found.plies_to_spare ? std::int32_t{found.plies_to_spare->count} : std::int32_t{CROWNHEAD_NO_DISTANCE}};
    const std::vector<RatedMove> moves = with_move != 0 ? rated_moves(tables, state) : std::vector<RatedMove>{};
    if (!moves.empty()) {
      copy_text(move_text(tables.variant(), state.position, moves.front().move), answer.best_move);
      copy_text(to_fen(tables.referee(), moves.front().after), answer.fen_after);
    }
    *value = answer;
  });
}
