/* Probing crownhead's endgame tables from C, and from any language that can call it. Link with -lcrownhead.
 *
 * A tablebase may be used by many threads at once. Values are for the side to move, and any legal position may be
 * probed, pending captures included. A function writes its result only when it returns CROWNHEAD_OK.
 * Later releases may add functions and statuses; what is here keeps its meaning and its layout. */
#ifndef CROWNHEAD_H
#define CROWNHEAD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(crownhead_c_EXPORTS)
#define CROWNHEAD_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CROWNHEAD_API __attribute__((visibility("default")))
#else
#define CROWNHEAD_API
#endif

typedef enum crownhead_status {
  CROWNHEAD_OK = 0,
  CROWNHEAD_NOT_CACHED = 1,       /* crownhead_probe_cached only: memory alone does not tell */
  CROWNHEAD_NO_MOVE = 2,          /* crownhead_best_move only: the game is over */
  CROWNHEAD_MISSING_TABLE = 3,    /* crownhead_last_error has the command that builds it */
  CROWNHEAD_LIMIT_EXCEEDED = 4,   /* more pieces than any table can have, or too small a cache or array */
  CROWNHEAD_ILLEGAL_POSITION = 5, /* written wrongly, or cannot stand on the board */
  CROWNHEAD_INVALID_ARGUMENT = 6, /* a null pointer, an unknown variant or a faulty rule file */
  CROWNHEAD_CORRUPT_TABLE = 7,
  CROWNHEAD_IO_ERROR = 8,
  CROWNHEAD_OUT_OF_MEMORY = 9,
  CROWNHEAD_INTERNAL_ERROR = 10
} crownhead_status;

typedef enum crownhead_wdl { CROWNHEAD_LOSS = -1, CROWNHEAD_DRAW = 0, CROWNHEAD_WIN = 1 } crownhead_wdl;

enum { CROWNHEAD_WHITE = 0, CROWNHEAD_BLACK = 1 };
enum { CROWNHEAD_NO_DISTANCE = -1 };

/* Square n, as the variant's players number it, is bit n - 1 of `low`; from square 65 on, bit n - 65 of `high`.
 * A board with algebraic names counts its playing squares from 1 in reading order, with White at the bottom. */
typedef struct crownhead_squares {
  uint64_t low;
  uint64_t high;
} crownhead_squares;

typedef struct crownhead_position {
  crownhead_squares white_men;
  crownhead_squares white_kings;
  crownhead_squares black_men;
  crownhead_squares black_kings;
  int32_t to_move; /* CROWNHEAD_WHITE or CROWNHEAD_BLACK */
} crownhead_position;

/* A distance is CROWNHEAD_NO_DISTANCE for a draw, and without its table. Under draw rules, dtw is known only where
 * the quickest win ends before any count can, and dtc only outside the endings that have a count of their own. */
typedef struct crownhead_value {
  crownhead_wdl wdl;
  int32_t dtw; /* plies to the end of the game */
  int32_t dtc; /* plies up to and including the next capture or advance of a man */
} crownhead_value;

typedef struct crownhead_move {
  int32_t from; /* square numbers, from 1 */
  int32_t to;
  crownhead_squares captured;
  crownhead_position after;
  crownhead_value value; /* for the player who makes the move, that move included */
  char text[128];        /* "22-18", "26x17x10" or "c3-d4" */
} crownhead_move;

typedef enum crownhead_rule {
  CROWNHEAD_NO_RULE = 0, /* the value is the same without the draw rules */
  CROWNHEAD_QUIET_COUNT = 1,
  CROWNHEAD_ENDING_COUNT = 2,
  CROWNHEAD_KING_LIMIT = 3,
  CROWNHEAD_SOME_RULE = 4 /* the tables at hand do not tell which */
} crownhead_rule;

/* A value under draw rules, with a move that keeps it. */
typedef struct crownhead_ruled_value {
  crownhead_wdl wdl;
  crownhead_wdl wdl_without_rules;
  crownhead_rule rule;
  int32_t plies_to_spare; /* CROWNHEAD_NO_DISTANCE for a draw, where no count runs, and without the dtc table */
  char best_move[128];    /* empty if the game is over, or no move was asked for */
  char fen_after[256];    /* the position after that move, with its counts */
} crownhead_ruled_value;

/* What a tablebase has done since it was opened. */
typedef struct crownhead_counts {
  uint64_t probes;     /* positions asked about */
  uint64_t hits;       /* those of them that were answered without reading a file */
  uint64_t reads;      /* reads of values from the files, preloading included */
  uint64_t bytes_held; /* in the cache now */
} crownhead_counts;

typedef struct crownhead_tablebase crownhead_tablebase;

/* The library's version, such as "0.2.0". */
CROWNHEAD_API const char* crownhead_version(void);

/* Why this thread's latest failed call failed; "" before the first. Valid until its next failure.
 * CROWNHEAD_NOT_CACHED and CROWNHEAD_NO_MOVE are answers, not failures, and leave it as it is. */
CROWNHEAD_API const char* crownhead_last_error(void);

