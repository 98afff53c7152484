// crownhead's international tables behind the interface of Kingsrow's egdb_intl driver. See docs/drivers.md.
// The names, numbers and layouts are those that engines written for that driver expect.
#ifndef CROWNHEAD_EGDB_INTL_H
#define CROWNHEAD_EGDB_INTL_H

#include <stdint.h>

#if defined(_WIN32) && defined(EGDB_EXPORTS)
#define EGDB_INTL_API __declspec(dllexport)
#elif defined(_WIN32)
#define EGDB_INTL_API
#else
#define EGDB_INTL_API __attribute__((visibility("default")))
#endif

namespace egdb_interface {

/// Square s is bit (s - 1) + (s - 1) / 10, so that a bit is left out after every two rows.
typedef uint64_t EGDB_BITBOARD;

struct EGDB_POSITION {
  EGDB_BITBOARD black;
  EGDB_BITBOARD white;
  EGDB_BITBOARD king;
};

enum EGDB_COLOR { EGDB_BLACK = 0, EGDB_WHITE = 1 };

/// What a look-up gives. Results are for the side to move.
enum WLD_VALUE {
  EGDB_SUBDB_UNAVAILABLE = -2,  ///< too many pieces, or no table for them
  EGDB_NOT_IN_CACHE = -1,       ///< a conditional look-up would have had to read the disk
  EGDB_UNKNOWN = 0,             ///< an illegal position or a damaged file; the message function is told which
  EGDB_WIN = 1,
  EGDB_LOSS = 2,
  EGDB_DRAW = 3,
  EGDB_DRAW_OR_LOSS = 4,  ///< never given
  EGDB_WIN_OR_DRAW = 5    ///< never given
};

/// Plies to conversion are given from MTC_THRESHOLD up, rounded up to an even number.
enum MTC_VALUE { MTC_UNKNOWN = 0, MTC_LESS_THAN_THRESHOLD = 1, MTC_THRESHOLD = 10 };

/// Kingsrow's kinds of file. Our tables pass for those that are marked.
enum EGDB_TYPE {
  EGDB_WLD_RUNLEN = 0,
  EGDB_MTC_RUNLEN = 1,  ///< dtc
  EGDB_WLD_HUFFMAN = 2,
  EGDB_WLD_TUN_V1 = 3,  ///< wdl
  EGDB_WLD_TUN_V2 = 4,
  EGDB_DTW = 5  ///< dtw
};

/// The words for egdb_verify's messages, in the user's language.
struct EGDB_VERIFY_MSGS {
  char crc_failed[80];
  char ok[80];
  char errors[80];
  char no_errors[80];
};

/// Counted since the driver was opened, or since egdb_reset_stats.
struct EGDB_STATS {
  unsigned int lru_cache_hits;           ///< answers from the cache
  unsigned int lru_cache_loads;          ///< reads from the disk
  unsigned int autoload_hits;            ///< answers from the tables that egdb_open loaded
  unsigned int db_requests;              ///< look-ups
  unsigned int db_returns;               ///< look-ups that gave a value
  unsigned int db_not_present_requests;  ///< look-ups that had no table
  float avg_ht_list_length;              ///< always 0
};

/// An open database. All but egdb_close may be called on it from many threads at once.
struct EGDB_DRIVER;

/// Opens a directory's tables with a cache of `cache_mb` MiB. `options` may be null, or have "maxpieces = N".
/// Gives null if it cannot. `msg_fn`, which may be null, is told the reason, and of later faults.
EGDB_INTL_API EGDB_DRIVER* egdb_open(const char* options, int cache_mb, const char* directory,
                                     void (*msg_fn)(const char* msg));
EGDB_INTL_API int egdb_close(EGDB_DRIVER* handle);

/// Any legal position, a pending capture included. If `cl` is not 0, it gives up rather than read the disk.
EGDB_INTL_API int egdb_lookup(EGDB_DRIVER* handle, const EGDB_POSITION* position, int color, int cl);

/// Gives 0 if the directory has tables, and then says of what kind and up to how many pieces.
EGDB_INTL_API int egdb_identify(const char* directory, EGDB_TYPE* egdb_type, int* max_pieces);

/// Tests every checksum, and gives the number of files that are damaged or were not reached. It stops after a file
/// if `*abort` has been set. All but the handle may be null.
EGDB_INTL_API int egdb_verify(const EGDB_DRIVER* handle, void (*msg_fn)(const char* msg), int* abort,
                              EGDB_VERIFY_MSGS* msgs);

/// Every ending within both of these limits has its table. Gives 0.
EGDB_INTL_API int egdb_get_pieces(const EGDB_DRIVER* handle, int* max_pieces, int* max_pieces_1side);

/// The counts at the time of the call. They belong to the handle, and the next call overwrites them.
EGDB_INTL_API EGDB_STATS* egdb_get_stats(const EGDB_DRIVER* handle);
EGDB_INTL_API void egdb_reset_stats(EGDB_DRIVER* handle);

EGDB_INTL_API EGDB_TYPE egdb_get_type(const EGDB_DRIVER* handle);
EGDB_INTL_API bool is_wld(const EGDB_DRIVER* handle);
EGDB_INTL_API bool is_dtw(const EGDB_DRIVER* handle);
EGDB_INTL_API bool is_mtc(const EGDB_DRIVER* handle);

}  // namespace egdb_interface

#endif
