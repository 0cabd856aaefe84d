// The controls of the rules' form. Each changes the draft in place, and its event says so.

/** @import { RuleFile, RuleQuota, RuleSide, Side } from "../model.js" */
/** @import { Brush } from "./painter.js" */

import { ROLES, SIDES, pieceImage } from "../board/pieces.js";
import { capitalised, html } from "../dom.js";
import { field, menu, numberMenu, radios, ranks, section, span } from "./controls.js";
import { switches, textBox, tick } from "./controls.js";
import { joinSides, partSides, rulesOf } from "./men.js";
import { painter } from "./painter.js";
import { ALLOWANCES, LOOK_AHEAD } from "./wording.js";

/** How many of a kind a side can have, if it is not 15. @type {Record<string, number>} */
const MOST_MEN = { K: 1, P: 8 };

/** The side that the form shows, where they differ. @type {Side} */
let chosenSide = "white";
/** @type {Brush} */
const brush = { paints: "zone", letter: "N" };

/** @param {Side} side */
const kinds = (side) =>
  Object.entries(ROLES).map(([value, name]) => ({
    ...{ value, name: `${capitalised(name)}s` },
    face: pieceImage(side[0] + value),
  }));

/** @type {(rules: RuleSide, side: Side, letter: string, onZone: () => void) => HTMLElement[]} */
function manControls(rules, side, letter, onZone) {
  const name = ROLES[letter];
  const setCount = (/** @type {number} */ count) =>
    (rules.army = rules.army.replaceAll(letter, "") + letter.repeat(count));
  const count = rules.army.split(letter).length - 1;
  const zone = rules.zones[name];
  const setRanks = (/** @type {number[]} */ chosen) => {
    const squares = rules.zones[name].filter((part) => typeof part === "string");
    rules.zones[name] = [...chosen, ...squares.filter((it) => !chosen.includes(Number(it[1])))];
    onZone();
  };
  return [
    pieceImage(side[0] + letter),
    numberMenu(`${capitalised(name)}s`, span(0, MOST_MEN[letter] ?? 15), count, setCount),
    ranks(
      `Ranks for a ${name}`,
      zone.filter((part) => typeof part === "number"),
      setRanks,
    ),
  ];
}

/** The hand, the zones and the start, each shown again as another changes it. @type {(draft: RuleFile, side: Side, prefix: string) => HTMLElement[]} */
function menRows(draft, side, prefix) {
  const rows = Object.values(ROLES).map((name) => field(`${prefix}zones.${name}`));
  function fillRows() {
    for (const [index, letter] of Object.keys(ROLES).entries()) {
      const error = /** @type {Element} */ (rows[index].lastElementChild);
      rows[index].replaceChildren(...manControls(rulesOf(draft, side), side, letter, draw), error);
    }
  }
  const { board, draw } = painter(draft, side, brush, fillRows);
  fillRows();
  /** @type {{value: Brush["paints"], name: string, face: string}[]} */
  const paints = [
    { value: "zone", name: "Zone", face: "Zone" },
    { value: "start", name: "Starting men", face: "Starting men" },
  ];
  return [
    ...rows,
    field(`${prefix}army`),
    html("h3", {}, "Paint single squares"),
    radios("rule-paints", paints, brush.paints, (value) => ((brush.paints = value), draw())),
    radios("rule-brush", kinds(side), brush.letter, (value) => ((brush.letter = value), draw())),
    field("start", board),
  ];
}

