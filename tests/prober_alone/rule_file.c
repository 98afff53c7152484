#include <crownhead.h>
#include <stdio.h>

/* Prints why a folder cannot be opened for a rule file. */
int main(int argc, char** argv) {
  crownhead_tablebase* tables = NULL;
  if (argc != 3 || crownhead_open(argv[1], argv[2], 0, &tables) != CROWNHEAD_INVALID_ARGUMENT) return 1;
  puts(crownhead_last_error());
  return 0;
}
