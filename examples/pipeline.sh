#!/bin/sh
# Keeps the won positions of a list, one FEN a line, and prints them with their length in plies, longest first.
#
#   crownhead generate --pieces 4 --dtw && ./pipeline.sh <positions.txt
set -eu

crownhead probe - --json "$@" | jq -r 'select(.wdl == "win") | [.dtw, .fen] | @tsv' | sort -rn
