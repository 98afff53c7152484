import { byId } from "./dom.js";

/**
 * @import {Move} from "./api.js"
 * @import {Board} from "./board.js"
 */

/** Matches the squares that the user picks against the routes of the moves that the server listed. */
export class MoveEntry {
  /** @type {string[]} */
  #path = [];

  /**
   * @param {Board} board
   * @param {Move[]} moves
   * @param {object} options
   * @param {string[]} options.trail the squares of the latest move
   * @param {Move | null} options.best the move to point out; without one, the board tells no results
   * @param {(move: Move, route: string[]) => void} options.play
   * @param {(square: string) => string} options.whyBarred empty unless a draw rule keeps that piece from moving
   */
  constructor(board, moves, options) {
    this.board = board;
    this.moves = moves;
    this.options = options;
    this.ways = moves.flatMap((move) => move.routes.map((route) => ({ move, route })));
    this.draw();
  }

  /** @param {string} square */
  tap(square) {
    if (this.#path.length > 0 && this.#advance(square)) return;
    const again = this.#path[0] === square || this.#path.at(-1) === square;
    this.#pick(again || this.#following([square]).length === 0 ? [] : [square]);
    if (!again && this.#path.length === 0 && this.board.pieces.has(square)) {
      const forced = this.moves.length > 0 && this.moves.every((move) => move.captured.length > 0);
      const barred = forced ? "" : this.options.whyBarred(square);
      hint(barred || `The piece on ${square} cannot move now${forced ? ": there is a capture to make" : ""}.`);
    }
  }

  /** @param {string} square */
  lift(square) {
    if (this.#path.at(-1) === square) return true;
    if (this.#following([square]).length === 0) return false;
    this.#pick([square]);
    return true;
  }

  /**
   * @param {string} from
   * @param {string | null} to
   */
  drop(from, to) {
    if (to === from || (to !== null && this.#advance(to))) return;
    // A miss in the middle of a capture keeps the jumps that were made.
    if (this.#path.length === 1) this.#pick([]);
  }

  draw() {
    const { trail, best } = this.options;
    const depth = this.#path.length;
    const ways = depth > 0 ? this.#following(this.#path) : [];
    // Moves come best first, so a square that several pass shows the best of them.
    const targets = ways
      .filter(({ route }, index) => ways.findIndex((way) => way.route[depth] === route[depth]) === index)
      .map(({ move, route }) => ({ square: route[depth] ?? "", wdl: best ? move.wdl : null, dtw: null }));
    this.board.shift(this.#path[0], this.#path.at(-1));
    this.board.light(trail, this.#path);
    this.board.badges(targets);
    if (best && depth === 0) this.board.arrows(this.moves.length <= 10 ? this.moves : [], best);
    else this.board.arrows([]);
  }

  /** @param {string[]} path */
  #following(path) {
    return this.ways.filter(({ route }) => path.every((square, index) => route[index] === square));
  }

  /** @param {string[]} path */
  #pick(path) {
    this.#path = path;
    hint(path.length > 1 ? "The capture goes on: pick the next square." : "");
    this.draw();
  }

  /**
   * Takes the next landing square, or the last one if only one move ends there. False if it is neither.
   * @param {string} square
   */
  #advance(square) {
    const path = [...this.#path, square];
    const onward = this.#following(path);
    const ending =
      onward.length > 0
        ? onward.filter(({ route }) => route.length === path.length)
        : this.#following(this.#path).filter(({ route }) => route.at(-1) === square);
    const [way] = ending;
    if (way && ending.every(({ move }) => move === way.move)) this.options.play(way.move, way.route);
    else if (onward.length > 0) this.#pick(path);
    else if (way) hint(`Several captures end on ${square}: pick each landing square in turn.`);
    else return false;
    return true;
  }
}

/** @param {string} text */
export function hint(text) {
  const line = byId("hint", HTMLElement);
  line.textContent = text;
  if (text) line.scrollIntoView({ block: "nearest" });
}
