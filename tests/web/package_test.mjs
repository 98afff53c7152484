import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { BUILT, FIRST_POSITION, crownhead, temporaryFolder } from "./support.mjs";

const project = temporaryFolder();
const archive = readdirSync(BUILT).find((name) => name.endsWith(".tgz"));
writeFileSync(join(project, "package.json"), '{"type": "module"}');
execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", join(BUILT, archive)], { cwd: project });
writeFileSync(join(project, "entry.js"), 'export * from "crownhead";');
const { CrownheadError, open } = await import(join(project, "entry.js"));

const refused = (code) => (fault) => fault instanceof CrownheadError && fault.code === code;

for (const [variant, fen] of [
  ["english", FIRST_POSITION],
  ["frisian", "W:WK27,37:BK11"],
  ["turkish", "W:WKa1,Kc3:Bh6"],
]) {
  test(`${variant}: the module writes the program's files, and gives its answers`, async () => {
    const [ours, theirs] = [temporaryFolder(), temporaryFolder()];
    const native = (flag) => JSON.parse(crownhead("probe", fen, flag, "--json", "--variant", variant, "--dir", theirs));
    const tables = await open({ folder: ours });
    assert.deepEqual((await tables.line(fen, { variant })).line, native("--line").line);
    assert.deepEqual(await tables.probe(fen, { variant }), native("--moves"));
    const names = readdirSync(join(ours, variant), { recursive: true });
    assert.ok(names.length >= 6);
    for (const name of names.filter((path) => /\.(wdl|dtw|dtc)$/.test(path))) {
      assert.ok(readFileSync(join(ours, variant, name)).equals(readFileSync(join(theirs, variant, name))), name);
    }
  });
}

test("a folder's tables are read, in the compact form too, and a damaged one is refused", async () => {
  const folder = temporaryFolder();
  crownhead("generate", "--pieces", "4", "--compact", "--dir", folder);
  assert.equal((await (await open({ folder })).probe(FIRST_POSITION, { build: false })).wdl, "win");
  truncateSync(join(folder, "english", "KKvKM.wdl"), 100);
  await assert.rejects((await open({ folder })).probe(FIRST_POSITION), refused("corrupt_table"));
});

test("a model gives the module the values that it gives the program", async () => {
  const folder = temporaryFolder();
  cpSync(new URL("../data/format-3", import.meta.url), folder, { recursive: true });
  const tables = await open({ folder, buildSeconds: 0 });
  for (const [variant, fen] of [
    ["english", "W:WK29,K30:BK1"],
    ["italian", "W:WK29,22:BK1"],
    ["canadian", "W:WK1:BK72"],
  ]) {
    const native = JSON.parse(crownhead("probe", fen, "--moves", "--json", "--variant", variant, "--dir", folder));
    assert.deepEqual(await tables.probe(fen, { variant, build: false }), native);
  }
});

test("draw rules apply, and their tables are kept", async () => {
  const folder = temporaryFolder();
  const told = [];
  const builder = await open({ folder, onProgress: ({ material }) => told.push(material) });
  assert.equal((await builder.probe("W:WK4,K32:BK30:H69", { drawRules: "official" })).wdl, "win");
  assert.ok(told.includes("KvKK") || told.includes("KKvK"));
  const reader = await open({ folder, buildSeconds: 0 });
  assert.equal((await reader.probe("W:WK4,K32:BK30:H70", { drawRules: "official" })).wdl, "draw");
  assert.equal((await reader.probe("W:WK4,K32:BK30:H70")).draw_rules, "official");
  assert.equal((await reader.probe("W:WK4,K32:BK30:H70", { drawRules: "none" })).wdl, "win");
});

test("a book is judged and printed, a proof is found, and each fault has its code", async () => {
  const tables = await open();
  const body = '[Event "Дамка"] [FEN "W:WK14,K15:BK1"] *';
  const booklet = await tables.fetch("api/english/book/booklet", { method: "POST", body });
  assert.match(await booklet.text(), /Дамка.*White to play and win/s);
  const proof = await tables.fetch("api/english?prove=9.5&build=false&fen=W:W26,29,30,31,32:B14,22");
  assert.equal((await proof.json()).wdl, "win");
  await assert.rejects(tables.probe("W:W99:B1"), refused("illegal_position"));
  await assert.rejects(tables.probe(FIRST_POSITION, { variant: "chess" }), refused("unknown_variant"));
  await assert.rejects(tables.line(FIRST_POSITION, { build: false }), refused("tables_missing"));
  await assert.rejects(open({ buildSeconds: -1 }), RangeError);
  tables.close();
  await assert.rejects(tables.probe(FIRST_POSITION), /closed/);
});

test("the types take right use and refuse wrong use", () => {
  const lines = [
    'import { open, type Outcome } from "crownhead";',
    'export const outcome: Outcome = (await (await open()).probe("W:WK1:BK32", { variant: "pool" })).wdl;',
    "// @ts-expect-error",
    "await (await open()).probe(1);",
  ];
  writeFileSync(join(project, "use.ts"), lines.join("\n"));
  const options = "--noEmit --strict --skipDefaultLibCheck --module nodenext --target es2022".split(" ");
  assert.equal(execFileSync("tsc", [...options, "use.ts"], { cwd: project, encoding: "utf8" }), "");
});
