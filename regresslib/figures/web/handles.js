// Dragging a handle and turning a box. This only reports where the pointer is, in a panel's own
// coordinates; `Animation.answer` works out what that means, and sends back what to draw.

/**
 * @typedef {{panel: number, key?: string, row?: number, to?: number[], by?: number[], done: boolean}} Move
 * @typedef {{tracks?: (string | null)[], poster?: string, frames?: string, held?: unknown, error?: string}} Reply
 * @typedef {(request: object) => Promise<{reply: Reply, clean?: Clean}>} Ask
 */

/** @param {Player} player @param {Ask} ask @returns {(live: boolean) => void} a switch */
function allowDragging(player, ask) {
  const { root } = player;
  const host = /** @type {HTMLElement} */ (root.host);
  const panels = () => [
    .../** @type {NodeListOf<SVGSVGElement>} */ (root.querySelectorAll(".rl-panel>svg")),
  ];
  const advice = make(player.tools, "span", { className: "rl-advice", role: "status" });
  player.tools.prepend(advice);
  /** @type {Move[]} */
  const waiting = [];
  /** @type {unknown} What earlier drags changed. Python reads it; here it is only carried. */
  let held;
  /** @type {WeakMap<Element, string>} */
  const patched = new WeakMap();
  let live = false;
  let busy = false;
  /** @type {Move | undefined} */
  let latest;

  function refresh() {
    host.classList.toggle("rl-live", live);
    for (const grip of root.querySelectorAll(".rl-handle,[data-turns]")) {
      if (live) grip.setAttribute("tabindex", "0");
      else grip.removeAttribute("tabindex");
    }
    for (const box of root.querySelectorAll("[data-turns]")) {
      box.setAttribute("role", "group");
      box.ariaLabel = live ? "A box. Drag it, or use the arrow keys, to turn it." : null;
    }
    const ways = {
      "[data-grows]": "Click to add a point, drag to move one, double-click to remove it.",
      ".rl-handle": "Drag a ringed point.",
      "[data-turns]": "Drag the box to turn it.",
    };
    const way = Object.entries(ways).find(([selector]) => root.querySelector(selector));
    advice.textContent = live && way ? way[1] : "";
  }

  /** @param {Reply} reply */
  async function draw(reply) {
    const fresh = reply.frames ? await unpack(reply.frames) : undefined;
    const grips = () => [
      .../** @type {NodeListOf<SVGElement>} */ (root.querySelectorAll(".rl-handle,[data-turns]")),
    ];
    const focused = grips().indexOf(/** @type {SVGElement} */ (root.activeElement));
    if (fresh) {
      const poster = player.clean(reply.poster ?? "");
      for (const part of [".rl-panels", ".rl-readout"])
        find(root, part).replaceWith(find(poster, part));
      held = reply.held;
      player.use(fresh);
      player.show();
    }
    const places = root.querySelectorAll(
      ".rl-title,.rl-axes,.rl-panel>svg>svg>g,.rl-handles,.rl-notes,.rl-readout",
    );
    reply.tracks?.forEach((markup, i) => {
      if (markup === null || patched.get(places[i]) === markup) return;
      patched.set(places[i], markup);
      places[i].replaceChildren();
      player.add(places[i], markup);
    });
    refresh();
    grips()[focused]?.focus({ preventScroll: true });
    host.dataset.drawn = `${+(host.dataset.drawn ?? 0) + 1}`;
  }

  /** Ask for one move at a time. One that is overtaken while it waits is dropped. @param {Move} move */
  async function send(move) {
    if (waiting.at(-1)?.done === false) waiting.pop();
    waiting.push(move);
    latest = move;
    player.moved();
    if (busy) return;
    busy = true;
    const slow = setTimeout(() => advice.replaceChildren("Waiting for Python…"), 400);
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      try {
        const { reply, clean } = await ask({ ...next, held, position: player.position });
        if (reply.error) throw new Error(reply.error);
        player.clean = clean ?? player.clean;
        clearTimeout(slow);
        await draw(reply);
      } catch (error) {
        clearTimeout(slow);
        advice.textContent = `It cannot move: ${error instanceof Error ? error.message : error}`;
      }
    }
    busy = false;
  }

  /** What an event happened on. @param {Event} event */
  function subject(event) {
    const target = /** @type {Element} */ (event.composedPath()[0]);
    const panel = panels().findIndex((svg) => svg.contains(target));
    const grip = /** @type {SVGGElement | null} */ (target.closest(".rl-handle"));
    if (!live || panel < 0) return undefined;
    const { turns, grows } = panels()[panel].dataset;
    const move = grip ? { panel, key: grip.dataset.key, row: Number(grip.dataset.row) } : { panel };
    return { move, grip, turns: turns !== undefined, grows: grows !== undefined };
  }

  /** @param {number} panel @param {MouseEvent} event */
  function place(panel, { clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      panels()[panel].getScreenCTM()?.inverse(),
    );
    return [x, y];
  }

  /** @param {SVGGElement | null} grip */
  function centre(grip) {
    const { e = 0, f = 0 } = grip?.transform.baseVal[0].matrix ?? {};
    return [e, f];
  }

  // A finger on a handle drags it, and does not scroll the page.
  host.addEventListener("touchstart", (event) => subject(event)?.grip && event.preventDefault(), {
    passive: false,
  });

  let lastClick = { row: -1, time: 0 };
  host.addEventListener("pointerdown", (down) => {
    const on = subject(down);
    if (!on || down.button || !(on.grip || on.turns || on.grows)) return;
    const from = place(on.move.panel, down);
    const start = centre(on.grip);
    const drag = new AbortController();
    /** @type {Omit<Move, "done"> | undefined} */
    let move;
    /** @param {PointerEvent} event */
    function follow(event) {
      if (!on || event.pointerId !== down.pointerId) return;
      const by = place(on.move.panel, event).map((at, i) => at - from[i]);
      // A touch that is going to scroll the page must not start Python.
      const far = on.grip ? 1 : event.pointerType === "touch" ? 12 : 3;
      if (
        event.type === "pointermove" &&
        (on.grip || on.turns) &&
        (move || Math.hypot(...by) > far)
      ) {
        move = on.grip
          ? { ...on.move, to: by.map((step, i) => start[i] + step) }
          : { ...on.move, by };
        send({ ...move, done: false });
      }
      if (event.type === "pointermove") return;
      drag.abort();
      if (!move && on.grows && event.type === "pointerup" && Math.hypot(...by) <= far) {
        const row = on.move.row ?? -1;
        if (!on.grip) move = { ...on.move, to: from };
        else if (row === lastClick.row && event.timeStamp - lastClick.time < 500) move = on.move;
        lastClick = { row: move ? -1 : row, time: event.timeStamp };
      }
      if (move) send({ ...move, done: true });
    }
    // The element under the pointer is redrawn as it moves, so the host keeps hold of it.
    host.setPointerCapture(down.pointerId);
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      host.addEventListener(type, follow, { signal: drag.signal });
    }
  });

  /** @type {{move: Omit<Move, "done">, timer: number} | undefined} A move by the arrow keys, still under way. */
  let keyed;
  function finishKeys() {
    if (!keyed) return;
    clearTimeout(keyed.timer);
    send({ ...keyed.move, done: true });
    keyed = undefined;
  }
  host.addEventListener("keydown", (event) => {
    const on = subject(event);
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
      event.key
    ];
    const removing = on?.grip && on.grows && ["Delete", "Backspace"].includes(event.key);
    if (!way) finishKeys();
    if (!on || !(way || removing)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!way) return void send({ ...on.move, done: true });
    const size = (event.shiftKey ? 4 : 1) * (on.grip ? 4 : 10);
    // Until Python has answered, the ring is not yet where it was last sent.
    const behind = busy && on.grip && latest?.key === on.move.key && latest?.row === on.move.row;
    const from = keyed?.move.to ?? keyed?.move.by ?? ((behind && latest?.to) || centre(on.grip));
    const next = from.map((at, i) => at + size * way[i]);
    clearTimeout(keyed?.timer);
    keyed = {
      move: { ...on.move, [on.grip ? "to" : "by"]: next },
      timer: window.setTimeout(finishKeys, 350),
    };
    send({ ...keyed.move, done: false });
  });

  return (on) => {
    live = on;
    refresh();
  };
}

/** In the book, send drags to the page's Python, while it has one. @param {Player} player */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function askPage(player) {
  const setLive = allowDragging(
    player,
    (request) =>
      new Promise((respond) => {
        player.figure.dispatchEvent(
          new CustomEvent("rl-ask", { bubbles: true, detail: { request, respond } }),
        );
      }),
  );
  const page = document.documentElement;
  const follow = () => setLive(page.hasAttribute("data-rl-live"));
  new MutationObserver(follow).observe(page, { attributeFilter: ["data-rl-live"] });
  follow();
  return player.figure;
}
