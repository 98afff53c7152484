import { getStats, getView } from "./api.js";
import { exampleFen } from "./position.js";

/** @import {Variant} from "./api.js" */

const FIRST_POSITION = "W:WK19,K23:B12,K28";

/**
 * The position that a variant opens with: the longest win of a small ending.
 * @param {Variant} variant
 */
export async function openingFen(variant) {
  if (variant.name === "english") return FIRST_POSITION;
  // Three pieces against one, in two far corners. Asking about them builds their tables.
  const fen = exampleFen(variant, variant.has_kings ? "KKKvK" : "MMMvM");
  const { material, missing } = await getView(variant.name, fen, true, "none");
  if (!material || missing) return fen;
  return (await getStats(variant.name, material, "none")).longest_win_fen ?? fen;
}
