// A proof by search, beyond the tables. The server works in short turns, for as long as the page asks for more.

import { getProof } from "./api.js";
import { button, html, refill } from "./dom.js";
import { currentMemo, currentPlace, revisit } from "./place.js";
import { opponent } from "./position.js";
import { messageOf } from "./verdict.js";
import { OUTCOMES, capital, counted, result } from "./words.js";

/**
 * @import {Bounds, Colour, Proof, View} from "./api.js"
 * @import {Scene} from "./scene.js"
 */

/** The score of a side that is a man up. */
const MAN = 100;
/** Higher scores mean that the search sees a win. */
const HIGHEST_GUESS = 8000;
const TURNS_UNASKED = 3;

/**
 * Empty if nothing is certain.
 * @param {Bounds} bounds
 * @param {Colour} toMove
 */
function certainty({ at_least: least, at_most: most }, toMove) {
  if (least === most) return result(least, toMove);
  if (least === "draw") return `${capital(toMove)} does not lose`;
  return most === "draw" ? `${capital(toMove)} does not win` : "";
}

/**
 * @param {Proof} proof
 * @param {Colour} toMove
 */
function findings(proof, toMove) {
  const { guess } = proof;
  const moves = proof.moves.filter((move) => certainty(move, toMove));
  const whole = certainty(proof, toMove);
  const facts = [...(whole ? [whole] : []), ...moves.map((move) => `After ${move.move}: ${certainty(move, toMove)}`)];
  const items = (facts.length > 0 ? facts : ["Nothing yet"]).map((fact) => html("li", {}, `${fact}.`));
  const proved = html("div", { id: "proved" }, html("h3", {}, "Proved"), html("ul", { class: "legend" }, ...items));
  if (!guess) return [proved];
  const lead = Math.abs(guess.score);
  const ahead = capital(guess.score > 0 ? toMove : opponent(toMove));
  const margin = lead > HIGHEST_GUESS ? "to be winning" : `ahead by about ${(lead / MAN).toFixed(1)} men`;
  const opinion = `${guess.move} looks best, and ${lead < MAN / 4 ? "the game level" : `${ahead} ${margin}`}.`;
  return [
    proved,
    html("div", { id: "guessed" }, html("h3", {}, "Only guessed"), html("p", { class: "faint" }, opinion)),
  ];
}

/** @typedef {{proof: Proof | null, nodes: number, fault: string, running: AbortController | null}} Search */

/** @type {Map<string, Search>} what has been found stays, whatever the user does next */
const searches = new Map();
/** Shows the search of the position on the board. */
let redraw = () => {};

/** @type {(variant: string, rules: string, fen: string) => string} */
const keyOf = (variant, rules, fen) => `${variant} ${rules} ${fen}`;

/** @type {(bounds: Bounds | null | undefined) => import("./api.js").Outcome | null} */
const outcomeOf = (bounds) => (bounds && bounds.at_least === bounds.at_most ? bounds.at_least : null);

/** @type {(variant: string, view: View) => Search} */
function searchOf(variant, { draw_rules: rules, fen }) {
  const key = keyOf(variant, rules, fen);
  const search = searches.get(key) ?? { proof: null, nodes: 0, fault: "", running: null };
  searches.set(key, search);
  return search;
}

/**
 * @param {string} variant
 * @param {View} view
 * @param {AbortSignal} [signal]
 */
async function takeTurn(variant, view, signal) {
  const search = searchOf(variant, view);
  search.proof = await getProof(variant, view, signal);
  search.nodes += search.proof.nodes;
}

/**
 * The view with whatever has been proved of it. After a move from a proved position the proof is taken up again, which
 * is quick, since the server remembers it.
 * @param {string} variant
 * @param {View} view
 * @param {() => boolean} current
 * @returns {Promise<View>}
 */
export async function withProof(variant, view, current) {
  if (view.wdl) return view;
  const search = searchOf(variant, view);
  const before = searches.get(keyOf(variant, view.draw_rules, currentMemo().past?.at(-1) ?? ""));
  const follows = outcomeOf(before?.proof) && !search.proof && currentPlace().mode !== "setup";
  for (let turns = 0; follows && turns < TURNS_UNASKED && current() && !outcomeOf(search.proof); turns++) {
    await takeTurn(variant, view);
  }
  const { proof } = search;
  const wdl = outcomeOf(proof);
  if (!proof || !wdl) return view;
  const rated = view.moves.map((move) => {
    const proved = wdl === "loss" ? wdl : outcomeOf(proof.moves.find((one) => one.move === move.move));
    return { ...move, wdl: move.wdl ?? proved };
  });
  const moves = [...OUTCOMES, null].flatMap((kind) => rated.filter((move) => move.wdl === kind));
  return { ...view, wdl, moves, proved: true, wdl_without_rules: proof.wdl_without_rules ?? view.wdl_without_rules };
}

/** @param {Scene} scene */
export function proofBox({ variant, view, position: { toMove } }) {
  const box = html("div", { id: "proof", tabindex: -1 });
  const search = searchOf(variant.name, view);
  const isOnBoard = () => currentPlace().variant === variant.name && currentPlace().fen === view.fen;
  const stop = () => {
    search.running?.abort();
    search.running = null;
    redraw();
  };
  const run = async () => {
    const { signal } = (search.running = new AbortController());
    search.fault = "";
    try {
      while (isOnBoard() && !outcomeOf(search.proof)) {
        redraw();
        await takeTurn(variant.name, view, signal);
      }
    } catch (failure) {
      if (signal.aborted) return;
      search.fault = messageOf(failure);
    }
    stop();
    if (isOnBoard() && outcomeOf(search.proof)) revisit();
  };
  redraw = () => {
    const { proof, running, fault, nodes } = search;
    const label = running ? "Stop" : proof ? "Go on searching" : "Search for a proof";
    refill(
      box,
      !outcomeOf(proof) && html("p", {}, button({ id: "prove" }, running ? stop : run, label)),
      running && html("progress", { "aria-label": "Searching" }),
      fault && html("p", { role: "alert" }, fault),
      ...(proof ? findings(proof, toMove) : []),
      proof && html("p", { class: "faint" }, `${counted(nodes, "position")} searched.`),
    );
  };
  redraw();
  return box;
}
