import { html, svg } from "./dom.js";
import { rulesText } from "./draw_rules.js";
import { explanationBox } from "./explanation.js";
import { leadTo } from "./place.js";
import { OUTCOMES, counted, materialName, plies, sign } from "./words.js";

/** @import {Bar, Stats} from "./api.js" */

const LABELS = { win: "won", draw: "drawn", loss: "lost" };

/**
 * Never rounds "almost none" to none, nor "almost all" to all.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const share = (100 * part) / whole;
  if (part > 0 && share < 0.1) return "under 0.1%";
  return part < whole && share > 99.9 ? "over 99.9%" : `${share.toFixed(1)}%`;
}

/** @param {Stats} stats */
function shares({ wins, draws, losses }) {
  const counts = { win: wins, draw: draws, loss: losses };
  const parts = OUTCOMES.filter((wdl) => counts[wdl] > 0).map((wdl) => {
    const part = html("span", { class: wdl });
    part.style.flex = `${counts[wdl]} 0 0`;
    return part;
  });
  const rows = OUTCOMES.map((wdl) =>
    html(
      "li",
      { class: wdl },
      sign(wdl),
      html("b", {}, `${percent(counts[wdl], wins + draws + losses)} ${LABELS[wdl]}`),
      html("span", { class: "faint" }, counted(counts[wdl], "position")),
    ),
  );
  return [html("div", { class: "shares" }, ...parts), html("ul", { class: "legend" }, ...rows)];
}

/**
 * Wins stand above the axis and losses hang below it.
 * @param {Bar[]} bars
 * @param {number | null} here the distance of the position on the board
 * @param {string} caveat
 */
function histogram(bars, here, caveat) {
  const longest = bars.at(-1)?.plies ?? 0;
  const tallest = Math.log1p(Math.max(...bars.map((bar) => bar.positions)));
  const rectangles = bars.map(({ plies: length, wdl, positions }) => {
    const height = Math.log1p(positions) / tallest;
    return svg(
      "rect",
      { class: wdl, x: length - 0.8, width: 1.6, y: wdl === "win" ? -height : 0, height },
      svg("title", {}, `${counted(positions, "position")} ${LABELS[wdl]} in ${plies(length)}`),
    );
  });
  const label = `Wins and losses by their length, from 0 to ${plies(longest)}`;
  return html(
    "div",
    {},
    html("h3", {}, `Positions by plies to the end${caveat}`),
    svg(
      "svg",
      {
        class: "histogram",
        role: "img",
        "aria-label": label,
        viewBox: `-1 -1 ${longest + 2} 2`,
        preserveAspectRatio: "none",
      },
      ...rectangles,
      svg("line", { x1: -1, x2: longest + 1 }),
      here !== null && svg("line", { class: "here", x1: here, x2: here, y1: -1, y2: 1 }),
    ),
    html(
      "p",
      { class: "axis" },
      html("span", {}, "0"),
      html(
        "span",
        {},
        `Wins above, losses below, on a log scale.${here === null ? "" : " The dashes mark this position."}`,
      ),
      html("span", {}, String(longest)),
    ),
  );
}

/**
 * @param {string} variant
 * @param {Stats} stats
 * @param {number | null} dtw of the position on the board
 */
export function statsPanel(variant, stats, dtw) {
  const lengths = stats.without_rules ?? stats;
  const caveat = stats.without_rules ? " without draw rules" : "";
  /** @type {(word: string, length: number | null, fen: string | null) => HTMLElement | null} */
  const longest = (word, length, fen) =>
    fen === null || length === null
      ? null
      : leadTo(html("a", { class: "button" }, `Longest ${word}${caveat}: ${plies(length)}`), variant, fen);
  const summary = html(
    "div",
    {},
    html("h2", {}, materialName(stats.material)),
    html("p", { class: "faint" }, `${stats.material}, with the first side to move, ${rulesText(stats.draw_rules)}.`),
    ...shares(stats),
    html(
      "p",
      { class: "toolbar" },
      longest("win", lengths.longest_win, lengths.longest_win_fen),
      longest("loss", lengths.longest_loss, lengths.longest_loss_fen),
    ),
  );
  return [
    summary,
    lengths.histogram?.length ? histogram(lengths.histogram, dtw, caveat) : null,
    explanationBox(variant, stats),
  ];
}
