// Tables on a web host, read a page at a time. The module cannot wait, so the requests are synchronous.

/** @import {TableFile} from "./core.js" */

/** The unit in which a table file is checked, and so the least that is ever read. */
const PAGE_BYTES = 4096;
const MOST_PAGES_AHEAD = 64;
const MOST_PAGES_HELD = 16_384;
const INDEX_MILLISECONDS = 10_000;

/** @type {Map<string, Uint8Array>} by address and number, the oldest first */
const pages = new Map();

class HostedFile {
  remote = true;
  /** Where the last request ended, and how many have run on from one another. */
  #run = { end: -1, length: 0 };

  /**
   * @param {string} folder
   * @param {string} path
   * @param {number} size
   */
  constructor(folder, path, size) {
    this.url = folder + path;
    this.path = path;
    this.size = size;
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

    const request = new XMLHttpRequest();
    request.open("GET", this.url, false);
    request.responseType = "arraybuffer";
    request.setRequestHeader("Range", `bytes=${from}-${to - 1}`);
    request.send();
    const bytes = new Uint8Array(request.response);
    const whole = request.status === 200 && bytes.length === this.size; // from a host that knows no ranges
    if (!whole && (request.status !== 206 || bytes.length !== to - from))
      throw new Error(`${this.url} is not as listed`);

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
}

/**
 * Those that the folder's index.txt lists. None if it cannot be had, as when the browser is offline.
 * @param {string} folder
 * @returns {Promise<TableFile[]>}
 */
export async function hostedTables(folder) {
  const index = await fetch(`${folder}index.txt`, {
    cache: "no-cache",
    signal: AbortSignal.timeout(INDEX_MILLISECONDS),
  })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  return [...index.matchAll(/^(\d+) (\S+)\r?$/gm)].map(
    ([, size, path = ""]) => new HostedFile(folder, path, Number(size)),
  );
}
