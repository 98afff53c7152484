import { getAdvice, getStanding } from "./api.js";
import { button, html } from "./dom.js";
import { rulesInForce, whyBarred } from "./draw_rules.js";
import { beginExercise, exerciseAt, resume, saveExercise } from "./exercise.js";
import { ifInTables, lineThrough, nextMove } from "./lines.js";
import { MoveEntry } from "./move_entry.js";
import { go, pastWithThis } from "./place.js";
import { opponent } from "./position.js";
import { drillOf } from "./record.js";
import { startExercise } from "./train.js";
import { announce } from "./verdict.js";
import { capital, counted, reasonsText } from "./words.js";

/**
 * @import {Move, Standing} from "./api.js"
 * @import {Exercise} from "./exercise.js"
 * @import {Slip} from "./place.js"
 * @import {Scene, Stage} from "./scene.js"
 */

const REPLY_MILLISECONDS = 350;

const DRAWN_BY = {
  count: "A count has run out.",
  repetition: "This position has come up three times.",
  held: "So many moves have changed nothing.",
};

/** @type {(scene: Scene) => boolean} */
const isMyTurn = ({ position, place }) => position.toMove === place.side;

/**
 * @param {Standing} standing
 * @param {boolean} slipped
 * @returns {[headline: string, remark: string]}
 */
function standingWords({ wdl, end, moves_left: left }, slipped) {
  if (end === "no_move") return [wdl === "win" ? "You have won" : "You have lost", ""];
  if (end) return [slipped ? "The game is drawn" : "You have held the draw", DRAWN_BY[end]];
  if (wdl === "win") return ["Find the win", "Play on until the game is over."];
  if (wdl === "loss") return ["It is lost", "Hold out as long as you can."];
  return ["Hold the draw", left === null ? "" : `${counted(left, "move")} to go.`];
}

/** @param {Slip} slip */
function slipNote({ move, better, had, left, slow, why }) {
  const now = left === "draw" ? "a draw" : "lost";
  return html(
    "p",
    { class: "slip loss", role: "alert" },
    html("b", {}, `${move} threw away the ${had}`),
    slow ? ": it was only too slow, and wins without the draw rules." : `: after it the game is ${now}.`,
    why && !slow && ` It ${why}.`,
    ` ${better} would have kept it.`,
  );
}

/**
 * The tables' move. In a draw they set traps.
 * @param {Scene} scene
 */
async function tablesMove(scene) {
  const { variant, view } = scene;
  const trapping = view.wdl === "draw" && !view.proved && !isMyTurn(scene);
  return nextMove(scene, trapping ? await ifInTables(getAdvice(variant.name, view)) : await lineThrough(scene));
}

/** @param {Exercise} exercise */
function markText({ mark, first }) {
  if (mark === "open")
    return `A mistake or a hint fails this exercise.${first ? "" : " Your record has your first attempt."}`;
  if (mark === "failed") return "Exercise failed. You may play on.";
  return first ? "Exercise passed." : "Solved, though your record keeps your first attempt.";
}

/**
 * Beyond the tables, only the proof tells how the game stands.
 * @param {Scene} scene
 * @returns {Promise<Standing> | Standing}
 */
function standingIn(scene) {
  const { variant, view, memo, place } = scene;
  if (!view.proved) return getStanding(variant.name, view, memo.past ?? [], place.side);
  const wdl = view.wdl === "draw" ? "draw" : (view.wdl === "win") === isMyTurn(scene) ? "win" : "loss";
  return { wdl, end: null, moves_left: null };
}

