// In a browser the module runs in a worker, so that a build does not hold up the page.

import { buildSecondsOf, closed, tablebase } from "./tablebase.js";

/**
 * @import {Reply} from "./core.js"
 * @import {Order} from "./worker.js"
 */

export { CrownheadError } from "./tablebase.js";

/** @type {typeof import("./index.js").open} */
export async function open(options = {}) {
  if (options.folder !== undefined) throw new TypeError("a folder is for Node; in a browser, give hosted tables");
  const buildSeconds = buildSecondsOf(options);
  const hosted = options.hosted && new URL(String(options.hosted).replace(/\/?$/, "/"), location.href).href;
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, {resolve: (reply: Reply) => void, reject: (fault: Error) => void}>} */
  const waiting = new Map();
  let sent = 0;
  /** @type {Error | null} */
  let ended = null;

  /** @param {Error} fault */
  const end = (fault) => {
    ended = fault;
    worker.terminate();
    for (const { reject } of waiting.values()) reject(fault);
    waiting.clear();
  };
  /** @type {(order: Order) => Promise<Reply>} */
  const send = (order) =>
    new Promise((resolve, reject) => {
      if (ended) return reject(ended);
      worker.postMessage({ id: ++sent, order });
      waiting.set(sent, { resolve, reject });
    });
  worker.onerror = () => end(new Error("the worker could not be loaded"));
  worker.onmessage = ({ data: { id, reply, fault, progress } }) => {
    if (progress) return options.onProgress?.(progress);
    if (fault) waiting.get(id)?.reject(new Error(fault));
    else waiting.get(id)?.resolve(reply);
    waiting.delete(id);
  };

  await send({ start: { hosted, buildSeconds } }).catch((fault) => {
    end(fault);
    throw fault;
  });
  return tablebase(
    (call) => send({ call }),
    () => end(closed()),
  );
}
