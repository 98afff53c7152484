// The exercise under way. It outlasts whatever else the user looks at, and a reload.

import { go } from "./place.js";
import { attemptAt, record } from "./record.js";
import { keep, recallJson } from "./storage.js";

/**
 * @import {Memo, Place} from "./place.js"
 *
 * @typedef {object} Exercise one attempt at it
 * @property {string} variant
 * @property {string} drill
 * @property {string} start
 * @property {string} under its draw rules
 * @property {string} fen where the play stands
 * @property {Memo} memo of that place. Its `attempt` tells the moves of this attempt from any others.
 * @property {boolean} first whether it is the one that counts in the record
 * @property {"open" | "passed" | "failed"} mark
 * @property {boolean} over
 */

/** @type {() => Exercise | null} */
export const currentExercise = () => recallJson("sessionStorage", "exercise");

/** @param {Exercise} exercise */
export function saveExercise(exercise) {
  keep("sessionStorage", "exercise", JSON.stringify(exercise));
  const { variant, drill, start, mark } = exercise;
  if (mark !== "open") record({ variant, drill, fen: start, passed: mark === "passed" });
  return exercise;
}

/** @param {Pick<Exercise, "variant" | "drill" | "start" | "under">} task */
export function beginExercise({ variant, drill, start, under }) {
  const memo = { attempt: (currentExercise()?.memo.attempt ?? Date.now()) + 1 };
  const first = !attemptAt(variant, start);
  return saveExercise({ variant, drill, start, under, fen: start, memo, first, mark: "open", over: false });
}

/** @param {Place} place */
export function exerciseAt({ variant, drill, start }) {
  const exercise = currentExercise();
  return exercise?.variant === variant && exercise.drill === drill && exercise.start === start ? exercise : null;
}

/**
 * @param {Exercise} exercise
 * @param {"pushState" | "replaceState"} [how]
 */
export function resume({ variant, drill, start, under, fen, memo }, how) {
  go({ variant, drill, start, under, fen, mode: "practise", side: "white" }, memo, how);
}

/** @type {Place | null} */
let last = null;

/**
 * Follows the user from place to place. Returns what to tell of the exercise, if anything.
 * @param {Place} place
 */
export function followExercise(place) {
  const [before, now] = [last && exerciseAt(last), exerciseAt(place)];
  last = place;
  if (before && !before.over && !now) return "You have left the exercise. Train takes you back to it.";
  if (now?.mark !== "open" || !["analyse", "solution", "map"].includes(place.mode)) return "";
  saveExercise({ ...now, mark: "failed" });
  return "Looking at the answer counts as a hint. Practise takes you back to the exercise.";
}
