/* How an engine in C uses the tables.
 *
 *   cc engine.c $(pkg-config --cflags --libs crownhead) -o engine
 *   crownhead generate --pieces 4 --dtw --dir tables && ./engine tables
 */
#include <crownhead.h>
#include <stdio.h>

#define SQUARE(n) (UINT64_C(1) << ((n) - 1))

/* Near the leaves a search takes only what is in memory; nearer the root it may wait for the disk. */
static int table_score(const crownhead_tablebase* tables, const crownhead_position* position, int depth, int* score) {
  crownhead_wdl wdl;
  const crownhead_status status =
      depth < 3 ? crownhead_probe_cached(tables, position, &wdl) : crownhead_probe_wdl(tables, position, &wdl);
  if (status != CROWNHEAD_OK) return 0;
  *score = 1000 * wdl;
  return 1;
}

int main(int argc, char** argv) {
  crownhead_tablebase* tables = NULL;
  if (crownhead_open(argc > 1 ? argv[1] : NULL, "english", 64 << 20, &tables) != CROWNHEAD_OK) {
    fprintf(stderr, "%s\n", crownhead_last_error());
    return 1;
  }

  /* First Position, the best known of all endings. */
  const crownhead_position position = {.white_kings.low = SQUARE(19) | SQUARE(23),
                                       .black_men.low = SQUARE(12),
                                       .black_kings.low = SQUARE(28),
                                       .to_move = CROWNHEAD_WHITE};
  int score = 0;
  crownhead_move move;
  const int known =
      table_score(tables, &position, 8, &score) && crownhead_best_move(tables, &position, &move) == CROWNHEAD_OK;
  if (known) {
    printf("score %d, best move %s, dtw %d\n", score, move.text, move.value.dtw);
  } else {
    fprintf(stderr, "%s\n", crownhead_last_error());
  }
  crownhead_close(tables);
  return known ? 0 : 1;
}
