// Opening and closing dialogs, and putting a question.

import { find, html } from "../dom.js";
import { awaitNewGesture } from "./gesture.js";

/** @param {string} selector */
export function showDialog(selector) {
  awaitNewGesture();
  find(selector, HTMLDialogElement).showModal();
}

export function closeDialogs() {
  awaitNewGesture();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * @param {string} question
 * @param {string[]} answers
 * @param {string} [refusal] the way out, which has the focus
 * @returns {Promise<number>} which of the answers was given, or -1
 */
export function ask(question, answers, refusal = "Cancel") {
  const dialog = find("#ask", HTMLDialogElement);
  if (dialog.open) return Promise.resolve(-1);
  find("#ask h2").textContent = question;
  find("#ask footer").replaceChildren(
    html("button", { value: "", autofocus: true }, refusal),
    ...answers.map((value) => html("button", { value, class: "primary" }, value)),
  );
  dialog.returnValue = "";
  showDialog("#ask");
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(answers.indexOf(dialog.returnValue)), {
      once: true,
    });
  });
}

/** @type {(question: string, answer: string, refusal?: string) => Promise<boolean>} */
export const confirm = async (question, answer, refusal) =>
  (await ask(question, [answer], refusal)) === 0;

export function startDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
    dialog.addEventListener("pointerdown", ({ target }) => target === dialog && closeDialogs());
    // The second half of a double click must not reach what the dialog covered.
    dialog.querySelector("[method=dialog]")?.addEventListener("submit", awaitNewGesture);
  }
}
