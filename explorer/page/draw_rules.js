// The choice of draw rules, and what they mean for the position on the board.

import { byId, html } from "./dom.js";
import { opponent } from "./position.js";
import { capital, plies } from "./words.js";

/**
 * @import {Colour, View} from "./api.js"
 * @import {Place} from "./place.js"
 */

/** @type {(place: Place) => boolean} */
const followsRules = ({ mode }) => mode === "analyse" || mode === "practise";

/** @type {(place: Place) => string} the rules in force; empty for none */
export const rulesAt = (place) => (followsRules(place) ? place.rules : "");

/**
 * @param {Place} place
 * @param {(rules: string) => void} choose
 */
export function showRulesMenu(place, choose) {
  const menu = byId("rules", HTMLSelectElement);
  byId("rules-form", HTMLElement).hidden = !followsRules(place);
  menu.value = place.rules;
  menu.onchange = () => choose(menu.value);
}

/** @param {View} view */
export function countsLeft({ counts }) {
  if (!counts) return undefined;
  const running = Object.entries({ "Quiet count": counts.quiet_left, "Ending count": counts.ending_left });
  const words = running.flatMap(([name, left]) => (left === null ? [] : `${name}: ${plies(left)} left.`));
  return html("p", { id: "counts" }, words.join(" ") || "No count is running.");
}

/**
 * What the rules have changed, if anything.
 * @param {View} view
 * @param {Colour} toMove
 */
export function ruling({ rule, wdl_without_rules: plain }, toMove) {
  if (!rule || !plain) return "";
  if (plain === "draw") return `It would be a draw but for the ${rule}.`;
  return `${capital(plain === "win" ? toMove : opponent(toMove))} would win but for the ${rule}.`;
}
