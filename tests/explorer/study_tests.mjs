import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { FIREFOX, PHONE } from "./harness.mjs";

const BOOK = `[Event "<img src=x> First"] [FEN "W:WK19,K23:B12,K28"] [Result "0-1"]
1. 23-27 {<b>quiet</b>} (1. 19-24 28x19x26) 28-32 0-1

[Event "Cooked"] [FEN "W:WK1:BK32"] [Result "0-1"] 0-1

[Event "Ð"] [GameType "25"] [FEN "W:WKa1,Kc1:BKh6"] [Result "1/2-1/2"] *

[Event "Broken"] [FEN "W:W99:B1"] *
`;

/** PDN files, solutions, training and the list of endings. */
export function studyTests(open, ask) {
  test("a PDN file is listed, stepped through, practised and saved, and its text stays text", async (t) => {
    const explorer = await open(t, "?mode=book");
    const { page } = explorer;
    await page.getByLabel("Or paste").fill(" ");
    await explorer.press("Check it");
    await page.getByText("There is no PDN game").waitFor();
    await page.getByLabel("Its script").selectOption("windows-1251");
    const file = { name: "club.pdn", mimeType: "text/plain", buffer: Buffer.from(BOOK, "latin1") };
    await page.getByLabel("Open a PDN file").setInputFiles(file);
    assert.equal(await explorer.text("#tally"), "club.pdn: 2 agree, 1 refuted, 1 invalid; 1 mistake");
    assert.match(await explorer.text(".games"), /1\. <img src=x> First.*1 mistake.*it is a draw.*3\. Р/s);

    const saved = async (name) => {
      // Playwright hears nothing of a download in Firefox, so the file is caught on its way out.
      if (FIREFOX) {
        const catchFile = () =>
          void (window.caught = new Promise((resolve) => {
            const usual = URL.createObjectURL;
            URL.createObjectURL = (blob) => {
              if (new Error().stack.includes("save.js")) resolve(blob.text());
              return usual(blob);
            };
          }));
        await page.evaluate(catchFile);
        await explorer.press(name);
        return page.evaluate(() => window.caught);
      }
      const [download] = await Promise.all([page.waitForEvent("download"), explorer.press(name)]);
      return readFile(await download.path(), "utf8");
    };
    assert.match(await saved("Save annotated"), /19-24\?\?\s\{crownhead: turns a win into a loss/);
    const booklet = await saved("Save booklet");
    assert.match(booklet, /<h1>club<\/h1>.*&#60;img src=x&#62; First.*White to play and win.*Corrections/s);
    assert.doesNotMatch(booklet, /<img|<b>quiet/);
    assert.match(await saved("Save exercises"), /<h1>club<\/h1>.*0 exercises/s);
    assert.match(await saved("SVG"), /^<svg/);

    await explorer.after(page.locator("#game-1").click());
    assert.match(await explorer.text(".tree"), /23-27\s+<b>quiet<\/b>.*19-24\?\s+Turns a win into a loss/s);
    await explorer.hurry("ArrowRight", "ArrowRight");
    assert.equal(await explorer.fen(), "W:WK19,K27:B12,K32");
    await explorer.after(page.locator(".mistake").click());
    await explorer.after(page.reload());
    assert.equal(await explorer.verdict(), "Black wins");
    await explorer.press("Back");
    await explorer.press("Practise from here");
    assert.equal(await explorer.verdict(), "Find the win");
    await explorer.press("PDN file");
    await explorer.press("Next");
    await explorer.press("Next");
    assert.deepEqual(await explorer.pieces(), ["a1, white king", "c1, white king", "h6, black king"]);
    await explorer.press("Next");
    assert.match(await explorer.text("#game"), /Broken\s+invalid.*99/s);
    await explorer.press("All games");
    await explorer.press("Close");
  });

  test("a long file is judged in turns, under the chosen rules, and a game is shown under its own", async (t) => {
    const explorer = await open(t, "?mode=book");
    const { page } = explorer;
    const late = '[FEN "W:WK4,K32:BK30:H78"] [Result "0-1"] 1. 4-8 0-1\n';
    await page.getByLabel("Or paste").fill(late.repeat(21));
    await explorer.press("Check it");
    assert.equal(await explorer.text("#tally"), "pasted.pdn: 21 refuted");
    await explorer.after(page.locator("#game-21").click());
    await explorer.hurry("ArrowRight");
    assert.equal(await explorer.text("#counts"), "Without a capture or a man's move: 40 moves, 1 left.");
    await explorer.after(page.getByLabel("Draw rules").selectOption("none"));
    assert.equal(await explorer.text("#tally"), "pasted.pdn: 21 agree");
    await explorer.press("Close");
  });

  test("a solution is a tree to click and step through, which outlasts a reload", async (t) => {
    const explorer = await open(t, "");
    const { page } = explorer;
    await explorer.press("Solution");
    const { moves } = await ask("solution?fen=W:WK19,K23:B12,K28");
    assert.match(await explorer.text("#panel"), /White to play and win.*1\.\.\. 23-27\s*2\. 28-32.*23-18!/is);
    assert.equal(await page.locator(".tree > button").count(), moves.length);
    await explorer.hurry("ArrowRight", " ");
    assert.equal(await explorer.fen(), moves[1].fen);

    const tried = moves.findIndex((move) => move.tries.length > 0);
    const [wrong, refutation] = moves[tried].tries[0].moves;
    await explorer.after(page.locator(".mistake").first().click());
    await explorer.after(page.reload());
    assert.equal(await explorer.verdict(), "Draw");
    assert.equal(
      await explorer.text("#aside"),
      `${wrong.move} is a try: it has one refutation. It ${wrong.reasons[0].text}.`,
    );
    await explorer.pick(...refutation.move.split(/[-x]/));
    assert.match(await explorer.text('.tree [aria-current="true"]'), new RegExp(`${refutation.move}!`));
    await explorer.hurry("ArrowLeft", "ArrowLeft");
    assert.equal(await explorer.fen(), moves[tried - 1].fen);
    await explorer.press("To the end of the line");
    assert.equal(await explorer.fen(), moves.at(-1).fen);

    await explorer.enter("W:W19-32:B1-12");
    await explorer.press("Solution");
    assert.equal(await explorer.text("#task"), "A solution needs the tables of this ending.");
  });

  test("on a phone the board stays in sight far down a solution", async (t) => {
    const explorer = await open(t, "?mode=solution", PHONE);
    await explorer.after(explorer.page.locator(".tree > button").last()[explorer.gesture]());
    assert.ok(await explorer.inSight("#board"));
    assert.ok(await explorer.inSight('.tree [aria-current="true"]'));
  });

  test("draw rules show their counts, take a win away and end the game", async (t) => {
    const explorer = await open(t, "?fen=W:WK14,K15:BK1");
    await explorer.after(explorer.page.getByLabel("Draw rules").selectOption("official"));
    assert.match(await explorer.text("#verdict"), /White wins.*40 moves, 40 left/s);
    await explorer.hurry("ArrowRight", "ArrowRight");
    assert.match(await explorer.text("#counts"), /40 moves, 39 left/);
    await explorer.enter("W:WK14,K15:BK1:H79");
    assert.match(await explorer.text("#verdict"), /Draw.*White would win but for the quiet count.*1 left/s);
    assert.match(await explorer.text(".group.draw"), /14-10\s+only too slow/);
    await explorer.pick(14, 10);
    assert.match(await explorer.text("#verdict"), /The game is over: a count has run out/);
    await explorer.after(explorer.page.getByLabel("Draw rules").selectOption("none"));
    assert.equal(await explorer.verdict(), "White wins");
    assert.match(await explorer.text("#in-force"), /^Without draw rules/);
  });

  test("unasked, Frisian and a FEN with a count are under the official rules, in every mode and past a capture", async (t) => {
    const explorer = await open(t, "?variant=frisian&fen=W:WK42,K47:BK5");
    assert.match(await explorer.text("#verdict"), /Draw.*White would win but for the.*Under the official draw rules/s);
    await explorer.visit(new URL("?variant=english&fen=W:WK4,K32:BK30:H79", explorer.page.url()).href);
    await explorer.press("Solution");
    assert.match(await explorer.text("#panel"), /Drawn by the quiet count/);
    await explorer.press("Square map");
    await explorer.pick(30);
    assert.equal(await explorer.square(29).getAttribute("aria-label"), "29, Draw");
    await explorer.pick(29);
    assert.equal(await explorer.fen(), "W:WK4,K32:BK29:H79");
    await explorer.press("Analyse");
    await explorer.enter("W:WK19,K32:BK1,K15:H5");
    await explorer.pick(19, 10);
    assert.match(await explorer.text("#counts"), /40 moves, 40 left/);
    await explorer.enter("W:WK4,K32:BK30");
    assert.match(await explorer.text("#in-force"), /^Without draw rules/);
  });

  test("a proof announces no win that the counts take away", async (t) => {
    const explorer = await open(t, "");
    await explorer.enter("W:WK1,K2,K3,K4,K5,K6,K7,K8,K9,K10,K11:BK32:H79");
    await explorer.press("Search for a proof");
    await explorer.page.getByText("Proved by search").waitFor();
    assert.match(await explorer.text("#verdict"), /Draw.*Under the official draw rules/s);
  });

  test("beyond the tables a proof decides a shot, and one that is stopped keeps its guess apart", async (t) => {
    const explorer = await open(t, "");
    const { page } = explorer;
    await explorer.enter("W:WK2,K3,K4,21,25,26,27,28,29,30,31,32:B13");
    assert.equal(await explorer.verdict(), "Beyond the tables");
    await explorer.press("Search for a proof");
    await page.getByText("Proved by search").waitFor();
    assert.equal(await explorer.verdict(), "White wins");
    assert.match(await explorer.text("#proved"), /After \d+-\d+: White wins/);

    await explorer.enter("B:W21,22,23,24,25,26,27,28,29,30:B3,4,5,6,7,8,9,10,11,12");
    await explorer.press("Search for a proof");
    assert.match(await explorer.text("#guessed"), /\d+-\d+ looks best/);
    await explorer.press("Stop");
    assert.match(await explorer.text("#proof"), /Go on searching.*Proved\s+Nothing yet/is);
    assert.equal(await page.locator("progress").count(), 0);
    assert.equal(await explorer.verdict(), "Beyond the tables");
  });

  test("training sets exercises of the chosen kind, and keeps their results", async (t) => {
    const explorer = await open(t, "?mode=train");
    const begin = async (name) => {
      const before = await explorer.fen();
      await explorer.press(name);
      await explorer.after(explorer.page.waitForURL((url) => url.searchParams.get("fen") !== before));
    };
    await explorer.page.evaluate(() => {
      let seed = 0;
      Math.random = () => ++seed / 100;
    });
    await explorer.page.getByLabel("Ending, with").selectOption("KKvK");
    await explorer.page.locator("#start:enabled").waitFor();
    await begin("Start an exercise");
    assert.match(await explorer.fen(), /^W:WK\d+,K\d+:BK\d+$/);
    while ((await explorer.verdict()) === "Find the win") {
      const { dtw, moves } = await ask(`view?fen=${await explorer.fen()}`);
      assert.ok(dtw <= 11);
      await explorer.answered(...moves[0].routes[0]);
    }
    assert.equal(await explorer.text("#mark"), "Exercise passed.");
    await begin("Next exercise");
    await explorer.press("Hint");
    await explorer.after(explorer.page.goto(explorer.page.url().replace("practise", "train")));
    assert.match(await explorer.text("#record"), /2 kings against 1 king: win, easy\s+1 of 2/);
  });

  test("the folder's endings are listed with their shares, each a link to its longest win", async (t) => {
    const explorer = await open(t, "");
    await explorer.page.getByText("All endings in the folder").click();
    const name = "2 kings against 1 king";
    const link = explorer.page.locator("#endings").getByRole("link", { name, exact: true });
    const { wins, draws, losses, longest_win: longest } = await ask("stats/KKvK");
    const share = ((100 * wins) / (wins + draws + losses)).toFixed(1);
    assert.match(await link.locator("../..").innerText(), new RegExp(`${name}\\s+${share}%.*${longest} plies`, "s"));
    await explorer.after(link.click());
    assert.match(await explorer.text("#verdict"), new RegExp(`White wins.*${longest} plies`, "s"));
  });
}
