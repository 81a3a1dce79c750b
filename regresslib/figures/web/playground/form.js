// The playground's controls in the book, built from Python's description of them.

/**
 * @typedef {{label: string, group: string, kind: string, value: any, options: any[], needs: Record<string, any[]>}} Control
 * @typedef {Record<string, any>} Choice
 */

/**
 * One control. `show` sets its options and value, without moving the focus.
 * @param {HTMLElement} row @param {Control} control @param {(value: unknown) => void} change
 */
function field(row, { kind, label, options: stops, value: first }, change) {
  const box = make(row, "fieldset", { className: `rl-field rl-is-${kind}` });
  const name = make(box, kind === "many" ? "legend" : "label", {});
  make(name, "span", { textContent: label });
  let listed = "";
  /** @param {HTMLElement} list @param {string[]} options @param {(option: string) => unknown} add */
  function relist(list, options, add) {
    if (listed === JSON.stringify(options)) return;
    listed = JSON.stringify(options);
    list.replaceChildren();
    options.forEach(add);
  }
  /** @type {(value: any, options: any[]) => void} */
  let show;
  if (kind === "one") {
    const list = make(name, "select", { ariaLabel: label, onchange: () => change(list.value) });
    show = (value, options) => {
      relist(list, options, (option) =>
        make(list, "option", { value: option, textContent: option }),
      );
      list.value = value;
    };
  } else if (kind === "many") {
    const ticks = () => [...list.querySelectorAll("input")];
    const list = make(box, "div", {});
    list.onchange = () => change(ticks().flatMap((tick) => (tick.checked ? [tick.value] : [])));
    show = (values, options) => {
      relist(list, options, (value) =>
        make(make(list, "label", {}), "input", { type: "checkbox", value }).after(value),
      );
      for (const tick of ticks()) tick.checked = Boolean(values?.includes(tick.value));
    };
  } else if (kind === "switch") {
    const tick = make(name, "input", { type: "checkbox", onchange: () => change(tick.checked) });
    show = (value) => Object.assign(tick, { checked: value });
  } else {
    const ends = { min: `${stops[0]}`, max: `${stops.at(-1)}` };
    const step = stops.every(Number.isInteger) ? "1" : "any";
    const exact = make(name, "input", { type: "number", value: first, step, ...ends });
    exact.onchange = () => {
      exact.value ||= `${shown}`;
      change(exact.valueAsNumber);
    };
    const slider = Object.assign(document.createElement("input"), {
      type: "range",
      max: `${stops.length - 1}`,
      ariaLabel: label,
    });
    if (kind === "slider") box.append(slider);
    // A finger that turns out to be scrolling the page must leave the slider where it was.
    let [before, scrolling] = [["", ""], false];
    slider.onpointerdown = () => {
      [before, scrolling] = [[slider.value, exact.value], false];
    };
    slider.addEventListener("touchend", () => setTimeout(() => (scrolling = false)));
    slider.oninput = slider.onpointercancel = (/** @type {Event} */ { type }) => {
      scrolling ||= type === "pointercancel";
      if (scrolling) [slider.value, exact.value] = before;
      else exact.value = stops[slider.valueAsNumber];
      slider.ariaValueText = exact.value;
    };
    slider.onchange = () => scrolling || change(stops[slider.valueAsNumber]);
    let shown = Number.NaN;
    show = (value) => {
      if (value === shown) return; // the reader may be halfway through changing it
      shown = exact.value = slider.ariaValueText = value;
      slider.value = `${stops.findLastIndex((stop) => stop <= value)}`;
    };
  }
  return { box, show };
}

/**
 * A row of fields for each group. The result shows a choice, and greys what does not matter to it.
 * @param {HTMLElement} parent @param {Record<string, Control>} described
 * @param {(name: string, value: unknown) => void} change
 */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function form(parent, described, change) {
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  const fields = Object.entries(described).map(([name, control]) => {
    const { group } = control;
    const row =
      rows.get(group) ??
      make(parent, "div", { className: "rl-group", role: "group", ariaLabel: group });
    rows.set(group, row);
    return { name, ...field(row, control, (value) => change(name, value)) };
  });
  /** @param {Choice} choice @param {Record<string, Control>} controls */
  return (choice, controls) => {
    for (const { name, box, show } of fields) {
      const { kind, options, needs } = controls[name];
      show(choice[name], options);
      const idle = Object.entries(needs).some(([key, among]) => !among.includes(choice[key]));
      box.disabled = idle || choice[name] === undefined || (kind !== "switch" && !options.length);
    }
    for (const row of rows.values()) row.hidden = !row.querySelector("fieldset:not([disabled])");
  };
}