/**
 * The user plays one side, unaided, against the tables.
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function practise(scene) {
  const { board, view, place, position, memo, variant } = scene;
  if (!view.wdl)
    return { panel: [html("p", { id: "task" }, "Practice needs the tables of this ending, or a proof.")], hands: null };
  const had = view.wdl;
  const start = place.start || view.fen;
  const { drill } = place;
  const task = { variant: variant.name, drill, start, under: view.draw_rules };
  let exercise = drill ? (exerciseAt(place) ?? beginExercise(task)) : null;
  // Only the moves that were played in the exercise count: not those of a link, nor those of the analysis.
  if (exercise && memo.attempt !== exercise.memo.attempt) {
    resume(exercise, "replaceState");
    return null;
  }
  const { past = [], slips = [], attempt } = memo;
  const standing = await standingIn(scene);
  if (!scene.current()) return null;
  const over = standing.end !== null;
  const missed =
    slips.length > 0 ||
    (standing.wdl === "draw" && (drill ? drillOf(drill).goal === "win" : had === (isMyTurn(scene) ? "win" : "loss")));
  announce(standing.wdl, ...standingWords(standing, missed), rulesInForce(view));
  if (exercise) {
    const mark = missed ? "failed" : over && exercise.mark === "open" ? "passed" : exercise.mark;
    exercise = saveExercise({ ...exercise, fen: view.fen, memo: { ...memo, note: undefined }, mark, over });
  }

  const onward = pastWithThis();
  /** @type {(move: Move, route: string[]) => void} */
  const play = (played, route) => {
    const { move, fen, wdl: left } = played;
    const why = reasonsText(played);
    const slow = left === "draw" && played.wdl_without_rules === "win";
    const better = view.moves[0]?.move ?? "";
    const slip = left && left !== had ? [{ ply: past.length, fen: view.fen, move, better, had, left, slow, why }] : [];
    const praise = why && slip.length === 0 ? `Your ${move} ${why}.` : "";
    go({ fen, start }, { route, past: onward, slips: [...slips, ...slip], praise, attempt });
  };
  const myMove = isMyTurn(scene) && !over;
  const entry = new MoveEntry(board, myMove ? view.moves : [], {
    trail: memo.route ?? [],
    best: null,
    play,
    whyBarred: whyBarred(scene),
  });

  const reply = over || myMove ? null : await tablesMove(scene);
  if (reply) {
    // The reply takes the place of this entry in the history, so that Back returns to the user's turn.
    const told = { route: reply.routes[0], reply: reply.move, past: onward, slips, praise: memo.praise, attempt };
    setTimeout(() => scene.current() && go({ fen: reply.fen, start }, told, "replaceState"), REPLY_MILLISECONDS);
  }

  /** @param {number} ply */
  const returnTo = (ply) => () =>
    go({ fen: past[ply], start }, { past: past.slice(0, ply), slips: slips.filter((slip) => slip.ply < ply), attempt });
  const myLast = past.length - (isMyTurn(scene) ? 2 : 1);
  const back = myLast >= 0 ? returnTo(myLast) : null;
  const markLine = html("p", { id: "mark" }, exercise && markText(exercise));
  const reveal = async () => {
    if (exercise?.mark === "open") {
      exercise = saveExercise({ ...exercise, mark: "failed" });
      markLine.textContent = markText(exercise);
    }
    const best = await tablesMove(scene).catch(() => nextMove(scene, null));
    if (scene.current()) board.arrows([], best);
  };
  const latest = slips.at(-1);
  const panel = [
    html(
      "p",
      { id: "task", role: "status" },
      html("b", {}, `You play ${capital(place.side)}. `),
      memo.reply && `${capital(opponent(place.side))} played ${memo.reply}.`,
      reply && `${capital(position.toMove)} replies…`,
    ),
    memo.praise && html("p", { id: "praise", class: "faint" }, memo.praise),
    exercise && markLine,
    ...slips.map(slipNote),
    html(
      "div",
      { class: "toolbar" },
      drill &&
        button(
          { id: "next-exercise", class: over ? "primary" : "" },
          () => startExercise(variant.name, drill),
          "Next exercise",
        ),
      latest && button({ id: "retry", class: "primary" }, returnTo(latest.ply), "Try that move again"),
      button({ id: "reveal" }, myMove ? reveal : null, "Hint"),
      button({ id: "take-back" }, back, "Take back"),
      button(
        { id: "restart" },
        start === view.fen && past.length === 0
          ? null
          : () => (exercise ? resume(beginExercise(task)) : go({ fen: start, start })),
        "Start again",
      ),
      button(
        { id: "change-sides" },
        () => go({ side: opponent(place.side), start, drill: "" }, { past }),
        "Change sides",
      ),
    ),
  ];
  return { panel, hands: entry, back };
}
