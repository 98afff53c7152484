// The keys that work anywhere on the page.

import { flip, passTheMove } from "./controls.js";
import { byId } from "./dom.js";
import { currentPlace } from "./place.js";
import { inTurn, take } from "./stage.js";

/** @type {Record<string, () => void>} */
const ACTIONS = {
  ArrowRight: () => take("forward"),
  ArrowLeft: () => take("back"),
  f: flip,
  t: () => inTurn(passTheMove),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (target instanceof Element && target.matches("input, select, textarea")) return;
  const onNoControl = target === document.body || target === byId("panel", HTMLElement);
  const steps = !["map", "practise", "setup", "train"].includes(currentPlace().mode);
  const action = ACTIONS[key === " " && onNoControl && steps ? "ArrowRight" : key];
  if (!action) return;
  event.preventDefault();
  action();
}

/** A control that was worked by mouse or finger gives up the focus, or it would take the next Space or arrow key. */
function releaseFocus() {
  let pointing = false;
  addEventListener("pointerdown", () => (pointing = true), { capture: true });
  addEventListener("keydown", () => (pointing = false), { capture: true });
  /** @type {(kinds: string) => () => void} */
  const release = (kinds) => () => {
    const focused = document.activeElement;
    if (pointing && focused instanceof HTMLElement && focused.matches(kinds)) focused.blur();
  };
  addEventListener("click", release("button, a, summary"));
  addEventListener("change", release("select"));
}

export function watchKeys() {
  addEventListener("keydown", onKey);
  releaseFocus();
}
