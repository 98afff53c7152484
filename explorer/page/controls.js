// The controls that every mode shares.

import { getDiagram, getVariant, getView } from "./api.js";
import { openBook, rereadBook } from "./book_file.js";
import { byId, fill, html } from "./dom.js";
import { rulesAt, rulesText, withoutCounts } from "./draw_rules.js";
import { hint } from "./move_entry.js";
import { ELSEWHERE, amend, currentMemo, currentPlace, go, modeNamed, pastWithThis, revisit } from "./place.js";
import { fromFen, opponent, toFen, transferred, turned, turnedSquare } from "./position.js";
import { save } from "./save.js";
import { keep, recall } from "./storage.js";
import { SERVED } from "./transport.js";
import { messageOf } from "./verdict.js";

/**
 * @import {Variant} from "./api.js"
 * @import {Place} from "./place.js"
 */

/** @type {Record<string, string>} */
const RULE_NAMES = {
  "": "Auto rules",
  none: "No draw rules",
  official: "Official rules",
  lidraughts: "lidraughts rules",
};

const variantMenu = byId("variant", HTMLSelectElement);
const rulesMenu = byId("rules", HTMLSelectElement);
const fenField = byId("fen", HTMLInputElement);
const fenFault = byId("fen-fault", HTMLElement);
const modeButtons = [...byId("modes", HTMLElement).querySelectorAll("button")];

export function flip() {
  amend({ flip: !currentPlace().flip });
  revisit();
}

/**
 * A change of the position. Set-up can undo it, and a game or a solution has no place for it.
 * @param {Partial<Place>} change
 */
function edit(change) {
  const { mode } = currentPlace();
  const inTree = mode === "book" || mode === "solution";
  go({ mode: inTree ? "analyse" : mode, at: 0, ...change }, mode === "setup" ? { past: pastWithThis() } : {});
}

/** Says so if the position is an exercise's, which has to stay as it is. */
function isSetTask() {
  const { mode, drill } = currentPlace();
  if (drill && mode === "practise") hint("The position of an exercise cannot be changed. Flip turns the board round.");
  return Boolean(drill) && mode === "practise";
}

export function passTheMove() {
  if (isSetTask()) return;
  const position = fromFen(currentPlace().fen);
  const toMove = opponent(position.toMove);
  edit({ fen: toFen({ ...position, toMove }), side: toMove });
}

/** @param {Variant} variant */
function swapColours(variant) {
  if (isSetTask()) return;
  const { fen, square, side } = currentPlace();
  edit({ fen: toFen(turned(variant, fromFen(fen))), square: turnedSquare(variant, square), side: opponent(side) });
}

/**
 * The pieces stay if the new board has room for them where they stand.
 * @param {Variant} old
 */
async function changeVariant(old) {
  const variant = await getVariant(variantMenu.value);
  const { fen, mode } = currentPlace();
  const rules = recall("localStorage", "rules") ?? currentPlace().rules;
  if (mode === "book" && openBook()) return rereadBook(variant.name, rules);
  const kept = transferred(old, variant, fromFen(fen));
  const note = kept ? "" : "This game has another board. Your browser's Back button returns to your position.";
  go(
    {
      ...ELSEWHERE,
      variant: variant.name,
      rules,
      fen: kept ? toFen(kept) : "",
      mode: mode === "setup" ? mode : "analyse",
    },
    { note },
  );
}

/** A text that is no position leaves the board as it is. */
async function enterFen() {
  fenField.ariaInvalid = "false";
  try {
    const { fen } = await getView(currentPlace().variant, fenField.value.trim(), false, currentPlace().rules);
    fenField.blur();
    edit({ ...ELSEWHERE, fen, side: fromFen(fen).toMove });
  } catch (fault) {
    fenFault.textContent = messageOf(fault);
    fenField.ariaInvalid = "true";
    fenFault.scrollIntoView({ block: "nearest" });
  }
}

/**
 * Practice goes on after a look at another mode.
 * @param {string} name
 */
