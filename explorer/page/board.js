import { fill, svg } from "./dom.js";
import { glyph, pieceName, result, tone } from "./words.js";

/**
 * @import {Mark, Move, Variant} from "./api.js"
 * @import {Piece, Position} from "./position.js"
 * @typedef {{x: number, y: number}} Point
 */

// Shapes are drawn around the origin, on a square that is 100 wide.
const SQUARE = "M-50-50H50V50H-50Z";
const HEXAGON = "M-57.7 0L-28.9-50H28.9L57.7 0L28.9 50H-28.9Z";
const CROWN = "M-16 11L-19-9L-8-1L0-16L8-1L19-9L16 11Z";
const MARGIN = 16;

/** @type {(point: Point) => string} */
const translate = ({ x, y }) => `translate(${x} ${y})`;

/** @param {Piece} piece */
export function pieceShape({ colour, king }) {
  return svg(
    "g",
    { class: `piece ${colour}${king ? " king" : ""}` },
    svg("circle", { class: "shadow", cy: 7, r: 36 }),
    svg("circle", { class: "edge", cy: 4, r: 35 }),
    svg("circle", { class: "face", r: 35 }),
    svg("circle", { class: "ring", r: king ? 28 : 25 }),
    king ? svg("path", { class: "crown", d: CROWN }) : svg("circle", { class: "ring", r: 14 }),
  );
}

/** Draws a board and what stands on it. */
export class Board {
  /** @type {Map<string, Point>} */
  centres = new Map();
  /** @type {Map<string, SVGElement>} */
  tiles = new Map();
  /** @type {Map<string, SVGElement>} */
  pieces = new Map();
  /** @type {{from: string, to: string} | null} */
  #shifted = null;
  #drawn = "";
  #outline = SQUARE;
  #marks = svg("g", { class: "layer" });
  #lights = svg("g", { class: "layer" });
  #names = svg("g", { class: "layer", "aria-hidden": true });
  #pieces = svg("g", { class: "layer" });
  #arrows = svg("g", { class: "layer" });
  #badges = svg("g", { class: "layer", "aria-hidden": true });

  /** @param {SVGSVGElement} root */
  constructor(root) {
    this.root = root;
  }

