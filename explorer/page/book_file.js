// The PDN file that is open. It stays in the tab, and goes to the server with each question about it.

import { getLimits } from "./api.js";
import { checkOf, dropCheck } from "./book_check.js";
import { button, html } from "./dom.js";
import { hint } from "./move_entry.js";
import { ELSEWHERE, currentPlace, go } from "./place.js";
import { keep, recallJson } from "./storage.js";
import { messageOf } from "./verdict.js";
import { size } from "./words.js";

/**
 * @import {Book} from "./api.js"
 * @import {Place} from "./place.js"
 */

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

/**
 * @param {Book | null} book
 * @param {Partial<Place>} [change]
 * @param {string} [note]
 */
export function changeBook(book, change = {}, note = "") {
  open = book;
  if (!book) dropCheck();
  keep("sessionStorage", "book", JSON.stringify(book));
  go({ game: 0, at: 0, ...change }, { note });
}

/**
 * Reads the games that name no variant as this one.
 * @param {string} variant
 * @param {string} rules
 * @param {Book | null} book
 */
export function rereadBook(variant, rules, book = open) {
  const note = `Games that name no variant are read as ${variant}.`;
  if (book) changeBook({ ...book, variant }, { ...ELSEWHERE, variant, rules, fen: "" }, note);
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
    const most = (await getLimits()).book_bytes;
    if (file.size > most) {
      throw new Error(
        `${name} has ${size(file.size)}, and the page takes ${size(most)}. crownhead check takes any size.`,
      );
    }
    const book = { variant, name, text: decoded(new Uint8Array(await file.arrayBuffer()), encoding) };
    const { rules } = currentPlace();
    const { games } = await checkOf(book, rules);
    const likelier = games[0]?.likelier_variant;
    const fitting = games.filter((game) => likelier && game.likelier_variant === likelier);
    if (likelier && 2 * fitting.length > games.length) rereadBook(likelier, rules, book);
    else changeBook(book);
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
