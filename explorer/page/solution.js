// The solution as a book gives it: the main line, with the other defences and the tries beside it.

import { getSolution } from "./api.js";
import { html } from "./dom.js";
import { MoveTree, note } from "./move_tree.js";
import { amend } from "./place.js";
import { reasonsText } from "./words.js";

/**
 * @import {Solution, SolutionLine} from "./api.js"
 * @import {Branch} from "./move_tree.js"
 * @import {Scene, Stage} from "./scene.js"
 */

/** @type {{key: string, answer: Solution} | null} */
let kept = null;

/**
 * @param {SolutionLine} line
 * @param {boolean} isTry
 * @returns {Branch}
 */
function branchOf(line, isTry) {
  const twigs = line.moves.map((played, nth) => {
    const { move, number, fen, only_move: only, duals, defences, tries } = played;
    const why = reasonsText(played) && ` It ${reasonsText(played)}.`;
    const wrong = isTry && nth === 0;
    const previous = line.moves[nth - 1];
    const resumes = !previous || previous.defences.length + previous.tries.length > 0;
    const others = duals.length > 0 ? `The result is also kept by ${duals.join(", ")}.` : "";
    return {
      text: move + (wrong ? "?" : only ? "!" : ""),
      number: resumes || !number.endsWith("...") ? number : "",
      fen,
      kind: wrong ? "mistake loss" : "",
      notes: [],
      aside: (wrong ? `${move} is a try: it has one refutation.` : only ? `${move} is the only move.` : others) + why,
      others: [...defences.map((other) => branchOf(other, false)), ...tries.map((other) => branchOf(other, true))],
    };
  });
  return { before: [], twigs, after: [note(line.closing_words)] };
}

/**
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function solution(scene) {
  const { variant, view } = scene;
  if (!scene.place.root && !view.wdl) {
    return { panel: [html("p", { id: "task" }, "A solution needs the tables of this ending.")], hands: null };
  }
  const place = scene.place.root ? scene.place : { ...scene.place, root: view.fen, at: 0 };
  const { root, at } = place;
  const key = `${variant.name} ${view.draw_rules} ${root}`;
  const answer =
    kept?.key === key ? kept.answer : await scene.watched(getSolution(variant.name, root, view.draw_rules));
  kept = { key, answer };
  if (!scene.current()) return null;
  amend({ root, at });
  const tree = new MoveTree(answer.fen, branchOf(answer, false), { root });
  return tree.stage({ ...scene, place }, answer.task);
}
