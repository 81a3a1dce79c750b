// What Python is doing, and the button that stops it. There is one job at a time.
import { button, element } from "./dom.js";
import { board } from "./notices.js";

const DELAY = 400; // Milliseconds. A figure's quick answers show no progress.

const words = Object.assign(element("span", ""), { role: "status" });
const stop = button("Stop", () => {});
const strip = element("div", "rl-progress", words, stop);
let [starting, doing, timer] = [false, "", 0];

function show() {
  words.textContent = starting ? "Starting Python…" : doing;
}

export const progress = {
  /** @param {{bar: HTMLElement} | null} cell where to show it; without one, the foot of the window
   * @param {() => void} onStop */
  begin(cell, onStop) {
    stop.onclick = onStop;
    progress.say("Running…");
    if (cell) cell.bar.prepend(strip);
    else timer = window.setTimeout(() => board.append(strip), DELAY);
  },
  /** @param {string} text */
  say(text) {
    doing = text;
    show();
  },
  /** @param {boolean} on */
  starting(on) {
    starting = on;
    show();
  },
  end() {
    clearTimeout(timer);
    if (document.activeElement === stop) {
      /** @type {HTMLElement | null | undefined} */ (
        strip.parentElement?.querySelector(".rl-run")
      )?.focus();
    }
    strip.remove();
  },
};
