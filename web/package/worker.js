// The other end of workers.js.

import { startCore } from "./core.js";
import { HostedFile } from "./hosted.js";
import { keepTable, keptTables } from "./kept.js";

/**
 * @import {Call, Manner, Reply} from "./core.js"
 * @typedef {{hosted: import("./hosted.js").Listing[], buildSeconds: number}} Start
 * @typedef {{start: Start} | (Manner & {call: Call})} Order
 */

/** @type {(call: Call, manner?: Manner) => Promise<Reply>} */
let ask;

/** @param {Order} order */
async function obey(order) {
  if ("call" in order) return ask(order.call, order);
  const { hosted, buildSeconds } = order.start;
  const files = hosted.map((listing) => new HostedFile(listing, (fetching) => postMessage({ fetching })));
  const module = await fetch(new URL("./module.wasm", import.meta.url));
  if (!module.ok) throw new Error("the module could not be loaded");
  ask = await startCore({
    wasmBinary: await module.arrayBuffer(),
    files: async () => [...(await keptTables()), ...files],
    async keep(path, bytes) {
      if (await keepTable(path, bytes)) postMessage({ kept: true });
    },
    buildSeconds,
    onProgress: (progress) => postMessage({ progress }),
  });
  return null;
}

onmessage = ({ data: order }) =>
  obey(order).then(
    (reply) => postMessage({ reply }),
    (fault) => postMessage({ fault: fault instanceof Error ? fault.message : String(fault) }),
  );
