import { getEndings, getExercise, getOffers } from "./api.js";
import { button, html } from "./dom.js";
import { rulesText } from "./draw_rules.js";
import { beginExercise, currentExercise, resume } from "./exercise.js";
import { hint } from "./move_entry.js";
import { currentPlace, revisit } from "./place.js";
import { attemptAt, attempts, drillOf, drillText, forget } from "./record.js";
import { keep, recall } from "./storage.js";
import { announce, messageOf } from "./verdict.js";
import { capital, materialName } from "./words.js";

/**
 * @import {Scene, Stage} from "./scene.js"
 */

/** Offered whatever the folder has, since they are quick to build. */
const SMALL_ENDINGS = [
  "KKvK",
  "KvKK",
  "KMvK",
  "KKKvK",
  "KvKKK",
  "KKvKM",
  "KMvKK",
  "KMvKM",
  "MMvM",
  "MMvMM",
  "KKKvKK",
  "KKvKKK",
];
const TRIES_FOR_A_FRESH_ONE = 5;

/**
 * Sets an exercise that has not been tried, as long as there are such.
 * @param {string} variant
 * @param {string} drill
 */
export async function startExercise(variant, drill) {
  const address = location.href;
  hint("Finding an exercise. The first of an ending may have to build its tables…");
  try {
    let [fen, under] = ["", ""];
    for (let tries = 0; tries < TRIES_FOR_A_FRESH_ONE && (!fen || attemptAt(variant, fen)); tries++) {
      const seed = Math.floor(Math.random() * 2 ** 32);
      ({ fen, draw_rules: under } = await getExercise(variant, drillOf(drill), seed, currentPlace().rules));
    }
    if (location.href !== address) return;
    resume(beginExercise({ variant, drill, start: fen, under }));
    scrollTo({ top: 0 });
  } catch (fault) {
    if (location.href === address) hint(messageOf(fault));
  }
}

/**
 * @param {string} id
 * @param {[string, string][]} choices values and their names
 * @param {string} chosen
 */
function menu(id, choices, chosen) {
  const options = choices.map(([value, name]) =>
    html("option", { value, ...(value === chosen && { selected: "" }) }, name),
  );
  return html("select", { id }, ...options);
}

/**
 * Disables the choices that are not among those, and moves on from one that is.
 * @param {HTMLSelectElement} choices
 * @param {string[]} values
 */
function offerOnly(choices, values) {
  for (const option of choices.options) option.disabled = !values.includes(option.value);
  if (values[0] && !values.includes(choices.value)) choices.value = values[0];
}

/** @param {string} variant */
function results(variant) {
  const made = attempts().filter((attempt) => attempt.variant === variant);
  if (made.length === 0) return [html("p", { class: "faint" }, "Your results will be kept in this browser.")];
  const rows = [...new Set(made.map(({ drill }) => drill))].map((drill) => {
    const { material, goal, difficulty } = drillOf(drill);
    const tried = made.filter((attempt) => attempt.drill === drill);
    const score = `${tried.filter(({ passed }) => passed).length} of ${tried.length}`;
    return html("tr", {}, html("td", {}, `${materialName(material)}: ${goal}, ${difficulty}`), html("td", {}, score));
  });
  const clear = () => {
    if (!confirm("Forget all your results in this variant?")) return;
    forget(variant);
    revisit();
  };
  return [
    html("table", { id: "record" }, html("tr", {}, html("th", {}, "Your record"), html("th", {}, "Passed")), ...rows),
    html("div", { class: "toolbar" }, button({ id: "forget" }, clear, "Clear the record")),
  ];
}

/**
 * The choice of an exercise, and the record of earlier ones.
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function train({ variant, place, watched, current }) {
  const built = (await watched(getEndings(variant.name, "none"))).materials.map(({ material }) => material);
  if (!current()) return null;
  announce(null, "Training", "Choose an exercise.");
  const endings = [...new Set([...SMALL_ENDINGS, ...built])].filter((name) => variant.has_kings || !name.includes("K"));
  const last = drillOf(recall("localStorage", "drill") ?? "");
  const material = menu(
    "ending",
    endings.map((name) => [name, materialName(name)]),
    last.material,
  );
  const goal = menu(
    "goal",
    [
      ["win", "Win"],
      ["draw", "Hold the draw"],
    ],
    last.goal,
  );
  const difficulty = menu(
    "difficulty",
    ["easy", "medium", "hard"].map((name) => [name, capital(name)]),
    last.difficulty,
  );
  const start = () => {
    const drill = drillText({ material: material.value, goal: goal.value, difficulty: difficulty.value });
    keep("localStorage", "drill", drill);
    void startExercise(variant.name, drill);
  };
  const starter = button({ id: "start", class: "primary" }, start, "Start an exercise");
  const status = html("p", { id: "offer", class: "faint", role: "status" });
  const look = async () => {
    const ending = material.value;
    starter.disabled = true;
    status.textContent = "Looking for its exercises. The first look at an ending may have to build its tables…";
    try {
      const { draw_rules: rules, ...offers } = await getOffers(variant.name, ending, place.rules);
      if (material.value !== ending) return;
      const goals = ["win", "draw"].filter((one) => offers[one]?.length);
      goal.onchange = () => offerOnly(difficulty, offers[goal.value] ?? []);
      offerOnly(goal, goals);
      offerOnly(difficulty, offers[goal.value] ?? []);
      starter.disabled = goals.length === 0;
      status.textContent = `${goals.length > 0 ? "It is played" : "This ending has no exercise"} ${rulesText(String(rules))}.`;
    } catch (fault) {
      if (material.value === ending) status.textContent = messageOf(fault);
    }
  };
  material.onchange = look;
  void look();
  const unfinished = currentExercise();
  const back =
    unfinished && !unfinished.over && button({ id: "resume" }, () => resume(unfinished), "Back to the exercise");
  const panel = [
    html("label", {}, "Ending, with your side first", material),
    html("div", { class: "pair" }, html("label", {}, "Goal", goal), html("label", {}, "Difficulty", difficulty)),
    status,
    html("div", { class: "toolbar" }, starter, back),
    ...results(variant.name),
  ];
  return { panel, hands: null };
}