function changeMode(name) {
  const { fen, mode, start, side, root } = currentPlace();
  const next = modeNamed(name);
  const kept = start ? { ...currentMemo(), route: undefined, note: undefined } : { past: currentMemo().past };
  const memo = mode === "setup" || next === "setup" ? {} : kept;
  // A solution is taken up again only if the board has not left it, and a game wherever it was left.
  const tree = next === "book" && root ? { at: 0, root: "" } : {};
  const bare = (next === "book" || next === "train") && fromFen(fen).pieces.size === 0;
  go(
    {
      ...tree,
      ...(bare && { fen: "" }),
      ...(next === "setup" && ELSEWHERE),
      mode: next,
      side: start ? side : fromFen(fen).toMove,
    },
    memo,
  );
}

function changeRules() {
  const rules = rulesMenu.value;
  const { drill, under, fen } = currentPlace();
  keep("localStorage", "rules", rules);
  const note = `This exercise goes on ${rulesText(under)}. Your choice holds from the next one.`;
  if (drill) go({ rules }, { ...currentMemo(), route: undefined, note }, "replaceState");
  else go({ rules, under: "", fen: rules === "none" ? withoutCounts(fen) : fen, game: 0, at: 0 });
}

function watchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = recall("localStorage", "theme") ?? "";
  byId("theme", HTMLElement).onclick = () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = dark ? "light" : "dark";
    keep("localStorage", "theme", dataset.theme);
  };
}

export function watchControls() {
  variantMenu.onchange = () => go({ ...ELSEWHERE, variant: variantMenu.value, fen: "", mode: "analyse" });
  rulesMenu.onchange = changeRules;
  watchTheme();
  byId("api", HTMLElement).hidden = !SERVED;
  for (const tab of modeButtons) tab.onclick = () => changeMode(tab.value);
  byId("flip", HTMLElement).onclick = flip;
  byId("turn", HTMLElement).onclick = passTheMove;
  byId("fen-form", HTMLElement).onsubmit = (event) => {
    event.preventDefault();
    void enterFen();
  };
}

/** @param {string[]} names */
export function listVariants(names) {
  /** @type {(label: string, suffix: string) => HTMLElement} */
  const group = (label, suffix) => {
    const members = names.filter((name) => (/-(losing|breakthrough)$/.exec(name)?.[0] ?? "") === suffix).sort();
    return html(
      "optgroup",
      { label },
      ...members.map((name) => html("option", { value: name }, name.replaceAll("-", " "))),
    );
  };
  fill(variantMenu, group("Variants", ""), group("Losing games", "-losing"), group("Breakthrough", "-breakthrough"));
}

/**
 * @param {Variant} variant
 * @param {Place} place
 */
export function showControls(variant, place) {
  const { fen, mode, square, flip: flipped } = place;
  const sets = ["", ...variant.rule_sets];
  if (sets.join() !== [...rulesMenu.options].map(({ value }) => value).join()) {
    fill(rulesMenu, ...sets.map((set) => html("option", { value: set }, RULE_NAMES[set] ?? set)));
  }
  rulesMenu.value = sets.includes(place.rules) ? place.rules : "";
  variantMenu.value = variant.name;
  variantMenu.onchange = () => changeVariant(variant).catch((fault) => hint(messageOf(fault)));
  fenFault.textContent = "";
  fenField.ariaInvalid = "false";
  if (document.activeElement !== fenField) fenField.value = fen;
  for (const tab of modeButtons) tab.setAttribute("aria-pressed", String(tab.value === mode));
  byId("swap", HTMLElement).onclick = () => swapColours(variant);
  /** @type {Record<string, string>} */
  const drawing = { fen, flip: String(flipped) };
  if (mode === "map" && fromFen(fen).pieces.has(square)) drawing.square = square;
  byId("diagram", HTMLElement).onclick = () => save("diagram.svg", getDiagram(variant.name, drawing, rulesAt(place)));
  document.title = `${fen} · ${variant.name} · crownhead`;
}
