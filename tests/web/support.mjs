import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const FIRST_POSITION = "W:WK19,K23:B12,K28";

/** What web/build wrote. */
export const BUILT = process.env.WEB;

/** Runs the native program. */
export const crownhead = (...words) =>
  execFileSync(process.env.CROWNHEAD, words, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

/** It is gone when the tests end. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "crownhead-web-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}
