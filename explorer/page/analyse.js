import { button, html } from "./dom.js";
import { whyBarred } from "./draw_rules.js";
import { awaitsLeave, fensOf, giveLeave, hasDistances, lineThrough, nextMove } from "./lines.js";
import { MoveEntry } from "./move_entry.js";
import { advance, go, pastWithThis, retreat, revisit } from "./place.js";
import { proofBox } from "./proof.js";
import { currentHands, stepButtons } from "./stage.js";
import { OUTCOMES, plies, reasonsText, sign, tone } from "./words.js";

/**
 * @import {Line, Move} from "./api.js"
 * @import {Scene, Stage} from "./scene.js"
 */

const HEADINGS = { win: "Winning", draw: "Drawing", loss: "Losing" };

const SLOW_LINE_MILLISECONDS = 200;

/** @type {(move: Move, route?: string[]) => void} */
const play = (move, route = move.routes[0]) => advance(move.fen, { route });

function findWay() {
  giveLeave();
  revisit();
}

/**
 * @param {Move} move
 * @param {MoveEntry} entry
 */
function moveButton(move, entry) {
  const plain = move.wdl_without_rules;
  const slow = move.wdl === "draw" && plain === "win";
  const element = button(
    { class: "move", "data-move": move.move },
    () => play(move),
    move.move,
    plain && plain !== move.wdl && html("small", {}, slow ? "only too slow" : `${plain} without draw rules`),
    move.dtw !== null && html("small", { title: `${move.wdl} in ${plies(move.dtw)}` }, `in ${move.dtw}`),
  );
  const point = () => currentHands() === entry && entry.board.arrows([], move);
  element.onpointerenter = point;
  element.onfocus = () => element.matches(":focus-visible") && point();
  element.onpointerleave = element.onblur = () => currentHands() === entry && entry.draw();
  return element;
}

/**
 * Moves that have the same reason share a line.
 * @param {Move[]} moves
 */
function reasonList(moves) {
  const texts = [...new Set(moves.map(reasonsText))].filter(Boolean);
  const items = texts.map((text) => {
    const names = moves.filter((move) => reasonsText(move) === text).map(({ move }) => move);
    return html("li", {}, html("b", {}, names.join(", ")), names.length > 1 ? `: each ${text}.` : ` ${text}.`);
  });
  return items.length > 0 && html("ul", { class: "reasons" }, ...items);
}

/** @param {MoveEntry} entry */
function moveGroups(entry) {
  return [...OUTCOMES, null].map((wdl) => {
    const moves = entry.moves.filter((move) => move.wdl === wdl);
    const unknown = moves.length < entry.moves.length ? "Undecided" : "Legal";
    const heading = `${wdl ? HEADINGS[wdl] : unknown} moves${moves[0]?.only_move ? " · only one" : ""}`;
    return (
      moves.length > 0 &&
      html(
        "div",
        { class: `group ${tone(wdl)}` },
        html("h3", {}, sign(wdl), heading),
        html("div", { class: "moves" }, ...moves.map((move) => moveButton(move, entry))),
        reasonList(moves),
      )
    );
  });
}

/**
 * @param {Line} line
 * @param {number} played
 * @param {(ply: number) => void} jump
 */
function lineList(line, played, jump) {
  const buttons = line.line.map((move, ply) =>
    button({ id: `ply-${ply}`, tabindex: -1, "aria-current": ply + 1 === played }, () => jump(ply + 1), move),
  );
  const pairs = line.numbers.flatMap((number, ply) =>
    number ? html("li", { "data-number": number }, buttons[ply], !line.numbers[ply + 1] && buttons[ply + 1]) : [],
  );
  return html("ol", { class: "line" }, ...pairs);
}

/**
 * @param {Scene} scene
 * @param {Line | null} line
 * @param {boolean} seeking whether the line is still to come
 * @returns {Stage}
 */
function analysis(scene, line, seeking) {
  const { board, view, memo } = scene;
  const best = seeking || awaitsLeave(scene) ? null : (nextMove(scene, line) ?? null);
  const entry = new MoveEntry(board, view.moves, { trail: memo.route ?? [], best, play, whyBarred: whyBarred(scene) });
  const fens = fensOf(line);
  const played = fens.indexOf(view.fen);
  /** @param {number} ply */
  const jump = (ply) => {
    const past = pastWithThis();
    const earlier = past.lastIndexOf(fens[ply] ?? "");
    const forth = [...past, ...fens.slice(played + 1, ply)];
    go({ fen: fens[ply] }, { past: ply > played ? forth : earlier >= 0 ? past.slice(0, earlier) : fens.slice(0, ply) });
  };
  /** @param {number} ply */
  const toPly = (ply) => (fens[ply] && ply !== played ? () => jump(ply) : null);
  const steps = {
    first: toPly(0),
    back: retreat(),
    forward: best && (() => play(best)),
    last: toPly(fens.length - 1),
  };
  const heading = seeking
    ? "Looking ahead…"
    : !line
      ? "Best play"
      : !hasDistances(view)
        ? "A way forward"
        : "Best line";
  // The steps come first, so that they stay under the pointer while the lists change.
  const panel = [
    html("div", { class: "line-head" }, html("h3", {}, heading), stepButtons(steps, "Play the best move")),
    ...moveGroups(entry),
    awaitsLeave(scene) && html("p", {}, button({ id: "find-way" }, findWay, "Find a way forward")),
    (!view.wdl || view.proved) && proofBox(scene),
    line && lineList(line, played, jump),
    typeof line?.drawn_by_rule_at === "number" &&
      html("p", { class: "faint" }, `An official move count would draw this line at ply ${line.drawn_by_rule_at}.`),
  ];
  return { panel, hands: entry, ...steps };
}

/**
 * Every move by its result, and the best line.
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function analyse(scene) {
  if (awaitsLeave(scene)) return analysis(scene, null, false);
  const showMoves = () => scene.current() && scene.meanwhile(analysis(scene, null, true));
  const timer = setTimeout(showMoves, SLOW_LINE_MILLISECONDS);
  const line = await lineThrough(scene).finally(() => clearTimeout(timer));
  return scene.current() ? analysis(scene, line, false) : null;
}
