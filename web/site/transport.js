// Takes the place of the page's own transport.js: the answers come from the module, in a worker.

import { open } from "./package/browser.js";

/** @import {Progress, Tablebase} from "./package/index.js" */

export const SERVED = false;

/** @type {Progress | null} the busy worker cannot be asked, so it tells */
let building = null;
/** @type {Promise<Tablebase> | null} */
let opening = null;

async function start() {
  try {
    const tables = await open({ hosted: "tables/", onProgress: (progress) => (building = progress) });
    // By now the files are in the browser's cache, and are not fetched twice. Plain HTTP has no service workers.
    navigator.serviceWorker?.register("offline.js").catch(() => {});
    return tables;
  } catch (fault) {
    opening = null;
    throw fault;
  }
}

/** @type {typeof import("../../explorer/page/transport.js").request} */
export async function request(path, { signal, ...call } = {}) {
  if (path === "api/building") return Response.json({ building });
  const tables = await (opening ??= start());
  const response = await tables.fetch(path, call).finally(() => (building = null));
  signal?.throwIfAborted();
  return response;
}

/** @type {typeof import("../../explorer/page/transport.js").showImage} */
export function showImage(image, path) {
  const watcher = new IntersectionObserver(async (sightings) => {
    if (!sightings.some((sighting) => sighting.isIntersecting)) return;
    watcher.disconnect();
    image.onload = () => URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(await (await request(path)).blob());
  });
  watcher.observe(image);
  return image;
}
