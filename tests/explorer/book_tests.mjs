import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE } from "./harness.mjs";

const SOUND = '[Event "Sound"] [FEN "W:WK14,K15:BK1"] [Result "0-1"] *\n';
const COOKED = '[Event "Cooked"] [FEN "W:WK1:BK32"] [Result "0-1"] *\n';
const SLIP = '[Event "Slip"] [FEN "W:WK23:BK14"] [Result "1/2-1/2"] 1... 23-18 *\n';

async function check(explorer, text) {
  const file = { name: "club.pdn", mimeType: "text/plain", buffer: Buffer.from(text) };
  await explorer.page.getByLabel("Open a PDN file").setInputFiles(file);
}

/** Working through a PDN file. */
export function bookTests(open) {
  const openBook = async (t, device) => {
    const explorer = await open(t, "?mode=book", device);
    if (await explorer.page.locator("#close-book").count()) await explorer.press("Close");
    return explorer;
  };

  test("a Russian file on the English page is read as Russian, or as the variant that is then chosen", async (t) => {
    const explorer = await openBook(t);
    const { page } = explorer;
    await check(explorer, '[Event "A"] [Result "1-0"] 1. c3-d4 f6-e5 2. d4:f6 g7:e5 1-0\n\n'.repeat(2));
    await explorer.after(page.getByText("club.pdn: 2 whole games").waitFor());
    assert.equal(await page.getByLabel("Variant").inputValue(), "russian");
    await page.getByLabel("Variant").selectOption("international");
    await explorer.after(page.getByText("club.pdn: 2 invalid").waitFor());
    assert.match(await explorer.text(".games"), /try reading it as russian/);
    await explorer.press("Close");
  });

  test("what is wrong can be listed alone, leads to its correction and back, and is set as a task", async (t) => {
    const explorer = await openBook(t);
    const { page } = explorer;
    await check(explorer, `${SOUND.repeat(20)}${COOKED}${SOUND}${SLIP}[Event "Broken"] [FEN "W:W99:B1"] *`);
    assert.equal(await explorer.text("#tally"), "club.pdn: 22 agree, 1 refuted, 1 invalid; 1 mistake");
    await explorer.after(page.locator("#game-21").click());
    await explorer.press("Show the correction");
    assert.match(await explorer.text("#panel"), /to play.* draw/is);
    await explorer.press("PDN file");
    assert.match(await explorer.text("#game"), /21\. Cooked/);
    await explorer.press("All games");
    assert.ok(await explorer.inSight("#game-21"));
    await page.getByLabel("Only what is wrong").check();
    assert.deepEqual(await page.locator(".games b").allTextContents(), ["21. Cooked", "23. Slip", "24. Broken"]);
    await explorer.after(page.locator("#game-24").click());
    assert.equal(await explorer.verdict(), "No position");
    assert.deepEqual(await explorer.pieces(), []);
    await explorer.press("Previous");
    await explorer.press("Do better than 23-18");
    assert.equal(await explorer.verdict(), "Hold the draw");
    await explorer.press("PDN file");
    await explorer.press("All games");
    await explorer.press("Close");
  });

  test("a file of over 256 KiB shows its progress, lets a position be asked meanwhile, and can be cancelled", async (t) => {
    const explorer = await openBook(t);
    const { page } = explorer;
    await check(explorer, SOUND.repeat(6000));
    assert.match(await explorer.text("#checking"), /club\.pdn: \d+ of 6000 games checked/);
    await explorer.press("Analyse");
    assert.equal(await explorer.verdict(), "White wins");
    await explorer.press("PDN file");
    await explorer.after(page.getByRole("button", { name: "Cancel" }).dispatchEvent("click"));
    assert.match(await explorer.text("#tally"), /\d+ agree; \d+ not checked/);
    await explorer.press("Close");
  });

  test("a phone has the error, the steps, the current move and its note in sight", async (t) => {
    const explorer = await openBook(t, PHONE);
    await explorer.page.getByLabel("Or paste").fill(" ");
    await explorer.press("Check it");
    await explorer.page.getByText("There is no PDN game").waitFor();
    assert.ok(await explorer.inSight("#hint"));
    await check(explorer, SLIP);
    await explorer.after(explorer.page.locator("#game-1")[explorer.gesture]());
    assert.ok(await explorer.inSight("#forward"));
    await explorer.press("All games");
    await explorer.press("Close");
    await explorer.enter("W:WK19,K23:B12,K28");
    await explorer.press("Solution");
    await explorer.hurry(...Array(21).fill("ArrowRight"));
    assert.match(await explorer.text("#aside"), /32-27 is the only move/);
    for (const part of ["#board", "#forward", "#aside", '.tree [aria-current="true"]'])
      assert.ok(await explorer.inSight(part), part);
  });
}
