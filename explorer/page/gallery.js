import { address } from "./api.js";
import { button, fill, html } from "./dom.js";
import { leadTo } from "./place.js";
import { fromFen } from "./position.js";
import { showImage } from "./transport.js";
import { capital, result, sign, tone } from "./words.js";

/** @import {Classic} from "./api.js" */

const SHOWN_AT_FIRST = 12;

/**
 * What the tables say; until they are built, what the books say, marked as such.
 * @param {Classic} classic
 */
function classicVerdict({ fen, wdl, wdl_without_rules: plain, claimed, correction }) {
  const { toMove } = fromFen(fen);
  if (plain && !wdl) return `${result(plain, toMove)} without draw rules`;
  if (!wdl) return `${result(claimed, toMove)}, by the book${correction ? ", which is wrong" : ""}`;
  if (wdl === claimed) return result(wdl, toMove);
  return `${result(wdl, toMove)}, ${plain === claimed ? "by the draw rules" : "against the book"}`;
}

/**
 * @param {string} variant
 * @param {Classic} classic
 */
function card(variant, classic) {
  const { name, source, correction, fen, wdl } = classic;
  const src = address(variant, "diagram", { fen, names: "false" }, "none");
  const link = html(
    "a",
    { class: "classic card", title: correction ?? source },
    showImage(html("img", { alt: "", width: 400, height: 421 }), src),
    html("b", {}, capital(name.replace(`${capital(variant)}: `, ""))),
    html("span", { class: tone(wdl) }, sign(wdl), ` ${classicVerdict(classic)}`),
  );
  return leadTo(link, variant, fen);
}

let shown = { key: "", all: false };

/**
 * @param {HTMLElement} section
 * @param {string} variant
 * @param {Classic[]} classics
 */
export function showGallery(section, variant, classics) {
  const key = JSON.stringify([variant, classics]);
  if (key === shown.key) return;
  shown = { ...shown, key };
  if (classics.length === 0) return fill(section);
  // "First Position" comes before "First Position, another setting" and all other such variations.
  const isVariation = (/** @type {Classic} */ { name }) => Number(name.includes(", "));
  const cards = [...classics].sort((a, b) => isVariation(a) - isVariation(b)).map((classic) => card(variant, classic));
  const grid = html("div", { class: "classics" }, ...(shown.all ? cards : cards.slice(0, SHOWN_AT_FIRST)));
  const more = button(
    {},
    () => {
      shown.all = true;
      fill(grid, ...cards);
      more.remove();
      cards[SHOWN_AT_FIRST]?.focus();
    },
    `Show all ${cards.length}`,
  );
  fill(section, html("h2", {}, "Classic endings"), grid, grid.childElementCount < cards.length && more);
}
