// The choice of draw rules, and what they mean for the position on the board.

import { html } from "./dom.js";
import { opponent } from "./position.js";
import { capital, counted, materialName } from "./words.js";

/**
 * @import {Colour, View} from "./api.js"
 * @import {Place} from "./place.js"
 * @import {Scene} from "./scene.js"
 */

/** @type {(place: Place) => string} the rules to ask under; empty leaves the choice to the server */
export const rulesAt = ({ under, rules }) => under || rules;

/** @type {(rules: string) => string} */
export const rulesText = (rules) => (rules === "none" ? "without draw rules" : `under the ${rules} draw rules`);

/** @type {(plies: number) => number} those of the side to move */
const movesIn = (plies) => Math.ceil(plies / 2);

/** @type {(fen: string) => string} */
export const withoutCounts = (fen) => fen.split(":", 3).join(":");

/**
 * Each count as a player knows it.
 * @param {View} view
 */
function countsText({ counts, material }) {
  if (!counts) return [];
  const { quiet_left: quiet, ending_left: ending, king_limit: most } = counts;
  // The rules name the stronger side first.
  const sides = (material ?? "").split("v").sort((a, b) => b.length - a.length || a.localeCompare(b));
  /** @type {(rule: string, limit: number | null, left: number) => string} */
  const count = (rule, limit, left) => `${rule}: ${counted(movesIn(limit ?? left), "move")}, ${movesIn(left)} left.`;
  return [
    ...(ending === null ? [] : [count(materialName(sides.join("v")), counts.ending_limit, ending)]),
    ...(quiet === null ? [] : [count("Without a capture or a man's move", counts.quiet_limit, quiet)]),
    ...counts.runs.map(
      ({ colour, square, moves }) =>
        `${capital(colour)}'s king on ${square} has made ${moves} of ${most} moves in a row.`,
    ),
  ];
}

/**
 * The rules in force, and what is left of their counts.
 * @param {View} view
 * @param {string[]} past
 */
export function rulesInForce(view, past = []) {
  const times = 1 + past.filter((fen) => withoutCounts(fen) === withoutCounts(view.fen)).length;
  const repeated = times >= 3 ? [`This position has come up ${times} times, which draws a real game.`] : [];
  return html(
    "p",
    { id: "in-force", class: "faint" },
    `${capital(rulesText(view.draw_rules))}. `,
    view.counts &&
      html("span", { id: "counts" }, [...countsText(view), ...repeated].join(" ") || "No count is running."),
  );
}

/**
 * Tells why the king on a square may not step, if the king limit bars it.
 * @param {Scene} scene
 * @returns {(square: string) => string}
 */
export function whyBarred({ view: { counts }, position }) {
  const run = counts?.runs.find(({ colour, moves }) => colour === position.toMove && moves >= counts.king_limit);
  return (square) =>
    square === run?.square
      ? `The king on ${square} has moved ${run.moves} times in a row, so another piece must move.`
      : "";
}

/**
 * The value without the rules, where it is not known to be the same.
 * @param {Pick<View, "wdl" | "wdl_without_rules" | "rule">} view
 * @param {Colour} toMove
 */
export function ruling({ wdl, rule, wdl_without_rules: plain }, toMove) {
  if (!plain || plain === wdl) return "";
  const winner = capital(plain === "win" ? toMove : opponent(toMove));
  if (!wdl) return `Without draw rules ${plain === "draw" ? "it is a draw" : `${winner} wins`}.`;
  return `${plain === "draw" ? "It would be a draw" : `${winner} would win`} but for the ${rule ?? "draw rules"}.`;
}
