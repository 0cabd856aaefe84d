// The rules in words, for a newcomer. The server alone enforces them.

import { find, html, redraw, setText } from "../dom.js";
import { onChange, state } from "../state.js";

const IN_TURN = "Take turns dropping one piece from your hand on an empty square.";
const THEN_CHESS = "When both hands are empty it is ordinary chess, with White to move.";
const BISHOPS = "Your two bishops stand on different colours.";
const CASTLING = "A king on its usual square may castle with a rook in its corner.";
const EQUINOX = [
  IN_TURN,
  "King and queen go on your first rank, pawns on your second to fourth, and other pieces anywhere in your half.",
  "One pawn a file, with at most three on your third rank and two on your fourth.",
  "Besides pawns, at most four pieces stand off your first rank, and only one on your fourth.",
  "Your rooks must not see each other: put something between them first.",
  "You may not make a drop that leaves your army impossible to finish.",
  "Attacks count for nothing yet, but Black's last drop must leave Black's king safe.",
  THEN_CHESS,
];

/** @type {Record<string, {title: string, pitch: string, rules: string[]}>} */
const VARIANTS = {
  equinox: {
    title: "Equinox",
    pitch: "Build your army in your own half, within quotas.",
    rules: [...EQUINOX, CASTLING],
  },
  randomopening: {
    title: "Random Opening",
    pitch: "Drop pieces almost anywhere. Sharp from the first move.",
    rules: [
      IN_TURN,
      "Pawns go on your second, third or fourth rank. Other pieces go anywhere.",
      BISHOPS,
      "Your king may not land on an attacked square, and no drop may attack the other king.",
      "If you have no legal drop, you lose. Place your king and pawns in time.",
      THEN_CHESS,
      CASTLING,
    ],
  },
  placement: {
    title: "Placement",
    pitch: "The pawns are set. Arrange the rank behind them.",
    rules: [
      "The pawns start on their usual squares. Take turns dropping one piece on your first rank.",
      `${BISHOPS} Leave them room for that.`,
      THEN_CHESS,
      CASTLING,
    ],
  },
  "equinox-g1": {
    title: "Equinox g1",
    pitch: "Equinox, castling with a rook on the g-file.",
    rules: [...EQUINOX, "A king on its usual square may castle with a rook on the a- or g-file."],
  },
  chess: {
    title: "Chess",
    pitch: "The ordinary game, with nothing to place.",
    rules: [
      "Ordinary chess. Mate the other king to win.",
      "To castle, move the king two squares or onto its rook.",
      "Stalemate, a third repetition, fifty moves without a capture or pawn move, or too little material is a draw.",
    ],
  },
};

/** @param {string} variant */
export const variantTitle = (variant) => VARIANTS[variant]?.title ?? variant;

function listVariants() {
  for (const [index, [value, { title, pitch }]] of Object.entries(VARIANTS).entries()) {
    const input = html("input", { type: "radio", name: "variant", value, checked: index === 0 });
    find("#variants").append(
      html("label", {}, input, html("b", {}, title), html("small", {}, pitch)),
    );
    for (const menu of document.querySelectorAll("select.variants")) {
      menu.append(html("option", { value }, title));
    }
  }
}

function drawRules() {
  const { variant } = state.game;
  setText(find("#rules h2"), `How to play ${variantTitle(variant)}`);
  setText(find("#variant-name"), variantTitle(variant));
  redraw(find("#rules ol"), variant, () => VARIANTS[variant].rules.map((r) => html("li", {}, r)));
}

export function startRules() {
  listVariants();
  onChange(drawRules);
}
