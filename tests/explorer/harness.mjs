// A server on an empty folder, and a page to drive it with.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Loads a package that explorer/package.json lists. */
export const tool = createRequire(new URL("../../explorer/package.json", import.meta.url));

export async function startServer(...options) {
  const folder = mkdtempSync(join(tmpdir(), "crownhead-explorer-"));
  const child = spawn(process.env.CROWNHEAD, ["serve", "--port", "0", "--json", "--dir", folder, ...options], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(child, "exit");
  const [line] = await Promise.race([once(createInterface({ input: child.stdout }), "line"), exit]);
  assert.equal(typeof line, "string", "the server did not start");
  return {
    url: JSON.parse(line).url,
    folder,
    async stop() {
      child.kill("SIGTERM");
      const [status] = await exit;
      rmSync(folder, { recursive: true });
      assert.equal(status, 0);
    },
  };
}

export function startBrowser() {
  return tool("playwright-core").chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
}

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** The page as a user sees it. Every action waits for the page to have its answer. */
export class Explorer {
  /** Fails the test if the page throws, breaks its own security policy or asks another host for anything. */
  static async open(test, browser, server, query, device = {}) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, reducedMotion: "reduce", ...device });
    page.setDefaultTimeout(90_000); // tables are built meanwhile, perhaps on a busy machine
    const faults = [];
    page.on("pageerror", (fault) => faults.push(fault.message));
    page.on("console", (message) => /Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
    test.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    const explorer = new Explorer(page, device.hasTouch ? "tap" : "click");
    await explorer.after(page.goto(server.url + query));
    return explorer;
  }

  constructor(page, gesture) {
    this.page = page;
    this.gesture = gesture;
  }

  async after(action) {
    await action;
    await this.page.waitForFunction(() => document.querySelector("main").ariaBusy === "false", null, { polling: 5 });
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  verdict() {
    return this.text("#verdict h2");
  }

  fen() {
    return this.page.evaluate(() => new URLSearchParams(location.search).get("fen"));
  }

  /** Such as ["12, black man"], as a screen reader hears them. */
  async pieces() {
    const labels = await this.page.locator("[data-square]").evaluateAll((tiles) => tiles.map((tile) => tile.ariaLabel));
    const pieces = labels.filter((label) => /man|king/.test(label));
    assert.equal(await this.page.locator("#board .piece").count(), pieces.length);
    return pieces.sort();
  }

  square(name) {
    return this.page.locator(`[data-square="${name}"]`);
  }

  press(name) {
    return this.after(this.page.getByRole("button", { name, exact: true })[this.gesture]());
  }

  async pick(...squares) {
    for (const name of squares) await this.after(this.square(name)[this.gesture]());
  }

  drag(from, to) {
    return this.after(this.square(from).dragTo(this.square(to)));
  }

  async keys(...keys) {
    for (const key of keys) await this.after(this.page.keyboard.press(key));
  }

  async enter(fen) {
    await this.page.getByLabel("FEN").fill(fen);
    await this.keys("Enter");
  }

  /** Sets up `{"White king": [19, 23]}` on an empty board. */
  async setUp(pieces) {
    await this.press("Set up");
    await this.press("Clear the board");
    for (const [piece, squares] of Object.entries(pieces)) {
      await this.press(piece);
      await this.pick(...squares);
    }
    await this.press("Done");
  }
}
