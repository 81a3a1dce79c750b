// A map names the country under the pointer or the finger, or the one chosen from its list.

/** @param {Player} player */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function nameCountries(player) {
  const { root } = player;
  const map = find(root, ".rl-map");
  const host = /** @type {HTMLElement} */ (root.host);
  /** @param {Element} [path] */
  const words = (path) => path?.getAttribute("data-place") ?? "";
  const paths = [...map.children].sort((a, b) => words(a).localeCompare(words(b), "en"));
  const outline = map.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path"));
  outline.classList.add("rl-chosen");
  const tip = make(root, "div", { className: "rl-place", ariaHidden: "true" });
  const list = make(root, "select", { className: "rl-places", ariaLabel: "Countries and values" });
  for (const text of ["Point at a country, or choose one", ...paths.map(words)])
    make(list, "option", { textContent: text });
  find(root, ".rl-panels").after(list);

  /** @param {Element} [path] @param {PointerEvent} [event] */
  function show(path, event) {
    list.selectedIndex = path ? paths.indexOf(path) + 1 : 0;
    const d = path?.getAttribute("d");
    outline.setAttribute("d", d ?? "");
    tip.textContent = d ? words(path) : "";
    if (!path || !d) return;
    const [frame, own] = [host.getBoundingClientRect(), path.getBoundingClientRect()];
    const zoom = frame.width / host.offsetWidth; // a slide is scaled to its screen
    const x = ((event?.clientX ?? own.x + own.width / 2) - frame.x) / zoom;
    const y = ((event?.clientY ?? own.y) - frame.y) / zoom;
    const half = tip.offsetWidth / 2;
    const lift = event?.pointerType === "touch" ? 28 : 10;
    tip.style.left = `${Math.max(half, Math.min(x, host.offsetWidth - half))}px`;
    tip.style.top = `${Math.max(y - lift, tip.offsetHeight)}px`;
  }
  const panels = find(root, ".rl-panels");
  panels.onpointerdown = panels.onpointermove = (event) =>
    show(
      paths.find((path) => path === event.target),
      event,
    );
  // A finger leaves as soon as it lifts, and the name should stay.
  panels.onpointerleave = (event) => event.pointerType === "touch" || show();
  list.onchange = () => show(paths[list.selectedIndex - 1]);
  // A deck turns its slides on these same keys.
  list.onkeydown = list.onkeypress = (event) => event.stopPropagation();
  return player;
}
