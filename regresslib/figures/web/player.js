// Show a figure's frames, by swapping pieces that Python has drawn into its slots.

/**
 * @typedef {{label: string, texts: string[], numbers?: number[], start: number, marks: Record<string, number>, interval: number}} Slider
 * @typedef {(markup: string) => DocumentFragment} Clean
 * @typedef {Awaited<ReturnType<typeof mount>>} Player
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {ParentNode} parent @param {Tag} tag @param {object} properties
 */
function make(parent, tag, properties) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  return parent.appendChild(element);
}

/** @param {ParentNode} parent @param {string} selector */
const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/** @param {string} packed @returns {Promise<{pieces: string[], slots: number[][][], sliders: Slider[]}>} */
async function unpack(packed) {
  const bytes = new Response(Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)));
  const data = await new Response(
    bytes.body?.pipeThrough(new DecompressionStream("deflate")),
  ).json();
  // Frames are stored as changes: see `_changes` in render/html.py.
  let used = 0;
  for (const slot of data.slots) {
    for (const [i, [same, ...further]] of slot.entries()) {
      slot[i] = (slot[i - 1] ?? []).slice(0, same);
      for (const id of further) slot[i].push(id ? id - 1 : used++);
    }
  }
  return data;
}

/**
 * Move the opening frame into a shadow root, out of reach of the page's styles and of MathJax.
 * @param {HTMLElement} figure @param {string} packed @param {Clean} clean
 */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
async function mount(figure, packed, clean = (text) => new Range().createContextualFragment(text)) {
  const host = find(figure, ".rl-player");
  const data = await unpack(packed);
  const root = host.attachShadow({ mode: "open" });
  root.append(find(figure, "style").cloneNode(true), ...host.childNodes);
  find(root, ".rl-still").remove();
  const tools = make(root, "div", { className: "rl-tools" });
  /** For each slot, its element and the pieces on show, each with the count of nodes up to its end.
   * @type {[Element, {id: number, nodes: number}[]][]} */
  let places = [];
  const player = {
    figure,
    root,
    tools,
    clean,
    sliders: data.sliders,
    position: data.sliders.map(({ start }) => start),
    /** @param {Element} place @param {string} markup */
    add(place, markup) {
      const svg = place instanceof SVGElement;
      const made = player.clean(svg ? `<svg>${markup}</svg>` : markup);
      place.append(...((svg ? made.firstChild : made)?.childNodes ?? []));
    },
    /** Take up the frames that belong to the panels now on show. @param {typeof data} fresh */
    use(fresh) {
      Object.assign(data, fresh);
      places = [...root.querySelectorAll("[data-slot]")].map((place) => [place, []]);
    },
    show() {
      const frame = player.position.reduce(
        (sum, at, i) => sum * data.sliders[i].texts.length + at,
        0,
      );
      places.forEach(([place, held], i) => {
        // A path mostly grows at its tip, so keep the pieces before the first that differs.
        const ids = data.slots[i][frame];
        let same = 0;
        while (same < held.length && held[same].id === ids[same]) same++;
        held.length = same;
        while (place.childNodes.length > (held.at(-1)?.nodes ?? 0)) place.lastChild?.remove();
        for (const id of ids.slice(same)) {
          player.add(place, data.pieces[id]);
          held.push({ id, nodes: place.childNodes.length });
        }
      });
      host.dataset.ready = `${frame}`;
    },
    moved: () => figure.dispatchEvent(new Event("rl-moved", { bubbles: true })),
    /** Keep the whole figure within one screen, and offer the full screen.
     * @param {() => Element} box what holds the panels and their controls */
    enlarge(box) {
      const full = make(tools, "button", {
        className: "rl-full",
        hidden: !document.fullscreenEnabled,
        onclick: () =>
          document.fullscreenElement ? document.exitFullscreen() : box().requestFullscreen(),
      });
      let width = 0;
      function fit() {
        const large = document.fullscreenElement;
        full.textContent = large ? "Exit full screen" : "Full screen";
        // Only a new width counts, so that nothing changes size under a moving slider.
        if (width === host.clientWidth) return;
        width = host.clientWidth;
        /** @type {Record<number, number>} The height of each row's pictures, by its top. */
        const rows = {};
        for (const svg of root.querySelectorAll(".rl-panel>svg"))
          rows[svg.getBoundingClientRect().y | 0] = svg.clientHeight;
        const whole = new Range();
        whole.selectNodeContents(large ?? root);
        let rest = whole.getBoundingClientRect().height;
        for (const top in rows) rest -= rows[top];
        host.style.cssText = `--rest:${rest}px;--rows:${Object.keys(rows).length}`;
      }
      new ResizeObserver(() => requestAnimationFrame(fit)).observe(host);
    },
  };
  player.use(data);
  return player;
}
