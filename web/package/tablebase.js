// The package's interface, over any way to reach the module.

/**
 * @import {Options, Question, Tablebase} from "./index.js"
 * @import {Call, Reply} from "./core.js"
 */

export class CrownheadError extends Error {
  /** @param {{error: string, code: string}} fault */
  constructor({ error, code }) {
    super(error);
    this.name = "CrownheadError";
    this.code = code;
  }
}

/** @param {Options} options */
export function buildSecondsOf({ buildSeconds = 4 }) {
  if (typeof buildSeconds !== "number" || !(buildSeconds >= 0)) throw new RangeError("buildSeconds is a number from 0");
  return buildSeconds;
}

export const closed = () => new Error("the tablebase is closed");

/**
 * @param {(call: Call) => Promise<Reply>} ask
 * @param {() => void} close
 * @returns {Tablebase}
 */
export function tablebase(ask, close) {
  /** @type {Tablebase["fetch"]} */
  const fetch = async (path, { method = "GET", body = "" } = {}) => {
    const reply = await ask({ method, target: path.replace(/^\/?/, "/"), body });
    return new Response(reply.body, { status: reply.status, headers: { "Content-Type": reply.type } });
  };
  /** @type {(topic: string) => (fen: string, question?: Question) => Promise<any>} */
  const about =
    (topic) =>
    async (fen, { variant = "english", drawRules = "auto", build = true } = {}) => {
      const query = new URLSearchParams({ fen, draw_rules: drawRules, build: String(build) });
      const response = await fetch(`api/${encodeURIComponent(variant)}${topic}?${query}`);
      const answer = await response.json();
      if (!response.ok) throw new CrownheadError(answer);
      return answer;
    };
  return { probe: about(""), line: about("/line"), fetch, close };
}
