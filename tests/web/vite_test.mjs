import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { startBrowser } from "../explorer/harness.mjs";
import { BUILT, temporaryFolder } from "./support.mjs";

const SCRIPT = `import { open } from "crownhead";
open().then((tables) => tables.probe("W:WK14,K15:BK1")).then(({ wdl }) => wdl, String)
  .then((text) => document.body.append(Object.assign(document.createElement("p"), { textContent: text })));`;

for (const version of [6, 7]) {
  test(`the package answers under the development server of Vite ${version}`, async (t) => {
    const root = temporaryFolder();
    const archive = join(
      BUILT,
      readdirSync(BUILT).find((name) => name.endsWith(".tgz")),
    );
    writeFileSync(join(root, "package.json"), '{"type": "module"}');
    writeFileSync(join(root, "index.html"), '<!doctype html><body><script type="module" src="/main.js"></script>');
    writeFileSync(join(root, "main.js"), SCRIPT);
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", archive, `vite@${version}`], {
      cwd: root,
    });
    const { createServer } = await import(pathToFileURL(join(root, "node_modules/vite/dist/node/index.js")));
    const server = await createServer({ root, configFile: false, logLevel: "error", server: { host: "127.0.0.1" } });
    const browser = await startBrowser();
    t.after(() => browser.close().then(() => server.close()));
    await server.listen();
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    assert.equal(await page.locator("p").innerText({ timeout: 90_000 }), "win");
  });
}
