// Tables on a web host, read a page at a time. The module cannot wait, so the requests are synchronous.

/** @typedef {{url: string, path: string, size: number}} Listing */

/** The unit in which a table file is checked, and so the least that is ever read. */
const PAGE_BYTES = 4096;
const MOST_PAGES_AHEAD = 64;
const MOST_PAGES_HELD = 16_384;
const INDEX_MILLISECONDS = 3000;
/** A request gets this long, and more for its bytes at the rate below. */
const PATIENCE_MILLISECONDS = 5000;
const LEAST_BYTES_A_MILLISECOND = 50;

/** Firefox lets a host compress what a range is cut from, and some hosts then send a piece of the compressed file. */
let rangesWork = true;

/** @type {Map<string, Uint8Array>} by address and number, the oldest first */
const pages = new Map();

export class HostedFile {
  remote = true;
  /** Where the last request ended, and how many have run on from one another. */
  #run = { end: -1, length: 0 };
  #forgotten = 0;
  #onFetching;

  /**
   * @param {Listing} listing
   * @param {(fetching: boolean) => void} onFetching
   */
  constructor({ url, path, size }, onFetching) {
    this.url = url;
    this.path = path;
    this.size = size;
    this.#onFetching = onFetching;
  }

  /** Drops what has been read, which may be garbled, and from now on asks past the browser's own copy. */
  forget() {
    for (const key of pages.keys()) if (key.startsWith(`${this.url} `)) pages.delete(key);
    this.#forgotten = Date.now();
  }

  /**
   * @param {number} offset
   * @param {Uint8Array} into
   */
  read(offset, into) {
    const end = Math.ceil((offset + into.length) / PAGE_BYTES);
    for (let done = 0; done < into.length;) {
      const number = Math.floor((offset + done) / PAGE_BYTES);
      const page = pages.get(`${this.url} ${number}`) ?? this.#fetch(number, end);
      const part = page.subarray((offset + done) % PAGE_BYTES).subarray(0, into.length - done);
      into.set(part, done);
      done += part.length;
    }
  }

  /**
   * Returns the first page. A build reads whole files in order, and gets more with each request.
   * @param {number} first
   * @param {number} end
   */
  #fetch(first, end) {
    const length = first === this.#run.end ? this.#run.length + 1 : 0;
    end = Math.max(end, first + Math.min(MOST_PAGES_AHEAD, 2 ** Math.max(0, length - 2)));
    this.#run = { end, length };
    const [from, to] = [first * PAGE_BYTES, Math.min(end * PAGE_BYTES, this.size)];

    const part = rangesWork ? this.#request(to - from, `bytes=${from}-${to - 1}`) : null;
    const bytes = part ?? this.#request(this.size);
    if (!bytes) throw new Error(`${this.url} cannot be had as it is listed`);
    rangesWork = part !== null;

    const whole = bytes.length === this.size; // also from a host that knows no ranges
    const start = whole ? 0 : first;
    /** @param {number} number */
    const pageAt = (number) => bytes.slice((number - start) * PAGE_BYTES, (number - start + 1) * PAGE_BYTES);
    for (let nth = 0; nth * PAGE_BYTES < bytes.length; nth++)
      pages.set(`${this.url} ${start + nth}`, pageAt(start + nth));
    for (const key of pages.keys()) {
      if (pages.size <= MOST_PAGES_HELD) break;
      pages.delete(key);
    }
    return pageAt(first);
  }

  /**
   * Null if what comes is neither the range nor the whole file. Throws if nothing comes in time.
   * @param {number} length
   * @param {string} [range]
   */
  #request(length, range) {
    const request = new XMLHttpRequest();
    request.open("GET", this.#forgotten ? `${this.url}?${this.#forgotten}` : this.url, false);
    request.responseType = "arraybuffer";
    request.timeout = PATIENCE_MILLISECONDS + length / LEAST_BYTES_A_MILLISECOND;
    if (range) request.setRequestHeader("Range", range);
    this.#onFetching(true);
    try {
      request.send();
    } catch (fault) {
      if (fault instanceof DOMException && fault.name === "TimeoutError") throw fault;
      return null;
    } finally {
      this.#onFetching(false);
    }
    const bytes = new Uint8Array(request.response);
    if (request.status === 200) return bytes.length === this.size ? bytes : null;
    if (request.status === 416) return null;
    if (request.status !== 206) throw new Error(`${this.url} has status ${request.status}`);
    const isPlain = (request.getResponseHeader("Content-Encoding") ?? "identity") === "identity";
    return isPlain && bytes.length === length ? bytes : null;
  }
}

/**
 * Those that the folder's index.txt lists. None if it cannot be had, as when the browser is offline.
 * @param {string} folder
 * @returns {Promise<Listing[]>}
 */
export async function hostedIndex(folder) {
  const index = await fetch(`${folder}index.txt`, {
    cache: "no-cache",
    signal: AbortSignal.timeout(INDEX_MILLISECONDS),
  })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  return [...index.matchAll(/^(\d+) (\S+)\r?$/gm)].map(([, size, path = ""]) => ({
    url: folder + path,
    path,
    size: Number(size),
  }));
}
