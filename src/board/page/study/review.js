// The review of the main line: its graph, each side's accuracy, and the moves that cost the most.

/** @import { Game, Node, Review, Reviewed, Assessment } from "../model.js" */

import { search } from "../api.js";
import { SIDES } from "../board/pieces.js";
import { capitalised, find, html, onClick, redraw, setText } from "../dom.js";
import { adjust } from "../game/changes.js";
import { scoreOf } from "../game/game.js";
import { tryLine } from "../game/moves.js";
import { JUDGEMENT_SIGNS, numbered } from "../game/notes.js";
import { slot } from "../game/slot.js";
import { goTo, setAnalysing } from "../game/steps.js";
import { mainLine } from "../game/tree.js";
import { onChange, state, update } from "../state.js";
import { graph } from "./graph.js";
import { practiceButtons } from "./practice.js";
import { isOpen } from "./tabs.js";

const MOST_EFFORT = 3;

/** @type {(node: Node, verdict: Assessment) => HTMLElement | null} */
function turningPoint(node, { judgement, best }) {
  if (!judgement) return null;
  const explain = async () => (await goTo(node.id)) && update({ tab: "why", why: "asked" });
  const tryBest = () => tryLine(node.parent ?? node.id, [best]);
  const played = numbered(node) + JUDGEMENT_SIGNS[judgement];
  return html(
    "li",
    {},
    html(
      "button",
      { class: judgement, title: capitalised(judgement), click: () => goTo(node.id) },
      played,
    ),
    html("button", { title: "Try it", click: tryBest }, `Better: ${best.san}`),
    html("button", { class: "link", click: explain }, "Why?"),
  );
}

/** @param {Reviewed} review */
function accuracyTable({ accuracy, play_accuracy }) {
  const cells = (/** @type {string} */ tag, /** @type {string[]} */ texts) =>
    texts.map((text) => html(tag, {}, text));
  const percent = (/** @type {number | null} */ value) =>
    value === null ? "–" : `${Math.round(value)}%`;
  const rows = Object.entries({ Drops: accuracy, Play: play_accuracy }).map(
    ([phase, figures]) =>
      !!figures &&
      SIDES.some((side) => figures[side] !== null) &&
      html(
        "tr",
        {},
        html("th", {}, phase),
        ...cells(
          "td",
          SIDES.map((side) => percent(figures[side])),
        ),
      ),
  );
  const head = html("tr", {}, ...cells("th", ["Accuracy", "White", "Black"]));
  return html("table", { class: "accuracy" }, head, ...rows);
}

/** @param {Assessment[]} plies */
function depthText(plies) {
  const depths = plies.flatMap(({ depth }) => depth ?? []);
  const [least, most] = [Math.min(...depths), Math.max(...depths)];
  if (depths.length === 0) return "";
  return least === most ? `Depth ${least}` : `Depth ${least} to ${most}`;
}

/** @type {(game: Game, review: Reviewed) => Element[]} */
function report(game, review) {
  const line = mainLine(game.tree);
  const points = review.plies.map((verdict) => turningPoint(line[verdict.ply - 1], verdict));
  return [
    graph(line, review.plies),
    html("p", { id: "decided" }, review.decided?.text ?? null),
    accuracyTable(review),
    html("div", { class: "buttons" }, ...practiceButtons(game)),
    html("ul", { class: "turning-points" }, ...points),
  ];
}

/** A review that stops short of the last move is run again before it is deepened. */
function nextEffort() {
  const { review, tree } = state.game;
  if (review?.effort === undefined) return 0;
  return review.effort + Number(review.plies.length === mainLine(tree).length);
}

function draw() {
  if (!isOpen("review")) return;
  const { game, reviewing } = state;
  const { review } = game;
  const button = find("#start-review", HTMLButtonElement);
  const again = nextEffort() > (review?.effort ?? 0) ? "Review deeper" : "Review the game";
  setText(button, reviewing ? "Stop the review" : again);
  button.disabled = game.tree.end === game.tree.root || nextEffort() > MOST_EFFORT;
  setText(find("#review-depth"), depthText(review?.plies ?? []));
  find("#review progress").hidden = !reviewing;
  find("#review progress", HTMLProgressElement).value = reviewing?.done ?? 0;
  redraw(find("#report"), [review, game.tree.end], () => (review ? report(game, review) : []));
  document.querySelector("#graph .current")?.classList.remove("current");
  document.querySelector(`#graph [data-node="${game.cursor}"]`)?.classList.add("current");
}

/** @type {(request: {effort: number}, signal: AbortSignal) => Promise<void>} */
async function run(request, signal) {
  const { effort } = request;
  /** @type {{done: number, review: Review}} */
  const last = await search("review", request, signal, ({ done }) => {
    update({ reviewing: { done, effort } });
  });
  const { drops, moves, accuracy, play_accuracy, decided } = last.review;
  const plies = [...drops, ...moves].map(({ ply, score, judgement, best, depth }) => {
    return { ply, score, judgement, best, depth };
  });
  const review = { plies, accuracy, play_accuracy, decided, effort };
  await adjust(() => (signal.aborted ? {} : { review }));
  if (!signal.aborted) update({ reviewing: null });
}

export function startReview() {
  const begin = () => update({ tab: "review", reviewing: { done: 0, effort: nextEffort() } });
  onClick("#start-review", () => (state.reviewing ? update({ reviewing: null }) : begin()));
  onClick("#go-review", async () => {
    await setAnalysing(true);
    if (state.game.review || state.game.tree.end === state.game.tree.root)
      update({ tab: "review" });
    else begin();
  });
  onChange(draw);
  const wanted = () => {
    const { game, reviewing } = state;
    const result = game.ending?.result;
    return reviewing && { game: scoreOf(game, game.tree.end), effort: reviewing.effort, result };
  };
  slot(wanted, run, { reviewing: null });
}
