import { html } from "./dom.js";
import { hint } from "./move_entry.js";
import { messageOf } from "./verdict.js";

/**
 * Hands the user a file.
 * @param {string} name
 * @param {Promise<Blob>} contents
 */
export async function save(name, contents) {
  hint(`Making ${name}…`);
  try {
    const href = URL.createObjectURL(await contents);
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    hint("");
  } catch (fault) {
    hint(messageOf(fault));
  }
}
