// The rules of the ending on the board, and its heat maps. They take a pass through the table, so they wait to be asked.

import { address, getExplanation } from "./api.js";
import { button, fill, html } from "./dom.js";
import { leadTo } from "./place.js";
import { showImage } from "./transport.js";
import { messageOf } from "./verdict.js";
import { pieceName, sign } from "./words.js";

/** @import {Stats} from "./api.js" */

/** @type {{key: string, box: HTMLElement} | null} it stays while the ending does */
let kept = null;

/**
 * @param {string} variant
 * @param {Stats} stats
 */
function heatMaps(variant, { material, draw_rules: rules }) {
  return material.split("v").flatMap((side, nth) =>
    [...new Set(side)].map((letter) => {
      const piece = pieceName({ colour: nth === 0 ? "white" : "black", king: letter === "K" });
      const image = html("img", { alt: `How often each side wins, by the square of a ${piece}` });
      return showImage(image, address(variant, "heat", { material, by: (nth === 0 ? "W" : "B") + letter }, rules));
    }),
  );
}

/**
 * @param {string} variant
 * @param {Stats} stats
 */
export function explanationBox(variant, stats) {
  const key = `${variant} ${stats.material} ${stats.draw_rules}`;
  if (kept?.key === key) return kept.box;
  const box = html("div", { id: "explanation" });
  /** @type {(name: string, fen: string | null) => HTMLElement | null} */
  const link = (name, fen) => (fen ? leadTo(html("a", {}, name), variant, fen) : null);
  const explain = async () => {
    fill(box, html("progress", { "aria-label": "Looking for rules" }));
    try {
      const { rules, coverage } = await getExplanation(variant, stats.material, stats.draw_rules);
      const items = rules.map(({ text, wdl, example, exception }) =>
        html(
          "li",
          {},
          sign(wdl),
          html("span", {}, `${text} `, link("Example", example), " ", link("Exception", exception)),
        ),
      );
      const maps = html("div", { class: "heat-maps" }, ...(rules.length > 0 ? heatMaps(variant, stats) : []));
      fill(
        box,
        html("h3", {}, "Rules"),
        html("ol", { class: "legend" }, ...items),
        html("p", { class: "faint" }, coverage),
        maps,
      );
    } catch (fault) {
      fill(box, html("p", { role: "alert" }, messageOf(fault)), offer);
    }
  };
  const offer = html("p", {}, button({ id: "explain" }, explain, "Explain this ending"));
  fill(box, offer);
  kept = { key, box };
  return box;
}
