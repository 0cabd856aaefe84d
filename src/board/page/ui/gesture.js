// No one gesture both asks a question and answers it: not the click that ends a tap, not the
// second half of a double click, and not a key that is held down.

/** A second press this soon and this near is part of the first one's gesture. */
const DOUBLE = { ms: 500, px: 24 };

let press = { time: -Infinity, x: 0, y: 0 };
/** Whether the pointer is still in the gesture that asked. */
let isAsking = false;
let wasAsking = false;
let lastRelease = -Infinity;

/** Call this when something to click appears where the pointer may be. */
export function awaitNewGesture() {
  isAsking = true;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {PointerEvent} event */
function onPress(event) {
  const { timeStamp: time, clientX: x, clientY: y } = event;
  const isDouble =
    time - press.time < DOUBLE.ms && Math.hypot(x - press.x, y - press.y) < DOUBLE.px;
  if (isAsking && isDouble) return swallow(event);
  [press, wasAsking, isAsking] = [{ time, x, y }, isAsking, false];
}

/** Its `detail` is the system's own count of clicks, or 0 for a key. @param {MouseEvent} event */
function onClick(event) {
  if (wasAsking && event.detail > 1) isAsking = true;
  // A screen reader clicks without a press.
  const endsPress = event.detail > 0 && event.timeStamp - lastRelease < DOUBLE.ms;
  if (isAsking && endsPress) swallow(event);
}

/** A key between two presses makes them two gestures. @param {KeyboardEvent} event */
function onKey(event) {
  if (!event.repeat) isAsking = false;
  else if (event.key === "Enter") swallow(event);
}

export function guardGestures() {
  const first = { capture: true };
  addEventListener("pointerdown", onPress, first);
  addEventListener("pointerup", (event) => (lastRelease = event.timeStamp), first);
  addEventListener("click", onClick, first);
  addEventListener("keydown", onKey, first);
}
