#include <fmt/format.h>

#include "probe/egdb/driver.hpp"
#include "probe/egdb/include/egdb/egdb.h"

namespace crownhead::egdb {
namespace {

constexpr std::array<std::string_view, 2> games_on_8x8{"english", "italian"};

/// What internal_data points to.
struct Handle {
  Driver driver;
  EGDB_DRIVER face;
  EGDB_STATS stats;
};

Handle& handle_of(EGDB_DRIVER* face) { return *static_cast<Handle*>(face->internal_data); }

bool is_italian(const Database& database) { return database.variant.name() == "italian"; }

constexpr std::uint32_t with_rows_reversed(std::uint32_t bits) {
  bits = (bits & 0x3333'3333U) << 2 | (bits >> 2 & 0x3333'3333U);
  return (bits & 0x5555'5555U) << 1 | (bits >> 1 & 0x5555'5555U);
}

/// A bit is the same place in both games, and Italian numbers run the other way along a row.
template <EGDB_BITBOARD_TYPE layout, bool italian>
int look_up(EGDB_DRIVER* face, EGDB_BITBOARD* position, int colour, int conditional) {
  Driver& driver = handle_of(face).driver;
  const auto numbered = [](std::uint32_t bits) {
    return (layout == EGDB_NORMAL) == italian ? with_rows_reversed(bits) : bits;
  };
  const auto read = [&] {
    if (position == nullptr) throw InvalidInput("lookup was given a null position");
    if constexpr (layout == EGDB_NORMAL) {
      const auto& [black, white, kings] = position->normal;
      return driver.position(numbered(black), numbered(white), numbered(kings), colour);
    } else {
      const auto& [black_men, black_kings, white_men, white_kings] = position->row_reversed;
      if (((black_men & black_kings) | (white_men & white_kings)) != 0) {
        throw IllegalPosition("a man and a king stand on the same square");
      }
      return driver.position(numbered(black_men | black_kings), numbered(white_men | white_kings),
                             numbered(black_kings | white_kings), colour);
    }
  };
  return driver.look_up(read, conditional != 0);
}

decltype(EGDB_DRIVER::lookup) look_up_for(EGDB_BITBOARD_TYPE layout, bool italian) {
  if (layout == EGDB_NORMAL) return italian ? look_up<EGDB_NORMAL, true> : look_up<EGDB_NORMAL, false>;
  return italian ? look_up<EGDB_ROW_REVERSED, true> : look_up<EGDB_ROW_REVERSED, false>;
}

void reset_stats(EGDB_DRIVER* face) { handle_of(face).driver.reset_statistics(); }

EGDB_STATS* get_stats(EGDB_DRIVER* face) { return handle_of(face).driver.write_statistics(handle_of(face).stats); }

int verify_files(EGDB_DRIVER* face) {
  const Driver& driver = handle_of(face).driver;
  return guarded(driver.messages(), 1, [&] { return driver.verify(driver.messages(), {}, [] { return false; }); });
}

int close_handle(EGDB_DRIVER* face) {
  delete &handle_of(face);
  return 0;
}

EGDB_TYPE type_of(const Database& database) {
  const bool italian = is_italian(database);
  if (database.metric == Metric::dtw) return italian ? EGDB_KINGSROW_ITALIAN_DTW : EGDB_KINGSROW_DTW;
  if (database.metric == Metric::dtc) return italian ? EGDB_KINGSROW32_ITALIAN_MTC : EGDB_KINGSROW32_MTC;
  return italian ? EGDB_KINGSROW32_ITALIAN_WLD : EGDB_KINGSROW32_WLD;
}

}  // namespace
}  // namespace crownhead::egdb

unsigned int egdb_version = 3;

EGDB_DRIVER* egdb_open(EGDB_BITBOARD_TYPE bitboard_type, int pieces, int cache_mb, const char* directory,
                       void (*msg_fn)(const char*)) {
  using namespace crownhead;
  using namespace crownhead::egdb;
  return guarded<EGDB_DRIVER*>({msg_fn}, nullptr, [&] {
    const Database database = find_database(directory, games_on_8x8);
    if (const int most = database.reach().pieces; most < pieces) {
      throw StorageError(fmt::format("{} has tables of up to {} pieces, not {}; build more with: {}",
                                     path_from_system_text(directory).string(), most, pieces,
                                     database.command_for(std::min(pieces, max_pieces))));
    }
    auto* const handle = new Handle{Driver(database, pieces, cache_mb, {msg_fn})};
    handle->face = {
        look_up_for(bitboard_type, is_italian(database)), reset_stats, get_stats, verify_files, close_handle, handle};
    return &handle->face;
  });
}

int egdb_identify(const char* directory, EGDB_TYPE* egdb_type, int* max_pieces) {
  using namespace crownhead::egdb;
  return guarded({}, 1, [&] {
    const Database database = find_database(directory, games_on_8x8);
    if (egdb_type != nullptr) *egdb_type = type_of(database);
    if (max_pieces != nullptr) *max_pieces = database.reach().pieces;
    return 0;
  });
}
