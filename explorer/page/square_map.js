import { getMap } from "./api.js";
import { html } from "./dom.js";
import { go } from "./place.js";
import { carried, toFen } from "./position.js";
import { OUTCOMES, counted, pieceName, result, sign } from "./words.js";

/**
 * @import {Colour, Mark} from "./api.js"
 * @import {Scene, Stage} from "./scene.js"
 */

/**
 * @param {Mark[]} marks
 * @param {Colour} toMove
 */
function legend(marks, toMove) {
  const rows = OUTCOMES.filter((wdl) => marks.some((mark) => mark.wdl === wdl)).map((wdl) => {
    const squares = marks.filter((mark) => mark.wdl === wdl).map((mark) => mark.square);
    squares.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const list = squares.length <= 24 ? `: ${squares.join(", ")}` : "";
    return html(
      "li",
      { class: wdl },
      sign(wdl),
      html("span", {}, html("b", {}, result(wdl, toMove)), ` on ${counted(squares.length, "square")}${list}`),
    );
  });
  return html("ul", { class: "legend" }, ...rows);
}

/**
 * Every square coloured by the result with one piece standing there.
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function squareMap(scene) {
  const { board, place, position, variant, view } = scene;
  if (!view.wdl || view.proved)
    return { panel: [html("p", { id: "task" }, "A map needs the tables of this ending.")], hands: null };
  const piece = position.pieces.get(place.square);
  const marks = piece ? (await getMap(variant.name, view, place.square)).squares : [];
  if (!scene.current()) return null;
  board.show(position, marks);

  /** @type {(from: string, to: string | null) => void} */
  const drop = (from, to) => {
    if (to && !position.pieces.has(to)) go({ fen: toFen(carried(variant, position, from, to)), square: to });
    else if (from !== place.square) go({ square: from });
  };
  /** @param {string} square */
  const tap = (square) => {
    if (position.pieces.has(square)) drop(square, null);
    else if (marks.some((mark) => mark.square === square)) drop(place.square, square);
  };
  const panel = piece
    ? [
        html("p", {}, "What if the ", html("b", {}, `${pieceName(piece)} on ${place.square}`), " stood elsewhere?"),
        legend(marks, position.toMove),
        html(
          "p",
          { class: "faint" },
          "Numbers are plies to the end. Pick a coloured square to put the piece there, or pick another piece.",
        ),
      ]
    : [html("p", {}, "Pick a piece on the board to see the result with it standing on every other square.")];
  return { panel, hands: { tap, drop, lift: (square) => position.pieces.has(square) } };
}
