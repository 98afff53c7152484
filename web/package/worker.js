// The other end of browser.js.

import { startCore } from "./core.js";
import { hostedTables } from "./hosted.js";
import { keepTable, keptTables } from "./kept.js";

/**
 * @import {Call, Reply} from "./core.js"
 * @typedef {{start: {hosted: string | undefined, buildSeconds: number}} | {call: Call}} Order
 */

/** @type {(call: Call) => Promise<Reply>} */
let ask;

/** @param {Order} order */
async function obey(order) {
  if ("call" in order) return ask(order.call);
  const { hosted, buildSeconds } = order.start;
  ask = await startCore({
    files: async () => (await Promise.all([keptTables(), hosted ? hostedTables(hosted) : []])).flat(),
    keep: keepTable,
    buildSeconds,
    onProgress: (progress) => postMessage({ progress }),
  });
  return null;
}

onmessage = ({ data: { id, order } }) =>
  obey(order).then(
    (reply) => postMessage({ id, reply }),
    (fault) => postMessage({ id, fault: fault instanceof Error ? fault.message : String(fault) }),
  );
