// A call blocks its worker, as does a host that is slow to answer. So a call that would wait gets a worker of its own.

/**
 * @import {Progress} from "./index.js"
 * @import {Call, Reply} from "./core.js"
 * @import {Order, Start} from "./worker.js"
 * @typedef {{resolve: (reply: Reply) => void, reject: (fault: Error) => void}} Waiter
 */

const MOST_WORKERS = 3;
/** Most calls take less, and are not worth another worker's memory. */
const PATIENCE_MILLISECONDS = 200;
/** A host that has taken this long over one page has stalled. */
const STALL_MILLISECONDS = 1000;

class Helper {
  /** Whether another has built tables that this one has not seen. */
  stale = false;
  fetchingSince = Infinity;
  /** @type {Waiter | null} */
  waiter = null;
  worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

  /** @type {(order: Order) => Promise<Reply>} */
  send = (order) =>
    new Promise((resolve, reject) => {
      this.waiter = { resolve, reject };
      this.worker.postMessage(order);
    });
}

export class Workers {
  /** @type {Helper[]} */
  #helpers = [];
  /** @type {(Waiter & {call: Call})[]} */
  #queue = [];
  /** @type {Error | null} */
  #ended = null;
  #start;
  #onProgress;

  /**
   * @param {Start} start
   * @param {(progress: Progress) => void} [onProgress]
   */
  constructor(start, onProgress) {
    this.#start = start;
    this.#onProgress = onProgress;
  }

  /** Starts one more. */
  async grow() {
    const helper = new Helper();
    this.#helpers.push(helper);
    helper.worker.onerror = () => helper.waiter?.reject(new Error("the worker could not be loaded"));
    helper.worker.onmessage = ({ data }) => this.#hear(helper, data);
    try {
      await helper.send({ start: this.#start });
    } catch (fault) {
      helper.worker.terminate();
      this.#helpers = this.#helpers.filter((other) => other !== helper);
      throw fault;
    }
  }

  /** @type {(call: Call) => Promise<Reply>} */
  ask = (call) =>
    new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      const entry = { call, resolve, reject };
      this.#queue.push(entry);
      this.#dispatch();
      setTimeout(() => {
        // If it cannot start, the call goes on waiting for those that run.
        if (this.#queue.includes(entry) && this.#helpers.length < MOST_WORKERS) this.grow().catch(() => {});
      }, PATIENCE_MILLISECONDS);
    });

  /** @param {Error} fault for the calls that wait, and all later ones */
  end(fault) {
    this.#ended = fault;
    for (const { worker, waiter } of this.#helpers) {
      worker.terminate();
      waiter?.reject(fault);
    }
    for (const { reject } of this.#queue.splice(0)) reject(fault);
  }

  /**
   * @param {Helper} helper
   * @param {{progress?: Progress, fetching?: boolean, kept?: true, reply: Reply, fault?: string}} message
   */
  #hear(helper, { progress, fetching, kept, reply, fault }) {
    if (progress) return this.#onProgress?.(progress);
    if (fetching !== undefined) return void (helper.fetchingSince = fetching ? performance.now() : Infinity);
    if (kept) return this.#helpers.forEach((other) => (other.stale ||= other !== helper));
    const { waiter } = helper;
    helper.waiter = null;
    if (fault) waiter?.reject(new Error(fault));
    else waiter?.resolve(reply);
    this.#dispatch();
  }

  #dispatch() {
    const helper = this.#helpers.find(({ waiter }) => !waiter);
    const entry = helper && this.#queue.shift();
    if (!helper || !entry) return;
    const stalled = this.#helpers.some(({ fetchingSince }) => performance.now() - fetchingSince > STALL_MILLISECONDS);
    helper.send({ call: entry.call, afresh: helper.stale, hostless: stalled }).then(entry.resolve, entry.reject);
    helper.stale = false;
  }
}
