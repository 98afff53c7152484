// What core.js uses of the file that Emscripten writes.

interface FileNode {
  usedBytes: number;
  stream_ops: { read(stream: unknown, heap: Int8Array, at: number, wanted: number, offset: number): number };
}

export interface Module {
  FS: {
    ErrnoError: new (number: number) => Error;
    create(path: string): FileNode;
    isDir(mode: number): boolean;
    mkdirTree(path: string): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    readdir(path: string): string[];
    stat(path: string): { mode: number };
  };
  HEAPU8: Uint8Array;
  stringToNewUTF8(text: string): number;
  _malloc(bytes: number): number;
  _free(pointer: number): void;
  _crownhead_start(folder: number, buildSeconds: number): void;
  _crownhead_ask(method: number, target: number, body: number, size: number): void;
}

export default function createModule(host: {
  wasmBinary?: ArrayBuffer;
  onReply(status: number, type: string, body: Uint8Array<ArrayBuffer>): void;
  onProgress(json: string): void;
  isRemote(path: string): boolean;
}): Promise<Module>;
