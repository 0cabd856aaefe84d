// The sounds of a piece meeting the board and of a clock running low, made on the spot.

import { painted } from "../dom.js";
import { preference } from "../keep/store.js";

/** @type {AudioContext | undefined} */
let audio;

/** A tone that slides between two pitches as it dies away. @type {(from: number, to: number, seconds: number) => void} */
function sound(from, to, seconds) {
  audio ??= new AudioContext();
  const now = audio.currentTime;
  const tone = new OscillatorNode(audio, { type: "triangle" });
  const volume = new GainNode(audio);
  tone.frequency.setValueAtTime(from, now);
  tone.frequency.exponentialRampToValueAtTime(to, now + seconds / 2);
  volume.gain.setValueAtTime(0.25, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.9 * seconds);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + seconds);
}

/** @type {typeof sound} */
function soundIfWanted(from, to, seconds) {
  if (!preference("sound", true) || !navigator.userActivation?.hasBeenActive) return;
  // Opening the audio device can be slow, so the piece is painted first.
  painted().then(() => sound(from, to, seconds));
}

/** @param {boolean} isCapture */
export const knock = (isCapture) => soundIfWanted(isCapture ? 620 : 380, 110, 0.1);

export const alarm = () => soundIfWanted(880, 1320, 0.6);
