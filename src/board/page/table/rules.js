// The rules in words, for a newcomer. The server words them, and alone enforces them.

import * as api from "../api.js";
import { find, html, setText } from "../dom.js";
import { slot } from "../game/slot.js";
import { variantTitle } from "../rules/variants.js";
import { state } from "../state.js";

const CHESS = [
  "Ordinary chess. Mate the other king to win.",
  "To castle, move the king two squares or onto its rook.",
  "Stalemate, a third repetition, fifty moves without a capture or pawn move, or too little material is a draw.",
];

/** @type {(request: {variant: string}, signal: AbortSignal) => Promise<void>} */
async function drawRules({ variant }, signal) {
  const isChess = variant === "chess";
  setText(find("#rules h2"), `How to play ${variantTitle(variant)}`);
  setText(find("#variant-name"), variantTitle(variant));
  find("#variant-name", HTMLButtonElement).disabled = find("#change-rules").hidden = isChess;
  find("#idea").hidden = find("#rules details", HTMLDetailsElement).open = isChess;
  find("#rules ol").replaceChildren();
  const sentences = isChess ? CHESS : (await api.rules(new Blob([variant]))).sentences;
  if (!signal.aborted) find("#rules ol").append(...sentences.map((text) => html("li", {}, text)));
}

export const startRules = () => slot(() => ({ variant: state.game.variant }), drawRules);
