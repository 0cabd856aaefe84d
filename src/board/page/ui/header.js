// Icons, and the header's remembered switches.

import { find, onClick, svg } from "../dom.js";
import { preference, setPreference } from "../keep/store.js";

/** @type {(name: string, fallback: boolean, apply?: (isOn: boolean) => void) => void} */
function toggle(name, fallback, apply) {
  const button = find(`#${name}`);
  const set = (/** @type {boolean} */ isOn) => {
    button.ariaPressed = String(isOn);
    apply?.(isOn);
  };
  set(preference(name, fallback));
  onClick(`#${name}`, () => {
    const isOn = button.ariaPressed !== "true";
    setPreference(name, isOn);
    set(isOn);
  });
}

export function startHeader() {
  for (const button of document.querySelectorAll("button")) {
    if (!button.dataset.icon) continue;
    const picture = svg("use", {
      href: `${new URL("../icons.svg", import.meta.url)}#${button.dataset.icon}`,
    });
    button.append(svg("svg", { "aria-hidden": "true" }, picture));
    button.classList.add("icon");
    button.ariaLabel = button.title;
  }
  toggle("sound", true);
  toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches, (isDark) => {
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  });
}
