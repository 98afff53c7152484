// In Node the module runs on the caller's thread, and its tables are in a folder.

import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";

import { isTablePath, startCore } from "./core.js";
import { buildSecondsOf, closed, tablebase } from "./tablebase.js";

/** @import {TableFile} from "./core.js" */

export { CrownheadError } from "./tablebase.js";

/** @type {(folder: string, path: string) => Promise<TableFile>} */
const tableFile = async (folder, path) => ({
  path,
  size: (await stat(join(folder, path))).size,
  read(offset, into) {
    const file = openSync(join(folder, path), "r");
    try {
      if (readSync(file, into, 0, into.length, offset) < into.length) throw new Error(`${path} is cut short`);
    } finally {
      closeSync(file);
    }
  },
});

/** @param {string} folder */
async function tablesIn(folder) {
  await mkdir(folder, { recursive: true });
  const paths = (await readdir(folder, { recursive: true })).map((path) => path.replaceAll(sep, "/"));
  return Promise.all(paths.filter(isTablePath).map((path) => tableFile(folder, path)));
}

/**
 * Other programs see the whole file or none.
 * @param {string} path
 * @param {Uint8Array} bytes
 */
async function writeWhole(path, bytes) {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** @type {typeof import("./index.js").open} */
export async function open(options = {}) {
  if (options.hosted !== undefined) throw new TypeError("hosted tables are for browsers; in Node, give a folder");
  const folder = options.folder === undefined ? null : resolve(options.folder);
  /** @type {Awaited<ReturnType<typeof startCore>> | null} */
  let ask = await startCore({
    files: async () => (folder ? tablesIn(folder) : []),
    keep: async (path, bytes) => (folder ? writeWhole(join(folder, path), bytes) : undefined),
    buildSeconds: buildSecondsOf(options),
    onProgress: options.onProgress,
  });
  return tablebase(
    (call) => ask?.(call) ?? Promise.reject(closed()),
    () => (ask = null),
  );
}
