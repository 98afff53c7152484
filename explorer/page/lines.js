// The play that the page recommends.

import { Failure, getAdvice, getLine } from "./api.js";
import { withoutCounts } from "./draw_rules.js";

/**
 * @import {Line, View} from "./api.js"
 * @import {Scene} from "./scene.js"
 */

/**
 * The line stays put while the user steps along it.
 * @type {{game: string, exact: boolean, line: Line} | null}
 */
let kept = null;

let mayFetch = false;

/**
 * A search for a way forward reads much of a table. If that is a hosted one, it waits until the user asks.
 * @param {Scene} scene
 */
export const awaitsLeave = ({ view }) => !mayFetch && view.missing?.code === "not_hosted" && view.wdl !== "draw";

export const giveLeave = () => void (mayFetch = true);

/** @type {(view: View) => boolean} whether the tables at hand give best play to the end */
export const hasDistances = ({ missing, dtw, counts }) => !missing || (dtw !== null && !counts);

/**
 * Null if the line leads beyond the tables, as it may under draw rules. The moves come best first all the same.
 * @param {Promise<Line>} line
 */
export const ifInTables = (line) =>
  line.catch((fault) => {
    if (fault instanceof Failure && fault.fault.code === "tables_missing") return null;
    throw fault;
  });

/** @type {(line: Line | null) => string[]} */
export const fensOf = (line) => (line ? [line.fen, ...line.fens] : []);

/**
 * Best play to the end, or without distances a way forward. Null for a draw.
 * @param {Scene} scene
 */
export async function lineThrough({ variant, view }) {
  const game = `${variant.name} ${view.draw_rules}`;
  const exact = hasDistances(view);
  const over = view.moves.length === 0;
  if (kept?.game === game && (kept.exact === exact || over)) {
    const at = fensOf(kept.line).indexOf(view.fen);
    if (at >= 0 && (at < kept.line.fens.length || over)) return kept.line;
  }
  if (!view.wdl || view.proved || view.wdl === "draw" || over) return null;
  const line = await ifInTables((exact ? getLine : getAdvice)(variant.name, view));
  if (!line) return null;
  kept = { game, exact, line };
  return line.fens.length > 0 ? line : null;
}

/**
 * The line's next move. Without a line, one that keeps the result and leads where the game has been least often.
 * @param {Scene} scene
 * @param {Line | null} line
 */
export function nextMove({ view, memo }, line) {
  const fens = fensOf(line);
  /** @param {{fen: string}} move */
  const visits = ({ fen }) =>
    (memo.past ?? []).filter((earlier) => withoutCounts(earlier) === withoutCounts(fen)).length;
  const sound = view.moves.filter((move) => move.wdl && move.wdl === view.wdl);
  const planned = sound.find((move) => move.fen === fens[fens.indexOf(view.fen) + 1]);
  return planned ?? sound.sort((a, b) => visits(a) - visits(b))[0];
}
