import { getAdvice, getStanding } from "./api.js";
import { button, html } from "./dom.js";
import { rulesInForce } from "./draw_rules.js";
import { ifInTables, lineThrough, nextMove } from "./lines.js";
import { MoveEntry } from "./move_entry.js";
import { go, pastWithThis } from "./place.js";
import { opponent } from "./position.js";
import { attemptAt, record } from "./record.js";
import { startExercise } from "./train.js";
import { announce } from "./verdict.js";
import { capital, counted } from "./words.js";

/**
 * @import {Move, Standing} from "./api.js"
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
  return ["Hold the draw", `${counted(left ?? 0, "move")} to go.`];
}

/** @param {Slip} slip */
function slipNote({ move, better, had, left }) {
  const now = left === "draw" ? "a draw" : "lost";
  return html(
    "p",
    { class: "slip loss", role: "alert" },
    html("b", {}, `${move} threw away the ${had}`),
    `: after it the game is ${now}. ${better} would have kept it.`,
  );
}

/**
 * The tables' move. In a draw they set traps.
 * @param {Scene} scene
 */
async function tablesMove(scene) {
  const { variant, view } = scene;
  const trapping = view.wdl === "draw" && !isMyTurn(scene);
  return nextMove(scene, trapping ? await ifInTables(getAdvice(variant.name, view)) : await lineThrough(scene));
}

/**
 * The user plays one side, unaided, against the tables.
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function practise(scene) {
  const { board, view, place, position, memo, variant } = scene;
  if (!view.wdl)
    return { panel: [html("p", { id: "task" }, "Practice needs the tables of this ending.")], hands: null };
  const had = view.wdl;
  const start = place.start || view.fen;
  const { past = [], slips = [] } = memo;
  const standing = await getStanding(variant.name, view, past, place.side);
  if (!scene.current()) return null;
  const over = standing.end !== null;
  announce(standing.wdl, ...standingWords(standing, slips.length > 0), rulesInForce(view));
  const { drill } = place;
  /** @param {boolean} passed */
  const mark = (passed) => drill && record({ variant: variant.name, drill, fen: start, passed });
  if (over || slips.length > 0) mark(slips.length === 0);
  const marked = drill ? attemptAt(variant.name, start) : undefined;

  const onward = pastWithThis();
  /** @type {(move: Move, route: string[]) => void} */
  const play = ({ move, fen, wdl: left }, route) => {
    const better = view.moves[0]?.move ?? "";
    const slip = left && left !== had ? [{ ply: past.length, fen: view.fen, move, better, had, left }] : [];
    go({ fen, start, drill }, { route, past: onward, slips: [...slips, ...slip] });
  };
  const myMove = isMyTurn(scene) && !over;
  const entry = new MoveEntry(board, myMove ? view.moves : [], { trail: memo.route ?? [], best: null, play });

  const reply = over || myMove ? null : await tablesMove(scene);
  if (reply) {
    // The reply takes the place of this entry in the history, so that Back returns to the user's turn.
    const told = { route: reply.routes[0], reply: reply.move, past: onward, slips };
    setTimeout(() => scene.current() && go({ fen: reply.fen, start, drill }, told, "replaceState"), REPLY_MILLISECONDS);
  }

  /** @param {number} ply */
  const returnTo = (ply) => () =>
    go({ fen: past[ply], start, drill }, { past: past.slice(0, ply), slips: slips.filter((slip) => slip.ply < ply) });
  const myLast = past.length - (isMyTurn(scene) ? 2 : 1);
  const back = myLast >= 0 ? returnTo(myLast) : null;
  const reveal = async () => {
    mark(false);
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
    drill &&
      html(
        "p",
        { id: "mark" },
        !marked
          ? "A mistake or a hint fails this exercise."
          : marked.passed
            ? "Exercise passed."
            : "Exercise failed at the first attempt. You may play on.",
      ),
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
        start === view.fen && past.length === 0 ? null : () => go({ fen: start, start, drill }),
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
