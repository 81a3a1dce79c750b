// Make a live figure as large as its slide allows. Its parts are in a shadow root.
import { all, element } from "../../_live/ui/dom.js";
import css from "./figure.css" with { type: "text" };

const LABEL = 20; // The size in pixels that axes' labels are raised to, if they have the room.
const SHORTEST_TRACK = 240;

/** Resolves once the player has drawn its first frame. @param {HTMLElement} host */
const mounted = (host) =>
  new Promise((resolve) => {
    if (host.dataset.ready) resolve(host);
    else new MutationObserver(resolve).observe(host, { attributeFilter: ["data-ready"] });
  });

/** @param {DOMRect} a @param {DOMRect} b */
const overlap = (a, b) =>
  a.left < b.right + 2 &&
  b.left < a.right + 2 &&
  Math.abs(a.y + a.bottom - b.y - b.bottom) < 0.7 * (a.height + b.height);

/** How many pairs of these labels collide. @param {Element[]} labels */
function collisions(labels) {
  const boxes = labels.map((label) => label.getBoundingClientRect());
  return boxes.flatMap((a, at) => boxes.slice(0, at).filter((b) => overlap(a, b))).length;
}

/** Put two sliders on one line, if their tracks stay long and their ticks apart.
 * @param {HTMLElement} host @param {ShadowRoot} root */
function pairSliders(host, root) {
  const tracks = all(".rl-track", root);
  host.classList.toggle("abreast", tracks.length === 2);
  const ticks = [":not(.rl-low)", ".rl-low"].map((line) => all(`.rl-track span${line}`, root));
  if (tracks.some((track) => track.clientWidth < SHORTEST_TRACK) || ticks.some(collisions)) {
    host.classList.remove("abreast");
  }
}

/** @param {HTMLElement} host */
export async function fitFigure(host) {
  await mounted(host);
  const root = /** @type {ShadowRoot} */ (host.shadowRoot);
  const slide = /** @type {HTMLElement} */ (host.closest("section"));
  const style = root.appendChild(element("style", "", css));
  for (const slider of root.querySelectorAll("input")) slider.dataset.opening = slider.value;
  host.toggleAttribute("data-prevent-swipe", true);
  pairSliders(host, root);
  const [panels] = all(".rl-panels", root);
  const pictures = /** @type {SVGSVGElement[]} */ ([...root.querySelectorAll(".rl-panel > svg")]);
  const tallest = Math.max(...pictures.map((svg) => svg.viewBox.baseVal.height));

  /** The size of labels, in the picture's own units. @param {number} height */
  const labelAt = (height) => Math.max(10, Math.min((LABEL * tallest) / height, 16));

  /** @param {{columns: number, beside: boolean, height: number}} layout */
  function lay({ columns, beside, height }) {
    for (const part of [host, slide]) part.classList.toggle("beside", beside);
    slide.style.setProperty("--columns", `${columns}`);
    slide.style.setProperty("--height", `${height}px`);
    slide.style.setProperty("--label", `${labelAt(height)}px`);
    return [host, panels].every(
      (box) => box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth + 1,
    );
  }

  // Try each grid, with the controls below and beside it. A larger picture is worth a narrow slider.
  const layouts = [false, true].flatMap((beside) =>
    pictures.map((_, at) => {
      const layout = { columns: pictures.length - at, beside, height: 100 };
      for (let more = 256; more >= 4; more /= 2) {
        if (lay({ ...layout, height: layout.height + more })) layout.height += more;
      }
      return {
        ...layout,
        worth: layout.height * (beside && layout.columns === pictures.length ? 0.8 : 1),
      };
    }),
  );
  const best = layouts.reduce((a, b) => (b.worth > a.worth ? b : a));
  lay(best);

  // A drag replaces the panels, so each one's size of label goes in the style sheet.
  const rules = pictures.map((picture, at) => {
    const collisionsAt = (/** @type {number} */ size) => {
      picture.style.setProperty("--label", `${size}px`);
      return collisions(all(".rl-axes text", picture));
    };
    const already = collisionsAt(10);
    let size = Math.min(labelAt(best.height), picture.matches("[data-turns]") ? 12 : Infinity);
    while (size > 10 && collisionsAt(size) > already) size = Math.max(10, size - 0.5);
    picture.style.removeProperty("--label");
    return `.rl-panel:nth-child(${at + 1}) .rl-axes { --label: ${size}px }`;
  });
  style.append(...rules);
}
