import { getAnnotated, getBook, getBooklet, getGame } from "./api.js";
import { bookForm, changeBook, openBook } from "./book_file.js";
import { button, html } from "./dom.js";
import { rulesText } from "./draw_rules.js";
import { MoveTree, note } from "./move_tree.js";
import { go, goUp } from "./place.js";
import { opponent } from "./position.js";
import { save } from "./save.js";
import { capital, counted } from "./words.js";

/**
 * @import {Book, GameLine, GameSummary} from "./api.js"
 * @import {Branch} from "./move_tree.js"
 * @import {Scene, Stage} from "./scene.js"
 */

const TONES = { agrees: "win", refuted: "loss", unknown: "unknown", invalid: "loss" };

/** @type {(game: GameSummary) => string} */
const titleOf = ({ game, title }) => `${game}. ${title || "Untitled"}`;

/** @type {(game: GameSummary) => HTMLElement} */
const verdictTag = ({ verdict }) => html("small", { class: `tag ${TONES[verdict]}` }, verdict);

/** @type {(game: GameSummary | undefined) => (() => void) | null} */
const opener = (summary) => {
  if (!summary) return null;
  const { game, variant, draw_rules: under } = summary;
  const fen = summary.usual_fen ?? summary.fen;
  return () => goUp({ game, at: 0, ...(variant && under && fen && { variant, under, fen }) });
};

/** @param {GameSummary} game */
function findingOf({ finding, remarks, draw_rules: rules }) {
  const mistakes = remarks.filter(({ kind }) => kind === "mistake");
  const unsure = mistakes.filter(({ confirmed }) => !confirmed).length;
  const parts = [
    finding,
    mistakes.length > 0 && counted(mistakes.length, "mistake"),
    unsure > 0 && `${unsure} certain only without the counts`,
    rules && rules !== "none" && `judged ${rulesText(rules)}`,
  ];
  return parts.filter(Boolean).join("; ");
}

/**
 * @param {Book} file
 * @param {string} rules
 * @param {GameSummary[]} games
 */
function contents(file, rules, games) {
  const tally = Object.keys(TONES).flatMap((verdict) => {
    const count = games.filter((game) => game.verdict === verdict).length;
    return count > 0 ? `${count} ${verdict === "agrees" && count > 1 ? "agree" : verdict}` : [];
  });
  const stem = file.name.replace(/\.\w+$/, "");
  const rows = games.map((game) => {
    const words = html("span", {}, html("b", {}, titleOf(game)), html("span", { class: "faint" }, findingOf(game)));
    return html("li", {}, button({ id: `game-${game.game}` }, opener(game), words, verdictTag(game)));
  });
  return [
    html("p", { id: "tally" }, html("b", {}, file.name), `: ${tally.join(", ")}`),
    html(
      "div",
      { class: "toolbar" },
      button({ id: "save-pdn" }, () => save(`${stem}-annotated.pdn`, getAnnotated(file, rules)), "Save annotated"),
      button({ id: "save-booklet" }, () => save(`${stem}-booklet.html`, getBooklet(file, rules, stem)), "Save booklet"),
      button({ id: "close-book" }, () => changeBook(null), "Close"),
    ),
    html("ol", { class: "games" }, ...rows),
  ];
}

/**
 * @param {GameLine} line
 * @returns {Branch}
 */
function branchOf({ comments, moves }) {
  const twigs = moves.map(({ move, fen, number, strength, comments: said, remark, variations }) => {
    const wrong = remark?.kind === "mistake";
    const tone = remark?.confirmed ? "loss" : "unknown";
    return {
      text: (move ?? "Set-up") + (wrong ? "?" : remark?.kind === "only_move" ? "!" : strength),
      number,
      fen,
      kind: wrong ? `mistake ${tone}` : "",
      notes: [wrong && note(`${capital(remark.text)}.`, tone), ...said.map((text) => note(text))],
      aside: remark && !wrong ? `${move}${remark.kind === "only_move" ? " is" : ""} ${remark.text}.` : "",
      others: variations.map(branchOf),
    };
  });
  return { before: comments.map((text) => note(text)), twigs, after: [] };
}

/**
 * The games of a PDN file with their verdicts, or one of them move by move.
 * @param {Scene} scene
 * @returns {Promise<Stage | null>}
 */
export async function book(scene) {
  const { place, position, variant, view } = scene;
  const file = openBook();
  if (!file) return { panel: bookForm(variant.name), hands: null };
  const games = await scene.watched(getBook(file, place.rules));
  if (!games[place.game - 1]) return { panel: contents(file, place.rules, games), hands: null };

  const game = await scene.watched(getGame(file, place.rules, place.game));
  if (!scene.current()) return null;
  const home = { game: game.game, variant: game.variant ?? variant.name, under: game.draw_rules ?? "" };
  const root = game.usual_fen ?? game.fen;
  const moves = game.main && root ? new MoveTree(root, branchOf(game.main), home).stage(scene, "Moves") : undefined;
  if (moves === null) return null;
  const side = view.wdl === "loss" ? opponent(position.toMove) : position.toMove;
  const canPlay = moves && view.wdl && view.moves.length > 0;
  const head = [
    html(
      "div",
      { class: "toolbar" },
      button({ id: "all-games" }, () => go({ game: 0, at: 0 }), "All games"),
      button({ id: "previous-game" }, opener(games[game.game - 2]), "Previous"),
      button({ id: "next-game" }, opener(games[game.game]), "Next"),
      button(
        { id: "try-it", class: "primary" },
        canPlay ? () => goUp({ mode: "practise", side, start: "" }) : null,
        "Practise from here",
      ),
    ),
    html("p", { id: "game" }, html("b", {}, titleOf(game)), " ", verdictTag(game), ` ${capital(game.finding)}.`),
  ];
  const notes = game.notes.map((text) => html("p", { class: "faint" }, `${capital(text)}.`));
  return { hands: null, ...moves, panel: [...head, ...(moves?.panel ?? []), ...notes] };
}
