// The entry point of a notebook's page. book/_static/live.js loads it on first use, and passes it
// each press of a button. Imports point one way: from here to ui/, and on to storage/ and kernel/.

import { createPython } from "./kernel/python.js";
import { parse, read } from "./storage/ipynb.js";
import { Work } from "./storage/work.js";
import { Copies } from "./ui/copies.js";
import { button, find } from "./ui/dom.js";
import { clean } from "./ui/markup.js";
import { board, tell, withdraw } from "./ui/notices.js";
import { OpenNotebook } from "./ui/open_notebook.js";
import { progress } from "./ui/progress.js";

/** @param {import("./kernel/python.js").Status} status */
function onStatus({ state, text }) {
  progress.starting(state === "starting");
  if (state === "failed") tell("python", `${text} The sliders still work, and your work is kept.`);
  else withdraw("python");
}

export class Page {
  /** @type {Copies | undefined} */
  copies;
  undoButton = button("", () => this.current.undoImport());

  /** @param {Book} book */
  constructor(book) {
    const { text, cells, names } = window.regresslibNotebook;
    const notebook = parse(text);
    const release = notebook.metadata.regress_course;
    find(".rl-work").append(board); // So the keyboard reaches Stop and Undo from the page's buttons.
    this.book = book;
    this.work = new Work(book, (error) => this.#reportSave(error));
    let ready = false;
    const shared = {
      book,
      work: this.work,
      names: new Map(
        cells.filter(({ id }) => id in names).map(({ id, source }) => [source, names[id]]),
      ),
      onSave: () => queueMicrotask(() => this.#saved()),
      python: createPython({
        base: book.base,
        onStatus(status) {
          onStatus(status);
          document.documentElement.toggleAttribute(
            "data-rl-live",
            ready || status.state !== "failed",
          );
          ready = status.state === "ready";
        },
      }),
    };
    const key = release ? `seed-${release.seed}` : "book";
    const name = `${book.page.split("/").at(-1)}.ipynb`;
    this.own = new OpenNotebook({ key, name, time: Date.now(), notebook }, cells, shared);
    find(".rl-work .rl-buttons").append(this.undoButton);
    find(".rl-work").append(this.own.orphans);
    if (release) this.copies = new Copies(this.own, shared);
    this.#refresh();
    if (this.current.orphans.children.length) {
      const show = () => this.current.orphans.scrollIntoView({ block: "center" });
      tell("news", "The book no longer has a cell that you edited. Your text is kept.", {
        "Show it": show,
      });
    }
    for (const change of ["storage", "pageshow"]) {
      addEventListener(change, () => {
        this.current.follow();
        this.copies?.list();
        this.#refresh();
      });
    }
  }

  get current() {
    return this.copies?.current ?? this.own;
  }

  #saved() {
    this.copies?.keep();
    this.book.countChecks();
    this.#refresh();
  }

  #refresh() {
    const { replaced } = this.current;
    this.undoButton.hidden = !replaced;
    this.undoButton.textContent = `Undo opening ${replaced?.name}`;
    // The blank handout is not what to hand in.
    const begun = this.current.cells.some((cell) => cell.source !== cell.original);
    find(".launch a[download]").hidden = Boolean(this.copies && begun);
  }

  /** @param {Error} [error] */
  #reportSave(error) {
    if (!error) withdraw("storage");
    else if (!document.querySelector("[data-topic=storage]")) {
      const cause = error.name === "QuotaExceededError" ? "full" : "blocked";
      const text = `Your work is not being saved: this browser's storage is ${cause}. Download it before you leave the page.`;
      tell("storage", text, { Download: () => this.current.download() });
    }
  }

  /** @param {Element | null | undefined} inside */
  #cell(inside) {
    return this.current.cells.find(({ root }) => root.contains(inside ?? null));
  }

  /** @param {string} action @param {Element | null} [root] the cell whose button it is */
  async press(action, root) {
    const cell = this.#cell(root);
    withdraw("news");
    if (cell) this.current.run(cell);
    else if (action === "download") this.current.download();
    else if (action === "resetAll") this.current.resetAll();
    else if (action === "runAll") {
      await this.current
        .runAll()
        .catch((error) => error.name === "PythonError" && tell("python", error.message));
    }
  }

  /** @param {File} file */
  async open(file) {
    withdraw("refusal");
    try {
      const notebook = await read(file);
      if (this.copies) this.copies.open(notebook, file.name);
      else this.current.importCells(notebook, file.name);
    } catch (error) {
      tell("refusal", `${file.name} was not opened: ${/** @type {Error} */ (error).message}.`);
    }
  }

  /** @param {Element} figure @param {unknown} request */
  async ask(figure, request) {
    const cell = this.#cell(figure);
    if (!cell?.shown) throw new Error("Run the figure's cell first.");
    const index = [...cell.output.querySelectorAll(".rl-figure")].indexOf(figure);
    return { reply: await this.current.scheduler.ask(cell, index, request), clean };
  }
}

window.regresslibPage = (book) => new Page(book);
