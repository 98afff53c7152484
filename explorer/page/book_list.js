// The games of the open file with their verdicts.

import { getAnnotated, getPages } from "./api.js";
import { changeBook } from "./book_file.js";
import { button, html, refill } from "./dom.js";
import { rulesText } from "./draw_rules.js";
import { ELSEWHERE, goUp } from "./place.js";
import { save } from "./save.js";
import { counted } from "./words.js";

/**
 * @import {GameSummary} from "./api.js"
 * @typedef {Awaited<ReturnType<typeof import("./book_check.js").checkOf>>} BookCheck
 */

const TONES = { agrees: "win", refuted: "loss", unknown: "unknown", invalid: "loss" };

let onlyFaulty = false;
let lastOpened = 0;

/** @type {(game: GameSummary) => string} */
export const titleOf = ({ game, title }) => `${game}. ${title || "Untitled"}`;

/** @param {GameSummary} game */
export function verdictTag({ verdict, whole_game: whole, mistakes }) {
  const [tone, word] = !whole ? [TONES[verdict], verdict] : mistakes ? ["loss", "misplayed"] : ["unknown", "game"];
  return html("small", { class: `tag ${tone}` }, word);
}

/** @type {(game: GameSummary | undefined) => (() => void) | null} */
export const opener = (summary) => {
  if (!summary) return null;
  const { game, variant, draw_rules: under } = summary;
  const fen = summary.usual_fen ?? summary.fen;
  return () => {
    lastOpened = game;
    goUp({ ...ELSEWHERE, game, at: 0, ...(variant && under && fen && { variant, under, fen }) });
  };
};

/** @type {(games: GameSummary[]) => GameSummary[]} those that the list shows */
export const listed = (games) => games.filter(({ faulty }) => faulty || !onlyFaulty);

/** @param {GameSummary} game */
function findingOf({ finding, remarks, mistakes, draw_rules: rules }) {
  const unsure = remarks.filter(({ kind, confirmed }) => kind === "mistake" && !confirmed).length;
  const parts = [
    finding,
    mistakes > 0 && counted(mistakes, "mistake"),
    unsure > 0 && `${unsure} certain only without the counts`,
    rules && rules !== "none" && `judged ${rulesText(rules)}`,
  ];
  return parts.filter(Boolean).join("; ");
}

/** @param {GameSummary[]} games */
function tallyOf(games) {
  const problems = games.filter((game) => !game.whole_game);
  const verdicts = Object.keys(TONES).flatMap((verdict) => {
    const count = problems.filter((game) => game.verdict === verdict).length;
    return count > 0 ? `${count} ${verdict === "agrees" && count > 1 ? "agree" : verdict}` : [];
  });
  const whole = games.length - problems.length;
  const mistakes = games.reduce((sum, game) => sum + game.mistakes, 0);
  const kinds = [...(whole > 0 ? [counted(whole, "whole game")] : []), ...verdicts].join(", ");
  return mistakes > 0 ? `${kinds}; ${counted(mistakes, "mistake")}` : kinds;
}

/** @param {BookCheck} check */
function standing(check) {
  const { book, games, done, total, running, fault } = check;
  const name = html("b", {}, book.name);
  const go = running ? () => check.stop() : () => void check.run();
  return [
    running
      ? html("p", { id: "checking" }, name, `: ${done} of ${total} games checked`)
      : html("p", { id: "tally" }, name, `: ${tallyOf(games)}`, done < total && `; ${total - done} not checked`),
    running && html("progress", { "aria-label": "Games checked", value: done, max: total }),
    fault && html("p", { role: "alert" }, fault),
    done < total && html("p", {}, button({ id: "check" }, go, running ? "Cancel" : "Go on checking")),
  ];
}

/**
 * It fills itself as the check goes on.
 * @param {BookCheck} check
 */
export function bookList(check) {
  const { book, rules } = check;
  const stem = book.name.replace(/\.\w+$/, "");
  const status = html("div", { id: "book-status", tabindex: -1 });
  const list = html("ol", { class: "games", tabindex: -1 });
  const filter = html("input", { id: "only-faulty", type: "checkbox" });
  /** @type {Map<GameSummary, HTMLElement>} a row stays, so that a click on it is not lost */
  const rows = new Map();
  /** @param {GameSummary} game */
  const rowOf = (game) => {
    const words = html("span", {}, html("b", {}, titleOf(game)), html("span", { class: "faint" }, findingOf(game)));
    const attributes = { id: `game-${game.game}`, "aria-current": game.game === lastOpened };
    const row = rows.get(game) ?? html("li", {}, button(attributes, opener(game), words, verdictTag(game)));
    rows.set(game, row);
    return row;
  };
  check.onChange = () => {
    refill(status, ...standing(check));
    const wanted = listed(check.games).map(rowOf);
    if ([...list.children].every((row, nth) => row === wanted[nth])) list.append(...wanted.slice(list.children.length));
    else refill(list, ...wanted);
  };
  filter.checked = onlyFaulty;
  filter.onchange = () => {
    onlyFaulty = filter.checked;
    check.onChange();
  };
  check.onChange();
  /** @type {(kind: string, label: string) => HTMLElement} */
  const pages = (kind, label) =>
    button({ id: `save-${kind}` }, () => save(`${stem}-${kind}.html`, getPages(book, rules, kind, stem)), label);
  const close = () => {
    lastOpened = 0;
    onlyFaulty = false;
    changeBook(null);
  };
  return [
    status,
    html(
      "div",
      { class: "toolbar" },
      button({ id: "save-pdn" }, () => save(`${stem}-annotated.pdn`, getAnnotated(book, rules)), "Save annotated"),
      pages("booklet", "Save booklet"),
      pages("exercises", "Save exercises"),
      button({ id: "close-book" }, close, "Close"),
    ),
    html("label", { class: "switch" }, filter, "Only what is wrong"),
    list,
  ];
}
