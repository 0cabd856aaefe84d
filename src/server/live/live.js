// Shows a running match or tournament. It asks how things stand a few times a second.

/** @import { Position, Side } from "./model.js" */

import { Board } from "./board/board.js";
import { Hand } from "./board/hand.js";
import { clockText } from "./board/time.js";
import { find, html, redraw, setText } from "./dom.js";

/**
 * @typedef {object} Seat
 * @property {string} name
 * @property {number | null} milliseconds
 * @property {boolean} running whether its clock is
 * @property {boolean} thinking
 * @property {string | null} score from its own side, with the depth
 */

/**
 * @typedef {object} Game
 * @property {number} number
 * @property {Seat} white
 * @property {Seat} black
 * @property {Pick<Position, "placing" | "board" | "hands" | "last" | "check">} diagram
 * @property {string} moves
 * @property {string | null} ending
 */

/** @typedef {[title: string, cells: {head: string[], rows: string[][]}]} Table */

/**
 * @typedef {object} State
 * @property {string} title
 * @property {number} played
 * @property {number} planned
 * @property {boolean} over
 * @property {string | null} headline a match's standing in one line
 * @property {Game[]} games
 * @property {Table[]} tables
 * @property {string[]} remarks
 */

const POLL_MS = 200;
const RETRY_MS = 2000;

/** One player's name, score, clock and hand. */
class SeatView {
  name = html("span", { class: "name" });
  score = html("span", { class: "score", title: "Its own score, and the depth" });
  clock = html("span", { class: "clock" });
  line = html("div", {}, this.name, this.score, this.clock);
  tray = html("div");

  /** @param {Side} side */
  constructor(side) {
    this.line.className = `side ${side}`;
    this.hand = new Hand(this.tray, side);
  }

  /** @type {(seat: Seat, hands: Position["hands"] | null) => void} */
  show({ name, score, milliseconds, running, thinking }, hands) {
    this.name.textContent = name;
    this.score.textContent = score;
    this.clock.hidden = milliseconds === null;
    this.clock.textContent = clockText(milliseconds ?? 0);
    this.clock.classList.toggle("running", running);
    this.line.classList.toggle("thinking", thinking);
    // The tray stays once it has been used, so that the board does not jump.
    this.tray.hidden = !hands && !this.tray.dataset.used;
    if (hands) this.tray.dataset.used = "yes";
    this.hand.set({ counts: hands ?? {} });
  }
}

class GameView {
  white = new SeatView("white");
  black = new SeatView("black");
  heading = html("h2");
  moves = html("p", { class: "moves" });

  constructor() {
    const { white, black, heading, moves } = this;
    const squares = html("div");
    this.board = new Board(squares);
    const parts = [heading, black.line, black.tray, squares, white.tray, white.line, moves];
    this.card = html("article", { class: "game card" }, ...parts);
    find("#games").append(this.card);
  }

  /** @param {Game} game */
  show({ number, white, black, diagram, moves, ending }) {
    const { placing, board, hands, last, check } = diagram;
    this.heading.textContent = `Game ${number}`;
    this.white.show(white, placing ? hands : null);
    this.black.show(black, placing ? hands : null);
    this.board.set({ pieces: board, last, check });
    // A move stays on one line with its number.
    this.moves.textContent = ending ?? moves.replaceAll(". ", ".\u00a0");
    this.card.classList.toggle("ended", ending !== null);
  }
}

/** Each table's card stays, and with it how far it has been scrolled. @type {Map<string, HTMLElement>} */
const cards = new Map();

/** @param {Table} titled */
function showTable([title, { head, rows }]) {
  /** @type {(tag: string, cells: string[]) => HTMLElement} */
  const line = (tag, cells) => {
    const kinds = head.map((name) => `column-${name.toLowerCase()}`);
    return html("tr", {}, ...cells.map((text, at) => html(tag, { class: kinds[at] }, text)));
  };
  const card =
    cards.get(title) ?? html("div", { class: "card" }, html("h2", {}, title), html("table"));
  if (!cards.has(title)) find("#remarks").before(card);
  cards.set(title, card);
  redraw(card.children[1], [head, rows], () => [
    line("th", head),
    ...rows.map((row) => line("td", row)),
  ]);
}

/** @type {GameView[]} */
const views = [];

/** @param {State} state */
function show({ title, played, planned, over, headline, games, tables, remarks }) {
  document.title = find("#title").textContent = title;
  Object.assign(find("#progress"), { max: planned || 1, value: played });
  const stage = over ? (played < planned ? "Stopped after " : "Finished: ") : "";
  const count = `${stage}${played} of ${planned} games`;
  find("#status").textContent = headline ? `${count}; ${headline}` : count;
  games.forEach((game, at) => (views[at] ??= new GameView()).show(game));
  for (const spare of views.splice(games.length)) spare.card.remove();
  tables.forEach(showTable);
  setText(find("#remarks"), remarks.join("\n"));
}

/** It keeps trying after the end, so that a resumed run appears by itself. */
async function follow(wasOver = false) {
  /** @type {State | null} */
  const state = await fetch("/api/v1/live")
    .then((response) => response.json())
    .catch(() => null);
  if (state) show(state);
  else if (!wasOver)
    find("#status").textContent = "The referee has gone. This is how things stood.";
  setTimeout(() => follow(state?.over ?? wasOver), state ? POLL_MS : RETRY_MS);
}

follow();
