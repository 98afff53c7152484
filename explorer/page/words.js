import { html } from "./dom.js";
import { opponent } from "./position.js";

/**
 * @import {Colour, Outcome, Reason} from "./api.js"
 * @import {Piece} from "./position.js"
 */

/** @type {readonly Outcome[]} */
export const OUTCOMES = ["win", "draw", "loss"];

/** @type {(wdl: Outcome | null) => string} */
export const glyph = (wdl) => (wdl ? { win: "+", draw: "=", loss: "−" }[wdl] : "?");

/** @type {(wdl: Outcome | null) => string} */
export const tone = (wdl) => wdl ?? "unknown";

/** @type {(wdl: Outcome | null) => HTMLElement} */
export const sign = (wdl) => html("span", { class: `sign ${tone(wdl)}`, "aria-hidden": true }, glyph(wdl));

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @type {(count: number) => string} */
export const plies = (count) => counted(count, "ply", "plies");

/** @type {(piece: Piece) => string} */
export const pieceName = ({ colour, king }) => `${colour} ${king ? "king" : "man"}`;

/**
 * "White wins" or "Draw"
 * @param {Outcome} wdl
 * @param {Colour} toMove
 */
export function result(wdl, toMove) {
  return wdl === "draw" ? "Draw" : `${capital(wdl === "win" ? toMove : opponent(toMove))} wins`;
}

/**
 * "2 kings against 1 king and 1 man" for KKvKM
 * @param {string} material
 */
export function materialName(material) {
  /** @param {string} side */
  const force = (side) => {
    const kings = side.replaceAll("M", "").length;
    const men = side.length - kings;
    return [kings && counted(kings, "king"), men && counted(men, "man", "men")].filter(Boolean).join(" and ");
  };
  return material.split("v").map(force).join(" against ");
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 90) return counted(Math.ceil(seconds), "second");
  if (seconds < 5400) return counted(Math.round(seconds / 60), "minute");
  return seconds < 172800 ? counted(Math.round(seconds / 3600), "hour") : counted(Math.round(seconds / 86400), "day");
}

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(5, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(2))} ${["bytes", "kB", "MB", "GB", "TB", "PB"][power]}`;
}

/** @type {(move: {reasons?: Reason[]}) => string} with the move as its subject; empty if there is none */
export const reasonsText = ({ reasons = [] }) => reasons.map(({ text }) => text).join("; ");
