#include "probe/egdb/include/egdb/egdb_intl.h"

#include <algorithm>
#include <charconv>

#include "platform/atomics.hpp"
#include "platform/text.hpp"
#include "probe/egdb/driver.hpp"

namespace egdb_interface {

using namespace crownhead;
using namespace crownhead::egdb;

struct EGDB_DRIVER {
  Driver driver;
  mutable EGDB_STATS stats;
};

namespace {

constexpr std::array<std::string_view, 1> games_on_10x10{"international"};

constexpr std::uint64_t two_rows = (1U << 10) - 1;
constexpr std::uint64_t board_bits = two_rows | two_rows << 11 | two_rows << 22 | two_rows << 33 | two_rows << 44;

constexpr std::uint64_t without_gaps(std::uint64_t bits) {
  std::uint64_t closed = 0;
  for (int gaps = 0; gaps < 5; ++gaps) closed |= bits >> gaps & two_rows << 10 * gaps;
  return closed;
}

/// Reads "maxpieces = N" among options that semicolons separate. Kingsrow has had others, which mean nothing here.
int pieces_asked_for(std::string_view options) {
  constexpr std::string_view name = "maxpieces";
  const std::size_t start = options.find(name);
  if (start == std::string_view::npos) return max_pieces;
  const std::string_view option = options.substr(start, options.find(';', start) - start);
  const std::string_view rest = trimmed(option.substr(name.size()));
  const std::string_view number = rest.starts_with('=') ? trimmed(rest.substr(1)) : "";
  int pieces = 0;
  if (std::from_chars(number.data(), number.data() + number.size(), pieces).ec != std::errc{}) {
    throw InvalidInput("cannot read the option " + excerpt(option) + "; write it as maxpieces = 6");
  }
  return pieces > 0 ? pieces : max_pieces;
}

EGDB_TYPE type_for(Metric metric) {
  return metric == Metric::wdl ? EGDB_WLD_TUN_V1 : metric == Metric::dtw ? EGDB_DTW : EGDB_MTC_RUNLEN;
}

std::string_view text_in(std::span<const char> field) { return {field.begin(), std::ranges::find(field, '\0')}; }

}  // namespace

EGDB_DRIVER* egdb_open(const char* options, int cache_mb, const char* directory, void (*msg_fn)(const char* msg)) {
  return guarded<EGDB_DRIVER*>({msg_fn}, nullptr, [&] {
    const int pieces = pieces_asked_for(options != nullptr ? options : "");
    return new EGDB_DRIVER{Driver(find_database(directory, games_on_10x10), pieces, cache_mb, {msg_fn})};
  });
}

int egdb_close(EGDB_DRIVER* handle) {
  delete handle;
  return 0;
}

int egdb_lookup(EGDB_DRIVER* handle, const EGDB_POSITION* position, int color, int cl) {
  const auto read = [&] {
    if (position == nullptr) throw InvalidInput("egdb_lookup was given a null position");
    const auto& [black, white, kings] = *position;
    if (((black | white) & ~board_bits) != 0) {
      throw IllegalPosition("square off the board: bits 10, 21, 32, 43 and those from 54 stand for none");
    }
    return handle->driver.position(without_gaps(black), without_gaps(white), without_gaps(kings), color);
  };
  return handle->driver.look_up(read, cl != 0);
}

int egdb_identify(const char* directory, EGDB_TYPE* egdb_type, int* max_pieces) {
  return guarded({}, 1, [&] {
    const Database database = find_database(directory, games_on_10x10);
    if (egdb_type != nullptr) *egdb_type = type_for(database.metric);
    if (max_pieces != nullptr) *max_pieces = database.reach().pieces;
    return 0;
  });
}

int egdb_verify(const EGDB_DRIVER* handle, void (*msg_fn)(const char* msg), int* abort, EGDB_VERIFY_MSGS* msgs) {
  Verdicts words;
  if (msgs != nullptr)
    words = {text_in(msgs->crc_failed), text_in(msgs->ok), text_in(msgs->errors), text_in(msgs->no_errors)};
  const auto stopped = [&] { return abort != nullptr && load_relaxed(*abort) != 0; };
  return guarded({msg_fn}, 1, [&] { return handle->driver.verify({msg_fn}, words, stopped); });
}

int egdb_get_pieces(const EGDB_DRIVER* handle, int* max_pieces, int* max_pieces_1side) {
  if (max_pieces != nullptr) *max_pieces = handle->driver.reach().pieces;
  if (max_pieces_1side != nullptr) *max_pieces_1side = handle->driver.reach().per_side;
  return 0;
}

EGDB_STATS* egdb_get_stats(const EGDB_DRIVER* handle) { return handle->driver.write_statistics(handle->stats); }
void egdb_reset_stats(EGDB_DRIVER* handle) { handle->driver.reset_statistics(); }

EGDB_TYPE egdb_get_type(const EGDB_DRIVER* handle) { return type_for(handle->driver.metric()); }
bool is_wld(const EGDB_DRIVER* handle) { return handle->driver.metric() == Metric::wdl; }
bool is_dtw(const EGDB_DRIVER* handle) { return handle->driver.metric() == Metric::dtw; }
bool is_mtc(const EGDB_DRIVER* handle) { return handle->driver.metric() == Metric::dtc; }

}  // namespace egdb_interface
