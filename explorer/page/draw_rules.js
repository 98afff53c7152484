// The choice of draw rules, and what they mean for the position on the board.

import { html } from "./dom.js";
import { opponent } from "./position.js";
import { capital, plies } from "./words.js";

/**
 * @import {Colour, View} from "./api.js"
 * @import {Place} from "./place.js"
 */

/** @type {(place: Place) => string} the rules to ask under; empty leaves the choice to the server */
export const rulesAt = ({ under, rules }) => under || rules;

/** @type {(rules: string) => string} */
export const rulesText = (rules) => (rules === "none" ? "without draw rules" : `under the ${rules} draw rules`);

/**
 * The rules in force, and what is left of their counts.
 * @param {View} view
 */
export function rulesInForce({ draw_rules: rules, counts }) {
  const running = Object.entries({ "Quiet count": counts?.quiet_left, "Ending count": counts?.ending_left });
  const words = running.flatMap(([name, left]) => (typeof left === "number" ? `${name}: ${plies(left)} left.` : []));
  return html(
    "p",
    { id: "in-force", class: "faint" },
    `${capital(rulesText(rules))}. `,
    counts && html("span", { id: "counts" }, words.join(" ") || "No count is running."),
  );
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