/* Opens one variant's tables under the draw rules "auto". Files are read when first needed, and never written.
 * folder: NULL for $CROWNHEAD_DIR, else the user's data folder. It must exist.
 * variant: a name or the path of a .toml rule file; NULL for English.
 * cache_bytes: the most memory for the tables' pages; 0 for 256 MiB. */
CROWNHEAD_API crownhead_status crownhead_open(const char* folder, const char* variant, size_t cache_bytes,
                                              crownhead_tablebase** tablebase);

/* The same under a choice of draw rules: "none", "official", "lidraughts", or "auto", for which NULL stands too.
 * With "auto", Frisian follows its official rules. In other variants these hold for a FEN that has used some of a
 * count, and any other position has its value without counts. A crownhead_position has used none of its counts. */
CROWNHEAD_API crownhead_status crownhead_open_under(const char* folder, const char* variant, const char* draw_rules,
                                                    size_t cache_bytes, crownhead_tablebase** tablebase);

/* The set of draw rules that holds for a FEN, or with NULL for any crownhead_position: "none", "official" or
 * "lidraughts". The name lasts as long as the tablebase. */
CROWNHEAD_API crownhead_status crownhead_draw_rules(const crownhead_tablebase* tablebase, const char* fen,
                                                    const char** name);

/* No other thread may still be using the tablebase. NULL is allowed. */
CROWNHEAD_API void crownhead_close(crownhead_tablebase* tablebase);

/* The largest number of pieces up to which the folder has every win/draw/loss table; 0 if there is none.
 * It looks at the folder anew, and makes tables built since the opening available to the probes. */
CROWNHEAD_API crownhead_status crownhead_complete_pieces(const crownhead_tablebase* tablebase, int32_t* pieces);

/* The same for a set that was generated with --per-side: only endings with at most `per_side` pieces a side count. */
CROWNHEAD_API crownhead_status crownhead_complete_pieces_per_side(const crownhead_tablebase* tablebase,
                                                                  int32_t per_side, int32_t* pieces);

/* Reads the folder's win/draw/loss tables of up to so many pieces into the cache for good, so that
 * crownhead_probe_cached answers every position that they cover. If the cache is too small, it gives
 * CROWNHEAD_LIMIT_EXCEEDED, and crownhead_last_error has the size that it takes. */
CROWNHEAD_API crownhead_status crownhead_preload(const crownhead_tablebase* tablebase, int32_t pieces);

CROWNHEAD_API crownhead_status crownhead_counters(const crownhead_tablebase* tablebase, crownhead_counts* counters);

/* Reads a position in any form that the crownhead program reads. A crownhead_position has no room for the FEN's
 * counts; crownhead_probe_fen and crownhead_probe_ruled heed them. */
CROWNHEAD_API crownhead_status crownhead_parse_fen(const crownhead_tablebase* tablebase, const char* fen,
                                                   crownhead_position* position);

/* The outcome alone: the probe for a search. */
CROWNHEAD_API crownhead_status crownhead_probe_wdl(const crownhead_tablebase* tablebase,
                                                   const crownhead_position* position, crownhead_wdl* wdl);

/* As crownhead_probe_wdl, but it never touches the disk or waits for a lock. */
CROWNHEAD_API crownhead_status crownhead_probe_cached(const crownhead_tablebase* tablebase,
                                                      const crownhead_position* position, crownhead_wdl* wdl);

/* crownhead_probe_wdl for each of `count` positions. Quicker than one by one, since their waits for memory overlap. */
CROWNHEAD_API crownhead_status crownhead_probe_wdl_batch(const crownhead_tablebase* tablebase,
                                                         const crownhead_position* positions, size_t count,
                                                         crownhead_wdl* wdl);

/* The outcome, with those distances that the folder has. */
CROWNHEAD_API crownhead_status crownhead_probe(const crownhead_tablebase* tablebase, const crownhead_position* position,
                                               crownhead_value* value);
CROWNHEAD_API crownhead_status crownhead_probe_fen(const crownhead_tablebase* tablebase, const char* fen,
                                                   crownhead_value* value);

/* A move with the best outcome; with distance tables, the quickest win or the longest defence.
 * Without them it keeps a win but need not bring it nearer. */
CROWNHEAD_API crownhead_status crownhead_best_move(const crownhead_tablebase* tablebase,
                                                   const crownhead_position* position, crownhead_move* move);

/* Every legal move with its value, best first; none when the game is over. `count` gets their number, also when that
 * is more than `capacity`: then no move is written, and the status is CROWNHEAD_LIMIT_EXCEEDED. */
CROWNHEAD_API crownhead_status crownhead_probe_moves(const crownhead_tablebase* tablebase,
                                                     const crownhead_position* position, crownhead_move* moves,
                                                     size_t capacity, size_t* count);

/* The value of a FEN with the counts that its fields give as used, and the rule that decides it. `draw_rules` is a
 * choice as for crownhead_open_under, or NULL for the one that the tablebase was opened with.
 * With `with_move` not 0, also the best move, which wins within the counts if the folder has the dtc tables. */
CROWNHEAD_API crownhead_status crownhead_probe_ruled(const crownhead_tablebase* tablebase, const char* draw_rules,
                                                     const char* fen, int32_t with_move, crownhead_ruled_value* value);

#ifdef __cplusplus
}
#endif

#endif
