// Where the user is. It lives in the address, so that links, reloading and Back work.

import { byId } from "./dom.js";
import { recall } from "./storage.js";

/**
 * @import {Colour, Outcome} from "./api.js"
 * @typedef {typeof MODES[number]} Mode
 *
 * @typedef {object} Place
 * @property {string} variant
 * @property {string} fen
 * @property {Mode} mode
 * @property {string} square the piece that the square map is about
 * @property {Colour} side the user's, in practice
 * @property {string} start where practice began, once a move has been played
 * @property {string} rules the user's choice of draw rules; empty for the server's own. It outlasts a visit.
 * @property {string} under the rules that the game on the board began under, which hold until it is left
 * @property {string} drill the kind of exercise that the practice is, if it is one
 * @property {string} root the position whose solution is shown
 * @property {number} game of the PDN file, from 1; 0 for the list
 * @property {number} at the latest move in a solution or a game, from 1 in the order of reading
 * @property {boolean} flip
 *
 * @typedef {object} Slip a move that made the result worse
 * @property {number} ply how many came before it
 * @property {string} fen before it
 * @property {string} move
 * @property {string} better
 * @property {Outcome} had
 * @property {Outcome} left
 * @property {boolean} slow whether it wins without the draw rules
 * @property {string} why
 *
 * @typedef {object} Memo how the user came to a place, kept with its entry in the browser's history
 * @property {string[]} [past] the positions before this one, oldest first
 * @property {string[]} [route] of the latest move
 * @property {string} [note] to show on arrival
 * @property {string} [reply] the defence's latest move
 * @property {Slip[]} [slips]
 * @property {string} [praise] the reason for the user's latest move
 * @property {number} [attempt] at an exercise, whose play led here
 */

const MODES = /** @type {const} */ (["analyse", "solution", "map", "practise", "setup", "train", "book"]);

/** @type {(text: string | null) => Mode} */
export const modeNamed = (text) => MODES.find((mode) => mode === text) ?? "analyse";

/** @returns {Place} */
export function currentPlace() {
  const query = new URLSearchParams(location.search);
  return {
    variant: query.get("variant") ?? "",
    fen: query.get("fen") ?? "",
    mode: modeNamed(query.get("mode")),
    square: query.get("square") ?? "",
    side: query.get("side") === "black" ? "black" : "white",
    start: query.get("start") ?? "",
    rules: query.get("rules") ?? recall("localStorage", "rules") ?? "",
    under: query.get("under") ?? "",
    drill: query.get("drill") ?? "",
    root: query.get("root") ?? "",
    game: Number(query.get("game")) || 0,
    at: Number(query.get("at")) || 0,
    flip: !["0", "false", "no", null].includes(query.get("flip")),
  };
}

/** @type {() => Memo} */
export const currentMemo = () => history.state ?? {};

/** @param {Partial<Place>} place */
export function linkTo({ variant = "", fen, mode = "analyse", square, side = "white", flip, ...rest }) {
  const query = new URLSearchParams({ variant });
  if (fen) query.set("fen", fen);
  if (mode !== "analyse") query.set("mode", mode);
  if (mode === "map" && square) query.set("square", square);
  if (mode === "practise" || rest.start) query.set("side", side);
  for (const [name, value] of Object.entries(rest)) if (value) query.set(name, String(value));
  if (flip) query.set("flip", "1");
  return `?${query.toString().replaceAll("%3A", ":").replaceAll("%2C", ",")}`;
}

/**
 * Changes the address without drawing the page again.
 * @param {Partial<Place>} change
 */
export function amend(change) {
  const link = linkTo({ ...currentPlace(), ...change });
  // Browsers ration changes to the history.
  if (link !== location.search) history.replaceState(history.state, "", link);
}

/** The change to a position that has nothing to do with the game on the board. */
export const ELSEWHERE = { under: "", start: "", drill: "" };

/**
 * Another position leaves any practice or solution, unless the change says that it goes on. An exercise stays.
 * @param {Partial<Place>} change
 * @param {Memo} [memo]
 * @param {"pushState" | "replaceState"} [how]
 */
export function go(change, memo = {}, how = "pushState") {
  const place = currentPlace();
  const left = "fen" in change && { root: "", start: place.drill && place.start };
  history[how](memo, "", linkTo({ ...place, ...left, ...change }));
  dispatchEvent(new Event("placechange"));
}

/**
 * Goes to a place that was chosen far down the page, and brings the board back into sight.
 * @param {Partial<Place>} change
 */
export function goUp(change) {
  go(change);
  scrollTo({ top: 0 });
}

/** Shows the same place afresh. */
export const revisit = () => void dispatchEvent(new PopStateEvent("popstate"));

/** @type {() => string[]} the past of a position that follows this one */
export const pastWithThis = () => [...(currentMemo().past ?? []), currentPlace().fen];

/**
 * Goes on to a position from which retreat() leads back here.
 * @param {string} fen
 * @param {Memo} [memo]
 */
export const advance = (fen, memo = {}) => go({ fen }, { past: pastWithThis(), ...memo });

/** The way back to the position before this one, if there is one. It does not depend on the browser's history. */
export function retreat() {
  const { past = [] } = currentMemo();
  return past.length > 0 ? () => go({ fen: past.at(-1) }, { past: past.slice(0, -1) }) : null;
}

/**
 * Makes a link to a position open without loading the page again.
 * @param {HTMLAnchorElement} link
 * @param {string} variant
 * @param {string} fen
 */
export function leadTo(link, variant, fen) {
  link.href = linkTo({ variant, fen, rules: currentPlace().rules });
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goUp({ ...ELSEWHERE, variant, fen, mode: "analyse" });
    byId("panel", HTMLElement).focus({ preventScroll: true });
  };
  return link;
}
