import { Failure } from "./api.js";
import { button, byId, fill, html } from "./dom.js";
import { rulesInForce, ruling } from "./draw_rules.js";
import { currentMemo, revisit } from "./place.js";
import { sidesWithoutPieces } from "./position.js";
import { SERVED } from "./transport.js";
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
 * @param {Node} [extra]
 */
export function announce(wdl, headline, remark, extra) {
  const words = html("div", {}, html("h2", {}, headline), html("p", {}, remark), extra);
  fill(byId("verdict", HTMLElement), html("div", { class: tone(wdl) }, sign(wdl), words));
  fill(byId("notice", HTMLElement));
}

/**
 * @param {View} view
 * @param {Position} position
 */
function detail(view, { toMove, pieces }) {
  const { wdl, dtw, dtw_without_rules: plainDtw, moves } = view;
  const changed = ruling(view, toMove);
  const mover = capital(toMove);
  if (view.proved) return `${mover} to move. Proved by search. ${changed}`;
  if (wdl === "draw" && moves.length === 0) return `The game is over: a count has run out. ${changed}`;
  if (wdl && moves.length === 0) {
    const some = [...pieces.values()].some((piece) => piece.colour === toMove);
    return `The game is over: ${mover} has no ${some ? "move" : "piece"} left.`;
  }
  if (changed) return `${mover} to move. ${changed}`;
  if (wdl === "draw") return `${mover} to move. No one can force a win.`;
  if (dtw !== null) return `${mover} to move. Best play lasts ${plies(dtw)}.`;
  return `${mover} to move.${plainDtw ? ` Without draw rules, best play would last ${plies(plainDtw)}.` : ""}`;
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
  if (!SERVED) {
    const words = `${need} They are too large to build in a browser. The crownhead program takes ${cost}:`;
    return [html("p", {}, words), html("code", {}, build.command)];
  }
  return [
    html("p", {}, `${need} This command builds them in ${cost}.`),
    html("code", {}, build.command),
    html("p", {}, button({ id: "look-again" }, revisit, "Look again")),
  ];
}

/** @type {(fault: unknown) => string} */
export const messageOf = (fault) => capital(fault instanceof Error ? fault.message : String(fault));

/** @param {unknown} fault */
export function showFailure(fault) {
  const lasting = fault instanceof Failure && fault.lasting;
  announce(null, "No answer", messageOf(fault), lasting ? undefined : button({ id: "again" }, revisit, "Try again"));
}

/**
 * Says so if a side has no pieces, other than by losing its last one a move ago.
 * @param {Position} position
 * @param {Mode} mode
 */
export function showUnfinished(position, mode) {
  const bare = sidesWithoutPieces(position).filter((side) => mode === "setup" || side !== position.toMove);
  if (bare.length === 2) announce(null, "An empty board", "Put some pieces on it.");
  else if (bare[0]) announce(null, `${capital(bare[0])} has no pieces`, "Each side needs at least one.");
  return bare.length > 0;
}

/**
 * The result in plain words, and how to build any tables that are missing.
 * @param {View} view
 * @param {Position} position
 * @param {Mode} mode
 */
export function showVerdict(view, position, mode) {
  const unbuilt = mode === "setup" && view.missing?.build;
  const inForce = rulesInForce(view, mode === "setup" ? [] : currentMemo().past);
  if (view.wdl) announce(view.wdl, result(view.wdl, position.toMove), detail(view, position), inForce);
  else if (unbuilt) announce(null, "Not solved yet", `${detail(view, position)} Press Done to solve it.`);
  else announce(null, view.missing?.build ? "Not solved yet" : "Beyond the tables", detail(view, position), inForce);
  if (view.missing && !unbuilt)
    fill(byId("notice", HTMLElement), ...missingNotice(view.missing, view.wdl !== null && !view.proved));
}
