// The server's answers. openapi.json describes them in full.

import { SERVED, request } from "./transport.js";

/**
 * @typedef {"win" | "draw" | "loss"} Outcome
 * @typedef {"white" | "black"} Colour
 * @typedef {{wdl: Outcome | null, dtw: number | null, wdl_without_rules?: Outcome}} Value
 * @typedef {Value & {move: string, fen: string, only_move: boolean, routes: string[][], captured: string[]}} Move
 * @typedef {{command: string, seconds: number, memory: number, disk: number}} Build
 * @typedef {{error: string, code: string, build?: Build}} Fault
 * @typedef {Value & {fen: string, material: string | null, moves: Move[], missing: Fault | null,
 *            rule?: string | null, counts?: {quiet_left: number | null, ending_left: number | null}}} View
 * @typedef {{fen: string, line: string[], fens: string[], drawn_by_rule_at?: number | null}} Line
 * @typedef {{material: string, positions: number, total: number, seconds_left: number | null}} Building
 * @typedef {Value & {square: string}} Mark
 * @typedef {{x: number, y: number, shade: number, square: string | null, crowns: Colour[]}} Tile
 * @typedef {{name: string, start: string, has_kings: boolean, losing: boolean, hexagonal: boolean,
 *            width: number, height: number, tiles: Tile[]}} Variant
 * @typedef {{plies: number, wdl: Outcome, positions: number}} Bar
 * @typedef {{material: string, wins: number, draws: number, losses: number, histogram: Bar[] | null,
 *            longest_win: number | null, longest_win_fen: string | null,
 *            longest_loss: number | null, longest_loss_fen: string | null}} Stats
 * @typedef {{name: string, source: string, fen: string, claimed: Outcome, correction: string | null,
 *            wdl: Outcome | null}} Classic
 * @typedef {{move: string, fen: string, only_move: boolean, duals: string[], defences: SolutionLine[],
 *            tries: SolutionLine[]}} SolutionMove
 * @typedef {{solver: Colour, result: Outcome, moves: SolutionMove[], end: string,
 *            plies_left: number | null}} SolutionLine
 * @typedef {SolutionLine & {task: string, fen: string}} Solution
 * @typedef {{at_least: Outcome, at_most: Outcome}} Bounds
 * @typedef {Bounds & {moves: (Bounds & {move: string})[], nodes: number,
 *            guess: {move: string, score: number} | null}} Proof
 * @typedef {{variant: string, name: string, text: string}} Book
 * @typedef {{game: number, title: string, verdict: "agrees" | "refuted" | "unknown" | "invalid", finding: string,
 *            mistakes: number, variant: string | null, fen: string | null}} GameSummary
 * @typedef {{move: string | null, fen: string, number: string, strength: string, comments: string[],
 *            remark: {kind: string, text: string} | null, variations: GameLine[]}} GameMove
 * @typedef {{comments: string[], moves: GameMove[]}} GameLine
 * @typedef {GameSummary & {notes: string[], main: GameLine | null}} Game
 */

/**
 * @param {string} variant
 * @param {string} topic
 * @param {Record<string, string>} [parameters]
 */
export function address(variant, topic, parameters = {}) {
  return `api/${encodeURIComponent(variant)}/${topic}?${new URLSearchParams(parameters)}`;
}

/** A request that failed. */
export class Failure extends Error {
  /**
   * @param {Fault} fault
   * @param {boolean} lasting whether asking again would only fail again
   */
  constructor(fault, lasting) {
    super(fault.error);
    this.fault = fault;
    this.lasting = lasting;
  }
}

/**
 * @param {string} url
 * @param {Parameters<typeof request>[1]} [options]
 */
async function ask(url, options) {
  const silent = { error: "the server does not answer. Is crownhead serve still running?", code: "unreachable" };
  const response = await request(url, options).catch((fault) => {
    throw SERVED ? new Failure(silent, false) : fault;
  });
  if (!response.ok) throw new Failure(await response.json().catch(() => silent), response.status === 400);
  return response;
}

