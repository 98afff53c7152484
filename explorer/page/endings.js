// Every ending in the server's folder. The list is fetched only while it is unfolded.

import { getEndings } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { leadTo } from "./place.js";
import { exampleFen } from "./position.js";
import { percent } from "./stats.js";
import { messageOf } from "./verdict.js";
import { materialName, plies } from "./words.js";

/** @import {Stats, Variant} from "./api.js" */

const section = byId("endings", HTMLDetailsElement);
const list = byId("ending-list", HTMLElement);

/**
 * @param {Variant} variant
 * @param {Stats} stats
 */
function row(variant, { material, wins, draws, losses, histogram, longest_win: longest, longest_win_fen: fen }) {
  const link = leadTo(html("a", {}, materialName(material)), variant.name, fen ?? exampleFen(variant, material));
  const shares = [wins, draws, losses].map((count) => html("td", {}, percent(count, wins + draws + losses)));
  const length = longest !== null ? plies(longest) : histogram ? "none" : "not built";
  return html("tr", {}, html("td", {}, link), ...shares, html("td", {}, length));
}

/** @param {Variant} variant */
async function table(variant) {
  const { materials } = await getEndings(variant.name);
  if (materials.length === 0) return html("p", {}, "The folder has no tables of this variant yet.");
  const heads = ["Side to move first", "Won", "Drawn", "Lost", "Longest win"].map((text) => html("th", {}, text));
  return html("table", {}, html("tr", {}, ...heads), ...materials.map((stats) => row(variant, stats)));
}

let shown = "";

/**
 * @param {Variant} variant
 * @param {string | null} material on the board; a new one may have been built
 */
export function showEndings(variant, material) {
  const key = `${variant.name} ${material}`;
  const refresh = async () => {
    if (!section.open) return;
    const content = await table(variant).catch((fault) => messageOf(fault));
    if (shown === key) fill(list, content);
  };
  section.ontoggle = refresh;
  if (shown === key) return;
  shown = key;
  void refresh();
}
