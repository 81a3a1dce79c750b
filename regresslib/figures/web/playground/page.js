// The playground in the book. It sends each change to `PagePlayground.answer`, and shows the reply.
/// <reference path="form.js" />
/// <reference path="upload.js" />
/// <reference path="link.js" />

/**
 * @typedef {Partial<Packed> & {controls: Record<string, Control>, problem: string}} View
 * @typedef {View & {byHand: string, loaded: string, ofOneTable: string[], delimiters: string, mostBytes: number}} Opening
 */

/** Split a table's text into cells. The first call loads book/_live/table.js.
 * @param {Loaded} table @param {string} delimiters */
async function cellsOf({ name, text }, delimiters) {
  if (!Reflect.has(window, "regresslibSplit")) {
    const beside = /** @type {HTMLScriptElement} */ (
      find(document, 'script[src*="_static/live.js"]')
    ).src;
    await new Promise((onload, fail) => {
      const onerror = () =>
        fail(new Error("Part of the book did not load. Check your connection."));
      make(document.head, "script", {
        src: new URL("live/table.js", beside).href,
        onload,
        onerror,
      });
    });
  }
  return { name, ...Reflect.get(window, "regresslibSplit")(text, [...delimiters]) };
}

/** @param {HTMLElement} figure @param {Opening} opening */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
async function playground(figure, opening) {
  const page = document.documentElement;
  const live = () => page.hasAttribute("data-rl-live");
  figure.classList.add("rl-playground");
  const kept = savedSettings(
    [...document.querySelectorAll(".rl-playground")].indexOf(figure),
    opening.controls,
  );
  const linked = kept.read();
  /** @param {Record<string, Control>} described */
  const valuesOf = (described) =>
    Object.fromEntries(Object.entries(described).map(([name, c]) => [name, c.value]));
  /** @param {Choice} values @param {string[]} names */
  const without = (values, names) => ({
    ...values,
    ...Object.fromEntries(names.map((name) => [name, undefined])),
  });

  let { controls } = opening;
  /** @type {Choice} */
  let choice = valuesOf(controls);
  // A cell that has just been run shows its own data, whatever the address says.
  if (!opening.frames)
    for (const name of ["data", ...opening.ofOneTable]) delete linked.choice[name];
  if ("data" in linked.choice && linked.choice.data !== choice.data)
    choice = without(choice, opening.ofOneTable);
  Object.assign(choice, linked.choice);
  /** @type {unknown[] | undefined} */
  let points = linked.points;
  let table = kept.table();
  let tableKept = true;
  /** @type {Loaded | undefined} A table that Python has yet to accept. */
  let offered;
  let busy = false;
  let setLive = (/** @type {boolean} */ _on) => {};

  const panel = make(figure, "fieldset", {
    className: "rl-form",
    ariaLabel: "The playground's settings",
  });
  const showForm = form(panel, controls, (name, value) => {
    const stale = { data: opening.ofOneTable, first_row: ["inputs", "output"] }[name] ?? [];
    choice = { ...without(choice, stale), [name]: value };
    update();
  });
  const note = make(figure, "p", { className: "rl-kept" });
  const alert = make(figure, "p", { className: "rl-problem", role: "alert" });
  const status = make(figure, "p", { className: "rl-status", role: "status" });
  find(figure, ".rl-player").before(panel, note, alert, status);
  /** @param {string} name @param {string} text */
  function offer(name, text) {
    offered = { id: `${Math.random()}`, name, text };
    if (live()) update();
  }
  panel.firstChild?.after(
    upload(panel, opening.mostBytes, offer, (text) => alert.replaceChildren(text), figure),
  );

  /** The usual columns, which are the last against all the others, need no place in the link. */
  function writeLink() {
    const usual =
      choice.output === controls.output.options.at(-1) &&
      `${choice.inputs}` === `${controls.inputs.options}`;
    const other = choice.data !== opening.controls.data.value;
    kept.write(usual && other ? without(choice, ["inputs", "output"]) : choice, points);
  }

  function refresh() {
    showForm(choice, controls);
    panel.disabled = !live();
    setLive(live());
    note.textContent = "";
    if (!live())
      note.textContent =
        "These controls need Python, which this page does not have. Open it as a notebook.";
    else if (choice.data === opening.byHand)
      note.textContent =
        "Your points are kept in this page's address, so copy the link to keep them.";
    else if (choice.data === opening.loaded && table) {
      const fate = tableKept
        ? "is kept until you close this tab"
        : "is not kept, so a reload will forget it";
      note.textContent = `${table.name} ${fate}. It stays on your device, and is not in the link.`;
    }
  }

  /** @param {{choice: Choice, move?: object}} about @param {Loaded} [source] @returns {Promise<{reply: any, clean: Clean}>} */
  async function ask(about, source) {
    /** @param {object} more */
    const send = (more) =>
      new Promise((respond) => {
        const request = { ...about, points: points ?? null, file: source?.id ?? null, ...more };
        figure.dispatchEvent(
          new CustomEvent("rl-ask", { bubbles: true, detail: { request, respond } }),
        );
      });
    const answer = await send({});
    return answer.reply.wants && source
      ? send({ cells: await cellsOf(source, opening.delimiters) })
      : answer;
  }

  /** Start the player that is on the page, for the choice that made it.
   * @param {string} frames @param {Choice} made @param {Clean} [clean] */
  async function play(frames, made, clean) {
    const player = await addControls(figure, frames, clean);
    const source = table;
    setLive = allowDragging(player, async (move) => {
      const answer = await ask({ choice: made, move }, source);
      if (answer.reply.points) {
        points = answer.reply.points;
        find(figure, "figcaption").textContent = answer.reply.caption;
        writeLink();
      }
      return answer;
    });
    setLive(live());
  }

  /** @param {View} view @param {Clean} clean */
  async function draw(view, clean) {
    controls = view.controls;
    choice = valuesOf(controls);
    for (const name of ["inputs", "output"])
      if (!controls[name].options.length) choice[name] = undefined;
    alert.textContent = view.problem;
    find(figure, "figcaption").textContent = view.caption ?? "";
    const old = find(figure, ".rl-player");
    const fresh = Object.assign(document.createElement("div"), { className: "rl-player" });
    fresh.append(clean(view.poster ?? ""));
    fresh.style.minHeight = view.frames ? `${old.offsetHeight}px` : "";
    old.replaceWith(fresh);
    if (view.frames) await play(view.frames, valuesOf(controls), clean);
    fresh.style.minHeight = "";
  }

  /** Ask until the reply is for the settings on show, since they may change meanwhile. */
  async function update(first = false) {
    if (!first) {
      const url = new URL(location.href);
      url.searchParams.delete(figure.id); // a new run opens at its end
      history.replaceState(null, "", url);
    }
    writeLink();
    refresh();
    if (busy) return;
    busy = true;
    figure.ariaBusy = "true";
    status.textContent = "Running…";
    let refusal = "";
    for (
      let asked = /** @type {unknown[]} */ ([]);
      [choice, points, offered].some((now, i) => now !== asked[i]);
    ) {
      asked = [choice, points, offered];
      const trying = offered;
      const wanted = trying
        ? { ...without(choice, opening.ofOneTable), data: opening.loaded }
        : choice;
      try {
        const { reply, clean } = await ask({ choice: wanted }, trying ?? table);
        if (reply.error) throw new Error(reply.error);
        if (choice !== asked[0] || points !== asked[1] || offered !== trying) continue;
        if (trying) [table, tableKept, offered] = [trying, kept.keep(trying), undefined];
        const drawn = draw(reply, clean);
        asked = [choice, points, offered];
        await drawn;
      } catch (error) {
        const { message } = /** @type {Error} */ (error);
        if (trying) refusal = `${trying.name} was not loaded. ${message}`;
        else alert.textContent = `The figure is not for these settings. ${message}`;
        if (offered === trying) offered = undefined;
      }
    }
    if (refusal) alert.textContent = refusal;
    busy = false;
    figure.ariaBusy = null;
    status.textContent = "";
    writeLink();
    refresh();
  }

  new MutationObserver(refresh).observe(page, { attributeFilter: ["data-rl-live"] });
  refresh();
  if (opening.frames) await play(opening.frames, valuesOf(controls));
  if (document.readyState === "loading")
    await new Promise((done) => addEventListener("DOMContentLoaded", done));
  // Not awaited: Python answers only once the cell that shows this has ended.
  if (live() && (!opening.frames || Object.keys(linked.choice).length)) setTimeout(update, 0, true);
  return figure;
}