/** @param {string} url */
const get = async (url) => (await ask(url)).json();

/** @type {() => Promise<{building: Building | null}>} */
export const getBuilding = () => get("api/building");

/** @type {() => Promise<{default: string, variants: {name: string}[]}>} */
export const getVariants = () => get("api/variants");

/** @type {() => Promise<{body_bytes: number}>} */
export const getLimits = async () => (await get("api/variants")).limits;

/** @type {(variant: string) => Promise<Variant>} */
export const getVariant = (variant) => get(address(variant, "board"));

/** @type {(variant: string, fen: string, build: boolean, rules?: string) => Promise<View>} */
export const getView = (variant, fen, build, rules) =>
  get(address(variant, "view", { fen, build: String(build), draw_rules: rules || "none" }));

/** @type {(variant: string, fen: string, rules: string) => Promise<Line>} */
export const getLine = (variant, fen, rules) => get(address(variant, "line", { fen, draw_rules: rules || "none" }));

/** @type {(variant: string, fen: string) => Promise<Line>} */
export const getAdvice = (variant, fen) => get(address(variant, "advice", { fen }));

/** @type {(variant: string, fen: string) => Promise<Solution>} */
export const getSolution = (variant, fen) => get(address(variant, "solution", { fen }));

/** @type {(variant: string, drawing: Record<string, string>) => Promise<Blob>} */
export const getDiagram = async (variant, drawing) => (await ask(address(variant, "diagram", drawing))).blob();

/** @type {(variant: string, fen: string, square: string) => Promise<{squares: Mark[]}>} */
export const getMap = (variant, fen, square) => get(address(variant, "map", { fen, square }));

/** @type {(variant: string, material: string) => Promise<Stats>} */
export const getStats = (variant, material) => get(address(variant, `stats/${material}`, { build: "false" }));

/** @type {(variant: string) => Promise<{classics: Classic[]}>} */
export const getClassics = (variant) => get(address(variant, "classics"));

/** @type {(variant: string) => Promise<{materials: Stats[]}>} */
export const getEndings = (variant) => get(address(variant, "stats", { build: "false" }));

/** @type {(variant: string, fen: string, signal: AbortSignal) => Promise<Proof>} */
export const getProof = async (variant, fen, signal) =>
  (await ask(address(variant, "proof", { fen }), { signal })).json();

/** @type {(variant: string, drill: Record<string, string>, seed: number) => Promise<{fen: string}>} */
export const getExercise = (variant, drill, seed) =>
  get(address(variant, "exercise", { ...drill, seed: String(seed) }));

/** @type {(book: Book, topic: string, parameters?: Record<string, string>) => Promise<Response>} */
const send = ({ variant, text }, topic, parameters) =>
  ask(address(variant, topic, parameters), { method: "POST", body: text });

/** @type {WeakMap<Book, Map<number, unknown>>} */
const judged = new WeakMap();

/**
 * A file's list, or one of its games. Each is asked for once, since the whole file goes with the question.
 * @param {Book} book
 * @param {number} game 0 for the list
 * @returns {Promise<any>}
 */
async function aboutBook(book, game) {
  const answers = judged.get(book) ?? new Map();
  judged.set(book, answers);
  if (!answers.has(game)) {
    const response = await (game ? send(book, "book/game", { game: String(game) }) : send(book, "book"));
    answers.set(game, await response.json());
  }
  return answers.get(game);
}

/** @type {(book: Book) => Promise<{games: GameSummary[]}>} */
export const getBook = (book) => aboutBook(book, 0);

/** @type {(book: Book, game: number) => Promise<Game>} */
export const getGame = aboutBook;

/** @type {(book: Book) => Promise<Blob>} */
export const getAnnotated = async (book) => (await send(book, "book/annotated")).blob();

/** @type {(book: Book, title: string) => Promise<Blob>} */
export const getBooklet = async (book, title) => (await send(book, "book/booklet", { title })).blob();
