// An assignment's page shows one of several copies: the book's, an earlier release that the reader
// worked on, or a file that they opened. Each keeps its own work, so opening one overwrites nothing.
import { button, element, find } from "./dom.js";
import { editable, layOut } from "./layout.js";
import { typeset } from "./markup.js";
import { tell } from "./notices.js";
import { OpenNotebook } from "./open_notebook.js";

/** @typedef {import("./open_notebook.js").Copy} Copy */

export class Copies {
  /** The copies that have been shown, each with its elements, title first.
   * @type {Map<string, {opened: OpenNotebook, parts: Element[]}>} */
  laidOut = new Map();
  menu = element("select", "");
  remover = button("Remove this copy", () => this.remove());
  row = element("div", "rl-buttons", element("label", "", "Copy ", this.menu), this.remover);

  /** @param {OpenNotebook} own the book's copy @param {import("./open_notebook.js").Shared} shared */
  constructor(own, shared) {
    this.current = this.own = own;
    this.shared = shared;
    this.work = shared.work;
    this.tools = find(".rl-work");
    const parts = [...(this.tools.parentElement?.children ?? [])];
    this.laidOut.set(own.copy.key, {
      opened: own,
      parts: parts.filter((part) => !part.matches(".launch, .rl-work")),
    });
    this.tools.append(this.row);
    this.menu.onchange = () => this.show(this.menu.value);
    this.show(this.work.under("current").get(""));
  }

  /** @returns {Map<string, Copy>} */
  all() {
    const found = new Map([this.own, this.current].map(({ copy }) => [copy.key, copy]));
    for (const [item, copy] of this.work.under("")) {
      const [key, kind] = item.split(" ");
      if (kind === "notebook" && copy?.notebook?.cells && !found.has(key))
        found.set(key, { ...copy, key });
    }
    return found;
  }

  /** Keep the handout beside the work on it, since the book's may change. */
  keep() {
    const { key, ...copy } = this.current.copy;
    const kept = this.work.under(`${key} notebook`).get("");
    if (JSON.stringify(kept?.notebook) !== JSON.stringify(copy.notebook))
      this.work.set(`${key} notebook`, copy);
  }

  list() {
    const options = [...this.all().values()].map(({ key, name, time, notebook }) => {
      const when = new Date(time).toLocaleString("en-GB", {
        dateStyle: "medium",
        timeStyle: "short",
      });
      const seed = notebook.metadata.regress_course?.seed;
      const file = key.startsWith("file") ? `${name}, opened ${when}` : "An earlier release";
      const label = key === this.own.copy.key ? "The book's own" : file;
      return new Option(seed === undefined ? label : `${label} (seed ${seed})`, key);
    });
    this.menu.replaceChildren(...options);
    this.menu.value = this.current.copy.key;
    this.row.hidden = options.length < 2;
    this.remover.hidden = this.current === this.own;
  }

  /** @param {string} key */
  show(key, copy = this.all().get(key) ?? this.own.copy) {
    if (copy.key !== this.current.copy.key) {
      this.current.scheduler.stop();
      for (const part of this.laidOut.get(this.current.copy.key)?.parts ?? []) part.remove();
      const known = this.laidOut.get(copy.key);
      const parts = known?.parts ?? layOut(copy, this.shared.book);
      this.tools.parentElement?.prepend(parts[0]);
      this.tools.after(...parts.slice(1));
      const { cells } = copy.notebook;
      this.current.orphans.remove();
      this.current =
        known?.opened ??
        new OpenNotebook(
          copy,
          cells.filter((cell) => editable(cell, cells)),
          this.shared,
        );
      this.tools.append(this.current.orphans);
      this.laidOut.set(copy.key, { opened: this.current, parts });
      this.current.follow();
      for (const part of parts) if (!known) typeset(part);
      this.work.set("current", this.current === this.own ? null : copy.key);
      this.tools.classList.toggle("rl-handout", "regress_course" in copy.notebook.metadata);
      document.body.classList.toggle("rl-other-copy", this.current !== this.own);
    }
    this.list();
  }

  /** @param {Notebook} notebook @param {string} name */
  open(notebook, name) {
    const before = this.current.copy.key;
    const same = [...this.all().values()].find(
      (copy) => JSON.stringify(copy.notebook) === JSON.stringify(notebook),
    );
    const time = Date.now();
    const copy = same ?? { key: `file-${time}`, name, time, notebook };
    this.show(copy.key, copy);
    this.keep();
    const text = this.current.cells.some((cell) => cell.source !== cell.original)
      ? `You have worked on ${name} here before, and your changes are kept. Reset all gives the file as it is.`
      : `Opened ${name}. Nothing has been run, and your other work is kept under Copy.`;
    tell("news", text, { Undo: () => this.show(before) });
  }

  remove() {
    const { key, name } = this.current.copy;
    const items = [...this.work.under(`${key} `)];
    for (const [item] of items) this.work.set(`${key} ${item}`, null);
    this.show(this.own.copy.key);
    this.menu.focus();
    const undo = () => {
      for (const [item, value] of items) this.work.set(`${key} ${item}`, value);
      this.show(key);
    };
    tell("news", `That copy of ${name} is removed from this browser.`, { Undo: undo });
  }
}
