// Pieces on named squares. Whether they may stand so, and how they move, is for the server to say.

/**
 * @import {Colour, Variant} from "./api.js"
 * @typedef {{colour: Colour, king: boolean}} Piece
 * @typedef {{moves: string, square: string}} Run a king's moves in a row
 * @typedef {{toMove: Colour, pieces: Map<string, Piece>, counts?: string, runs?: Run[]}} Position
 *   with the counts as a FEN has them, and Black's run before White's
 */

/** @type {(colour: Colour) => Colour} */
export const opponent = (colour) => (colour === "white" ? "black" : "white");

/**
 * Reads the canonical form. Any other gives what can be made out, until the server has rewritten it.
 * @param {string} fen
 * @returns {Position}
 */
export function fromFen(fen) {
  const [, turn, white = "", black = ""] = /^([WB]):W([^:]*):B([^:]*)/.exec(fen) ?? [];
  /** @type {(colour: Colour, list: string) => [string, Piece][]} */
  const army = (colour, list) =>
    list
      .split(",")
      .filter(Boolean)
      .map((word) => [word.replace(/^K/, ""), { colour, king: word.startsWith("K") }]);
  return {
    toMove: turn === "B" ? "black" : "white",
    pieces: new Map([...army("white", white), ...army("black", black)]),
    counts: (fen.match(/:[HE]\d+/g) ?? []).join(""),
    runs: [...fen.matchAll(/\+(\d)0?(\w*)/g)].map(([, moves = "", square = ""]) => ({ moves, square })),
  };
}

/** @param {Position} position */
export function toFen({ toMove, pieces, counts = "", runs = [] }) {
  /** @param {Colour} colour */
  const army = (colour) =>
    [...pieces]
      .filter(([, piece]) => piece.colour === colour)
      .map(([square, piece]) => (piece.king ? "K" : "") + square);
  const kings = runs.map(({ moves, square }) => `+${moves}${square && square.padStart(2, "0")}`).join("");
  return `${toMove === "white" ? "W" : "B"}:W${army("white")}:B${army("black")}${counts}${kings && `:${kings}`}`;
}

/**
 * With a square emptied, or a piece put on it. A man that is put on its crowning square becomes a king.
 * @param {Variant} variant
 * @param {Position} position
 * @param {string} square
 * @param {Piece | undefined} piece
 * @returns {Position}
 */
export function withPiece(variant, position, square, piece) {
  const pieces = new Map(position.pieces);
  pieces.delete(square);
  const tile = variant.tiles.find((candidate) => candidate.square === square);
  if (piece && tile) pieces.set(square, { ...piece, king: piece.king || tile.crowns.includes(piece.colour) });
  return { ...position, pieces };
}

/**
 * With a piece carried to another square, or off the board.
 * @param {Variant} variant
 * @param {Position} position
 * @param {string} from
 * @param {string | null} to
 */
export function carried(variant, position, from, to) {
  const runs = position.runs?.map((run) => (run.square === from && to ? { ...run, square: to } : run));
  const lifted = withPiece(variant, { ...position, runs }, from, undefined);
  return to ? withPiece(variant, lifted, to, position.pieces.get(from)) : lifted;
}

/**
 * The same pieces on another variant's board, or null if that has another shape.
 * @param {Variant} from
 * @param {Variant} to
 * @param {Position} position
 */
export function transferred(from, to, position) {
  if (from.width !== to.width || from.height !== to.height) return null;
  // Some boards are the mirror image of the usual one.
  for (const mirrored of [false, true]) {
    /** @param {import("./api.js").Tile} tile */
    const twin = ({ x, y }) =>
      to.tiles.find((tile) => tile.y === y && tile.x === (mirrored ? to.width - x : x))?.square;
    const held = from.tiles.filter(({ square }) => position.pieces.has(square ?? ""));
    if (!held.every(twin)) continue;
    /** @type {Position} */
    let result = { toMove: position.toMove, pieces: new Map() };
    for (const tile of held) {
      const piece = position.pieces.get(tile.square ?? "");
      result = withPiece(to, result, twin(tile) ?? "", piece && { ...piece, king: piece.king && to.has_kings });
    }
    return result;
  }
  return null;
}

/**
 * A position of a material such as KKvKM, with each side in its own corner.
 * @param {Variant} variant
 * @param {string} material
 */
export function exampleFen({ tiles }, material) {
  const squares = tiles.flatMap((tile) => tile.square ?? []);
  const [white = "", black = ""] = material.split("v");
  /** @type {(letters: string, from: string[]) => string} */
  const army = (letters, from) => [...letters].map((letter, index) => letter.replace("M", "") + from[index]).join();
  return `W:W${army(white, [...squares].reverse())}:B${army(black, squares)}`;
}

/** @type {(position: Position) => Colour[]} */
export const sidesWithoutPieces = ({ pieces }) =>
  /** @type {const} */ (["white", "black"]).filter(
    (side) => ![...pieces.values()].some(({ colour }) => colour === side),
  );

/**
 * Where a square lies after half a turn of the board.
 * @param {Variant} variant
 * @param {string} square
 */
export function turnedSquare({ tiles }, square) {
  return tiles[tiles.length - 1 - tiles.findIndex((tile) => tile.square === square)]?.square ?? square;
}

/**
 * The board turned round and the colours exchanged.
 * @param {Variant} variant
 * @param {Position} position
 * @returns {Position}
 */
export function turned(variant, { toMove, pieces, counts, runs = [] }) {
  const exchanged = new Map();
  for (const [square, { colour, king }] of pieces) {
    exchanged.set(turnedSquare(variant, square), { colour: opponent(colour), king });
  }
  const turnedRuns = runs.map(({ moves, square }) => ({ moves, square: square && turnedSquare(variant, square) }));
  return { toMove: opponent(toMove), pieces: exchanged, counts, runs: turnedRuns.reverse() };
}
