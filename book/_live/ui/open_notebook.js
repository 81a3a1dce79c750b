// The notebook that is open in the page: its cells, their saved edits, and running them.

import { Scheduler } from "../kernel/scheduler.js";
import { tagged, write } from "../storage/ipynb.js";
import { Cell } from "./cell.js";
import { button, element } from "./dom.js";
import { tell } from "./notices.js";
import { progress } from "./progress.js";

/** @typedef {import("../storage/work.js").Edit} Edit
 * @typedef {{key: string, name: string, time: number, notebook: Notebook}} Copy
 * @typedef {{book: Book, work: import("../storage/work.js").Work, python: Scheduler["python"],
 *   names: Map<string, Names>, onSave: () => void}} Shared */

/** The id of the cell that unzips a handout's data files. */
const FILES = "given-files";

/** Make every cell need the one that unzips the files, by adding its import to what each reads.
 * @param {Shared["python"]} python @returns {Shared["python"]} */
const needingFiles = (python) => ({
  ...python,
  analyse: async (sources) =>
    (await python.analyse(sources)).map(({ reads, writes }) => ({
      reads: reads.length ? [...reads, "zipfile"] : reads,
      writes,
    })),
});

export class OpenNotebook {
  /** Edits to cells that this edition of the book no longer has. */
  orphans = element("div", "rl-orphans");

  /** @param {Copy} copy @param {NotebookCell[]} cells those that the page now shows
   * @param {Shared} shared */
  constructor(copy, cells, { book, work, python, names, onSave }) {
    this.copy = copy;
    this.book = book;
    this.work = work;
    this.onSave = onSave;
    let count = 0;
    this.cells = cells
      .filter((cell) => !tagged(cell, "needs-notebook"))
      .flatMap((cell) => {
        const root = document.getElementById(`cell-${cell.id}`);
        if (!root?.querySelector(".cell_input") && cell.cell_type !== "code") return [];
        // A cell that the page leaves out may still be needed by others.
        const unseen = element(
          "div",
          "",
          element("div", "cell_input", element("pre", ""), element("div", "rl-bar")),
        );
        return new Cell(
          cell,
          root?.querySelector(".cell_input") ? root : unseen,
          `cell ${++count}`,
          this,
        );
      });
    const files = this.cells.some((cell) => cell.id === FILES);
    this.scheduler = new Scheduler(
      files ? needingFiles(python) : python,
      this.cells.filter((cell) => cell.code),
      files ? new Map() : names,
      progress,
    );
    const early = this.cells.filter((cell) => cell.source !== cell.original);
    for (const [cell, source] of new Map(early.map((cell) => [cell, cell.source]))) {
      this.save(cell, { source, base: cell.original, passed: false });
    }
    this.follow();
  }

  /** @returns {Map<string, Edit>} */
  edits() {
    const found = [...this.work.under(`${this.copy.key} cell `)];
    return new Map(found.filter(([, edit]) => typeof edit?.source === "string"));
  }

