#include <stdio.h>

#include "egdb.h"

/* Without const, as in engines written for the interface's earlier versions. */
static void print(char* message) { fputs(message, stdout); }

int main(int argc, char** argv) {
  EGDB_TYPE type;
  int pieces;
  if (argc != 2 || egdb_version != 3 || egdb_identify(argv[1], &type, &pieces) != 0) return 1;
  EGDB_DRIVER* driver = egdb_open(EGDB_NORMAL, pieces, 16, argv[1], print);
  if (driver == NULL) return 1;
  EGDB_BITBOARD position = {{0x00420000, 0x00000002, 0x00420002}}; /* B:WK2:BK18,K23 */
  if (driver->lookup(driver, &position, EGDB_BLACK, 0) == EGDB_WIN) puts("two kings beat one");
  return driver->close(driver);
}
