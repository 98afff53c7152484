// A line of moves with its side lines, to click or step through.

import { button, html } from "./dom.js";
import { whyBarred } from "./draw_rules.js";
import { MoveEntry } from "./move_entry.js";
import { go, pastWithThis } from "./place.js";
import { stepButtons } from "./stage.js";

/**
 * @import {Child} from "./dom.js"
 * @import {Place} from "./place.js"
 * @import {Scene, Stage} from "./scene.js"
 *
 * @typedef {object} Twig a move
 * @property {string} text
 * @property {string} number
 * @property {string} fen after it
 * @property {string} kind its class
 * @property {Child[]} notes
 * @property {string} aside told only while the move is the latest
 * @property {Branch[]} others lines in place of it
 *
 * @typedef {{before: Child[], twigs: Twig[], after: Child[]}} Branch
 * @typedef {{fen: string, parent: number, next: number, aside: string}} Stop
 */

export class MoveTree {
  /**
   * @param {string} root the position before the first move
   * @param {Branch} main
   * @param {Partial<Place>} home what the address keeps while the user is in the tree
   */
  constructor(root, main, home) {
    /** @type {Stop[]} the root, then the moves in the order of reading */
    this.stops = [{ fen: root, parent: -1, next: -1, aside: "" }];
    /** @type {HTMLElement[]} */
    this.buttons = [];
    this.home = home;
    this.element = this.#draw(main, 0);
    this.element.classList.add("tree");
  }

  /**
   * @param {number} at
   * @param {string[]} [route]
   * @param {"pushState" | "replaceState"} [how]
   */
  visit(at, route, how) {
    go({ ...this.home, at, fen: this.stops[at]?.fen }, { route }, how);
  }

  /**
   * Null, having moved on, if the board shows another position than the tree's.
   * @param {Scene} scene
   * @param {string} heading
   * @returns {Stage | null}
   */
  stage(scene, heading) {
    const { board, memo, place, view } = scene;
    const { at } = place;
    const here = this.stops[at];
    if (here?.fen !== view.fen) {
      this.visit(here ? at : 0, undefined, "replaceState");
      return null;
    }
    this.buttons[at]?.setAttribute("aria-current", "true");
    /** @type {(to: number) => (() => void) | null} */
    const stepTo = (to) => {
      const route = view.moves.find((move) => move.fen === this.stops[to]?.fen)?.routes[0];
      return to >= 0 && to !== at ? () => this.visit(to, route) : null;
    };
    let end = at;
    for (let next = here.next; next >= 0; next = this.stops[next]?.next ?? -1) end = next;
    const steps = { first: stepTo(0), back: stepTo(here.parent), forward: stepTo(here.next), last: stepTo(end) };
    const hands = new MoveEntry(board, view.moves, {
      trail: memo.route ?? [],
      best: null,
      whyBarred: whyBarred(scene),
      play: ({ fen }, route) => {
        const child = this.stops.findIndex((stop) => stop.parent === at && stop.fen === fen);
        if (child >= 0) this.visit(child, route);
        else go({ fen, mode: "analyse" }, { route, past: pastWithThis() });
      },
    });
    const panel = [
      html("div", { class: "line-head" }, html("h3", {}, heading), stepButtons(steps, "Next move")),
      html("p", { id: "aside", class: "faint" }, here.aside),
      this.stops.length > 1 || this.element.textContent ? this.element : null,
    ].filter(Boolean);
    return { panel, hands, ...steps };
  }

  /**
   * @param {Branch} branch
   * @param {number} parent
   * @returns {HTMLElement}
   */
  #draw({ before, twigs, after }, parent) {
    const parts = [...before];
    for (const { text, number, fen, kind, notes, aside, others } of twigs) {
      const at = this.stops.push({ fen, parent, next: -1, aside }) - 1;
      const stop = this.stops[parent];
      if (stop && stop.next < 0) stop.next = at;
      const label = number && html("span", { class: "faint" }, `${number} `);
      // Tab stops at the first move of each line, and the arrow keys go on from there.
      const attributes = { id: `at-${at}`, class: kind, tabindex: twigs[0]?.fen === fen ? 0 : -1 };
      this.buttons[at] = button(attributes, () => this.visit(at), label, text);
      parts.push(this.buttons[at], ...notes, ...others.map((other) => this.#draw(other, parent)));
      parent = at;
    }
    return html("div", { class: "branch" }, ...parts, ...after);
  }
}

/** @type {(text: string, kind?: string) => HTMLElement} */
export const note = (text, kind = "") => html("span", { class: `note ${kind}` }, ` ${text} `);
