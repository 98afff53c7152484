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

export const FIREFOX = process.env.BROWSER === "firefox";

export function startBrowser() {
  const { chromium, firefox } = tool("playwright-core");
  // The channel makes Playwright drive an ordinary Firefox, by WebDriver BiDi, in place of its own patched build.
  if (FIREFOX)
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium-headless-shell",
    args: ["--disable-gpu", "--disable-software-rasterizer"],
  });
}

const TOUCH = FIREFOX ? {} : { hasTouch: true, isMobile: true }; // Firefox cannot be told to act as a phone
export const PHONE = { viewport: { width: 360, height: 640 }, ...TOUCH };
export const PHONE_SIDEWAYS = { viewport: { width: 640, height: 320 }, ...TOUCH };

const DESKTOP = { viewport: { width: 1000, height: 700 } };

/** A page costs more to open than most tests do to run, so each device has one for them all. */
const pages = new Map();

/** The page as a user sees it. Every action waits for the page to have its answer. */
export class Explorer {
  /** Fails the test if the page throws, breaks its own security policy or asks another host for anything. */
  static async open(test, browser, server, query, device = DESKTOP) {
    if (!pages.has(device))
      pages.set(device, await browser.newPage({ ...(!FIREFOX && { reducedMotion: "reduce" }), ...device }));
    const page = pages.get(device);
    await page.bringToFront(); // Firefox presses no button by key in a page that is behind another
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000)); // tables are built meanwhile, perhaps on a busy machine
    const faults = [];
    const watchers = Object.entries({
      pageerror: (fault) => faults.push(fault.message),
      console: (message) => /Security Policy/.test(message.text()) && faults.push(message.text()),
      request: (request) =>
        new URL(request.url()).hostname === "127.0.0.1" || /^blob:/.test(request.url()) || faults.push(request.url()),
    });
    for (const [event, watcher] of watchers) page.on(event, watcher);
    test.after(async () => {
      for (const [event, watcher] of watchers) page.off(event, watcher);
      await page.unrouteAll();
      await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
      assert.deepEqual(faults, []);
    });
    const explorer = new Explorer(page, device.hasTouch ? "tap" : "click");
    await explorer.visit(server.url + query);
    return explorer;
  }

  constructor(page, gesture) {
    this.page = page;
    this.gesture = gesture;
  }

  /** Loading the page is dear as well, so one that is loaded gets the address by way of its history. */
  visit(address) {
    const arrive = (url) => {
      history.pushState(null, "", url);
      document.activeElement.blur();
      scrollTo(0, 0);
      dispatchEvent(new PopStateEvent("popstate"));
    };
    const loaded = this.page.url().startsWith(new URL("./", address).href);
    return this.after(loaded ? this.page.evaluate(arrive, address) : this.page.goto(address));
  }

  async after(action) {
    await action;
    await this.page.evaluate(async () => {
      const main = document.querySelector("main");
      while (main.ariaBusy !== "false") {
        await new Promise((changed) =>
          new MutationObserver((_, self) => changed(self.disconnect())).observe(main, { attributes: true }),
        );
      }
    });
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
    return this.after(this.page.getByRole("button", { name, exact: true })[this.gesture]({ force: true }));
  }

  async pick(...squares) {
    for (const name of squares) await this.after(this.square(name)[this.gesture]({ force: true }));
  }

  /** The drop may miss by some squares' widths to the right. */
  async drag(from, to, miss = 0) {
    const [start, end] = [await this.square(from).boundingBox(), await this.square(to).boundingBox()];
    await this.page.mouse.move(start.x + start.width / 2, start.y + start.height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x + end.width * (0.5 + miss), end.y + end.height / 2);
    await this.after(this.page.mouse.up());
  }

  /** Plays a move in practice, and waits for the reply. */
  async answered(...squares) {
    await this.pick(...squares);
    await this.after(this.page.getByText("replies…").waitFor({ state: "detached" }));
  }

  /** Whether all of it is on the screen. */
  inSight(selector) {
    return this.page.locator(selector).evaluate((element) => {
      const { top, left, bottom, right, height } = element.getBoundingClientRect();
      return height > 0 && top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
    });
  }

  async keys(...keys) {
    for (const key of keys) await this.after(this.page.keyboard.press(key));
  }

  /** Presses keys without waiting in between. */
  hurry(...keys) {
    const press = (all) =>
      all.forEach((key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
    return this.after(this.page.evaluate(press, keys));
  }

  async enter(fen) {
    await this.page.getByLabel("FEN").fill(fen);
    await this.page.keyboard.press("Enter");
    await this.after(this.page.locator('#fen:not(:focus), #fen[aria-invalid="true"]').waitFor());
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
