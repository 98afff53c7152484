import { button, html } from "./dom.js";
import { MoveEntry } from "./move_entry.js";
import { go } from "./place.js";
import { opponent } from "./position.js";
import { capital } from "./words.js";

/**
 * @import {Move, View} from "./api.js"
 * @import {Slip} from "./place.js"
 * @import {Scene, Stage} from "./scene.js"
 */

const REPLY_MILLISECONDS = 350;

const TASKS = { win: "Find the win.", draw: "Hold the draw.", loss: "It is lost: hold out as long as you can." };

/**
 * @param {View} view
 * @param {Move} move
 * @returns {Slip | undefined}
 */
function slipOf({ fen, wdl, moves }, move) {
  if (!wdl || !move.wdl || move.wdl === wdl) return undefined;
  return { fen, move: move.move, better: moves[0]?.move ?? "", had: wdl, left: move.wdl };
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

/** @param {Scene} scene */
function status({ view, place, position, memo }) {
  const mine = position.toMove === place.side;
  if (!view.wdl) return "Practice needs the tables of this ending.";
  const replied = memo.reply ? `${capital(opponent(place.side))} played ${memo.reply}. ` : "";
  if (view.moves.length === 0) return replied + ((view.wdl === "win") === mine ? "You have won." : "You have lost.");
  if (!mine) return `${capital(position.toMove)} replies…`;
  return replied + TASKS[view.wdl];
}

/**
 * The user plays one side, unaided, against the tables.
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function practise(scene) {
  const { board, view, place, position, memo } = scene;
  const { slip, start = view.fen } = memo;
  const mine = position.toMove === place.side;
  /** @type {(move: Move, route: string[]) => void} */
  const play = (move, route) => go({ fen: move.fen }, { route, start, slip: slip ?? slipOf(view, move) });
  const entry = new MoveEntry(board, mine && view.wdl ? view.moves : [], {
    trail: memo.route ?? [],
    reveal: false,
    play,
  });

  const [best] = view.moves;
  if (!mine && best?.wdl) {
    // The reply takes the place of this entry in the history, so that Back returns to the user's turn.
    const reply = () => go({ fen: best.fen }, { route: best.routes[0], reply: best.move, start, slip }, "replaceState");
    setTimeout(() => scene.current() && reply(), REPLY_MILLISECONDS);
  }
  const panel = [
    html("p", { id: "task", role: "status" }, html("b", {}, `You play ${capital(place.side)}. `), status(scene)),
    slip && slipNote(slip),
    html(
      "div",
      { class: "toolbar" },
      slip && button({ id: "retry", class: "primary" }, () => go({ fen: slip.fen }, { start }), "Try that move again"),
      button({ id: "reveal" }, mine && best?.wdl ? () => board.arrows([], best) : null, "Hint"),
      button({ id: "restart" }, start === view.fen ? null : () => go({ fen: start }), "Start again"),
      button({ id: "change-sides" }, () => go({ side: opponent(place.side) }), "Change sides"),
    ),
  ];
  return { panel, hands: entry, back: memo.route ? () => history.back() : null };
}
