// What the browser keeps. Where its storage is switched off or full, a value lasts as long as the page.

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

/**
 * @param {Shelf} shelf
 * @param {string} key
 */
export function recall(shelf, key) {
  try {
    return unsaved.get(key) ?? window[shelf].getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {Shelf} shelf
 * @param {string} key
 * @param {string} value
 */
export function keep(shelf, key, value) {
  try {
    window[shelf].setItem(key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/**
 * Null if nothing was kept, or something that is not JSON.
 * @param {Shelf} shelf
 * @param {string} key
 */
export function recallJson(shelf, key) {
  try {
    return JSON.parse(recall(shelf, key) ?? "null");
  } catch {
    return null;
  }
}
