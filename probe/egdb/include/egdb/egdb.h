/* crownhead's English and Italian tables behind the interface of Kingsrow's egdb_8x8 driver. See docs/drivers.md.
 * The names, numbers and layouts are those that engines written for that driver expect. */
#ifndef CROWNHEAD_EGDB_8X8_H
#define CROWNHEAD_EGDB_8X8_H

#if defined(_WIN32) && defined(EGDB_EXPORTS)
#define EGDB_API __declspec(dllexport)
#elif defined(_MSC_VER)
#define EGDB_API __declspec(dllimport)
#elif defined(_WIN32)
#define EGDB_API
#else
#define EGDB_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum EGDB_COLOR { EGDB_BLACK = 0, EGDB_WHITE = 1 };

/* What a look-up gives. Results are for the side to move. */
enum LOOKUP_VALUE {
  EGDB_SUBDB_UNAVAILABLE = -2, /* too many pieces, or no table for them */
  EGDB_NOT_IN_CACHE = -1,      /* a conditional look-up would have had to read the disk */
  EGDB_UNKNOWN = 0,            /* an illegal position or a damaged file; the message function is told which */
  EGDB_WIN = 1,
  EGDB_LOSS = 2,
  EGDB_DRAW = 3,
  EGDB_DRAW_OR_LOSS = 4, /* never given */
  EGDB_WIN_OR_DRAW = 5   /* never given */
};

/* Plies to conversion are given from MTC_THRESHOLD up, rounded up to an even number. */
enum MTC_VALUE { MTC_UNKNOWN = 0, MTC_LESS_THAN_THRESHOLD = 1, MTC_THRESHOLD = 10 };

/* Kingsrow's kinds of file. Our tables pass for those that are marked. */
typedef enum {
  EGDB_KINGSROW_WLD = 0,
  EGDB_KINGSROW_MTC = 1,
  EGDB_CAKE_WLD = 2,
  EGDB_CHINOOK_WLD = 3,
  EGDB_KINGSROW32_WLD = 4, /* English wdl */
  EGDB_KINGSROW32_MTC = 5, /* English dtc */
  EGDB_CHINOOK_ITALIAN_WLD = 6,
  EGDB_KINGSROW32_ITALIAN_WLD = 7, /* Italian wdl */
  EGDB_KINGSROW32_ITALIAN_MTC = 8, /* Italian dtc */
  EGDB_KINGSROW32_WLD_TUN = 9,
  EGDB_KINGSROW32_ITALIAN_WLD_TUN = 10,
  EGDB_KINGSROW_DTW = 11,         /* English dtw */
  EGDB_KINGSROW_ITALIAN_DTW = 12, /* Italian dtw */
  EGDB_KINGSROW32_WLD_TUN_BINIDX = 13,
  EGDB_KINGSROW32_WLD_TUN_12PC = 13,
  EGDB_KINGSROW_MTC_BINIDX = 14
} EGDB_TYPE;

/* Which member of EGDB_BITBOARD a driver reads. */
typedef enum { EGDB_NORMAL = 0, EGDB_ROW_REVERSED = 1 } EGDB_BITBOARD_TYPE;

/* Bits 0 to 3 are the English squares 1 to 4 and the Italian squares 4 to 1; so on for each row. */
typedef struct {
  unsigned int black;
  unsigned int white;
  unsigned int king;
} EGDB_NORMAL_BITBOARD;

/* Bits 0 to 3 are the English squares 4 to 1 and the Italian squares 1 to 4; so on for each row. */
typedef struct {
  unsigned int black_man;
  unsigned int black_king;
  unsigned int white_man;
  unsigned int white_king;
} EGDB_ROW_REVERSED_BITBOARD;

typedef union {
  EGDB_NORMAL_BITBOARD normal;
  EGDB_ROW_REVERSED_BITBOARD row_reversed;
} EGDB_BITBOARD;

/* Counted since the driver was opened, or since reset_stats. */
typedef struct {
  unsigned int lru_cache_hits;          /* answers from the cache */
  unsigned int lru_cache_loads;         /* reads from the disk */
  unsigned int autoload_hits;           /* answers from the tables that egdb_open loaded */
  unsigned int db_requests;             /* look-ups */
  unsigned int db_returns;              /* look-ups that gave a value */
  unsigned int db_not_present_requests; /* look-ups that had no table */
} EGDB_STATS;

/* An open database. All but close may be called from many threads at once. */
typedef struct egdb_driver {
  /* Any legal position, a pending capture included. If `cl` is not 0, it gives up rather than read the disk. */
  int (*lookup)(struct egdb_driver* handle, EGDB_BITBOARD* position, int color, int cl);
  void (*reset_stats)(struct egdb_driver* handle);
  /* The counts at the time of the call. They belong to the handle, and the next call overwrites them. */
  EGDB_STATS* (*get_stats)(struct egdb_driver* handle);
  /* Tests every checksum, and gives the number of damaged files. */
  int (*verify)(struct egdb_driver* handle);
  int (*close)(struct egdb_driver* handle);
  void* internal_data;
} EGDB_DRIVER;

/* Opens the tables of up to so many pieces, with a cache of `cache_mb` MiB. Gives NULL if it cannot, as when the
 * directory has fewer pieces. `msg_fn`, which may be NULL, is told the reason, and of later faults. */
EGDB_API EGDB_DRIVER* egdb_open(EGDB_BITBOARD_TYPE bitboard_type, int pieces, int cache_mb, const char* directory,
                                void (*msg_fn)(const char*));

/* Gives 0 if the directory has tables, and then says of what kind and up to how many pieces. */
EGDB_API int egdb_identify(const char* directory, EGDB_TYPE* egdb_type, int* max_pieces);

/* The version of Kingsrow's interface. */
EGDB_API extern unsigned int egdb_version;

/* Engines written for its earlier versions have a message function that takes a plain char*. */
#ifdef __cplusplus
}

extern "C++" template <class Result>
EGDB_DRIVER* egdb_open(EGDB_BITBOARD_TYPE bitboard_type, int pieces, int cache_mb, const char* directory,
                       Result (*msg_fn)(char*)) {
  return egdb_open(bitboard_type, pieces, cache_mb, directory, reinterpret_cast<void (*)(const char*)>(msg_fn));
}
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define egdb_open(bitboard_type, pieces, cache_mb, directory, msg_fn) \
  egdb_open(bitboard_type, pieces, cache_mb, directory,               \
            _Generic((msg_fn), void (*)(char*): (void (*)(const char*))(msg_fn), default: (msg_fn)))
#endif

#endif
