// The present mode's panel, and the steps that it offers. While an answer is awaited the panel is out of date: it takes
// no clicks, and steps wait their turn.

import { button, byId, html, refill } from "./dom.js";

/**
 * @import {Stage, Step} from "./scene.js"
 */

const explorer = byId("explorer", HTMLElement);
const panel = byId("panel", HTMLElement);

/** @type {Stage | null} */
let stage = null;
let waiting = true;
/** @type {(() => void)[]} */
let queue = [];

export const currentHands = () => stage?.hands ?? null;

/** The lists that scroll by themselves, so that the board and the steps stay where they are. */
const SCROLLING = ".tree, .games";

/**
 * @param {HTMLElement} list
 * @param {number} scrolled where it stays if its current item is in sight there
 */
function showCurrent(list, scrolled) {
  const item = list.querySelector('[aria-current="true"]');
  if (!(item instanceof HTMLElement)) return;
  const room = Math.min(list.clientHeight, Math.max(80, innerHeight - list.getBoundingClientRect().top));
  const inSight = item.offsetTop >= scrolled && item.offsetTop + 2 * item.offsetHeight <= scrolled + room;
  list.scrollTop = inSight ? scrolled : item.offsetTop - room / 4;
  if (list.matches(".tree")) item.scrollIntoView({ block: "nearest" });
}

/** @param {Stage | null} next */
export function present(next) {
  const scrolled = panel.querySelector(SCROLLING)?.scrollTop ?? 0;
  stage = next;
  refill(panel, ...(next?.panel ?? []));
  const list = panel.querySelector(SCROLLING);
  if (list instanceof HTMLElement) showCurrent(list, scrolled);
}

export function beginWait() {
  stage = null;
  waiting = true;
  explorer.ariaBusy = "true";
}

/** @param {boolean} answered if not, the steps that were waiting make no sense any more */
export function endWait(answered) {
  waiting = false;
  if (!answered) queue = [];
  while (!waiting && queue.length > 0) queue.shift()?.();
  explorer.ariaBusy = String(waiting);
}

/** @param {() => void} action */
export function inTurn(action) {
  if (waiting) queue.push(action);
  else action();
}

/** @param {Step} step */
export const take = (step) => inTurn(() => stage?.[step]?.());

/**
 * The buttons that go along a line.
 * @param {Partial<Record<Step, (() => void) | null>>} steps
 * @param {string} forwardLabel
 */
export function stepButtons(steps, forwardLabel) {
  /** @type {(step: Step, label: string, symbol: string) => HTMLElement} */
  const one = (step, label, symbol) =>
    button({ id: step, "aria-label": label, title: label }, steps[step] ? () => take(step) : null, symbol);
  return html(
    "div",
    { class: "toolbar steps" },
    one("first", "To the start of the line", "«"),
    one("back", "Back", "‹"),
    one("forward", forwardLabel, "›"),
    one("last", "To the end of the line", "»"),
  );
}

panel.addEventListener(
  "click",
  (event) => {
    if (stage || (event.target instanceof Element && event.target.closest(".steps"))) return;
    event.stopPropagation();
    event.preventDefault();
  },
  { capture: true },
);
