import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { after, before, describe, test } from "node:test";

import { startHost } from "../web/host.mjs";
import { bookTests } from "./book_tests.mjs";
import { Explorer, FIREFOX, PHONE, PHONE_SIDEWAYS, startBrowser, startServer } from "./harness.mjs";
import { rulesTests } from "./rules_tests.mjs";
import { studyTests } from "./study_tests.mjs";

const FIRST_POSITION = "W:WK19,K23:B12,K28";

/** With SITE=OUT_DIR/site the page is the static one, and the server only tells what to expect. */
const { SITE } = process.env;

const ENDINGS = [
  {
    variant: "english",
    squares: 32,
    fen: FIRST_POSITION,
    pieces: { "White king": [19, 23], "Black king": [28], "Black man": [12] },
  },
  {
    variant: "international",
    squares: 50,
    fen: "W:WK27,K37,K46:BK11",
    pieces: { "White king": [27, 37, 46], "Black king": [11] },
  },
  {
    variant: "hexdame",
    squares: 61,
    fen: "W:WKb2,Kd2,Ka3:BKa1",
    pieces: { "White king": ["b2", "d2", "a3"], "Black king": ["a1"] },
  },
];

/** Without distances, the best moves end the game and never repeat a position. */
async function playsToTheEnd(explorer) {
  const address = explorer.page.url();
  await explorer.enter("W:WK14,K15:BK1");
  assert.match(await explorer.text("#panel h3 >> nth=0"), /A way forward/i);
  for (const seen = new Set(); !/game is over/.test(await explorer.text("#verdict")); await explorer.hurry(" ")) {
    const fen = await explorer.fen();
    assert.ok(!seen.has(fen), fen);
    seen.add(fen);
  }
  assert.equal(await explorer.verdict(), "White wins");
  await explorer.visit(address);
}

