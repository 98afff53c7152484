import { byId, fill, html } from "./dom.js";
import { capital, duration, plies, result, sign, size, tone } from "./words.js";

/**
 * @import {Fault, Outcome, View} from "./api.js"
 * @import {Mode} from "./place.js"
 * @import {Position} from "./position.js"
 */

/**
 * @param {Outcome | null} wdl
 * @param {string} headline
 * @param {string} remark
 */
export function announce(wdl, headline, remark) {
  const words = html("div", {}, html("h2", {}, headline), html("p", {}, remark));
  fill(byId("verdict", HTMLElement), html("div", { class: tone(wdl) }, sign(wdl), words));
  fill(byId("notice", HTMLElement));
}

/**
 * @param {View} view
 * @param {Position} position
 */
function detail({ wdl, dtw, moves }, { toMove, pieces }) {
  const mover = capital(toMove);
  if (wdl && moves.length === 0) {
    const some = [...pieces.values()].some((piece) => piece.colour === toMove);
    return `The game is over: ${mover} has no ${some ? "move" : "piece"} left.`;
  }
  if (wdl === "draw") return `${mover} to move. No one can force a win.`;
  return dtw === null ? `${mover} to move.` : `${mover} to move. Best play lasts ${plies(dtw)}.`;
}

/**
 * @param {Fault} missing
 * @param {boolean} solved whether only the distances are missing
 */
function missingNotice({ error, build }, solved) {
  if (!build) return [html("p", {}, capital(error))];
  const need = solved
    ? "Distances and the best line need more tables."
    : "The tables of this ending are not built yet.";
  const cost = `about ${duration(build.seconds)}, ${size(build.memory)} of memory and ${size(build.disk)} of disk`;
  return [
    html("p", {}, `${need} This command builds them in ${cost}; reload the page afterwards.`),
    html("code", {}, build.command),
  ];
}

/**
 * The result in plain words, and how to build any tables that are missing.
 * @param {View} view
 * @param {Position} position
 * @param {Mode} mode
 */
export function showVerdict(view, position, mode) {
  const unbuilt = mode === "setup" && view.missing?.build;
  if (view.wdl) announce(view.wdl, result(view.wdl, position.toMove), detail(view, position));
  else if (unbuilt) announce(null, "Not solved yet", `${detail(view, position)} Press Done to solve it.`);
  else announce(null, view.missing?.build ? "Not solved yet" : "Beyond the tables", detail(view, position));
  if (view.missing && !unbuilt) fill(byId("notice", HTMLElement), ...missingNotice(view.missing, view.wdl !== null));
}
