// The controls that every mode shares.

import { address } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { amend, currentPlace, go, modeNamed } from "./place.js";
import { fromFen, opponent, toFen, turned, turnedSquare } from "./position.js";

/**
 * @import {Variant} from "./api.js"
 * @import {Place} from "./place.js"
 */

const variantMenu = byId("variant", HTMLSelectElement);
const fenField = byId("fen", HTMLInputElement);
const modeButtons = [...byId("modes", HTMLElement).querySelectorAll("button")];

export function flip() {
  amend({ flip: !currentPlace().flip });
  dispatchEvent(new PopStateEvent("popstate"));
}

export function passTheMove() {
  const position = fromFen(currentPlace().fen);
  const toMove = opponent(position.toMove);
  go({ fen: toFen({ ...position, toMove }), side: toMove });
}

/** @param {Variant} variant */
function swapColours(variant) {
  const { fen, square, side } = currentPlace();
  go({ fen: toFen(turned(variant, fromFen(fen))), square: turnedSquare(variant, square), side: opponent(side) });
}

function watchTheme() {
  const { dataset } = document.documentElement;
  /** @param {string} [choice] */
  const remembered = (choice) => {
    try {
      if (choice) localStorage.setItem("theme", choice);
      return localStorage.getItem("theme") ?? "";
    } catch {
      return choice ?? ""; // storage is switched off, so the choice lasts for this visit
    }
  };
  dataset.theme = remembered();
  byId("theme", HTMLElement).onclick = () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = remembered(dark ? "light" : "dark");
  };
}

export function watchControls() {
  watchTheme();
  variantMenu.onchange = () => go({ variant: variantMenu.value, fen: "", mode: "analyse" });
  for (const tab of modeButtons) {
    tab.onclick = () => go({ mode: modeNamed(tab.value), side: fromFen(currentPlace().fen).toMove });
  }
  byId("flip", HTMLElement).onclick = flip;
  byId("turn", HTMLElement).onclick = passTheMove;
  byId("fen-form", HTMLElement).onsubmit = (event) => {
    event.preventDefault();
    fenField.blur();
    go({ fen: fenField.value.trim() });
  };
}

/** @param {string[]} names */
export function listVariants(names) {
  /** @type {(label: string, losing: boolean) => HTMLElement} */
  const group = (label, losing) => {
    const members = names.filter((name) => name.endsWith("-losing") === losing).sort();
    return html(
      "optgroup",
      { label },
      ...members.map((name) => html("option", { value: name }, name.replaceAll("-", " "))),
    );
  };
  fill(variantMenu, group("Variants", false), group("Losing games", true));
}

/**
 * @param {Variant} variant
 * @param {Place} place
 */
export function showControls(variant, { fen, mode, square, flip: flipped }) {
  variantMenu.value = variant.name;
  if (document.activeElement !== fenField) fenField.value = fen;
  for (const tab of modeButtons) tab.setAttribute("aria-pressed", String(tab.value === mode));
  byId("swap", HTMLElement).onclick = () => swapColours(variant);
  /** @type {Record<string, string>} */
  const drawing = { fen, flip: String(flipped) };
  if (mode === "map" && fromFen(fen).pieces.has(square)) drawing.square = square;
  byId("diagram", HTMLAnchorElement).href = address(variant.name, "diagram", drawing);
  document.title = `${fen} · ${variant.name} · crownhead`;
}
