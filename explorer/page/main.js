import { analyse } from "./analyse.js";
import { getClassics, getStats, getVariant, getVariants, getView } from "./api.js";
import { Board } from "./board.js";
import { book } from "./book.js";
import { listVariants, showControls, watchControls } from "./controls.js";
import { byId, fill } from "./dom.js";
import { rulesAt } from "./draw_rules.js";
import { showEndings } from "./endings.js";
import { followExercise } from "./exercise.js";
import { showGallery } from "./gallery.js";
import { watchGestures } from "./gestures.js";
import { watchKeys } from "./keys.js";
import { hint } from "./move_entry.js";
import { openingFen } from "./opening.js";
import { amend, currentMemo, currentPlace } from "./place.js";
import { fromFen } from "./position.js";
import { practise } from "./practise.js";
import { withProof } from "./proof.js";
import { setup } from "./setup.js";
import { solution } from "./solution.js";
import { squareMap } from "./square_map.js";
import { beginWait, currentHands, endWait, present } from "./stage.js";
import { statsPanel } from "./stats.js";
import { train } from "./train.js";
import { showFailure, showUnfinished, showVerdict } from "./verdict.js";
import { watched } from "./waiting.js";

/**
 * @import {Classic, Stats, Variant, View} from "./api.js"
 */

const MODES = { analyse, solution, map: squareMap, practise, train, book };

const board = new Board(byId("board", SVGSVGElement));
const stats = byId("stats", HTMLElement);

/** @type {Map<string, Variant>} */
const variants = new Map();
let home = "";
/** @type {{subject: string, key: string, answers: Promise<[Stats | null, {classics: Classic[]}]>} | null} */
let extras = null;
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
 * @param {View} view
 * @param {() => boolean} current
 */
async function showExtras({ name }, view, current) {
  const rules = rulesAt(currentPlace());
  const subject = [name, rules, currentPlace().rules, view.material].join();
  // Another ending's figures must not stand beside this position while its own are counted.
  if (extras?.subject !== subject) fill(stats);
  // They change only when tables are built.
  const key = [subject, view.tables, view.missing === null].join();
  if (extras?.key !== key) {
    const { material } = view;
    const figures =
      material && !view.proved && (view.wdl || view.wdl_without_rules)
        ? getStats(name, material, rules)
            .catch(() => getStats(name, material, "none"))
            .catch(() => null)
        : null;
    extras = {
      subject,
      key,
      answers: Promise.all([figures, getClassics(name, currentPlace().rules).catch(() => ({ classics: [] }))]),
    };
  }
  const [figures, gallery] = await extras.answers;
  if (!current()) return;
  fill(stats, ...(figures ? statsPanel(name, figures, view.dtw_without_rules ?? view.dtw) : []));
  showGallery(byId("gallery", HTMLElement), name, gallery.classics);
}

/**
 * A choice of rules that the variant lacks is set aside, and holds again in one that has them.
 * @param {Variant} variant
 */
function fitRules({ name, rule_sets: sets }) {
  const { rules, under } = currentPlace();
  if (under && !sets.includes(under)) amend({ under: "" });
  if (["", "auto", ...sets].includes(rules)) return;
  amend({ rules: "auto" });
  hint(`There are no ${rules} draw rules for ${name}, so the choice is automatic here.`);
}

/**
 * @param {() => boolean} current
 * @param {boolean} moved whether the user came by a move, not by Back
 */
async function visitPlace(current, moved) {
  const variant = await loadVariant(currentPlace().variant);
  if (!current()) return;
  fitRules(variant);
  const { mode } = currentPlace();
  const clear = () => {
    if (mode !== "setup") present(null);
    fill(stats);
  };
  const fen = currentPlace().fen || (await watched(openingFen(variant), current, clear));
  if (!current()) return;
  amend({ variant: variant.name, fen });
  let position = sketch(variant);
  if (moved) board.glide(currentMemo().route ?? []);
  const needsGame = mode !== "book" && mode !== "train";
  if (needsGame && /^[WB]:W[^:]*:B[^:]*$/.test(fen) && showUnfinished(position, mode)) return clear();

  const asked = getView(variant.name, fen, mode !== "setup", rulesAt(currentPlace()));
  const view = await watched(
    asked.then((answer) => withProof(variant.name, answer, current)),
    current,
    clear,
  );
  if (!current()) return;
  // A FEN's counts have brought the rules in. They hold for the rest of the game, though a capture resets the counts.
  if (!rulesAt(currentPlace()) && ![variant.draw_rules, "none"].includes(view.draw_rules))
    amend({ under: view.draw_rules });
  if (view.fen !== fen) {
    amend({ fen: view.fen });
    position = sketch(variant);
  }
  const tell = () => showUnfinished(position, mode) || showVerdict(view, position, mode);
  if (tell() && needsGame) return clear();
  showEndings(variant, currentPlace().rules, view);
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
    watched: async (answer) => {
      const result = await watched(answer, current, () => present(null));
      if (current()) tell();
      return result;
    },
    meanwhile: present,
  });
  if (current()) present(next);
}

/** @param {Event} [event] */
async function show(event) {
  const mine = ++visit;
  const current = () => mine === visit;
  beginWait();
  hint(followExercise(currentPlace()) || (currentMemo().note ?? ""));
  try {
    await visitPlace(current, event?.type === "placechange");
    if (current()) endWait(true);
  } catch (fault) {
    if (!current()) return;
    showFailure(fault);
    if (currentPlace().mode !== "setup") present(null);
    fill(stats);
    endWait(false);
  }
}

watchControls();
watchGestures(board, currentHands);
watchKeys();
addEventListener("popstate", show);
addEventListener("placechange", show);
void show();
