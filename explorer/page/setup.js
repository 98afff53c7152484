import { pieceShape } from "./board.js";
import { button, html, svg } from "./dom.js";
import { advance, currentPlace, go, retreat } from "./place.js";
import { carried, fromFen, sidesWithoutPieces, toFen, withPiece } from "./position.js";
import { capital, pieceName } from "./words.js";

/**
 * @import {Variant} from "./api.js"
 * @import {Board} from "./board.js"
 * @import {Piece, Position} from "./position.js"
 * @import {Stage} from "./scene.js"
 * @typedef {{name: string, piece?: Piece, symbol?: string}} Tool
 */

/** @type {(piece: Piece) => Tool} */
const toolFor = (piece) => ({ name: capital(pieceName(piece)), piece });

const WHITE_MAN = toolFor({ colour: "white", king: false });
const MOVE = { name: "Move", symbol: "M-26 0H26M14-12L26 0L14 12M-14-12L-26 0L-14 12" };

/** @type {Tool[]} */
const TOOLS = [
  WHITE_MAN,
  toolFor({ colour: "white", king: true }),
  MOVE,
  toolFor({ colour: "black", king: false }),
  toolFor({ colour: "black", king: true }),
  { name: "Remove", symbol: "M-18-18L18 18M-18 18L18-18" },
];

let chosen = WHITE_MAN;

/** @param {Variant} variant */
function palette(variant) {
  if (chosen.piece?.king && !variant.has_kings) chosen = WHITE_MAN;
  const buttons = TOOLS.map((tool, index) => {
    const choose = () => {
      chosen = tool;
      buttons.forEach((other, at) => other.setAttribute("aria-pressed", String(at === index)));
    };
    const shape = tool.piece ? pieceShape(tool.piece) : svg("path", { class: "symbol", d: tool.symbol ?? "" });
    return button(
      { id: `tool-${index}`, "aria-pressed": tool === chosen },
      tool.piece?.king && !variant.has_kings ? null : choose,
      svg("svg", { viewBox: "-44 -42 88 88", "aria-hidden": true }, shape),
      tool.name,
    );
  });
  return html("div", { class: "palette" }, ...buttons);
}

/**
 * The editor. It works from the address alone, so it neither waits for the server nor needs a legal position.
 * @param {Variant} variant
 * @param {Board} board
 * @returns {Stage}
 */
export function setup(variant, board) {
  const now = () => fromFen(currentPlace().fen);
  /** @type {(position: Position, square?: string | null, piece?: Piece) => void} */
  const set = (position, square, piece) => {
    const crowned = piece && !piece.king && position.pieces.get(square ?? "")?.king;
    const note = crowned ? `A ${piece.colour} man is crowned on ${square}, so it stands there as a king.` : "";
    advance(toFen({ toMove: position.toMove, pieces: position.pieces }), { note });
  };
  let held = "";

  /** @type {(from: string, to: string | null) => void} */
  const drop = (from, to) => {
    if (from !== to) set(carried(variant, now(), from, to), to, now().pieces.get(from));
  };
  /** @param {string} square */
  const carry = (square) => {
    if (held) drop(held, square);
    held = !held && now().pieces.has(square) ? square : "";
    board.light([], held ? [held] : []);
  };
  /** @param {string} square */
  const tap = (square) => {
    if (chosen === MOVE) return carry(square);
    const placed = withPiece(variant, now(), square, chosen.piece);
    const [before, after] = [now(), placed]
      .map(({ pieces }) => pieces.get(square))
      .map((piece) => piece && pieceName(piece));
    if (before !== after) set(placed, square, chosen.piece);
    else if (before) drop(square, null);
  };
  const panel = [
    palette(variant),
    html(
      "div",
      { class: "toolbar" },
      button(
        { id: "done", class: "primary" },
        sidesWithoutPieces(now()).length > 0 ? null : () => go({ mode: "analyse" }),
        "Done",
      ),
      button({ id: "undo" }, retreat(), "Undo"),
      button({ id: "clear" }, () => set({ ...now(), pieces: new Map() }), "Clear the board"),
    ),
    html(
      "p",
      { class: "faint" },
      "Pick a piece, then its squares. Drag a piece to move it, or off the board to remove it.",
    ),
  ];
  return { panel, back: retreat(), hands: { tap, drop, lift: (square) => now().pieces.has(square) } };
}
