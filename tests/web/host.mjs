// A plain web host on loopback, which counts what it sends.
import { once } from "node:events";
import { readFile, stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The site stands in a subfolder, as on most hosts. `tables` takes the place of its folder of that name.
 * The result's `trouble` can be set to how tables are served: "stall", "garble", or "gzip" to cut ranges from the
 * compressed file, as some hosts do. */
export async function startHost(site, { tables = join(site, "tables"), ranges = true } = {}) {
  const sent = { site: 0, tables: 0 };
  const host = { trouble: "" };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/^\/draughts\//, "") || "index.html";
    const kind = path.startsWith("tables/") ? "tables" : "site";
    const file = kind === "tables" ? join(tables, path.slice("tables/".length)) : join(site, path);
    const status = await stat(file).catch(() => null);
    if (!status?.isFile()) return response.writeHead(404).end();
    const headers = { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream", ETag: `"${status.mtimeMs}"` };
    if (request.headers["if-none-match"] === headers.ETag) return response.writeHead(304, headers).end();
    let body = await readFile(file);
    const trouble = kind === "tables" && !path.endsWith(".txt") && host.trouble;
    if (trouble === "stall") return;
    if (trouble === "garble") body = body.map((byte, at) => (at % 4096 === 2000 ? ~byte : byte));
    if (trouble === "gzip") [body, headers["Content-Encoding"]] = [gzipSync(body), "gzip"];
    const range = ranges && /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
    if (range) {
      headers["Content-Range"] = `bytes ${range[1]}-${range[2]}/${body.length}`;
      body = body.subarray(Number(range[1]), Number(range[2]) + 1);
    }
    sent[kind] += body.length;
    response.writeHead(range ? 206 : 200, { ...headers, "Content-Length": body.length }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(host, {
    url: `http://127.0.0.1:${server.address().port}/draughts/`,
    sent,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  });
}
