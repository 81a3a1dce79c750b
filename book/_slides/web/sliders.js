// Move a figure's sliders: by key, from the speaker's window, and for printing.
import { all } from "../../_live/ui/dom.js";
import { ENTER, MINUS, PLUS } from "./keys.js";

/** @typedef {import("reveal.js").RevealApi} Deck */

/** @param {Element | undefined} slide @param {string} selector */
function parts(slide, selector) {
  const root = slide?.querySelector(".rl-player")?.shadowRoot;
  return root ? all(selector, root) : [];
}

/** @param {Element} slide */
const sliders = (slide) => /** @type {HTMLInputElement[]} */ (parts(slide, "input[type=range]"));

/** @param {HTMLInputElement} slider @param {number} to */
function move(slider, to) {
  slider.valueAsNumber = to;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Deck} deck */
export function figureKeys(deck) {
  let chosen = 0; // The slider that the keys work.
  const choose = (/** @type {number} */ at) => {
    chosen = at;
    parts(deck.getCurrentSlide(), ".rl-controls label").forEach((label, i, labels) => {
      label.classList.toggle("chosen", i === at && labels.length > 1);
    });
  };
  /** @param {number} by */
  function step(by) {
    const slider = sliders(deck.getCurrentSlide())[chosen];
    if (slider) move(slider, slider.valueAsNumber + by);
  }
  const play = () => parts(deck.getCurrentSlide(), ".rl-play")[chosen]?.click();
  const next = () => choose((chosen + 1) % (sliders(deck.getCurrentSlide()).length || 1));
  deck.addKeyBinding({ keyCode: ENTER, key: "Enter", description: "Play or pause a figure" }, play);
  deck.addKeyBinding({ keyCode: 84, key: "T", description: "Take a figure's next slider" }, next);
  deck.registerKeyboardShortcut("+ , −", "Move a figure's slider");
  deck.addKeyBinding(PLUS, () => step(1));
  deck.addKeyBinding(MINUS, () => step(-1));

  addEventListener("pointerdown", (event) => {
    const controls = parts(deck.getCurrentSlide(), ".rl-play, .rl-track");
    const at = controls.findIndex((part) => event.composedPath().includes(part));
    if (at >= 0) choose(Math.floor(at / 2));
  });
  // After the mouse has been used, the arrows and a clicker must go on turning the slides.
  const dropFocus = () =>
    setTimeout(() => /** @type {HTMLElement} */ (document.activeElement).blur());
  addEventListener("pointerup", (event) => {
    const [target] = event.composedPath();
    if (target instanceof HTMLSelectElement)
      target.addEventListener("change", dropFocus, { once: true });
    else dropFocus();
  });
  deck.on("ready", () => choose(0));
  deck.on("slidechanged", (/** @type {any} */ { previousSlide }) => {
    for (const button of parts(previousSlide, ".rl-playing")) button.click();
    choose(0);
  });
}

/** Keep the sliders of the projected deck and of the speaker's preview of it together.
 * @param {boolean} previewing whether this page is that preview */
export function mirrorSliders(previewing) {
  /** @type {Window | undefined} */
  let twin = previewing ? parent.opener : undefined;
  const figures = all("section.of-figure");
  const stops = (/** @type {number} */ at) => sliders(figures[at]).map((s) => s.valueAsNumber);
  const agreed = figures.map((_, at) => `${stops(at)}`);
  /** @param {number} figure */
  const tell = (figure) => twin?.postMessage({ figure, stops: stops(figure) }, "*");

  all(".rl-player").forEach((host, at) => {
    new MutationObserver(() => {
      if (agreed[at] !== `${stops(at)}`) tell(at);
      agreed[at] = `${stops(at)}`;
    }).observe(host, { attributeFilter: ["data-ready"] });
  });
  addEventListener("message", ({ data, source }) => {
    if (data === "preview" && /** @type {Window} */ (source).parent.opener === window) {
      twin = /** @type {Window} */ (source);
      for (const at of figures.keys()) tell(at);
    } else if (source === twin && data?.stops) {
      agreed[data.figure] = `${data.stops}`;
      for (const [at, slider] of sliders(figures[data.figure]).entries()) {
        if (slider.valueAsNumber !== data.stops[at]) move(slider, data.stops[at]);
      }
    }
  });
  twin?.postMessage("preview", "*");
}

/** A figure that follows a Predict opens with its answer hidden, at one end of a slider. For
 * printing, move the slider to the other end. Returns a function that undoes this. */
export function showAnswers() {
  const moves = all(".slides section:not(.continued)")
    .filter((_, at, slides) => slides[at - 1]?.querySelector(".predict"))
    .flatMap(sliders)
    .filter((slider) => slider.value === slider.dataset.opening)
    .map((slider) => ({ slider, from: slider.valueAsNumber, last: Number(slider.max) }));
  for (const { slider, from, last } of moves) {
    if (from <= 0.1 * last) move(slider, last);
    else if (from === last) move(slider, 0);
  }
  return () => {
    for (const { slider, from } of moves) move(slider, from);
  };
}