describe("the explorer page", () => {
  let server, host, browser;
  const context = {};
  before(async () => {
    server = await startServer();
    host = SITE ? await startHost(SITE) : server;
    browser = await startBrowser();
    Object.assign(context, { browser, url: host.url });
  });
  after(() => Promise.all([browser?.close(), server?.stop(), SITE && host?.stop()]));
  const open = (t, query, device) => Explorer.open(t, browser, host, query, device);
  const api = async (variant, topic) => (await fetch(`${server.url}api/${variant}/${topic}`)).json();
  const ask = (topic) => api("english", topic);

  studyTests(open, ask);
  bookTests(open);
  rulesTests(open, api, context);

  for (const { variant, squares, fen, pieces } of ENDINGS) {
    test(`${variant}: set up an ending, play its line to the end, go back and reload`, async (t) => {
      const explorer = await open(t, `?variant=${variant}`);
      assert.equal(await explorer.page.locator("[data-square]").count(), squares);
      await explorer.setUp(pieces);
      assert.equal(await explorer.fen(), fen);
      assert.equal(await explorer.verdict(), "White wins");

      const options = ["--variant", variant, "--dir", server.folder, "--line", "--json"];
      const { line, dtw } = JSON.parse(execFileSync(process.env.CROWNHEAD, ["probe", fen, ...options]));
      assert.match(await explorer.text("#verdict"), new RegExp(`${dtw} plies`));
      assert.deepEqual(await explorer.page.locator(".line button").allTextContents(), line);
      await explorer.press("To the end of the line");
      await explorer.hurry("ArrowLeft", "ArrowLeft", " ");
      const lastButOne = await explorer.pieces();
      await explorer.press("Play the best move");
      assert.equal(await explorer.verdict(), "White wins");
      assert.match(await explorer.text("#verdict"), /The game is over: Black has no/);

      await explorer.after(explorer.page.goBack());
      assert.deepEqual(await explorer.pieces(), lastButOne);
      await explorer.after(explorer.page.reload());
      assert.deepEqual(await explorer.pieces(), lastButOne);
      assert.match(await explorer.text("#verdict"), /White wins.*1 ply\./s);
    });
  }

  for (const [variant, name, verdict] of [
    ["english", /Third Position/, "Black wins"],
    ["international", /main diagonal/i, "Draw"],
  ]) {
    test(`${variant}: a classic opens from the gallery`, async (t) => {
      const explorer = await open(t, `?variant=${variant}`);
      const card = explorer.page.locator(".classic", { hasText: name }).first();
      assert.match(await card.innerText(), new RegExp(verdict));
      const link = new URLSearchParams(await card.getAttribute("href"));
      await explorer.after(card.click());
      assert.equal(await explorer.fen(), link.get("fen"));
      assert.equal(await explorer.verdict(), verdict);
    });
  }

  test("moves are grouped by result, and First Position is drawn with the defender to move", async (t) => {
    const explorer = await open(t, "");
    assert.match(await explorer.text(".group.win"), /Winning moves.*23-27\s+in 61/is);
    assert.match(await explorer.text(".group.loss"), /Losing moves.*19-16\s+in 2/is);
    assert.equal(await explorer.page.locator(".arrow").count(), 6);
    assert.equal(await explorer.page.locator(".line li").first().getAttribute("data-number"), "1...");
    await explorer.press("Swap colours");
    assert.equal(await explorer.fen(), "B:WK5,21:BK10,K14");
    assert.equal(await explorer.verdict(), "Black wins");
    await explorer.press("Pass the move");
    assert.equal(await explorer.verdict(), "Draw");
  });

  test("a multiple jump is played by its landing squares, by its last square, or by dragging", async (t) => {
    const explorer = await open(t, "?fen=W:W26:B14,22,K32");
    const hopByHop = async () => {
      await explorer.drag(26, 17);
      assert.equal(await explorer.page.locator('[data-on="17"] > .piece.white').count(), 1);
      await explorer.drag(17, 10);
    };
    for (const play of [
      () => explorer.pick(26, 17, 10),
      () => explorer.pick(26, 10),
      () => explorer.drag(26, 10),
      hopByHop,
    ]) {
      await play();
      assert.equal(await explorer.fen(), "B:W10:BK32");
      await explorer.after(explorer.page.goBack());
    }
    await explorer.drag(26, 23);
    assert.equal(await explorer.fen(), "W:W26:B14,22,K32");
  });

  test("two captures with the same ends are told apart", async (t) => {
    const explorer = await open(t, "?fen=W:W26:B14,15,22,23");
    await explorer.pick(26, 10);
    assert.match(await explorer.text("#hint"), /Several captures end on 10/);
    await explorer.pick(19, 10);
    assert.equal(await explorer.fen(), "B:W10:B14,22");
  });

  test("the keyboard alone reaches every square and plays a move", async (t) => {
    const explorer = await open(t, "");
    await explorer.square(19).focus();
    await explorer.keys("Enter", "ArrowUp", "Enter");
    assert.equal(await explorer.fen(), "B:WK15,K23:B12,K28");
    for (const { variant, squares } of ENDINGS) {
      await explorer.visit(`${host.url}?variant=${variant}`);
      const reached = await explorer.page.evaluate(() => {
        const tiles = new Set([document.querySelector('[data-square][tabindex="0"]')]);
        for (const tile of tiles) {
          for (const key of ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"]) {
            tile.focus();
            tile.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
            tiles.add(document.activeElement);
          }
        }
        return tiles.size;
      });
      assert.equal(reached, squares);
    }
  });

  test("the square map shows where First Position turns into a draw, and survives a reload", async (t) => {
    const explorer = await open(t, "");
    await explorer.press("Square map");
    await explorer.pick(12);
    await explorer.after(explorer.page.reload());
    assert.equal(await explorer.page.locator(".mark").count(), 25);
    assert.equal(await explorer.square(4).getAttribute("aria-label"), "4, White wins");
    assert.equal(await explorer.page.locator('.mark[data-on="8"]').textContent(), "=");
    await explorer.pick(8);
    assert.equal(await explorer.fen(), "W:WK19,K23:B8,K28");
    assert.equal(await explorer.verdict(), "Draw");
  });

  test("practice replies with the best defence, and names the move that threw the win away", async (t) => {
    const explorer = await open(t, "");
    await explorer.press("Practise");
    assert.equal(await explorer.page.locator(".arrow, .move").count(), 0);
    await explorer.pick(23, 27);
    await explorer.after(explorer.page.getByText("Black played 28-32").waitFor());
    assert.equal(await explorer.page.locator(".slip").count(), 0);
    await explorer.after(explorer.page.goBack());
    await explorer.pick(19, 24);
    await explorer.after(explorer.page.getByText("Black played 28x19x26").waitFor());
    assert.match(await explorer.text(".side"), /You have lost.*19-24 threw away the win.*23-27 would have kept it/s);
    await explorer.press("Try that move again");
    assert.equal(await explorer.fen(), FIRST_POSITION);
  });

  test("the statistics link to the longest win", async (t) => {
    const explorer = await open(t, "?fen=W:WK1,K2:BK32");
    const link = explorer.page.getByRole("link", { name: /Longest win/ });
    const [length] = /\d+ plies/.exec(await link.innerText());
    assert.ok((await explorer.page.locator(".histogram rect").count()) > 10);
    await explorer.after(link.click());
    assert.match(await explorer.text("#verdict"), new RegExp(`White wins.*${length}`, "s"));
  });

  test("an ending's statistics go as soon as the ending does", { skip: SITE }, async (t) => {
    const explorer = await open(t, "?fen=W:WK1,K2:BK32");
    const link = explorer.page.getByRole("link", { name: /Longest win/ });
    await link.waitFor();
    const held = new Promise((resolve) => void explorer.page.route("**/stats/*", resolve, { times: 1 }));
    await explorer.visit(`${server.url}?fen=${FIRST_POSITION}`);
    const request = await held;
    assert.equal(await link.count(), 0);
    await request.continue();
    assert.match(await link.innerText(), /95 plies/);
  });

  test(
    "on a phone pieces are set up and dragged by touch, and nothing is wider than the screen",
    { skip: FIREFOX },
    async (t) => {
      const explorer = await open(t, "", PHONE);
      await explorer.setUp({ "White man": [1, 22], "Black king": [32] });
      assert.equal(await explorer.fen(), "W:WK1,22:BK32");
      await explorer.page.evaluate(() => scrollTo(0, 0));
      const touch = await explorer.page.context().newCDPSession(explorer.page);
      for (const [type, square] of [
        ["touchStart", 22],
        ["touchMove", 18],
      ]) {
        const { x, y, width } = await explorer.square(square).boundingBox();
        await touch.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + width / 2, y: y + width / 2 }] });
      }
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await explorer.page.waitForURL(/fen=B:WK1,18:BK32/);
      assert.equal(await explorer.page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    },
  );

  test("a FEN is taken in any form, and a bad one is shown as text", async (t) => {
    const explorer = await open(t, "");
    await explorer.enter('[FEN "B:BK28,12:WK23,K19"]');
    assert.equal(await explorer.fen(), "B:WK19,K23:B12,K28");
    await explorer.enter("W:W<i>x</i>:B1");
    assert.match(await explorer.text("#fen-fault"), /<i>/);
    assert.equal((await explorer.pieces()).length, 4);
    assert.equal(await explorer.verdict(), "Draw");
    assert.equal(await explorer.page.locator("i").count(), 0);
    await explorer.enter(FIRST_POSITION);
    assert.equal(await explorer.verdict(), "White wins");
  });

  test("a draw is held to an end, and practice starts again from where it began", async (t) => {
    const start = "W:WK1:BK32";
    const explorer = await open(t, `?fen=${start}&mode=practise`);
    assert.match(await explorer.text("#verdict"), /Hold the draw.*15 moves to go/s);
    for (let moves = 0; (await explorer.verdict()) === "Hold the draw"; moves++) {
      assert.ok(moves < 15);
      const answer = await ask(`view?fen=${await explorer.fen()}`);
      await explorer.answered(...answer.moves[0].move.split(/[-x]/));
    }
    assert.equal(await explorer.verdict(), "You have held the draw");
    for (const name of ["Analyse", "Practise", "Start again"]) await explorer.press(name);
    assert.equal(await explorer.fen(), start);
  });

  test("every mistake in practice gets a remark, and a win has a plus", async (t) => {
    const explorer = await open(t, "?mode=practise&fen=W:WK25,K31:BK3,17");
    const said = [];
    while (said.length < 2) {
      const { wdl, moves } = await ask(`view?fen=${await explorer.fen()}`);
      const worse = moves.find((move) => move.wdl === { win: "draw", draw: "loss" }[wdl]);
      await explorer.answered(...(worse ?? moves[0]).move.split(/[-x]/));
      if (worse) said.push(`${worse.move} threw away the ${wdl}`);
    }
    assert.deepEqual(await explorer.page.locator(".slip b").allTextContents(), said);
    await explorer.enter("W:WK19:B15");
    await explorer.pick(19, 10);
    assert.match(await explorer.text("#verdict > .win"), /^\+\s+You have won/);
  });

  test("set-up explains itself, forgives a near miss, can be undone and outlasts a change of variant", async (t) => {
    const explorer = await open(t, "?fen=W:W22:B&mode=setup");
    assert.equal(await explorer.verdict(), "Black has no pieces");
    assert.ok(await explorer.page.locator("#done").isDisabled());
    await explorer.press("Black man");
    await explorer.pick(30);
    assert.match(await explorer.text("#hint"), /black man is crowned on 30/);
    await explorer.drag(22, 18, 0.7);
    assert.equal(await explorer.fen(), "W:W18:BK30");
    await explorer.drag(18, 28, 1.2);
    assert.equal(await explorer.fen(), "W:W:BK30");
    await explorer.press("Undo");
    await explorer.page.getByLabel("Variant").selectOption("russian");
    await explorer.after(explorer.page.waitForURL(/russian/));
    assert.deepEqual(await explorer.pieces(), ["c1, black king", "d4, white man"]);
  });

  test(
    "a build shows its progress in place of the last analysis, and a failed request can be made again",
    { skip: SITE },
    async (t) => {
      const explorer = await open(t, "");
      const { page } = explorer;
      const building = { material: "KKvKM", positions: 1, total: 4, seconds_left: 3 };
      await page.route("**/api/building", (route) => route.fulfill({ json: { building } }));
      const held = new Promise((resolve) => void page.route("**/view?*", resolve, { times: 1 }));
      await page.locator('[data-move="23-27"]').click();
      await page.getByText("Building tables").waitFor();
      assert.match(await explorer.text("#verdict"), /2 kings against 1 king and 1 man; about 3 seconds left/);
      assert.equal(await page.locator("progress").evaluate((bar) => bar.position), 0.25);
      assert.equal(await page.locator(".move, .arrow").count(), 0);
      await explorer.after((await held).abort());
      assert.equal(await explorer.verdict(), "No answer");
      await explorer.press("Try again");
      assert.match(await explorer.text("#verdict"), /White wins.*60 plies/s);
    },
  );

  test("Back retraces the moves that were played, and keys act on the line however fast they come", async (t) => {
    const explorer = await open(t, "?flip=0");
    const top = async (square) => (await explorer.square(square).boundingBox()).y;
    assert.ok((await top(1)) < (await top(32)));
    await explorer.pick(23, 18);
    await explorer.press("Back");
    await explorer.pick(19, 15, 12, 16);
    await explorer.press("Back");
    await explorer.press("Back");
    assert.equal(await explorer.fen(), FIRST_POSITION);
    assert.ok(await explorer.page.locator("#back").isDisabled());

    await explorer.press("Flip");
    await explorer.keys("Space");
    assert.ok((await top(1)) > (await top(32)));
    await explorer.hurry(...Array(8).fill("ArrowRight"), "ArrowLeft");
    assert.match(await explorer.text("#verdict"), /53 plies/);
    await explorer.page.locator(".move").first().focus();
    await explorer.keys("Enter", "Space");
    assert.match(await explorer.text("#verdict"), /51 plies/);
    const clipped = (lists) => lists.filter((list) => list.scrollHeight > list.clientHeight).length;
    await explorer.visit(`${host.url}?variant=international&fen=${ENDINGS[1].fen}`);
    assert.equal(await explorer.page.locator(".moves, .line").evaluateAll(clipped), 0);
  });

  for (const [way, device] of Object.entries({ upright: PHONE, sideways: PHONE_SIDEWAYS })) {
    test(`a phone held ${way} shows the board, the messages and the palette at once`, async (t) => {
      const explorer = await open(t, "?fen=W:W22:BK32&mode=setup", device);
      await explorer.press("White man");
      await explorer.pick(1);
      for (const part of ["#board", "#verdict", "#hint", ".palette", "#modes :last-child"])
        assert.ok(await explorer.inSight(part), part);
    });
  }

  test("without tables the page gives a command, which makes it answer", { skip: SITE }, async (t) => {
    const strict = await startServer("--no-generate");
    t.after(() => strict.stop());
    const explorer = await Explorer.open(t, browser, strict, "");
    assert.equal(await explorer.verdict(), "Not solved yet");
    assert.equal(await explorer.page.locator(".group.unknown .move").count(), 4);
    assert.equal(await explorer.page.locator(".group.loss .move").count(), 2, "two moves give both kings away");
    const PATH = `${dirname(process.env.CROWNHEAD)}:${process.env.PATH}`;
    const env = { ...process.env, PATH, CROWNHEAD_DIR: strict.folder };
    for (const gained of [/White wins/, /61 plies/]) {
      execFileSync("sh", ["-c", await explorer.text("#notice code")], { env, stdio: "ignore" });
      await explorer.after(explorer.page.reload());
      assert.match(await explorer.text("#verdict"), gained);
      if (gained.test("White wins")) await playsToTheEnd(explorer);
    }
    assert.equal(await explorer.text("#notice"), "");
    await explorer.visit(`${strict.url}?variant=international&fen=B:W21,27,28:BK14,25`);
    assert.match(await explorer.text("#notice code"), /generate KMvMMM /);
  });

  test("without distances neither the best move nor the hint gives a man away", { skip: SITE }, async (t) => {
    const strict = await startServer("--no-generate");
    t.after(() => strict.stop());
    execFileSync(process.env.CROWNHEAD, ["generate", "KKMvM", "--dir", strict.folder], { stdio: "ignore" });
    const explorer = await Explorer.open(t, browser, strict, "?fen=W:WK1,K2,27:B20");
    assert.equal(await explorer.text(".group.win .move >> nth=0"), "27-24", "the first winning move loses the man");
    assert.notEqual(await explorer.text(".line button >> nth=0"), "27-24");
    const arrow = () => explorer.page.locator(".arrow.bold").innerHTML();
    const best = await arrow();
    await explorer.press("Practise");
    await explorer.press("Hint");
    assert.equal(await arrow(), best);
  });
});
