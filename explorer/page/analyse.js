import { getLine } from "./api.js";
import { button, html } from "./dom.js";
import { MoveEntry } from "./move_entry.js";
import { go } from "./place.js";
import { OUTCOMES, plies, sign, tone } from "./words.js";

/**
 * @import {Line, Move} from "./api.js"
 * @import {Scene, Stage} from "./scene.js"
 */

const HEADINGS = { win: "Winning", draw: "Drawing", loss: "Losing" };

/**
 * The line stays put while the user steps along it.
 * @type {{variant: string, line: Line} | null}
 */
let kept = null;

/** @type {(move: Move, route?: string[]) => void} */
const play = (move, route = move.routes[0]) => go({ fen: move.fen }, { route });

/** @param {Scene} scene */
async function lineThrough({ variant, view }) {
  if (kept?.variant === variant.name && [kept.line.fen, ...kept.line.fens].includes(view.fen)) return kept.line;
  if (!view.dtw) return null;
  kept = { variant: variant.name, line: await getLine(variant.name, view.fen) };
  return kept.line;
}

/**
 * @param {Move} move
 * @param {MoveEntry} entry
 */
function moveButton(move, entry) {
  const element = button(
    { class: "move", "data-move": move.move },
    () => play(move),
    move.move,
    move.dtw !== null && html("small", { title: `${move.wdl} in ${plies(move.dtw)}` }, `in ${move.dtw}`),
  );
  const point = () => entry.board.arrows([], move);
  element.onpointerenter = point;
  element.onfocus = () => element.matches(":focus-visible") && point();
  element.onpointerleave = element.onblur = () => element.isConnected && entry.draw();
  return element;
}

/** @param {MoveEntry} entry */
function moveGroups(entry) {
  return [...OUTCOMES, null].map((wdl) => {
    const moves = entry.moves.filter((move) => move.wdl === wdl);
    const heading = `${wdl ? HEADINGS[wdl] : "Legal"} moves${moves[0]?.only_move ? " · only one" : ""}`;
    return (
      moves.length > 0 &&
      html(
        "div",
        { class: `group ${tone(wdl)}` },
        html("h3", {}, sign(wdl), heading),
        html("div", { class: "moves" }, ...moves.map((move) => moveButton(move, entry))),
      )
    );
  });
}

/**
 * @param {Line} line
 * @param {number} played
 */
function lineList(line, played) {
  const buttons = line.line.map((move, ply) =>
    button(
      { id: `ply-${ply}`, tabindex: -1, "aria-current": ply + 1 === played },
      () => go({ fen: line.fens[ply] }),
      move,
    ),
  );
  const pairs = buttons.flatMap((first, ply) => (ply % 2 === 0 ? html("li", {}, first, buttons[ply + 1]) : []));
  const list = html("ol", { class: "line" }, ...pairs);
  requestAnimationFrame(() => (list.scrollTop = (buttons[played - 1]?.offsetTop ?? 0) - 28));
  return list;
}

/**
 * Every move by its result, and the best line.
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function analyse(scene) {
  const { board, view, memo } = scene;
  const line = await lineThrough(scene);
  if (!scene.current()) return null;
  const entry = new MoveEntry(board, view.moves, { trail: memo.route ?? [], reveal: true, play });
  const fens = line ? [line.fen, ...line.fens] : [];
  const played = fens.indexOf(view.fen);
  const best = view.moves.find((move) => move.fen === fens[played + 1]) ?? view.moves[0];
  /** @param {number} ply */
  const jump = (ply) => (fens[ply] && ply !== played ? () => go({ fen: fens[ply] }) : null);
  const forward = best?.wdl ? () => play(best) : null;
  const back = jump(played - 1) ?? (memo.route ? () => history.back() : null);
  /** @type {(id: string, label: string, symbol: string, action: (() => void) | null) => HTMLElement} */
  const step = (id, label, symbol, action) => button({ id, "aria-label": label, title: label }, action, symbol);
  const steps = html(
    "div",
    { class: "toolbar steps" },
    step("to-start", "To the start of the line", "«", jump(0)),
    step("back", "Back", "‹", back),
    step("forward", "Play the best move", "›", forward),
    step("to-end", "To the end of the line", "»", jump(fens.length - 1)),
  );
  // The line comes first, so that its buttons stay under the pointer while the list of moves changes.
  const panel = [
    html(
      "div",
      {},
      html("div", { class: "line-head" }, html("h3", {}, line ? "Best line" : "Best play"), steps),
      line && lineList(line, played),
    ),
    typeof line?.drawn_by_rule_at === "number" &&
      html(
        "p",
        { class: "faint" },
        `The official limit on moves without progress would draw this line at ply ${line.drawn_by_rule_at}.`,
      ),
    ...moveGroups(entry),
  ];
  return { panel, hands: entry, forward, back };
}
