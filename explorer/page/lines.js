// The play that the page recommends.

import { Failure, getAdvice, getLine } from "./api.js";

/**
 * @import {Line} from "./api.js"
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

/** @type {(line: Line | null) => string[]} */
export const fensOf = (line) => (line ? [line.fen, ...line.fens] : []);

/**
 * Best play to the end, or without distances a line that makes headway. Null for a draw.
 * @param {Scene} scene
 */
export async function lineThrough({ place: { rules }, variant, view }) {
  const game = `${variant.name} ${rules}`;
  const exact = view.dtw !== null || rules !== "";
  const over = view.moves.length === 0;
  if (kept?.game === game && (kept.exact === exact || over)) {
    const at = fensOf(kept.line).indexOf(view.fen);
    if (at >= 0 && (at < kept.line.fens.length || over)) return kept.line;
  }
  if (!view.wdl || view.wdl === "draw" || over) return null;
  // Under draw rules a line takes a table that may be too large; the moves come best first all the same.
  const line = await (exact ? getLine(variant.name, view.fen, rules) : getAdvice(variant.name, view.fen)).catch(
    (fault) => {
      if (rules && fault instanceof Failure && fault.fault.code === "tables_missing")
        return { fen: view.fen, line: [], fens: [] };
      throw fault;
    },
  );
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
  const visits = ({ fen }) => (memo.past ?? []).filter((earlier) => earlier === fen).length;
  const sound = view.moves.filter((move) => move.wdl && move.wdl === view.wdl);
  const planned = sound.find((move) => move.fen === fens[fens.indexOf(view.fen) + 1]);
  return planned ?? sound.sort((a, b) => visits(a) - visits(b))[0];
}
