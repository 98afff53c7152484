// The server's answers. openapi.json describes them in full.

import { SERVED, request } from "./transport.js";

/**
 * @typedef {"win" | "draw" | "loss"} Outcome
 * @typedef {"white" | "black"} Colour
 * @typedef {{wdl: Outcome | null, dtw: number | null, wdl_without_rules?: Outcome | null,
 *            dtw_without_rules?: number | null}} Value
 * @typedef {{kind: string, text: string}} Reason
 * @typedef {Value & {move: string, fen: string, only_move: boolean, routes: string[][], captured: string[],
 *            reasons?: Reason[]}} Move
 * @typedef {{command: string, seconds: number, memory: number, disk: number}} Build
 * @typedef {{error: string, code: string, build?: Build}} Fault
 * @typedef {Value & {fen: string, draw_rules: string, material: string | null, moves: Move[], missing: Fault | null,
 *            rule?: string | null, counts?: Counts, tables: number, proved?: boolean}} View `proved` is the page's own
 * @typedef {{quiet_left: number | null, ending_left: number | null, quiet_limit: number | null,
 *            ending_limit: number | null, king_limit: number,
 *            runs: {colour: Colour, square: string, moves: number}[]}} Counts
 * @typedef {{fen: string, line: string[], fens: string[], numbers: string[], drawn_by_rule_at?: number | null}} Line
 * @typedef {{wdl: Outcome, end: "no_move" | "count" | "repetition" | "held" | null,
 *            moves_left: number | null}} Standing
 * @typedef {{material: string, positions: number, total: number, seconds_left: number | null}} Building
 * @typedef {Value & {square: string}} Mark
 * @typedef {{x: number, y: number, shade: number, square: string | null, crowns: Colour[]}} Tile
 * @typedef {{name: string, start: string, draw_rules: string, has_kings: boolean, losing: boolean, hexagonal: boolean,
 *            width: number, height: number, tiles: Tile[], rule_sets: string[]}} Variant
 * @typedef {{plies: number, wdl: Outcome, positions: number}} Bar
 * @typedef {{wins: number, draws: number, losses: number, histogram: Bar[] | null,
 *            longest_win: number | null, longest_win_fen: string | null,
 *            longest_loss: number | null, longest_loss_fen: string | null}} Figures
 * @typedef {Figures & {material: string, draw_rules: string, without_rules?: Figures}} Stats
 * @typedef {{name: string, source: string, fen: string, claimed: Outcome, correction: string | null,
 *            wdl: Outcome | null, wdl_without_rules?: Outcome | null}} Classic
 * @typedef {{move: string, number: string, fen: string, only_move: boolean, duals: string[],
 *            defences: SolutionLine[], tries: SolutionLine[], reasons: Reason[]}} SolutionMove
 * @typedef {{moves: SolutionMove[], closing_words: string}} SolutionLine
 * @typedef {SolutionLine & {task: string, fen: string}} Solution
 * @typedef {{at_least: Outcome, at_most: Outcome}} Bounds
 * @typedef {Bounds & {moves: (Bounds & {move: string})[], nodes: number, wdl_without_rules?: Outcome | null,
 *            guess: {move: string, score: number} | null}} Proof
 * @typedef {{variant: string, name: string, text: string}} Book
 * @typedef {{game: number, title: string, verdict: "agrees" | "refuted" | "unknown" | "invalid", finding: string,
 *            remarks: {kind: string, confirmed: boolean}[], variant: string | null, draw_rules: string | null,
 *            fen: string | null, usual_fen?: string, mistakes: number, faulty: boolean, whole_game: boolean,
 *            likelier_variant?: string}} GameSummary
 * @typedef {{move: string | null, fen: string, number: string, strength: string, comments: string[],
 *            remark: {kind: string, text: string, confirmed: boolean} | null, variations: GameLine[]}} GameMove
 * @typedef {{comments: string[], moves: GameMove[]}} GameLine
 * @typedef {GameSummary & {notes: string[], main: GameLine | null}} Game
 */

/**
 * @param {string} variant
 * @param {string} topic
 * @param {Record<string, string>} [parameters]
 * @param {string} [rules] a choice of draw rules; empty for the server's own
 */