  /** Show what is saved, whether by this tab or by another. */
  follow() {
    const edits = this.edits();
    for (const cell of this.cells) {
      cell.follow(edits.get(cell.id), this.work.unsaved.size === 0);
      edits.delete(cell.id);
    }
    const orphans = [...edits].filter(([, edit]) => edit.source !== edit.base && !edit.reset);
    this.orphans.replaceChildren(...orphans.map(([id, edit]) => this.#orphan(id, edit)));
    queueMicrotask(() => this.scheduler.markStale());
  }

  /** @param {string} id @param {Edit} edit */
  #orphan(id, edit) {
    const keep = (/** @type {Edit | null} */ value) => {
      this.work.set(`${this.copy.key} cell ${id}`, value);
      this.follow();
    };
    const discard = button("Discard", () => {
      keep(null);
      tell("news", "That text is discarded.", { Undo: () => keep(edit) });
    });
    const why = element(
      "p",
      "",
      "You wrote this in a cell that the book no longer has. It is not in your download. ",
    );
    return element("div", "", why, element("pre", "", edit.source), discard);
  }

  /** @param {Cell} cell @param {Edit} edit */
  save(cell, edit) {
    const empty = edit.source === edit.base && !edit.passed;
    this.work.set(`${this.copy.key} cell ${cell.id}`, empty ? null : edit);
    this.onSave();
    this.follow();
  }

  /** @param {Cell} cell */
  run(cell) {
    if (cell.code) this.scheduler.run(cell);
  }

  async runAll() {
    const failed = await this.scheduler.runAll();
    const checks = this.cells.filter((cell) => cell.isCheck);
    const passed = checks.filter((cell) => !failed.includes(cell)).length;
    const stopped = `${failed.length} ${failed.length === 1 ? "cell" : "cells"} did not finish.`;
    const text = checks.length ? `${passed} of ${checks.length} checks passed. ` : "";
    const show = () => failed[0].root.scrollIntoView({ block: "center" });
    tell(
      "news",
      text + (failed.length ? stopped : "Every cell ran."),
      failed.length ? { "Show the first": show } : {},
    );
  }

  /** Reset every cell. Besides the notice's Undo, each cell keeps one of its own. */
  resetAll() {
    const time = Date.now();
    this.scheduler.stop();
    for (const cell of this.cells) cell.reset(time);
    this.follow();
    const undo = () => {
      for (const cell of this.cells) if (cell.edit?.reset === time) cell.undo();
    };
    tell("news", "Every cell is back as it began.", { Undo: undo });
  }

  /** Replace a chapter's code with that of an earlier download. @param {Notebook} notebook @param {string} name */
  importCells(notebook, name) {
    const sources = new Map(notebook.cells.map((cell) => [cell.id, cell.source]));
    const cells = this.cells.filter((cell) => sources.has(cell.id));
    if (!cells.length)
      throw new Error(
        "it has none of this page's cells. Open it on its own page, or a handout on any assignment's page",
      );
    const changed = cells.filter((cell) => sources.get(cell.id) !== cell.source);
    const before = this.#swap(
      changed.map(({ id, original }) => [
        id,
        { source: sources.get(id) ?? "", base: original, passed: false },
      ]),
    );
    if (changed.length) this.#remember({ name, before, earlier: this.replaced });
    for (const { id } of this.copy.notebook.cells) sources.delete(id);
    const left = [...sources.values()].filter((source) => source.trim()).length;
    const rest = left ? ` Cells that you added elsewhere (${left}) stay in the file.` : "";
    tell(
      "news",
      `Opened ${name}. Cells changed: ${changed.length}. Nothing has been run.${rest}`,
      changed.length ? { Undo: () => this.undoImport() } : {},
    );
  }

  undoImport() {
    const { replaced } = this;
    const since = this.#swap(replaced.before);
    this.#remember(replaced.earlier ?? null);
    const redo = () => {
      this.#swap(since);
      this.#remember(replaced);
    };
    tell("news", `The cells that ${replaced.name} changed are as they were before.`, {
      Undo: redo,
    });
  }

  /** What the last file replaced. It is saved, so that opening can be undone after a reload too. */
  get replaced() {
    return this.work.under(`${this.copy.key} replaced`).get("");
  }

  /** @param {unknown} replaced */
  #remember(replaced) {
    this.work.set(`${this.copy.key} replaced`, replaced);
    this.onSave();
    this.follow();
  }

  /** Save these edits, and return those that were there.
   * @param {[string, Edit | null][]} edits @returns {[string, Edit | null][]} */
  #swap(edits) {
    const old = this.edits();
    for (const [id, edit] of edits) this.work.set(`${this.copy.key} cell ${id}`, edit);
    return edits.map(([id]) => [id, old.get(id) ?? null]);
  }

  download() {
    const sources = new Map(this.cells.map((cell) => [cell.id, cell.source]));
    this.book.saveFile(this.copy.name, write(this.copy.notebook, sources));
    this.work.downloaded = true;
  }
}
