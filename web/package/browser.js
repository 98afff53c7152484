// In a browser the module runs in workers, so that a build does not hold up the page.

import { hostedIndex } from "./hosted.js";
import { buildSecondsOf, closed, tablebase } from "./tablebase.js";
import { Workers } from "./workers.js";

export { CrownheadError } from "./tablebase.js";

/** @type {typeof import("./index.js").open} */
export async function open(options = {}) {
  if (options.folder !== undefined) throw new TypeError("a folder is for Node; in a browser, give hosted tables");
  const buildSeconds = buildSecondsOf(options);
  const folder = options.hosted && new URL(String(options.hosted).replace(/\/?$/, "/"), location.href).href;
  const hosted = folder ? await hostedIndex(folder) : [];
  const workers = new Workers({ hosted, buildSeconds }, options.onProgress);
  await workers.grow();
  return tablebase(workers.ask, () => workers.end(closed()));
}
