import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { Explorer, PHONE, startServer } from "./harness.mjs";

const squaresOf = (move) => move.routes[0];
const exerciseAt = (fen, drill, more = "") =>
  `?mode=practise&fen=${fen}&start=${fen}&drill=${drill}&under=official${more}`;
const EASY_WIN = "W:WK18,K22:BK29";

/** The rules, the counts and the exercise as one state, which every mode shares. */
export function rulesTests(open, api, context) {
  const viewOf = async (explorer, variant = "english") => {
    const query = new URL(explorer.page.url()).searchParams;
    const rules = query.get("under") ?? query.get("rules") ?? "auto";
    return api(variant, `view?${new URLSearchParams({ fen: query.get("fen"), draw_rules: rules })}`);
  };
  const choose = (explorer, rules) => explorer.after(explorer.page.getByLabel("Draw rules").selectOption(rules));
  const playOut = async (explorer, variant) => {
    while ((await explorer.verdict()) === "Find the win") {
      const { fen, draw_rules: rules, moves } = await viewOf(explorer, variant);
      const { line } = await api(variant ?? "english", `line?${new URLSearchParams({ fen, draw_rules: rules })}`);
      await explorer.answered(...squaresOf(moves.find(({ move }) => move === line[0])));
    }
  };

  test("a random walk through modes, moves and rules always shows the API's verdict", async (t) => {
    let seed = 20;
    const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const seen = new Set();
    for (const [variant, start] of [
      ["english", "W:WK4,K32:BK30:H66"],
      ["frisian", "W:WK42,47:BK5:+0+242"],
    ]) {
      const explorer = await open(t, `?variant=${variant}&fen=${encodeURIComponent(start)}`);
      const counts = async () => (await explorer.fen()).split(":").filter((field) => /^[HE]/.test(field));
      const keepingCounts = (name) => async () => {
        const before = await counts();
        await explorer.press(name);
        assert.deepEqual(await counts(), before, name);
      };
      const move = async () => {
        const { moves } = await viewOf(explorer, variant);
        await explorer.press("Analyse");
        await (moves.length > 0 ? explorer.pick(...squaresOf(moves[random(moves.length)])) : explorer.enter(start));
      };
      const steps = [
        ...["Analyse", "Solution", "Square map", "Flip", "Swap colours"].map(keepingCounts),
        move,
        move,
        () => explorer.hurry("ArrowRight"),
        () => explorer.hurry("ArrowLeft"),
        () => choose(explorer, ["", "none", "official"][random(3)]),
        () => explorer.enter(start),
      ];
      for (let step = 0; step < 45; step++) {
        await steps[random(steps.length)]();
        const { wdl, fen, draw_rules: rules } = await viewOf(explorer, variant);
        assert.ok(fen, explorer.page.url());
        const expected =
          wdl === "draw" ? "Draw" : (wdl === "win") === fen.startsWith("W") ? "White wins" : "Black wins";
        assert.equal(await explorer.verdict(), expected, explorer.page.url());
        assert.match(
          await explorer.text("#in-force"),
          rules === "none" ? /^Without/ : new RegExp(`^Under the ${rules}`),
        );
        seen.add(`${wdl} ${rules}`);
      }
      await choose(explorer, "");
    }
    assert.ok(seen.size >= 4, [...seen].join());
  });

  test("swapping colours keeps the counts and a king's run, and a barred king says why", async (t) => {
    const explorer = await open(t, "?fen=W:WK4,K32:BK30:H79");
    await explorer.press("Swap colours");
    assert.equal(await explorer.verdict(), "Draw");
    await explorer.visit(`${context.url}?variant=frisian&fen=W:WK42,47:BK5:%2B0%2B342`);
    assert.match(await explorer.text("#counts"), /White's king on 42 has made 3 of 3 moves in a row/);
    await explorer.pick(42);
    assert.match(await explorer.text("#hint"), /The king on 42 has moved 3 times in a row/);
    await explorer.press("Swap colours");
    assert.match(await explorer.text("#counts"), /Black's king on 9 has made 3 of 3/);
    await explorer.enter("W:WK42,K47:BK5");
    assert.match(await explorer.text("#counts"), /^2 kings against 1 king: 7 moves, 7 left/);
  });

  test("the menu of rules is in sight, has only the variant's sets, and is remembered", async (t) => {
    const explorer = await open(t, "?variant=russian&fen=W:WKa1:BKh6", PHONE);
    const { page } = explorer;
    assert.ok(await explorer.inSight("#rules"));
    await choose(explorer, "lidraughts");
    await explorer.after(page.goto(`${context.url}?variant=russian&fen=W:WKa1:BKh6`));
    assert.match(await explorer.text("#in-force"), /lidraughts/);
    assert.match(await page.locator(".classic").first().getAttribute("href"), /rules=lidraughts/);
    await explorer.visit(`${context.url}?variant=english&fen=W:WK1:BK32`);
    assert.equal(await explorer.verdict(), "Draw");
    assert.match(await explorer.text("#hint"), /no lidraughts draw rules for english/);
    assert.doesNotMatch(await explorer.text("#rules"), /lidraughts/);
  });

  test("under rules a slow move is called so, the moves to go keep to the count, and repetition draws", async (t) => {
    const explorer = await open(t, "?mode=practise&fen=W:WK1:BK32:H74");
    assert.match(await explorer.text("#verdict"), /3 moves to go.*3 left/s);
    await explorer.visit(`${context.url}?mode=practise&fen=W:WK4,K32:BK30:H69`);
    const slow = (await viewOf(explorer)).moves.find((move) => move.wdl === "draw" && move.wdl_without_rules === "win");
    await explorer.answered(...squaresOf(slow));
    assert.match(await explorer.text(".slip"), /it was only too slow/);
    await explorer.visit(`${context.url}?rules=official&fen=W:WK14,K15:BK1`);
    for (let round = 0; round < 2; round++) await explorer.pick(15, 19, 1, 5, 19, 15, 5, 1);
    assert.match(await explorer.text("#counts"), /come up 3 times/);
    await explorer.press("Practise");
    assert.match(await explorer.text("#verdict"), /The game is drawn.*three times/s);
  });

  test("an exercise outlasts other rules, T and a look at the analysis, which counts as a hint", async (t) => {
    const explorer = await open(t, exerciseAt(EASY_WIN, "KKvK,win,easy"));
    await choose(explorer, "none");
    assert.match(await explorer.text(".side"), /goes on under the official draw rules.*A mistake or a hint fails/s);
    await explorer.hurry("t");
    assert.match(await explorer.text("#hint"), /cannot be changed/);
    await explorer.press("Solution");
    assert.match(await explorer.text("#hint"), /counts as a hint/);
    await explorer.press("Analyse");
    await explorer.hurry("ArrowRight", "ArrowRight");
    await explorer.press("Practise");
    assert.equal(await explorer.fen(), EASY_WIN);
    assert.match(await explorer.text("#mark"), /Exercise failed/);
    await explorer.enter("W:WK1:BK32");
    assert.match(await explorer.text("#hint"), /You have left the exercise/);
    await explorer.press("Train");
    await explorer.press("Back to the exercise");
    assert.equal(await explorer.fen(), EASY_WIN);
  });

  test("a finished link passes nothing, and a repeated exercise is marked afresh", async (t) => {
    const explorer = await open(t, exerciseAt(EASY_WIN, "KKvK,win,easy").replace(EASY_WIN, "B:WK18,K22:B"));
    assert.equal(await explorer.fen(), EASY_WIN);
    await playOut(explorer);
    assert.equal(await explorer.text("#mark"), "Exercise passed.");
    await explorer.press("Train");
    assert.equal(await explorer.page.locator("#verdict .loss").count(), 0);
    await explorer.press("Practise");
    await explorer.press("Start again");
    assert.match(await explorer.text("#mark"), /A mistake or a hint fails/);
    await explorer.answered(...squaresOf((await viewOf(explorer)).moves.at(-1)));
    assert.match(await explorer.text("#mark"), /Exercise failed/);
    await explorer.press("Train");
    assert.match(await explorer.text("#record"), /1 of 1/);
  });

  test("Train offers only what exists, and a hard Frisian win can be won under the rules shown", async (t) => {
    const explorer = await open(t, "?variant=frisian&fen=W:WK1:BK50&mode=train");
    const { page } = explorer;
    const pick = async (ending) => {
      await page.getByLabel("Ending, with").selectOption(ending);
      await page.locator("#offer", { hasText: "under the official" }).waitFor();
    };
    await pick("KvKK");
    const offers = await api("frisian", "exercises?material=KvKK");
    for (const goal of ["win", "draw"])
      assert.equal(await page.locator(`#goal [value=${goal}]:enabled`).count(), Math.min(offers[goal].length, 1));
    await pick("KKvK");
    await page.getByLabel("Goal").selectOption("win");
    await page.getByLabel("Difficulty").selectOption("hard");
    await explorer.press("Start an exercise");
    await explorer.after(page.waitForURL(/drill/));
    await playOut(explorer, "frisian");
    assert.match(await explorer.text(".side"), /You have won.*official.*Exercise passed/s);
  });

  test("a proof outlasts a flip and a move, and its win can be played out", async (t) => {
    const explorer = await open(t, "?fen=W:WK2,K3,K4,21,25,26,27,28,29,30,31,32:B13");
    await explorer.press("Search for a proof");
    await explorer.page.getByText("Proved by search").waitFor();
    await explorer.press("Flip");
    assert.equal(await explorer.verdict(), "White wins");
    await explorer.press("Play the best move");
    assert.equal(await explorer.verdict(), "White wins");
    await explorer.press("Back");
    await explorer.press("Practise");
    assert.equal(await explorer.verdict(), "Find the win");
    await explorer.press("Analyse");
    for (let ply = 0; !/game is over/.test(await explorer.text("#verdict")); ply++) {
      assert.ok(ply < 60);
      await explorer.hurry("ArrowRight");
      assert.equal(await explorer.verdict(), "White wins");
    }
  });

  test(
    "new tables bring the list of endings and a book's verdicts up to date",
    { skip: process.env.SITE },
    async (t) => {
      const strict = await startServer("--no-generate");
      t.after(() => strict.stop());
      const explorer = await Explorer.open(t, context.browser, strict, "?mode=book&fen=W:WK14,K15:BK1");
      const { page } = explorer;
      await page.getByText("All endings in the folder").click();
      await page.getByLabel("Or paste").fill('[FEN "W:WK14,K15:BK1"] [Result "0-1"] *');
      await explorer.press("Check it");
      assert.equal(await explorer.text("#tally"), "pasted.pdn: 1 unknown");
      execFileSync(process.env.CROWNHEAD, ["generate", "KKvK", "--dir", strict.folder], { stdio: "ignore" });
      await explorer.press("Look again");
      await page.getByText("pasted.pdn: 1 agrees").waitFor();
      await page.locator("#endings").getByRole("link", { name: "2 kings against 1 king", exact: true }).waitFor();
    },
  );

  test("reasons stand beside the moves and in practice, and an ending has rules and heat maps", async (t) => {
    const explorer = await open(t, "");
    const { page } = explorer;
    assert.match(await explorer.text(".group.win .reasons"), /23-26.*: each keeps the opposition/);
    assert.match(await explorer.text(".group.loss .reasons"), /19-16 allows 12x19x26, which takes two kings/);
    await explorer.press("Practise");
    await explorer.answered(23, 26);
    assert.equal(await explorer.text("#praise"), "Your 23-26 keeps the opposition.");
    await explorer.press("Explain this ending");
    assert.match(await explorer.text("#explanation ol"), /If .* it is a draw in .*Example/s);
    await page.locator(".heat-maps img").last().scrollIntoViewIfNeeded();
    await page.waitForFunction(() => document.querySelector(".heat-maps img:last-child").naturalWidth > 0);
  });

  test("Killer, Frysk! and breakthrough can be chosen and are solved", async (t) => {
    const explorer = await open(t, "?variant=international&fen=W:W7:B45");
    for (const [variant, verdict] of [
      ["international-breakthrough", "White wins"],
      ["killer", "Draw"],
      ["frysk", "Draw"],
    ]) {
      await explorer.page.getByLabel("Variant").selectOption(variant);
      await explorer.after(explorer.page.waitForURL(new RegExp(variant)));
      assert.equal(await explorer.verdict(), verdict, variant);
    }
  });
}
