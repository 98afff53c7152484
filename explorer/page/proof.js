// A proof by search, beyond the tables. The server works in short turns, for as long as the page asks for more.

import { getProof } from "./api.js";
import { button, html, refill } from "./dom.js";
import { rulesInForce, ruling } from "./draw_rules.js";
import { opponent } from "./position.js";
import { announce, messageOf } from "./verdict.js";
import { capital, counted, result } from "./words.js";

/**
 * @import {Bounds, Colour, Proof} from "./api.js"
 * @import {Scene} from "./scene.js"
 */

/** The score of a side that is a man up. */
const MAN = 100;
/** Higher scores mean that the search sees a win. */
const HIGHEST_GUESS = 8000;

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

/** @param {Scene} scene */
export function proofBox({ variant, view, position: { toMove }, current }) {
  const box = html("div", { id: "proof", tabindex: -1 });
  /** @type {Proof | null} */
  let proof = null;
  /** @type {AbortController | null} */
  let running = null;
  let nodes = 0;
  let fault = "";

  const decided = () => proof !== null && proof.at_least === proof.at_most;
  const stop = () => {
    running?.abort();
    running = null;
    draw();
  };
  const run = async () => {
    const { signal } = (running = new AbortController());
    fault = "";
    try {
      while (current() && !decided()) {
        draw();
        proof = await getProof(variant.name, view, signal);
        nodes += proof.nodes;
      }
    } catch (failure) {
      if (signal.aborted) return;
      fault = messageOf(failure);
    }
    stop();
    if (!current() || !proof || !decided()) return;
    const wdl = proof.at_least;
    const changed = ruling({ wdl, wdl_without_rules: proof.wdl_without_rules ?? view.wdl_without_rules }, toMove);
    announce(wdl, result(wdl, toMove), `${capital(toMove)} to move. Proved by search. ${changed}`, rulesInForce(view));
  };
  function draw() {
    const label = running ? "Stop" : proof ? "Go on searching" : "Search for a proof";
    refill(
      box,
      !decided() && html("p", {}, button({ id: "prove" }, running ? stop : run, label)),
      running && html("progress", { "aria-label": "Searching" }),
      fault && html("p", { role: "alert" }, fault),
      ...(proof ? findings(proof, toMove) : []),
      proof && html("p", { class: "faint" }, `${counted(nodes, "position")} searched.`),
    );
  }
  draw();
  return box;
}
