// The WebAssembly module, and the folder of tables that it sees. A call blocks its thread until it is answered.

import createModule from "./module.js";

/**
 * @import {Progress} from "./index.js"
 * @import {Module} from "./module.js"
 *
 * @typedef {{method: string, target: string, body: string}} Call
 * @typedef {{status: number, type: string, body: Uint8Array<ArrayBuffer>}} Reply
 *
 * @typedef {object} TableFile a table that lies elsewhere, and is read only as far as it is needed
 * @property {string} path such as "english/KvK.wdl"
 * @property {number} size
 * @property {(offset: number, into: Uint8Array) => void} read fills all of `into`, or throws
 * @property {boolean} [remote]
 * @property {() => void} [forget] drops what it holds of a remote file
 *
 * @typedef {object} Manner of one call
 * @property {boolean} [afresh] look for tables again first
 * @property {boolean} [hostless] do without the remote ones
 *
 * @typedef {object} Setting
 * @property {() => Promise<TableFile[]>} files of two with the same path, the first counts
 * @property {(path: string, bytes: Uint8Array<ArrayBuffer>) => Promise<void>} keep is given each table that is built
 * @property {number} buildSeconds
 * @property {ArrayBuffer} [wasmBinary] the module, so that a new start does not fetch it again
 * @property {(progress: Progress) => void} [onProgress]
 */

const FOLDER = "/tables";
const INPUT_OUTPUT_ERROR = 29;

/** Journals and files that are still being written have other names. */
export const isTablePath = (/** @type {string} */ path) => /^([\w-]+\/)+[KM]+v[KM]+\.(wdl|dtw|dtc)$/.test(path);

class Instance {
  /** @type {Map<string, TableFile | null>} the files that need no keeping, with their source if they have one */
  #known = new Map();
  #built = false;
  /** @type {Set<TableFile>} the remote files that have been read */
  fetched = new Set();
  /** Whether one of those has failed. The module remembers that, so it is then of no more use. */
  failed = false;
  /** @type {Reply | undefined} */
  #reply;
  #setting;
  #module = /** @type {Module} */ ({});

  /**
   * @param {Setting} setting
   * @param {boolean} hostless whether it leaves out the remote files
   */
  constructor(setting, hostless) {
    this.#setting = setting;
    this.hostless = hostless;
  }

  async start() {
    const { files, buildSeconds, onProgress, wasmBinary } = this.#setting;
    const loading = createModule({
      wasmBinary,
      onReply: (status, type, body) => (this.#reply = { status, type, body }),
      onProgress: (json) => {
        this.#built = true;
        const { building } = JSON.parse(json);
        if (building) onProgress?.(building);
      },
      isRemote: (path) => this.#known.get(path)?.remote ?? false,
    });
    const [module, tables] = await Promise.all([loading, files()]);
    this.#module = module;
    module.FS.mkdirTree(FOLDER);
    for (const file of tables) if (!this.hostless || !file.remote) this.#mount(file);
    module._crownhead_start(module.stringToNewUTF8(FOLDER), buildSeconds);
    return this;
  }

  /** @param {Call} call */
  ask({ method, target, body }) {
    const module = this.#module;
    const bytes = new TextEncoder().encode(body);
    const [verb, address] = [module.stringToNewUTF8(method), module.stringToNewUTF8(target)];
    const text = module._malloc(bytes.length + 1);
    if (!verb || !address || !text) throw new RangeError("there is no memory for the question");
    module.HEAPU8.set(bytes, text);
    module._crownhead_ask(verb, address, text, bytes.length);
    for (const pointer of [verb, address, text]) module._free(pointer);
    return /** @type {Reply} */ (this.#reply);
  }

  async keepBuilt() {
    if (!this.#built) return;
    this.#built = false;
    const fresh = this.#paths(FOLDER).filter((path) => !this.#known.has(path));
    const keeping = fresh.map((path) => {
      const name = path.slice(FOLDER.length + 1);
      if (!isTablePath(name)) return undefined;
      this.#known.set(path, null);
      return this.#setting.keep(name, this.#module.FS.readFile(path));
    });
    await Promise.all(keeping);
  }

  /**
   * @param {string} folder
   * @returns {string[]}
   */
  #paths(folder) {
    const { FS } = this.#module;
    const paths = FS.readdir(folder).flatMap((name) => (name.startsWith(".") ? [] : `${folder}/${name}`));
    return paths.flatMap((path) => (FS.isDir(FS.stat(path).mode) ? this.#paths(path) : path));
  }

  /** @param {TableFile} file */
  #mount(file) {
    const { FS } = this.#module;
    const path = `${FOLDER}/${file.path}`;
    if (!isTablePath(file.path) || this.#known.has(path)) return;
    this.#known.set(path, file);
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    const node = FS.create(path);
    node.usedBytes = file.size;
    node.stream_ops = {
      ...node.stream_ops,
      read: (_stream, heap, at, wanted, offset) => {
        if (file.remote) this.fetched.add(file);
        const count = Math.max(0, Math.min(wanted, file.size - offset));
        try {
          if (file.remote && this.failed) throw new Error("the host has just failed");
          if (count > 0) file.read(offset, new Uint8Array(heap.buffer, heap.byteOffset + at, count));
        } catch {
          this.failed ||= Boolean(file.remote);
          throw new FS.ErrnoError(INPUT_OUTPUT_ERROR);
        }
        return count;
      },
    };
  }
}

/** @type {(reply: Reply) => any} */
const jsonOf = ({ type, body }) => (type === "application/json" ? JSON.parse(new TextDecoder().decode(body)) : {});

/**
 * Whether it says that tables are missing, as an error or in place of a value.
 * @param {Reply} reply
 */
function lacksTables(reply) {
  const { code, wdl, missing } = jsonOf(reply);
  return code === "tables_missing" || Boolean(missing && !wdl);
}

/** @returns {Reply} */
function hostFailure() {
  const error = "the host of the tables does not answer as it should, and they are too large to build here";
  const body = new TextEncoder().encode(JSON.stringify({ error, code: "unavailable", status: 503 }));
  return { status: 503, type: "application/json", body };
}

/**
 * The function that answers calls. If the module dies, as when its stack is used up, the next call gets a new one.
 * What a host fails to give is built if it can be.
 * @param {Setting} setting
 * @returns {Promise<(call: Call, manner?: Manner) => Promise<Reply>>}
 */
export async function startCore(setting) {
  /** @type {Instance | null} */
  let living = await new Instance(setting, false).start();
  /**
   * Null if the host has failed.
   * @param {Call} call
   * @param {boolean} hostless
   */
  const attempt = async (call, hostless) => {
    const instance = living?.hostless === hostless ? living : await new Instance(setting, hostless).start();
    living = null;
    const reply = instance.ask(call);
    await instance.keepBuilt();
    const isGarbled = reply.status === 500 && instance.fetched.size > 0 && jsonOf(reply).code === "corrupt_table";
    if (!instance.failed && !isGarbled) living = instance;
    else for (const file of instance.fetched) file.forget?.();
    return living && reply;
  };
  /** @type {(call: Call, manner: Manner) => Promise<Reply>} */
  const answer = async (call, { afresh = false, hostless = false }) => {
    if (afresh) living = null;
    const hosted = hostless ? null : await attempt(call, false);
    if (hosted) return hosted;
    const own = await attempt(call, true);
    return own && !lacksTables(own) ? own : hostFailure();
  };
  /** @type {Promise<unknown>} */
  let turn = Promise.resolve();
  return (call, manner = {}) => {
    const reply = turn.then(() => answer(call, manner));
    turn = reply.catch(() => {});
    return reply;
  };
}
