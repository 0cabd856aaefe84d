// The sound of a piece meeting the board, made on the spot.

import { painted } from "../dom.js";
import { preference } from "../keep/store.js";

/** @type {AudioContext | undefined} */
let audio;

/** @param {boolean} isCapture */
function sound(isCapture) {
  audio ??= new AudioContext();
  const now = audio.currentTime;
  const tone = new OscillatorNode(audio, { type: "triangle" });
  const volume = new GainNode(audio);
  tone.frequency.setValueAtTime(isCapture ? 620 : 380, now);
  tone.frequency.exponentialRampToValueAtTime(110, now + 0.05);
  volume.gain.setValueAtTime(0.25, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.09);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.1);
}

/** @param {boolean} isCapture */
export function knock(isCapture) {
  if (!preference("sound", true) || !navigator.userActivation?.hasBeenActive) return;
  // Opening the audio device can be slow, so the piece is painted first.
  painted().then(() => sound(isCapture));
}
