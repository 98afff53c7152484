import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Explorer, startBrowser } from "../explorer/harness.mjs";
import { startHost } from "./host.mjs";
import { BUILT, crownhead, temporaryFolder } from "./support.mjs";

const SITE = join(BUILT, "site");
const OPTIMISED = !process.env.QUICK;
const SIX_PIECES = "W:WK18,K22,27:B5,K7,K12";

describe("the static site", () => {
  let browser;
  before(async () => (browser = await startBrowser()));
  after(() => browser?.close());

  /** Each host has a port of its own, so to the browser it is a site that it has never seen. */
  async function visit(t, query, options) {
    const host = await startHost(SITE, options);
    t.after(() => host.stop());
    const start = performance.now();
    const explorer = await Explorer.open(t, browser, host, query);
    return { host, explorer, seconds: (performance.now() - start) / 1000 };
  }

  test("a first visit builds First Position, and the next shows it with the host gone and nothing to build", async (t) => {
    const { host, explorer, seconds } = await visit(t, "");
    const { page } = explorer;
    const showsTheWin = async () => {
      assert.match(await explorer.text("#verdict"), /White wins.*61 plies/s);
      assert.equal(await page.locator(".line button").count(), 61);
    };
    await showsTheWin();
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    if (OPTIMISED) assert.ok(host.sent.site < 3e6, `${host.sent.site} bytes`);
    host.stop();

    // Set-up builds nothing, so its verdict comes from the tables that were kept.
    await explorer.after(page.goto(`${page.url()}&mode=setup`));
    assert.equal(await explorer.verdict(), "White wins");
    const start = performance.now();
    await explorer.after(page.goto(host.url));
    const again = (performance.now() - start) / 1000;
    await showsTheWin();
    t.diagnostic(`${host.sent.site} bytes; ${seconds.toFixed(1)} s at first, and ${again.toFixed(1)} s offline`);

    const diagram = page.locator(".classic img").first();
    await diagram.scrollIntoViewIfNeeded();
    await page.waitForFunction(() => document.querySelector(".classic img").naturalWidth > 0);
    await explorer.enter("W:W21,22,23,K24:B1,2,3,K4");
    assert.match(await explorer.text("#notice"), /too large to build in a browser.*crownhead generate KMMMvKMMM$/s);
  });

  test("a page of one's own can use the package, and is told how a build goes", async (t) => {
    const { explorer } = await visit(t, "?fen=W:WK1:BK32");
    const { wdl, told, code } = await explorer.page.evaluate(async () => {
      const { open } = await import(new URL("package/browser.js", location.href));
      const materials = [];
      const tables = await open({ onProgress: ({ material }) => materials.push(material) });
      const answer = await tables.probe("W:WKa1,Kc1:Bh6", { variant: "russian" });
      const fault = await tables.probe("nonsense").catch((refusal) => refusal);
      tables.close();
      return { wdl: answer.wdl, told: materials, code: fault.code };
    });
    assert.equal(wdl, "win");
    assert.ok(told.includes("MvKK") || told.includes("KKvM"), told.join());
    assert.equal(code, "illegal_position");
  });

  test("a solved position answers while a book is being checked", async (t) => {
    const { explorer } = await visit(t, "?fen=W:WK14,K15:BK1");
    await explorer.page.evaluate(async () => {
      const { request } = await import(new URL("transport.js", location.href));
      const body = '[FEN "W:W21-32:B1-11"] [Result "0-1"] *\n'.repeat(50);
      void request("api/english/book?prove=5&build=false", { method: "POST", body }).then(
        () => (window.checked = true),
      );
    });
    await explorer.pick(14, 10);
    assert.equal(await explorer.verdict(), "White wins");
    assert.equal(await explorer.page.evaluate(() => window.checked), undefined);
  });

  describe("with hosted tables", () => {
    const tables = temporaryFolder();
    before(() => {
      crownhead("generate", "KKMvKKM", "--dir", tables);
      execFileSync(fileURLToPath(new URL("../../web/list-tables", import.meta.url)), [tables]);
    });

    async function agreesWithTheProgram(explorer, fen = SIX_PIECES, folder = tables) {
      const { wdl, moves } = JSON.parse(crownhead("probe", fen, "--moves", "--json", "--dir", folder));
      assert.equal(await explorer.verdict(), { win: "White wins", draw: "Draw", loss: "Black wins" }[wdl]);
      for (const kind of ["win", "draw", "loss"]) {
        const label = ({ move, dtw }) => (dtw ? `${move}in ${dtw}` : move);
        const expected = moves.filter((move) => move.wdl === kind).map(label);
        assert.deepEqual(await explorer.page.locator(`.group.${kind} .move`).allTextContents(), expected);
      }
    }

    test("a position of six pieces takes under 200 KB, and a way forward waits to be asked for", async (t) => {
      const { host, explorer } = await visit(t, `?fen=${SIX_PIECES}`, { tables });
      await agreesWithTheProgram(explorer);
      await explorer.page.locator(".classic").first().waitFor();
      t.diagnostic(`${host.sent.tables} bytes of tables`);
      assert.ok(host.sent.tables > 0 && host.sent.tables < 200_000);

      await explorer.enter("W:WK10,K15,22:B13,K29,K3");
      assert.equal(await explorer.page.locator(".line").count(), 0);
      await explorer.press("Find a way forward");
      assert.ok((await explorer.page.locator(".line button").count()) > 0);
    });

    test("compact tables give the same answers, by ranges too", async (t) => {
      const compact = temporaryFolder();
      cpSync(fileURLToPath(new URL("../data/format-3/english", import.meta.url)), join(compact, "english"), {
        recursive: true,
      });
      execFileSync(fileURLToPath(new URL("../../web/list-tables", import.meta.url)), [compact]);
      const fen = "W:WK14,K15:BK1";
      const { host, explorer } = await visit(t, `?fen=${fen}`, { tables: compact });
      await agreesWithTheProgram(explorer, fen, compact);
      assert.ok(host.sent.tables > 0);
    });

    test("a host that knows no ranges will do, and one that fails gets a retry", async (t) => {
      const { host, explorer } = await visit(t, `?fen=${SIX_PIECES}`, { tables, ranges: false });
      await agreesWithTheProgram(explorer);
      host.stop();
      // Set-up builds nothing, so there the browser cannot make up for the host.
      await explorer.visit(`${host.url}?mode=setup&fen=W:WK1,K2,K3:BK30,K31,K32`);
      assert.match(await explorer.text("#verdict"), /No answer.*host of the tables does not answer.*Try again/s);
      await explorer.visit(`${host.url}?fen=W:WK14,K15:BK1`);
      assert.equal(await explorer.verdict(), "White wins");
    });

    test("a host that cuts ranges from the compressed file will do, and a garbled page is not kept", async (t) => {
      const { host, explorer } = await visit(t, "?fen=W:W:B&mode=setup", { tables });
      host.trouble = "garble";
      await explorer.visit(`${host.url}?mode=setup&fen=${SIX_PIECES}`);
      assert.equal(await explorer.verdict(), "No answer");
      host.trouble = "gzip";
      await explorer.press("Try again");
      await explorer.press("Done");
      await agreesWithTheProgram(explorer);
    });

    test("while the host stalls a solved position answers, and the stalled one ends in an error", async (t) => {
      const { host, explorer } = await visit(t, "?fen=W:WK14,K15:BK1", { tables });
      const { page } = explorer;
      host.trouble = "stall";
      const stalled = () =>
        page.evaluate(async (fen) => {
          const { request } = await import(new URL("transport.js", location.href));
          window.ended = request(`api/english/view?build=false&fen=${fen}`).then(
            ({ status }) => (window.status_ = status),
          );
          await new Promise((later) => setTimeout(later, 1100));
        }, SIX_PIECES);
      await stalled();
      await explorer.pick(14, 10);
      assert.equal(await explorer.verdict(), "White wins");
      assert.equal(await page.evaluate(() => window.status_), undefined);
      assert.equal(await page.evaluate(() => window.ended), 503);
    });
  });
});