export function address(variant, topic, parameters = {}, rules = "") {
  const query = new URLSearchParams({ ...parameters, ...(rules && { draw_rules: rules }) });
  return `api/${encodeURIComponent(variant)}/${topic}?${query}`;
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

/** @type {() => Promise<{book_bytes: number}>} */
export const getLimits = async () => (await get("api/variants")).limits;

/** @type {(variant: string) => Promise<Variant>} with the draw rules that "auto" gives a bare position */
export const getVariant = (variant) => get(address(variant, "board", {}, "auto"));

/** @type {(variant: string, fen: string, build: boolean, rules: string) => Promise<View>} */
export const getView = (variant, fen, build, rules) =>
  get(address(variant, "view", { fen, build: String(build) }, rules));

/** @type {(variant: string, view: View) => Promise<Line>} */
export const getLine = (variant, { fen, draw_rules: rules }) => get(address(variant, "line", { fen }, rules));

/** @type {(variant: string, view: View) => Promise<Line>} */
export const getAdvice = (variant, { fen, draw_rules: rules }) => get(address(variant, "advice", { fen }, rules));

/** @type {(variant: string, view: View, square: string) => Promise<{squares: Mark[]}>} */
export const getMap = (variant, { fen, draw_rules: rules }, square) =>
  get(address(variant, "map", { fen, square }, rules));

/** @type {(variant: string, view: View, signal?: AbortSignal) => Promise<Proof>} */
export const getProof = async (variant, { fen, draw_rules: rules }, signal) =>
  (await ask(address(variant, "proof", { fen }, rules), { signal })).json();

/** The most positions that one request may carry. */
const BATCH_SIZE = 1000;

/** @type {(variant: string, view: View, past: string[], side: Colour) => Promise<Standing>} */
export const getStanding = async (variant, { fen, draw_rules: rules }, past, side) => {
  const body = JSON.stringify({ fens: [...past, fen].slice(-BATCH_SIZE) });
  return (await ask(address(variant, "practice", { side }, rules), { method: "POST", body })).json();
};

/** @type {(variant: string, fen: string, rules: string) => Promise<Solution>} */
export const getSolution = (variant, fen, rules) => get(address(variant, "solution", { fen }, rules));

/** @type {(variant: string, drawing: Record<string, string>, rules: string) => Promise<Blob>} */
export const getDiagram = async (variant, drawing, rules) =>
  (await ask(address(variant, "diagram", drawing, rules))).blob();

/** @type {(variant: string, material: string, rules: string) => Promise<Stats>} */
export const getStats = (variant, material, rules) =>
  get(address(variant, `stats/${material}`, { build: "false" }, rules));

/** @type {(variant: string, rules: string) => Promise<{classics: Classic[]}>} */
export const getClassics = (variant, rules) => get(address(variant, "classics", {}, rules));

/** @type {(variant: string, rules: string) => Promise<{draw_rules: string, materials: Stats[]}>} */
export const getEndings = (variant, rules) => get(address(variant, "stats", { build: "false" }, rules));

/**
 * @type {(variant: string, drill: Record<string, string>, seed: number, rules: string) =>
 *   Promise<{fen: string, draw_rules: string}>}
 */
export const getExercise = (variant, drill, seed, rules) =>
  get(address(variant, "exercise", { ...drill, seed: String(seed) }, rules));

/** @type {(variant: string, material: string, rules: string) => Promise<Record<string, string[]>>} by goal */
export const getOffers = (variant, material, rules) => get(address(variant, "exercises", { material }, rules));

/**
 * @type {(variant: string, material: string, rules: string) =>
 *   Promise<{rules: {text: string, wdl: Outcome, example: string, exception: string | null}[], coverage: string}>}
 */
export const getExplanation = (variant, material, rules) => get(address(variant, "explain", { material }, rules));

/**
 * @type {(book: Book, rules: string, topic: string, parameters?: Record<string, string>, signal?: AbortSignal) =>
 *   Promise<Response>}
 */
const send = ({ variant, text }, rules, topic, parameters, signal) =>
  ask(address(variant, topic, parameters, rules), { method: "POST", body: text, signal });

/**
 * @type {(book: Book, rules: string, skip: number, limit: number, signal?: AbortSignal) =>
 *   Promise<{games: GameSummary[], total: number, tables: number}>}
 */
export const getGames = async (book, rules, skip, limit, signal) =>
  (await send(book, rules, "book", { skip: String(skip), limit: String(limit) }, signal)).json();

/** @type {(book: Book, rules: string, game: number) => Promise<Game>} */
export const getGame = async (book, rules, game) =>
  (await send(book, rules, "book/game", { game: String(game) })).json();

/** @type {(book: Book, rules: string) => Promise<Blob>} */
export const getAnnotated = async (book, rules) => (await send(book, rules, "book/annotated")).blob();

/** @type {(book: Book, rules: string, kind: string, title: string) => Promise<Blob>} a booklet, or exercises */
export const getPages = async (book, rules, kind, title) => (await send(book, rules, `book/${kind}`, { title })).blob();
