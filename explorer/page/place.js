// Where the user is. All of it lives in the address, so that links, reloading and Back work.

/**
 * @import {Colour, Outcome} from "./api.js"
 * @typedef {"analyse" | "map" | "practise" | "setup"} Mode
 *
 * @typedef {object} Place
 * @property {string} variant
 * @property {string} fen
 * @property {Mode} mode
 * @property {string} square the piece that the square map is about
 * @property {Colour} side the user's, in practice
 * @property {boolean} flip
 *
 * @typedef {object} Slip a move that made the result worse
 * @property {string} fen before it
 * @property {string} move
 * @property {string} better
 * @property {Outcome} had
 * @property {Outcome} left
 *
 * @typedef {object} Memo how the user came to a place, kept with its entry in the browser's history
 * @property {string[]} [route] of the latest move
 * @property {string} [reply] the defence's latest move
 * @property {Slip} [slip] the first one
 * @property {string} [start] where practice began
 */

/** @type {(text: string | null) => Mode} */
export const modeNamed = (text) => (text === "map" || text === "practise" || text === "setup" ? text : "analyse");

/** @returns {Place} */
export function currentPlace() {
  const query = new URLSearchParams(location.search);
  return {
    variant: query.get("variant") ?? "",
    fen: query.get("fen") ?? "",
    mode: modeNamed(query.get("mode")),
    square: query.get("square") ?? "",
    side: query.get("side") === "black" ? "black" : "white",
    flip: query.has("flip"),
  };
}

/** @type {() => Memo} */
export const currentMemo = () => history.state ?? {};

/** @param {Partial<Place>} place */
export function linkTo({ variant = "", fen = "", mode = "analyse", square = "", side = "white", flip = false }) {
  const query = new URLSearchParams({ variant });
  if (fen) query.set("fen", fen);
  if (mode !== "analyse") query.set("mode", mode);
  if (mode === "map" && square) query.set("square", square);
  if (mode === "practise") query.set("side", side);
  if (flip) query.set("flip", "1");
  return `?${query.toString().replaceAll("%3A", ":").replaceAll("%2C", ",")}`;
}

/**
 * Changes the address without drawing the page again.
 * @param {Partial<Place>} change
 */
export function amend(change) {
  history.replaceState(history.state, "", linkTo({ ...currentPlace(), ...change }));
}

/**
 * @param {Partial<Place>} change
 * @param {Memo} [memo]
 * @param {"pushState" | "replaceState"} [how]
 */
export function go(change, memo = {}, how = "pushState") {
  history[how](memo, "", linkTo({ ...currentPlace(), ...change }));
  dispatchEvent(new Event("placechange"));
}

/**
 * Makes a link to a position open without loading the page again.
 * @param {HTMLAnchorElement} link
 * @param {string} variant
 * @param {string} fen
 */
export function leadTo(link, variant, fen) {
  link.href = linkTo({ variant, fen });
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ variant, fen, mode: "analyse" });
    scrollTo({ top: 0 });
  };
  return link;
}
