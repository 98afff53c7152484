"""Builds the four-piece tables, solves the best known of all endings, and draws a training set.

python first_position.py [FOLDER]
"""

import sys

import crownhead

folder = sys.argv[1] if len(sys.argv) > 1 else None
crownhead.generate(folder, pieces=4, dtw=True, progress=True)

with crownhead.Tablebase(folder) as tablebase:
    position = crownhead.Position("W:WK19,K23:B12,K28")
    print(position)
    print(tablebase.probe(position))
    for move in tablebase.moves(position):
        print(f"{move.move:8}{move.wdl:6}{move.dtw}")
    print("Best play:", tablebase.line(position))

    longest = next(tablebase.find("KKvKM", wdl="win", order="longest"))
    print(f"The longest win of this ending: {longest.fen}, {longest.dtw} plies")

    batch = tablebase.sample(10_000, pieces=4, no_captures=True, seed=1)
    print("Training set:", crownhead.to_planes(batch.positions).shape, batch.wdl.shape)