/** @type {(quota: RuleQuota, side: Side, name: string, remove: () => void) => HTMLElement} */
function quotaRow(quota, side, name, remove) {
  // A code of its own described what the quota used to count.
  const recount = (/** @type {Partial<RuleQuota>} */ changes) =>
    delete Object.assign(quota, changes).code;
  // A quota needs one of its two numbers.
  const limit = (/** @type {Partial<RuleQuota>} */ changes) =>
    Object.assign(quota, { least: quota.least ?? 0 }, changes);
  /** @type {[number | undefined, string][]} */
  const mosts = span(0, 16).map((most) => [most, String(most)]);
  mosts.push([(quota.most ?? 0) > 16 ? quota.most : undefined, "all"]);
  return field(
    name,
    html("span", {}, "At most"),
    menu("At most", mosts, quota.most, (most) => limit({ most })),
    switches("Men counted", kinds(side), [...quota.men], (men) => recount({ men: men.join("") })),
    html("button", { type: "button", class: "link", "aria-label": "Remove", click: remove }, "✕"),
    html("span", {}, "on ranks"),
    ranks("Ranks counted", quota.ranks, (chosen) => recount({ ranks: chosen })),
    html("span", {}, "At least"),
    numberMenu("At least", span(0, 16), quota.least ?? 0, (least) => limit({ least })),
  );
}

/** @type {(draft: RuleFile, redraw: () => void) => HTMLElement[]} */
function sideChoice(draft, redraw) {
  const differ = tick("The sides differ", "black" in draft, (isOn) => {
    (isOn ? partSides : joinSides)(draft);
    redraw();
  });
  differ.children[0].id = "rule-sides-differ";
  const sides = SIDES.map((value) => ({ value, name: value, face: capitalised(value) }));
  const choose = (/** @type {Side} */ side) => ((chosenSide = side), redraw());
  return draft.black ? [differ, radios("rule-side", sides, chosenSide, choose)] : [differ];
}

/** @param {RuleFile["play"]} play */
function playRows(play) {
  /** @type {(key: "first" | "castling", label: string, choices: [string, string][]) => HTMLElement} */
  const choice = (key, label, choices) => {
    const select = menu(label, choices, play[key], (value) => (play[key] = value));
    return field(`play.${key}`, html("label", { class: "field" }, label, select));
  };
  const lookAhead = tick(LOOK_AHEAD, play["look-ahead"], (isOn) => (play["look-ahead"] = isOn));
  return [
    field("play.look-ahead", lookAhead),
    choice("first", "First move after the drops", [
      ["white", "White"],
      ["black", "Black"],
    ]),
    choice("castling", "Castling", [
      ["corners", "With corner rooks"],
      ["g1", "With a- and g-file rooks"],
      ["any", "From any files, as in Chess960"],
      ["none", "None"],
    ]),
  ];
}

/**
 * @param {RuleFile} draft
 * @param {() => void} redraw is called when the rows must change
 * @param {() => void} onEdit is called for a change that no control's event tells of
 */
export function fields(draft, redraw, onEdit) {
  const side = draft.black ? chosenSide : "white";
  const prefix = side === "black" ? "black." : "";
  const [{ quotas }, { allow }] = [rulesOf(draft, side), draft];
  const requote = () => (redraw(), onEdit());
  const add = () => (quotas.push({ men: "P", ranks: [4], most: 2 }), requote());
  /** @type {(quota: RuleQuota, at: number) => HTMLElement} */
  const row = (quota, at) =>
    quotaRow(quota, side, `${prefix}quotas.${at}`, () => (quotas.splice(at, 1), requote()));
  const whose = draft.black ? capitalised(side) : "Each side";
  const setOrder = (/** @type {string} */ order) => (draft.order = order);
  const allowance = (/** @type {string} */ key) =>
    field(
      `allow.${key}`,
      tick(ALLOWANCES[key], allow[key], (isOn) => (allow[key] = isOn)),
    );
  return [
    field(
      "name",
      textBox("rule-name", "Name", draft.name, (name) => (draft.name = name)),
    ),
    field(
      "order",
      textBox("rule-order", "Order of drops, as in WBBW", draft.order ?? "WB", setOrder),
    ),
    ...sideChoice(draft, redraw),
    section(`${whose}'s army, and its ranks from its own edge`, ...menRows(draft, side, prefix)),
    section(
      `${whose}'s quotas`,
      ...quotas.map(row),
      html("button", { id: "add-quota", type: "button", click: add }, "Add a quota"),
    ),
    section("Allow", ...Object.keys(allow).map(allowance)),
    section("Play", ...playRows(draft.play)),
  ];
}
