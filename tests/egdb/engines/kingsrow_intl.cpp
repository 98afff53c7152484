#include <cstdio>

#include "egdb/egdb_intl.h"

namespace dbi = egdb_interface;

static void print(const char* message) { std::fputs(message, stdout); }

int main(int argc, char** argv) {
  if (argc != 2) return 1;
  dbi::EGDB_DRIVER* driver = dbi::egdb_open("maxpieces = 3", 16, argv[1], print);
  if (!driver) return 1;
  const dbi::EGDB_POSITION position = {0x3, 0x10, 0x13};  // W:WK5:BK1,K2
  if (dbi::egdb_lookup(driver, &position, dbi::EGDB_WHITE, 0) == dbi::EGDB_DRAW) std::puts("two kings draw with one");
  return dbi::egdb_close(driver);
}
