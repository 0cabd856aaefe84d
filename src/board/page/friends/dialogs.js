// The two ends of an invitation: the links to send, and the seat to take.

/** @import { Room } from "../model.js" */

import { SIDES } from "../board/pieces.js";
import { capitalised, find, html, messageOf, onClick, randomHex } from "../dom.js";
import { preference, setPreference } from "../keep/store.js";
import { variantTitle } from "../rules/variants.js";
import { onChange, state } from "../state.js";
import { showDialog } from "../ui/dialogs.js";
import { keepToken, linkTo, qrCodeOf, send, tokenOf } from "./line.js";

/** @type {(id: string, label: string, button?: Record<string, string | boolean>) => HTMLElement} */
const copyRow = (id, label, button = {}) =>
  html(
    "div",
    { class: "copy" },
    html("label", { for: id }, label),
    html("input", { id, readonly: true }),
    html("button", { "data-copy": id, ...button }, "Copy"),
  );

const MAIN = { class: "primary", autofocus: true };

const links = html(
  "div",
  {},
  html(
    "header",
    {},
    html("h2"),
    html("button", { class: "close", "data-icon": "close", title: "Close" }),
  ),
  copyRow("game-link", "", MAIN),
  html("img", { alt: "The link as a QR code", width: 200, height: 200 }),
  html(
    "details",
    {},
    html("summary", {}, "Take your seat to another device"),
    copyRow("seat-link", "Keep this link to yourself: whoever has it plays as you."),
  ),
);

const seat = html(
  "form",
  {},
  html("h2"),
  html("p", { id: "terms" }),
  html(
    "p",
    { id: "joining-idea" },
    "You take turns to place your men, and then play chess with them.",
  ),
  html(
    "label",
    { class: "field" },
    "Your name",
    html("input", { id: "own-name", maxlength: 40, autocomplete: "nickname" }),
  ),
  html("p", { class: "error", role: "alert" }),
  html(
    "footer",
    {},
    html("button", { id: "just-watch", type: "button" }, "Just watch"),
    html("button", { id: "join", ...MAIN }, "Accept"),
  ),
);

find("#games").before(
  html("dialog", { id: "invitation" }, links),
  html("dialog", { id: "joining" }, seat),
);

const invitation = find("#invitation", HTMLDialogElement);
const joining = find("#joining", HTMLDialogElement);
const nameField = find("#own-name", HTMLInputElement);

/** Whether the open dialog was for a game with a free seat. */
let wasFree = false;

/** @param {Room} room */
export const isFree = ({ game }) => game.names.includes(null) && !game.ending;

/** @param {Room} room */
function showLinks(room) {
  const token = room.side && tokenOf(room.id);
  find("#invitation h2").textContent = isFree(room) ? "Invite a friend" : "Share this game";
  find("[for=game-link]").textContent = isFree(room)
    ? "Send this link. The first to accept plays, and anyone else watches."
    : "Anyone with this link can watch.";
  find("#game-link", HTMLInputElement).value = linkTo(room.id);
  find("#invitation img", HTMLImageElement).src = qrCodeOf(room.id);
  find("#invitation details", HTMLDetailsElement).open = false;
  find("#invitation details").hidden = !token;
  find("#seat-link", HTMLInputElement).value = token ? `${linkTo(room.id)}&seat=${token}` : "";
  wasFree = isFree(room);
  showDialog("#invitation");
}

/** @param {Room} room */
function showTerms({ game: { names, variant, clock, pie, opening } }) {
  const terms = [
    `${variantTitle(variant)}${opening > 0 ? ", from a set opening" : ""}.`,
    `You play ${capitalised(SIDES[names.indexOf(null)])}.`,
    clock
      ? `Each has ${clock.initial / 60_000} min, and gains ${clock.increment / 1000} s a move.`
      : "There is no clock.",
    pie !== "off" && "After the first drop, the second player may swap sides.",
  ];
  find("#joining h2").textContent = `${names.find(Boolean) ?? "A friend"} invites you to play`;
  find("#terms").textContent = terms.filter(Boolean).join(" ");
  find("#joining-idea").hidden = variant === "chess";
  find("#joining .error").textContent = "";
  nameField.value = preference("name", "");
  wasFree = true;
  showDialog("#joining");
}

/** While a seat is free, its inviter is shown the link, and anyone else the terms. @param {Room} room */
export const offerSeat = (room) => isFree(room) && (room.side ? showLinks(room) : showTerms(room));

/** @param {Event} event */
async function takeSeat(event) {
  event.preventDefault();
  const id = state.game.shared?.id ?? "";
  // The token is kept first, since the answer may be lost.
  keepToken(id, tokenOf(id) ?? randomHex());
  setPreference("name", nameField.value);
  await send({ join: nameField.value }).catch((error) => {
    find("#joining .error").textContent = messageOf(error);
  });
}

function closeOnceTaken() {
  if (!wasFree || !state.room || isFree(state.room)) return;
  wasFree = false;
  for (const dialog of [invitation, joining]) dialog.close();
}

export function startInvitations() {
  onClick("#share", () => state.room && showLinks(state.room));
  onClick("#take-seat", () => state.room && offerSeat(state.room));
  onClick("#just-watch", () => joining.close());
  seat.addEventListener("submit", takeSeat);
  onChange(closeOnceTaken);
}
