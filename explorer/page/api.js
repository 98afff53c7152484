// The server's answers. openapi.json describes them in full.

/**
 * @typedef {"win" | "draw" | "loss"} Outcome
 * @typedef {"white" | "black"} Colour
 * @typedef {{wdl: Outcome | null, dtw: number | null}} Value
 * @typedef {Value & {move: string, fen: string, only_move: boolean, routes: string[][], captured: string[]}} Move
 * @typedef {{command: string, seconds: number, memory: number, disk: number}} Build
 * @typedef {{error: string, code: string, build?: Build}} Fault
 * @typedef {Value & {fen: string, material: string | null, moves: Move[], missing: Fault | null}} View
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
 * @param {RequestInit} [options]
 */
async function ask(url, options) {
  const silent = { error: "the server does not answer. Is crownhead serve still running?", code: "unreachable" };
  const response = await fetch(url, options).catch(() => Promise.reject(new Failure(silent, false)));
  if (!response.ok) throw new Failure(await response.json().catch(() => silent), response.status === 400);
  return response;
}

/** @type {<T>(url: string) => Promise<T>} */
const get = async (url) => (await ask(url)).json();

/** @type {() => Promise<{building: Building | null}>} */
export const getBuilding = () => get("api/building");

/** @type {() => Promise<{default: string, variants: {name: string}[]}>} */
export const getVariants = () => get("api/variants");

/** @type {(variant: string) => Promise<Variant>} */
export const getVariant = (variant) => get(address(variant, "board"));

/** @type {(variant: string, fen: string, build: boolean) => Promise<View>} */
export const getView = (variant, fen, build) => get(address(variant, "view", { fen, build: String(build) }));

/** @type {(variant: string, fen: string) => Promise<Line>} */
export const getLine = (variant, fen) => get(address(variant, "line", { fen }));

/** @type {(variant: string, fen: string) => Promise<Line>} */
export const getAdvice = (variant, fen) => get(address(variant, "advice", { fen }));

/** @type {(variant: string, fen: string, square: string) => Promise<{squares: Mark[]}>} */
export const getMap = (variant, fen, square) => get(address(variant, "map", { fen, square }));

/** @type {(variant: string, material: string) => Promise<Stats>} */
export const getStats = (variant, material) => get(address(variant, `stats/${material}`, { build: "false" }));

/** @type {(variant: string) => Promise<{classics: Classic[]}>} */
export const getClassics = (variant) => get(address(variant, "classics"));
