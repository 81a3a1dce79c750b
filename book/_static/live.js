// Add the Run buttons to a page, and the count of passed checks to its contents list.
// The editor and the rest, from book/_live, are loaded when the reader first uses them.
(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const root = new URL("..", script.src);
  const page = script.dataset.page ?? "";
  const { checks } = window.regresslibContents;

  /** How the keys of a page's saved work begin. book/_live/storage/work.js describes the format.
   * @param {string} name */
  const prefix = (name) => `regresslib/1 ${root.pathname} ${encodeURI(name)} `;

  /** The saved work of a page, as keys and values. Blocked storage has none.
   * @param {string} name @returns {[string, string][]} */
  function saved(name) {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix(name)));
      return keys.map((key) => [key, localStorage[key]]);
    } catch {
      return [];
    }
  }

  /** @template {keyof HTMLElementTagNameMap} T
   * @param {T} tag @param {string} className */
  const make = (tag, className, textContent = "") =>
    Object.assign(document.createElement(tag), { className, textContent });

  /** @type {Map<string, Promise<unknown>>} */
  const loading = new Map();

  /** Load a script or a style sheet of the book, once. @param {string} path */
  function load(path) {
    const url = new URL(path, root).href;
    const begin = () =>
      new Promise((onload, fail) => {
        const tag = path.endsWith(".css")
          ? Object.assign(make("link", ""), { rel: "stylesheet", href: url })
          : Object.assign(make("script", ""), { src: url });
        const onerror = () => {
          loading.delete(url);
          fail(new Error(`${path} did not load`));
        };
        document.head.append(Object.assign(tag, { onload, onerror }));
      });
    if (!loading.has(url)) loading.set(url, begin());
    return loading.get(url);
  }
  const loadNotebook = () => load(`_sources/${page}.ipynb.js`);

  /** @param {string} name @param {string} text */
  function saveFile(name, text) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    Object.assign(make("a", ""), { href, download: name }).click();
  }

  /** Beside each chapter in the contents, show how many of its checks have been passed. */
  function countChecks() {
    for (const link of document.querySelectorAll("nav.bd-links a")) {
      const address = /** @type {HTMLAnchorElement} */ (link).pathname;
      const here = link.getAttribute("href") === "#";
      const name = here ? page : decodeURI(address.slice(root.pathname.length, -".html".length));
      const passed = saved(name).filter(
        ([key, value]) =>
          checks[name]?.some((id) => key.endsWith(` book cell ${id}`)) &&
          value.endsWith('"passed":true}'),
      ).length;
      link.querySelector(".rl-count")?.remove();
      if (passed) {
        const count = make("span", "rl-count", `${passed}/${checks[name].length}`);
        count.role = "img";
        count.title = count.ariaLabel = `${passed} of ${checks[name].length} checks passed`;
        link.append(count);
      }
    }
  }

  /** Give a cell its row of buttons or, if it cannot run here, a link to a full notebook.
   * @param {Element} cell */
  function addBar(cell) {
    const bar = make("div", "rl-bar");
    if (cell.matches(".tag_needs-notebook")) {
      bar.append(notebookLink("This cell needs a full notebook. "));
    } else if (!cell.matches(".rl-written")) {
      const run = Object.assign(make("button", "rl-run", "Run"), { title: "Shift+Enter" });
      run.dataset.rl = "run";
      bar.append(run);
    }
    cell.querySelector(".cell_input")?.append(bar);
    return bar;
  }

  /** @param {string} reason */
  function notebookLink(reason) {
    const link = document.querySelector(".launch .launch-hub, .launch a:last-child");
    const sentence = make("p", "rl-note", reason);
    sentence.append(
      Object.assign(make("a", "", link?.textContent), { href: link?.getAttribute("href") }),
    );
    return sentence;
  }

  /** @type {import("../_live/page.js").Page | undefined} */
  let started;
  /** Pending from a dead key or an input method's first key, until the character is whole.
   * @type {Promise<unknown> | undefined} */
  let composing;

  async function start() {
    if (started) return started;
    const place = document.activeElement?.closest(".rl-player, .cell_input, .rl-work");
    try {
      await Promise.all([
        load("_static/live/page.js"),
        load("_static/live/page.css"),
        loadNotebook(),
      ]);
    } catch (error) {
      document.documentElement.removeAttribute("data-rl-live");
      const trouble = make(
        "p",
        "rl-note rl-unloaded",
        "Python cannot start, and changes are not being saved: part of the book did not load. Check your connection, then press Run again. The sliders still work.",
      );
      trouble.role = "alert";
      document.querySelector(".rl-unloaded")?.remove();
      (place ?? document.querySelector(".launch"))?.after(trouble);
      throw error;
    }
    document.querySelector(".rl-unloaded")?.remove();
    document.documentElement.toggleAttribute("data-rl-live", true);
    while (composing) await composing; // An editor that came now would break the character in two.
    const base = new URL("_static/live/", root).href;
    started ??= window.regresslibPage({
      base,
      page,
      prefix: prefix(page),
      saved: () => saved(page),
      load,
      addBar,
      notebookLink,
      saveFile,
      countChecks,
    });
    return started;
  }

  /** @param {(page: import("../_live/page.js").Page) => unknown} [action] */
  const use = (action) => start().then(action, console.error);

  /** Until its editor has loaded, a cell's own text takes the keys, so that none are lost.
   * @param {Element} cell */
  function makeEditable(cell) {
    const written = cell.matches(".rl-written");
    if (written) {
      const input = make("div", "cell_input");
      input.append(make("pre", "", cell.textContent.trim()));
      cell.replaceChildren(input);
    }
    addBar(cell);
    const text = /** @type {HTMLElement | null} */ (cell.querySelector(".cell_input pre"));
    if (!text || cell.matches(".rl-locked, .tag_needs-notebook") || saved(page).length) return;
    const ariaLabel = written ? "Your written answer" : "Python code";
    Object.assign(text, {
      contentEditable: "plaintext-only",
      spellcheck: false,
      autocapitalize: "off",
    });
    Object.assign(text, { role: "textbox", ariaMultiLine: "true", ariaLabel });
    text.oninput = () => text.toggleAttribute("data-typed", true);
    text.onfocus = () => use();
    text.addEventListener("compositionstart", () => {
      composing = new Promise((resolve) => {
        text.addEventListener(
          "compositionend",
          () => {
            composing = undefined;
            setTimeout(resolve); // Safari puts the character in after this event.
          },
          { once: true },
        );
      });
    });
    text.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      use((loaded) => loaded.press("run", cell));
    };
  }

  function offerPython() {
    const tools = /** @type {HTMLElement} */ (document.querySelector(".rl-work"));
    const chooser = /** @type {HTMLInputElement} */ (tools.querySelector("input"));
    tools.hidden = false;
    document.querySelectorAll(".cell[id^=cell-]").forEach(makeEditable);
    chooser.onchange = () => {
      const [file] = chooser.files ?? [];
      use((loaded) => loaded.open(file)).then(() => (chooser.value = ""));
    };
    addEventListener("click", ({ target }) => {
      const button = /** @type {Element} */ (target).closest("button[data-rl]");
      const action = button?.getAttribute("data-rl");
      if (action === "choose") chooser.click();
      else if (action) use((loaded) => loaded.press(action, button?.closest(".cell")));
    });
    addEventListener("rl-ask", (event) => {
      const { target, detail } = /** @type {CustomEvent} */ (event);
      detail.respond(
        start().then((loaded) => loaded.ask(/** @type {Element} */ (target), detail.request)),
      );
    });
    const restore = () => saved(page).length && use();
    addEventListener("storage", restore);
    restore();
  }

  /** From disk, a browser shows a linked file even when asked to download it.
   * @param {Event} event */
  async function downloadFromDisk(event) {
    event.preventDefault();
    await loadNotebook();
    saveFile(`${page.split("/").at(-1)}.ipynb`, window.regresslibNotebook.text);
  }

  const workable = page in checks;
  document.documentElement.toggleAttribute("data-rl-live", workable);
  addEventListener("DOMContentLoaded", () => {
    if (root.protocol === "file:") {
      document.querySelector(".launch a[download]")?.addEventListener("click", downloadFromDisk);
    }
    if (workable) offerPython();
    countChecks();
    for (const change of ["storage", "pageshow"]) addEventListener(change, countChecks);
  });
})();
