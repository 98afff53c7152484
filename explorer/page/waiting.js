import { getBuilding } from "./api.js";
import { html } from "./dom.js";
import { announce } from "./verdict.js";
import { duration, materialName } from "./words.js";

/** An answer that comes sooner replaces the last one without a flicker. */
const PATIENCE_MILLISECONDS = 300;

/**
 * Awaits an answer. If it is slow, the verdict's place shows what the server is doing.
 * @template T
 * @param {Promise<T>} answer
 * @param {() => boolean} current
 * @param {() => void} clear takes away whatever is about the last position
 */
export async function watched(answer, current, clear) {
  let pending = true;
  const wanted = () => pending && current();
  const report = async () => {
    const { building } = await getBuilding().catch(() => ({ building: null }));
    if (!wanted()) return;
    timer = setTimeout(report, PATIENCE_MILLISECONDS);
    if (!building) return;
    const { material, positions, total, seconds_left: left } = building;
    const bar = html("progress", { "aria-label": "Tables built", value: positions, max: total });
    announce(null, "Building tables", `${materialName(material)}${left ? `; about ${duration(left)} left` : ""}.`, bar);
  };
  let timer = setTimeout(() => {
    if (!wanted()) return;
    clear();
    announce(null, "Working…", "", html("progress", { "aria-label": "Working" }));
    void report();
  }, PATIENCE_MILLISECONDS);
  try {
    return await answer;
  } finally {
    pending = false;
    clearTimeout(timer);
  }
}