  /**
   * @param {Variant} variant
   * @param {boolean} flip
   */
  lay(variant, flip) {
    if (this.#drawn === `${variant.name} ${flip}`) return;
    this.#drawn = `${variant.name} ${flip}`;
    this.#outline = variant.hexagonal ? HEXAGON : SQUARE;
    this.centres.clear();
    this.tiles.clear();
    const [width, height] = [100 * variant.width, 100 * variant.height];
    const tiles = variant.tiles.map(({ x, y, shade, square }) => {
      const centre = flip ? { x: width - 100 * x, y: height - 100 * y } : { x: 100 * x, y: 100 * y };
      const tile = svg("path", { class: `shade-${shade}`, d: this.#outline, transform: translate(centre) });
      if (square === null) return tile;
      tile.dataset.square = square;
      tile.setAttribute("role", "button");
      tile.tabIndex = this.tiles.size === 0 ? 0 : -1;
      this.centres.set(square, centre);
      this.tiles.set(square, tile);
      return tile;
    });
    this.root.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width + 2 * MARGIN} ${height + 2 * MARGIN}`);
    fill(this.root, ...tiles, this.#marks, this.#lights, this.#names, this.#pieces, this.#arrows, this.#badges);
  }

  /**
   * Draws a position afresh.
   * @param {Position} position
   * @param {Mark[]} [marks] a square map
   */
  show({ pieces, toMove }, marks = []) {
    this.pieces.clear();
    this.#shifted = null;
    const names = [];
    for (const [square, tile] of this.tiles) {
      const piece = pieces.get(square);
      const wdl = marks.find((mark) => mark.square === square)?.wdl;
      if (piece) this.pieces.set(square, this.#on(square, "", pieceShape(piece)));
      const label = [square, piece && pieceName(piece), wdl && result(wdl, toMove)];
      tile.setAttribute("aria-label", label.filter(Boolean).join(", "));
      names.push(this.#name(square, Boolean(wdl)));
    }
    fill(this.#names, ...names);
    fill(this.#pieces, ...this.pieces.values());
    fill(this.#marks, ...marks.map((mark) => this.#mark(mark)));
    this.badges(marks.filter(({ square }) => pieces.has(square)));
    this.light([], []);
    this.arrows([]);
  }

  /**
   * @param {string[]} trail the squares of the latest move
   * @param {string[]} picked
   */
  light(trail, picked) {
    /** @type {(kind: string) => (square: string) => SVGElement} */
    const lit = (kind) => (square) => this.#on(square, kind, svg("path", { d: this.#outline }));
    fill(this.#lights, ...trail.map(lit("trail")), ...picked.map(lit("picked")));
  }

  /**
   * Small discs: with a result's sign, or blank where it is not to be told.
   * @param {Mark[]} marks
   */
  badges(marks) {
    fill(
      this.#badges,
      ...marks.map(({ square, wdl }) =>
        this.#on(
          square,
          `badge ${tone(wdl)}`,
          svg(
            "g",
            { transform: this.pieces.has(square) ? "translate(26 27)" : "" },
            svg("circle", { r: wdl ? 18 : 12 }),
            wdl && svg("text", { class: "glyph", y: 10 }, glyph(wdl)),
          ),
        ),
      ),
    );
  }

  /**
   * @param {Move[]} moves
   * @param {Move} [bold]
   */
  arrows(moves, bold) {
    const others = moves.filter((move) => move !== bold).reverse();
    fill(this.#arrows, ...others.map((move) => this.#arrow(move, false)), bold && this.#arrow(bold, true));
  }

  /**
   * Slides the piece at a route's end along it.
   * @param {string[]} route
   */
  glide(route) {
    const shape = this.pieces.get(route.at(-1) ?? "")?.firstElementChild;
    const points = this.#points(route);
    const end = points.at(-1);
    if (!shape || !end || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const frames = points.map(({ x, y }) => ({ transform: `translate(${x - end.x}px, ${y - end.y}px)` }));
    shape.animate(frames, { duration: 160 * (points.length - 1), easing: "ease-out" });
  }

  /**
   * Holds a piece at a point, or with no point puts it back.
   * @param {string} square
   * @param {Point} [point]
   */
  hold(square, point = this.centres.get(square)) {
    const piece = this.pieces.get(square);
    if (!piece || !point) return;
    piece.setAttribute("transform", translate(point));
    if (piece.nextSibling) this.#pieces.append(piece);
  }

  /**
   * Stands a piece on another square, as in the middle of a capture. Any piece that stood so goes back first.
   * @param {string} [from]
   * @param {string} [to]
   */
  shift(from, to) {
    if (this.#shifted) this.#carry(this.#shifted.to, this.#shifted.from);
    this.#shifted = from && to && from !== to && !this.pieces.has(to) ? { from, to } : null;
    if (this.#shifted) this.#carry(this.#shifted.from, this.#shifted.to);
  }

  /**
   * The playing square nearest to a point, or null beyond the board's frame.
   * @param {Point} point
   */
  nearest({ x, y }) {
    const frame = this.root.viewBox.baseVal;
    if (x < frame.x || y < frame.y || x > frame.x + frame.width || y > frame.y + frame.height) return null;
    /** @type {(entry: [string, Point]) => number} */
    const distance = ([, centre]) => Math.hypot(centre.x - x, centre.y - y);
    return [...this.centres].sort((a, b) => distance(a) - distance(b))[0]?.[0] ?? null;
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  #carry(from, to) {
    const piece = this.pieces.get(from);
    if (!piece) return;
    this.pieces.delete(from);
    this.pieces.set(to, piece);
    piece.dataset.on = to;
    this.hold(to);
  }

  /** @param {string[]} squares */
  #points(squares) {
    return squares.flatMap((square) => this.centres.get(square) ?? []);
  }

  /**
   * @param {string} square
   * @param {string} kind
   * @param {(SVGElement | false)[]} shapes
   */
  #on(square, kind, ...shapes) {
    const transform = translate(this.centres.get(square) ?? { x: 0, y: 0 });
    return svg("g", { class: kind, transform, "data-on": square }, ...shapes);
  }

  /**
   * @param {string} square
   * @param {boolean} marked
   */
  #name(square, marked) {
    const kind = marked ? "name marked" : "name";
    const at = this.#outline === HEXAGON ? { class: kind, x: 0, y: -36 } : { class: `${kind} corner`, x: -47, y: -34 };
    return this.#on(square, "", svg("text", at, square));
  }

  /** @param {Mark} mark */
  #mark({ square, wdl, dtw }) {
    const bare = !this.pieces.has(square);
    return this.#on(
      square,
      `mark ${tone(wdl)}`,
      svg("path", { d: this.#outline }),
      bare && svg("text", { class: "glyph", y: dtw === null ? 15 : 8 }, glyph(wdl)),
      bare && dtw !== null && svg("text", { y: 36 }, String(dtw)),
    );
  }

  /**
   * @param {Move} move
   * @param {boolean} bold
   */
  #arrow({ routes, captured, wdl }, bold) {
    const points = this.#points(routes[0] ?? []);
    const [first, second, before, tip] = [points[0], points[1], points.at(-2), points.at(-1)];
    if (!first || !second || !before || !tip) return null;
    /** @type {(from: Point, to: Point, length: number) => Point} */
    const along = (from, to, length) => {
      const share = length / Math.hypot(to.x - from.x, to.y - from.y);
      return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
    };
    const head = bold ? 34 : 24;
    const neck = along(tip, before, head + 4);
    const shaft = [along(first, second, 38), ...points.slice(1, -1), neck];
    const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
    const cross = () => svg("path", { class: "cross", d: "M-15-15L15 15M-15 15L15-15" });
    return svg(
      "g",
      { class: `arrow ${tone(wdl)}${bold ? " bold" : ""}` },
      svg("polyline", { points: shaft.map(({ x, y }) => `${x},${y}`).join(" ") }),
      svg("path", {
        class: "head",
        d: `M-1 ${-0.6 * head}L${head} 0L-1 ${0.6 * head}Z`,
        transform: `${translate(neck)} rotate(${degrees})`,
      }),
      ...(bold ? captured.map((square) => this.#on(square, "", cross())) : []),
    );
  }
}
