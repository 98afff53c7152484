// The play that the page recommends.

import { getAdvice, getLine } from "./api.js";

/**
 * @import {Line} from "./api.js"
 * @import {Scene} from "./scene.js"
 */

/**
 * The line stays put while the user steps along it.
 * @type {{variant: string, exact: boolean, line: Line} | null}
 */
let kept = null;

/** @type {(line: Line | null) => string[]} */
export const fensOf = (line) => (line ? [line.fen, ...line.fens] : []);

/**
 * Best play to the end, or without distances a line that makes headway. Null for a draw.
 * @param {Scene} scene
 */
export async function lineThrough({ variant, view }) {
  const exact = view.dtw !== null;
  const over = view.moves.length === 0;
  if (kept?.variant === variant.name && (kept.exact === exact || over)) {
    const at = fensOf(kept.line).indexOf(view.fen);
    if (at >= 0 && (at < kept.line.fens.length || over)) return kept.line;
  }
  if (!view.wdl || view.wdl === "draw" || over) return null;
  const line = await (exact ? getLine : getAdvice)(variant.name, view.fen);
  kept = { variant: variant.name, exact, line };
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
  const visits = ({ fen }) => (memo.past ?? []).filter((earlier) => earlier === fen).length;
  const sound = view.moves.filter((move) => move.wdl && move.wdl === view.wdl);
  const planned = sound.find((move) => move.fen === fens[fens.indexOf(view.fen) + 1]);
  return planned ?? sound.sort((a, b) => visits(a) - visits(b))[0];
}
