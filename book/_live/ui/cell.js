// One cell on the page: its editor, its buttons and its output.

import { tagged } from "../storage/ipynb.js";
import { button, element, find } from "./dom.js";
import { editor } from "./editor.js";
import { prose, typeset } from "./markup.js";
import { append, CHECK } from "./outputs.js";

/** @typedef {import("../storage/work.js").Edit} Edit */

const PREVIEW_DELAY = 250;

export class Cell {
  /** The page's code as it was when the output on show was made.
   * @type {import("../kernel/needs.js").Needs | undefined} */
  shown;
  /** Its source when it joined the queue to run. @type {string | undefined} */
  waiting;
  /** @type {Edit | undefined} */
  edit;
  previewTimer = 0;

  /** @param {NotebookCell} cell @param {HTMLElement} root @param {string} name
   * @param {import("./open_notebook.js").OpenNotebook} notebook */
  constructor(cell, root, name, notebook) {
    this.root = root;
    this.name = name;
    this.notebook = notebook;
    this.id = cell.id;
    this.source = this.original = cell.source;
    this.attachments = cell.attachments;
    this.code = cell.cell_type === "code";
    this.isolated = tagged(cell, "solution");
    this.shared = !this.isolated && !tagged(cell, "exercise");
    this.isCheck = this.code && Boolean(cell.metadata.nbgrader?.grade);

    this.bar = find(".rl-bar", root);
    this.output = find(".cell_output", root) ?? root.appendChild(element("div", "cell_output"));
    this.published = [...this.output.children];
    this.note = Object.assign(element("p", "rl-note"), { role: "status" });
    this.staleNote = element("p", "rl-note rl-stale-note");
    this.editionNote = element("p", "rl-note");
    this.output.before(this.editionNote, this.note, this.staleNote);
    this.savedLink = Object.assign(element("a", "rl-saved"), { href: "#your-work" });
    this.resetButton = button("Reset", () => (this.edit?.reset ? this.undo() : this.reset()));
    this.bar.prepend(this.savedLink, this.resetButton);

    const listing = find(".cell_input", root).firstElementChild ?? root;
    for (const end of root.querySelectorAll("[data-typed] br")) {
      end.before("\n");
      end.remove();
    }
    const typed = root.querySelector("[data-typed]")?.textContent;
    if (typed !== undefined) this.source = typed.replace(/\n$/, "");
    const locked = cell.metadata.editable === false;
    this.showSource = editor(listing, {
      source: this.source,
      label: this.code
        ? `Python code, ${name}`
        : "Your written answer, in Markdown with maths between dollar signs",
      code: this.code,
      locked,
      onChange: (source) => this.typed(source),
      onRun: () => notebook.run(this),
    });
    if (!this.code) this.preview();
  }

  /** @param {string} source */
  typed(source) {
    this.source = source;
    this.say("");
    if (!this.code) this.preview();
    const passed = Boolean(this.edit?.passed && !this.edit.reset);
    this.notebook.save(this, { source, base: this.original, passed });
  }

  /** Show what is saved for this cell, here or by another tab.
   * @param {Edit | undefined} edit @param {boolean} safe whether storage has taken it */
  follow(edit, safe) {
    this.edit = edit;
    const changed = edit && !edit.reset && edit.source !== edit.base;
    const source = changed ? edit.source : this.original;
    if (source !== this.source) {
      this.source = source;
      this.showSource(source);
      if (!this.code) this.preview();
    }
    this.root.classList.toggle("rl-edited", Boolean(changed));
    this.savedLink.hidden = !changed;
    this.savedLink.textContent = safe ? "Saved in this browser" : "Not saved";
    this.resetButton.hidden = !edit || edit.source === edit.base;
    this.resetButton.textContent = edit?.reset ? "Undo" : "Reset";
    this.editionNote.textContent =
      changed && edit.base !== this.original
        ? "The book has changed this cell since you edited it. This is your version; Reset gives the new one."
        : "";
  }

  reset(time = Date.now()) {
    this.say("");
    if (this.edit && !this.edit.reset) this.notebook.save(this, { ...this.edit, reset: time });
    if (!this.code) return;
    this.output.replaceChildren(...this.published);
    this.shown = this.published.length ? this.notebook.scheduler.published : undefined;
  }

  undo() {
    if (this.edit) this.notebook.save(this, { ...this.edit, reset: undefined });
  }

  /** @param {(string | Node)[]} words */
  say(...words) {
    this.note.replaceChildren(...words.filter(Boolean));
  }

  /** @param {string} words */
  link(words) {
    return Object.assign(element("a", "", words), { href: `#${this.root.id}` });
  }

  /** @param {Cell} cause */
  blockedBy(cause) {
    this.say(
      "This did not run. It needs ",
      cause.link("a cell above"),
      ", which stopped with an error.",
    );
  }

  /** @param {boolean} stale */
  markStale(stale) {
    const marked = stale && this.output.children.length > 0;
    if (marked === this.root.classList.contains("rl-stale")) return;
    this.root.classList.toggle("rl-stale", marked);
    this.staleNote.textContent = marked
      ? "Out of date: this code, or code that it needs, has changed since it ran."
      : "";
  }

  preview() {
    clearTimeout(this.previewTimer);
    this.previewTimer = window.setTimeout(() => {
      const text = prose(this.source, { links: true, attachments: this.attachments });
      this.output.replaceChildren(text);
      typeset(text);
    }, PREVIEW_DELAY);
  }

  /** Begin a new output. The old one stays until there is something to put in its place.
   * @param {import("../kernel/needs.js").Needs} needs */
  newOutput(needs) {
    const { output } = this;
    let cleared = false;
    /** @type {Promise<unknown>} */
    let drawing = Promise.resolve();
    const clear = () => {
      if (cleared) return;
      cleared = true;
      output.style.minHeight = `${output.offsetHeight}px`;
      output.replaceChildren();
      this.shown = needs;
      this.markStale(false);
    };
    this.say("");
    output.ariaLive = "polite";
    output.ariaBusy = "true";
    return {
      /** @param {import("../kernel/python.js").Output} made */
      add: (made) => {
        clear();
        if (made.data?.[CHECK]) this.#saveVerdict(made.data[CHECK]);
        drawing = drawing.then(() => append(this, made));
      },
      /** @param {boolean | undefined} ok undefined if the run was cut short */
      end: async (ok) => {
        if (ok !== undefined) clear();
        else if (cleared) this.shown = undefined;
        await drawing;
        output.style.minHeight = "";
        output.ariaBusy = null;
        // A figure speaks through its own sliders, and would be read out at every frame.
        if (output.querySelector(".rl-figure")) output.ariaLive = "off";
      },
    };
  }

  /** Only the check that the exercise came with counts. @param {{name: string, status: string}} verdict */
  #saveVerdict({ name, status }) {
    if (this.shared || this.isolated || !this.original.includes(`"${name}"`)) return;
    const passed = status === "passed";
    if (!passed && (!this.edit?.passed || this.edit.reset)) return;
    const base = this.edit && this.source !== this.original ? this.edit.base : this.original;
    this.notebook.save(this, { source: this.source, base, passed });
  }
}
