// The tables that the browser keeps. Where its storage is switched off or full, they are built again at the next visit.

/** @import {TableFile} from "./core.js" */

const STORE = "tables";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  if (!database) {
    const opening = indexedDB.open("crownhead");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "path" });
    database = resultOf(opening);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

/**
 * A blob stays on the disk until its table is first read.
 * @param {{path: string, blob: Blob}} kept
 * @returns {TableFile}
 */
function keptFile({ path, blob }) {
  /** @type {Uint8Array | undefined} */
  let bytes;
  return {
    path,
    size: blob.size,
    read(offset, into) {
      bytes ??= new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
      into.set(bytes.subarray(offset, offset + into.length));
    },
  };
}

export async function keptTables() {
  try {
    return (await resultOf((await store("readonly")).getAll())).map(keptFile);
  } catch {
    return [];
  }
}

/**
 * Says whether it could.
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function keepTable(path, bytes) {
  try {
    // The answer does not wait for the disk.
    (await store("readwrite")).put({ path, blob: new Blob([bytes]) });
    return true;
  } catch {
    return false;
  }
}
