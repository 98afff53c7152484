// The judging of the open file. It goes a few games at a time, so that it can be watched and stopped.

import { getGames } from "./api.js";
import { messageOf } from "./verdict.js";

/** @import {Book, GameSummary} from "./api.js" */

/** Games beyond the tables are searched, so a turn of many would be a long wait. */
const GAMES_A_TURN = 5;

class BookCheck {
  /** @type {GameSummary[]} */
  games = [];
  total = 0;
  /** How many games have been judged with the tables that there are. */
  done = 0;
  /** How many tables the variant had at the latest turn. */
  tables = 0;
  fault = "";
  onChange = () => {};
  /** @type {AbortController | null} */
  #running = null;

  /**
   * @param {Book} book
   * @param {string} rules
   */
  constructor(book, rules) {
    this.book = book;
    this.rules = rules;
  }

  get running() {
    return this.#running !== null;
  }

  /** @param {AbortSignal} [signal] */
  async turn(signal) {
    const { games, total, tables } = await getGames(this.book, this.rules, this.done, GAMES_A_TURN, signal);
    this.games.splice(this.done, games.length, ...games);
    this.done += games.length;
    this.total = total;
    this.tables = tables;
  }

  async run() {
    if (this.#running) return;
    const { signal } = (this.#running = new AbortController());
    this.fault = "";
    try {
      while (this.done < this.total) {
        this.onChange();
        await this.turn(signal);
      }
    } catch (failure) {
      if (signal.aborted) return;
      this.fault = messageOf(failure);
    }
    this.stop();
  }

  stop() {
    this.#running?.abort();
    this.#running = null;
    this.onChange();
  }

  /**
   * Judges again from the first game that more tables might decide.
   * @param {number} tables how many there are now
   */
  catchUp(tables) {
    const open = this.games.findIndex(({ verdict }) => verdict === "unknown");
    if (this.running || this.done < this.total || tables <= this.tables || open < 0) return;
    this.done = open;
    void this.run();
  }
}

/** @type {BookCheck | null} */
let latest = null;

/**
 * The one check of that file under those rules. It has had its first turn, and goes on by itself.
 * @param {Book} book
 * @param {string} rules
 */
export async function checkOf(book, rules) {
  if (latest?.book === book && latest.rules === rules) return latest;
  const check = new BookCheck(book, rules);
  await check.turn();
  dropCheck();
  latest = check;
  void check.run();
  return check;
}

export function dropCheck() {
  latest?.stop();
  latest = null;
}
