// Turns the mouse, touch and the keyboard into taps and drags on named squares.

/**
 * @import {Board, Point} from "./board.js"
 *
 * @typedef {object} Hands what a mode does with the board
 * @property {(square: string) => void} tap
 * @property {(square: string) => boolean} lift whether the piece may be dragged
 * @property {(from: string, to: string | null) => void} drop `to` is null off the board
 */

const DRAG_PIXELS = 6;

/** @type {Record<string, Point>} */
const HEADINGS = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

/** @type {(target: EventTarget | null) => string | null} */
export const squareOf = (target) => (target instanceof SVGElement && target.dataset.square) || null;

/**
 * The nearest square in a direction, preferring one that lies straight on.
 * @param {Board} board
 * @param {Point} from
 * @param {Point} heading
 */
function nextSquare(board, from, heading) {
  let best = { square: "", cost: Infinity };
  for (const [square, { x, y }] of board.centres) {
    const ahead = (x - from.x) * heading.x + (y - from.y) * heading.y;
    const aside = Math.abs((x - from.x) * heading.y - (y - from.y) * heading.x);
    // Up and down go rank by rank; left and right keep to the rank. So every square of a checkered board is reached.
    const cost = ahead + (heading.x === 0 ? 0.9 : 1.2) * aside;
    if (ahead > 1 && cost < best.cost) best = { square, cost };
  }
  return best.square;
}

/**
 * @param {Board} board
 * @param {() => Hands | null} hands
 */
function watchKeys(board, hands) {
  board.root.addEventListener("focusin", (event) => {
    if (!squareOf(event.target)) return;
    for (const tile of board.tiles.values()) tile.tabIndex = tile === event.target ? 0 : -1;
  });
  board.root.addEventListener("keydown", (event) => {
    const square = squareOf(event.target) ?? "";
    const centre = board.centres.get(square);
    const heading = HEADINGS[event.key];
    if (!centre || event.altKey || event.ctrlKey || event.metaKey) return;
    if (heading) board.tiles.get(nextSquare(board, centre, heading))?.focus();
    else if (event.key === "Enter" || event.key === " ") hands()?.tap(square);
    else return;
    event.preventDefault();
  });
}

/**
 * @param {Board} board
 * @param {() => Hands | null} hands
 */
function watchPointer(board, hands) {
  const { root } = board;
  /** @type {{square: string, x: number, y: number, dragging: boolean} | null} */
  let press = null;
  /** @param {PointerEvent} event */
  const pointOf = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(root.getScreenCTM()?.inverse());
  root.addEventListener("pointerdown", (event) => {
    const square = squareOf(event.target);
    if (!square || event.button !== 0 || !event.isPrimary) return;
    // The focus leaves any control but does not enter the board, so the arrow keys go on stepping through the line.
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    root.setPointerCapture(event.pointerId);
    press = { square, x: event.clientX, y: event.clientY, dragging: false };
  });
  root.addEventListener("pointermove", (event) => {
    if (!press || !event.isPrimary) return;
    const far = Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS;
    press.dragging ||= far && Boolean(hands()?.lift(press.square));
    if (press.dragging) board.hold(press.square, pointOf(event));
  });
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!press || !event.isPrimary) return;
    const { square, dragging } = press;
    press = null;
    board.hold(square);
    if (event.type === "pointercancel") return;
    const under = squareOf(document.elementFromPoint(event.clientX, event.clientY));
    if (dragging) hands()?.drop(square, board.nearest(pointOf(event)));
    else if (under === square) hands()?.tap(square);
  };
  root.addEventListener("pointerup", release);
  root.addEventListener("pointercancel", release);
  // A finger on a piece drags it; anywhere else it still scrolls the page.
  root.addEventListener(
    "touchstart",
    (event) => {
      if (board.pieces.has(squareOf(event.target) ?? "")) event.preventDefault();
    },
    { passive: false },
  );
}

/**
 * @param {Board} board
 * @param {() => Hands | null} hands those of the present mode; null while an answer is awaited
 */
export function watchGestures(board, hands) {
  watchKeys(board, hands);
  watchPointer(board, hands);
}
