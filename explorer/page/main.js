import { analyse } from "./analyse.js";
import { getClassics, getStats, getVariant, getVariants, getView } from "./api.js";
import { Board } from "./board.js";
import { flip, listVariants, passTheMove, showControls, watchControls } from "./controls.js";
import { byId, fill, refill } from "./dom.js";
import { showGallery } from "./gallery.js";
import { watchGestures } from "./gestures.js";
import { hint } from "./move_entry.js";
import { openingFen } from "./opening.js";
import { amend, currentMemo, currentPlace } from "./place.js";
import { fromFen } from "./position.js";
import { practise } from "./practise.js";
import { setup } from "./setup.js";
import { squareMap } from "./square_map.js";
import { statsPanel } from "./stats.js";
import { announce, showVerdict } from "./verdict.js";
import { capital } from "./words.js";

/**
 * @import {Variant, View} from "./api.js"
 * @import {Stage} from "./scene.js"
 */

const MODES = { analyse, map: squareMap, practise };

const board = new Board(byId("board", SVGSVGElement));
const explorer = byId("explorer", HTMLElement);
const panel = byId("panel", HTMLElement);
const stats = byId("stats", HTMLElement);

/** @type {Map<string, Variant>} */
const variants = new Map();
let home = "";
/** @type {Stage | null} */
let stage = null;
/** Counts the places visited, so that a slow answer about an earlier one is dropped. */
let visit = 0;

/** @param {string} name */
async function loadVariant(name) {
  if (!home) {
    const listing = await getVariants();
    listVariants(listing.variants.map((variant) => variant.name));
    home = listing.default;
  }
  const variant = variants.get(name || home) ?? (await getVariant(name || home));
  variants.set(variant.name, variant);
  return variant;
}

/** @param {Stage | null} next */
function present(next) {
  stage = next;
  refill(panel, ...(next?.panel ?? []));
}

/**
 * Draws what the address alone tells, at once.
 * @param {Variant} variant
 */
function sketch(variant) {
  const place = currentPlace();
  const position = fromFen(place.fen);
  board.lay(variant, place.flip);
  board.show(position);
  showControls(variant, place);
  if (place.mode === "setup") present(setup(variant, board));
  return position;
}

/**
 * The statistics and the gallery. If either cannot be had, the page does without it.
 * @param {Variant} variant
 * @param {View | null} view
 * @param {() => boolean} current
 */
async function showExtras({ name }, view, current) {
  const [figures, gallery] = await Promise.all([
    view?.material && view.wdl ? getStats(name, view.material).catch(() => null) : null,
    getClassics(name).catch(() => ({ classics: [] })),
  ]);
  if (!current()) return;
  fill(stats, ...(figures ? statsPanel(name, figures, view?.dtw ?? null) : []));
  showGallery(byId("gallery", HTMLElement), name, gallery.classics);
}

/**
 * @param {() => boolean} current
 * @param {boolean} moved whether the user came by a move, not by Back
 */
async function visitPlace(current, moved) {
  const variant = await loadVariant(currentPlace().variant);
  if (!current()) return;
  const fen = currentPlace().fen || (await openingFen(variant));
  if (!current()) return;
  amend({ variant: variant.name, fen });
  let position = sketch(variant);
  if (moved) board.glide(currentMemo().route ?? []);
  const { mode } = currentPlace();
  if (mode === "setup" && position.pieces.size === 0 && /^[WB]:W:B$/.test(fen)) {
    fill(stats);
    return announce(null, "An empty board", "Put some pieces on it.");
  }

  const view = await getView(variant.name, fen, mode !== "setup");
  if (!current()) return;
  if (view.fen !== fen) {
    amend({ fen: view.fen });
    position = sketch(variant);
  }
  showVerdict(view, position, mode);
  void showExtras(variant, view, current);
  if (mode === "setup") return;
  const next = await MODES[mode]({
    place: currentPlace(),
    memo: currentMemo(),
    variant,
    position,
    view,
    board,
    current,
  });
  if (current()) present(next);
}

/** @param {Event} [event] */
async function show(event) {
  const mine = ++visit;
  const current = () => mine === visit;
  stage = null;
  hint("");
  explorer.setAttribute("aria-busy", "true");
  try {
    await visitPlace(current, event?.type === "placechange");
  } catch (fault) {
    if (!current()) return;
    announce(null, "No answer", capital(fault instanceof Error ? fault.message : String(fault)));
    if (currentPlace().mode !== "setup") present(null);
    fill(stats);
  }
  if (current()) explorer.setAttribute("aria-busy", "false");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) return;
  /** @type {Record<string, (() => void) | null | undefined>} */
  const actions = { ArrowRight: stage?.forward, ArrowLeft: stage?.back, f: flip, t: passTheMove };
  const plays = key === " " && target === document.body && currentPlace().mode === "analyse";
  const action = actions[plays ? "ArrowRight" : key];
  if (action || plays) event.preventDefault();
  action?.();
}

watchControls();
watchGestures(board, () => stage?.hands ?? null);
addEventListener("keydown", onKey);
addEventListener("popstate", show);
addEventListener("placechange", show);
void show();
