// The results of exercises, kept in the browser. An exercise counts once, by its first attempt.

import { keep, recallJson } from "./storage.js";

/**
 * @typedef {{variant: string, drill: string, fen: string, passed: boolean}} Attempt
 * @typedef {{material: string, goal: string, difficulty: string}} Drill
 */

const MOST_ATTEMPTS = 5000;

/** @type {(drill: Drill) => string} */
export const drillText = ({ material, goal, difficulty }) => [material, goal, difficulty].join();

/** @type {(text: string) => Drill} */
export function drillOf(text) {
  const [material = "", goal = "win", difficulty = "easy"] = text.split(",");
  return { material, goal, difficulty };
}

/** @type {() => Attempt[]} */
export function attempts() {
  const all = recallJson("localStorage", "attempts");
  return Array.isArray(all) ? all : [];
}

/** @param {Attempt[]} all */
const rewrite = (all) => keep("localStorage", "attempts", JSON.stringify(all.slice(-MOST_ATTEMPTS)));

/** @type {(variant: string, fen: string) => Attempt | undefined} */
export const attemptAt = (variant, fen) => attempts().find((made) => made.variant === variant && made.fen === fen);

/** @param {Attempt} attempt */
export function record(attempt) {
  if (!attemptAt(attempt.variant, attempt.fen)) rewrite([...attempts(), attempt]);
}

/** @param {string} variant */
export const forget = (variant) => rewrite(attempts().filter((made) => made.variant !== variant));
