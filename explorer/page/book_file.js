// The PDN file that is open. It stays in the tab, and goes to the server with each question about it.

import { getBook, getLimits } from "./api.js";
import { button, html } from "./dom.js";
import { hint } from "./move_entry.js";
import { currentPlace, go } from "./place.js";
import { keep, recallJson } from "./storage.js";
import { messageOf } from "./verdict.js";
import { size } from "./words.js";

/** @import {Book} from "./api.js" */

const ENCODINGS = {
  "windows-1252": "Western",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "koi8-r": "Cyrillic, KOI8-R",
  ibm866: "Cyrillic, DOS",
  gb18030: "Chinese",
};

/** @type {Book | null} */
let open = recallJson("sessionStorage", "book");

export const openBook = () => open;

/** @param {Book | null} book */
export function changeBook(book) {
  open = book;
  keep("sessionStorage", "book", JSON.stringify(book));
  go({ game: 0, at: 0 });
}

/**
 * @param {Uint8Array} bytes
 * @param {string} otherwise the encoding of a file that is not Unicode
 */
function decoded(bytes, otherwise) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder(otherwise).decode(bytes);
  }
}

/**
 * @param {string} variant
 * @param {string} name
 * @param {Blob} file
 * @param {string} encoding
 */
async function load(variant, name, file, encoding) {
  hint(`Checking ${name}…`);
  try {
    const most = (await getLimits()).body_bytes;
    if (file.size > most) {
      throw new Error(
        `${name} has ${size(file.size)}, and the page takes ${size(most)}. crownhead check takes any size.`,
      );
    }
    const book = { variant, name, text: decoded(new Uint8Array(await file.arrayBuffer()), encoding) };
    await getBook(book, currentPlace().rules, (done, total) => hint(`Checking ${name}: ${done} of ${total} games…`));
    changeBook(book);
  } catch (fault) {
    hint(messageOf(fault));
  }
}

/** @param {string} variant for games that name none */
export function bookForm(variant) {
  const options = Object.entries(ENCODINGS).map(([value, name]) => html("option", { value }, name));
  const encoding = html("select", { id: "encoding" }, ...options);
  const picker = html("input", { id: "pdn-file", type: "file" });
  const field = html("textarea", { id: "pdn-text", rows: 5, spellcheck: false });
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    if (file) void load(variant, file.name, file, encoding.value);
  };
  const read = () => load(variant, "pasted.pdn", new Blob([field.value]), encoding.value);
  return [
    html("label", {}, "Open a PDN file", picker),
    html("label", {}, "Its script, if it is not Unicode", encoding),
    html("label", {}, "Or paste its text", field),
    html("div", { class: "toolbar" }, button({ id: "read", class: "primary" }, read, "Check it")),
    html("p", { class: "faint" }, `Games that name no variant are read as ${variant}.`),
  ];
}
