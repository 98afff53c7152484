import { getGame } from "./api.js";
import { checkOf } from "./book_check.js";
import { bookForm, openBook } from "./book_file.js";
import { bookList, listed, opener, titleOf, verdictTag } from "./book_list.js";
import { button, html } from "./dom.js";
import { MoveTree, note } from "./move_tree.js";
import { ELSEWHERE, go, goUp } from "./place.js";
import { fromFen, opponent } from "./position.js";
import { announce } from "./verdict.js";
import { capital } from "./words.js";

/**
 * @import {Game, GameLine, GameSummary} from "./api.js"
 * @import {Branch} from "./move_tree.js"
 * @import {Scene, Stage} from "./scene.js"
 */

/** @type {WeakMap<GameSummary, Game>} each is fetched once, since the whole file goes with the question */
const fetched = new WeakMap();

/**
 * A button for each mistake of the main line, which sets the position before it as a task.
 * @param {string} root
 * @param {GameLine} main
 */
function mistakeTasks(root, { moves }) {
  const tasks = moves.flatMap(({ remark, move }, ply) => {
    const fen = moves[ply - 1]?.fen ?? root;
    const memo = { note: `In the game, ${move} was a mistake. Find a better move.` };
    const set = () => go({ mode: "practise", fen, side: fromFen(fen).toMove }, memo);
    return remark?.kind === "mistake" ? button({}, set, `Do better than ${move}`) : [];
  });
  return tasks.length > 0 && html("div", { class: "toolbar" }, ...tasks);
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
  const check = await scene.watched(checkOf(file, place.rules));
  if (place.game === 0 || place.game > check.total) {
    if (variant.name === file.variant) check.catchUp(view.tables);
    return { panel: bookList(check), hands: null };
  }

  // The check may not have come as far as this game.
  const summary = check.games[place.game - 1];
  const game = (summary && fetched.get(summary)) ?? (await scene.watched(getGame(file, place.rules, place.game)));
  if (summary) fetched.set(summary, game);
  if (!scene.current()) return null;
  const home = { ...ELSEWHERE, game: game.game, variant: game.variant ?? variant.name, under: game.draw_rules ?? "" };
  const root = game.usual_fen ?? game.fen;
  const moves = game.main && root ? new MoveTree(root, branchOf(game.main), home).stage(scene, "Moves") : undefined;
  if (moves === null) return null;
  if (!moves) {
    scene.board.show(fromFen(""));
    announce(null, "No position", "This game cannot be read.");
  }
  const others = listed(check.games);
  const correct = root && game.verdict === "refuted" && (() => goUp({ mode: "solution", fen: root, at: 0 }));
  const side = view.wdl === "loss" ? opponent(position.toMove) : position.toMove;
  const canPlay = moves && view.wdl && view.moves.length > 0;
  const head = [
    html(
      "div",
      { class: "toolbar" },
      button({ id: "all-games" }, () => go({ game: 0, at: 0 }), "All games"),
      button({ id: "previous-game" }, opener(others.filter((other) => other.game < game.game).at(-1)), "Previous"),
      button({ id: "next-game" }, opener(others.find((other) => other.game > game.game)), "Next"),
      button(
        { id: "try-it", class: "primary" },
        canPlay ? () => goUp({ mode: "practise", side, start: "" }) : null,
        "Practise from here",
      ),
    ),
    html("p", { id: "game" }, html("b", {}, titleOf(game)), " ", verdictTag(game), ` ${capital(game.finding)}.`),
    correct && html("p", {}, button({ id: "correction" }, correct, "Show the correction")),
    root && game.main && mistakeTasks(root, game.main),
  ];
  const notes = game.notes.map((text) => html("p", { class: "faint" }, `${capital(text)}.`));
  // The steps come first, so that a phone has them beside the board.
  const [steps, ...tree] = moves?.panel ?? [];
  return { hands: null, ...moves, panel: [steps, ...head, ...tree, ...notes] };
}
