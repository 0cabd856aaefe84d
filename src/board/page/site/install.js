// What the static site does beside the board: it shows that it is starting, keeps itself for use
// with no network, and tells of a new version.

import { servedVariants } from "../api.js";
import { html, messageOf, sleep } from "../dom.js";
import { isEmbedded } from "../keep/store.js";
import { update } from "../state.js";
import { onWait } from "../waiting.js";
import { ROOT, keepAllNetworks } from "./files.js";
import { release } from "./release.js";

/** The first drops have the connection to themselves for so long. */
const HEAD_START_MS = 10_000;
const UPDATED =
  "A new version of Tabiya is ready. It starts when you reload, and keeps your games.";

/** Until the engine has come there is no board, and so no status line. */
async function showStart() {
  const line = html("p", { id: "starting", role: "status" }, "Starting Tabiya…");
  document.body.append(line);
  onWait((reason) => reason && (line.textContent = reason));
  try {
    await servedVariants();
    line.remove();
    return true;
  } catch (error) {
    const advice = "It needs a browser of 2023 or later, with WebAssembly switched on.";
    const isUnsupported = error instanceof ReferenceError || /Compile/.test(String(error));
    line.textContent = `Tabiya cannot start. ${isUnsupported ? advice : messageOf(error)}`;
    return false;
  }
}

/** @param {ServiceWorkerContainer} container */
async function keepOffline(container) {
  let hasController = container.controller !== null;
  container.addEventListener("controllerchange", () => {
    if (hasController) update({ notice: { text: UPDATED, isCalm: true } });
    hasController = true;
  });
  container.controller?.postMessage(release?.version);
  const keep = async () => {
    await container.register(new URL("service-worker.js", ROOT), { updateViaCache: "none" });
    await container.ready;
    await sleep(HEAD_START_MS);
    if (!Reflect.get(navigator, "connection")?.saveData) await keepAllNetworks();
  };
  // What fails now is tried again when the connection is back, and on the next visit.
  const tryToKeep = () => keep().catch(() => {});
  addEventListener("online", tryToKeep);
  await tryToKeep();
}

export async function startSite() {
  if (!release || !(await showStart())) return;
  // Browsers have service workers only under HTTPS and on loopback.
  if (navigator.serviceWorker && !isEmbedded) await keepOffline(navigator.serviceWorker);
}
