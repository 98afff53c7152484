// Every ending in the server's folder. The list is fetched only while it is unfolded.

import { getEndings } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { rulesText } from "./draw_rules.js";
import { leadTo } from "./place.js";
import { exampleFen } from "./position.js";
import { percent } from "./stats.js";
import { messageOf } from "./verdict.js";
import { materialName, plies } from "./words.js";

/** @import {Stats, Variant, View} from "./api.js" */

const section = byId("endings", HTMLDetailsElement);
const list = byId("ending-list", HTMLElement);

/**
 * @param {Variant} variant
 * @param {Stats} stats
 * @param {boolean} ruled whether the table has a column for the draw rules
 */
function row(variant, stats, ruled) {
  const { material, wins, draws, losses } = stats;
  const { histogram, longest_win: longest, longest_win_fen: fen } = stats.without_rules ?? stats;
  const link = leadTo(html("a", {}, materialName(material)), variant.name, fen ?? exampleFen(variant, material));
  const shares = [wins, draws, losses].map((count) => html("td", {}, percent(count, wins + draws + losses)));
  const length = longest !== null ? plies(longest) : histogram ? "none" : "not built";
  return html(
    "tr",
    {},
    html("td", {}, link),
    ...shares,
    html("td", {}, length),
    ruled && html("td", {}, stats.draw_rules),
  );
}

/**
 * @param {Variant} variant
 * @param {string} rules
 */
async function table(variant, rules) {
  const { materials, draw_rules: inForce } = await getEndings(variant.name, rules);
  const ruled = inForce !== "none";
  if (materials.length === 0)
    return html("p", {}, `The folder has no tables of this variant ${rulesText(inForce)} yet.`);
  const heads = [
    "Side to move first",
    "Won",
    "Drawn",
    "Lost",
    ...(ruled ? ["Longest win without rules", "Draw rules"] : ["Longest win"]),
  ].map((text) => html("th", {}, text));
  return html("table", {}, html("tr", {}, ...heads), ...materials.map((stats) => row(variant, stats, ruled)));
}

let shown = "";

/**
 * @param {Variant} variant
 * @param {string} rules
 * @param {View} view which tells when tables have been added
 */
export function showEndings(variant, rules, { material, tables, missing }) {
  const key = [variant.name, rules, material, tables, !missing].join();
  const refresh = async () => {
    if (!section.open) return;
    const content = await table(variant, rules).catch((fault) => messageOf(fault));
    if (shown === key) fill(list, content);
  };
  section.ontoggle = refresh;
  if (shown === key) return;
  shown = key;
  void refresh();
}
