// Redraw a dragged figure with the same Python as the chapter's page. It starts at the first drag.

import { createPython } from "../../_live/kernel/python.js";
import { Scheduler } from "../../_live/kernel/scheduler.js";
import { tagged } from "../../_live/storage/ipynb.js";
import { clean } from "../../_live/ui/markup.js";

const page = document.documentElement;

async function start() {
  await new Promise((onload, fail) => {
    const src = `../_sources/${page.dataset.page}.ipynb.js`;
    const onerror = () => fail(new Error("part of the book did not load."));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  const { cells, names } = window.regresslibNotebook;
  // Nothing here is edited, so a cell is only what the scheduler reads of one.
  const fixed = cells.map((cell) => ({
    name: cell.id,
    source: cell.source,
    original: cell.source,
    shared: !tagged(cell, "solution") && !tagged(cell, "exercise"),
    published: [cell],
  }));
  return new Scheduler(
    createPython({ base: "../_static/live/" }),
    /** @type {any} */ (fixed),
    new Map(cells.map(({ id, source }) => [source, names[id]])),
  );
}

export function offerDragging() {
  /** @type {Scheduler | undefined} */
  let scheduler;
  /** @param {Element} figure @param {unknown} request */
  async function ask(figure, request) {
    scheduler ??= await start();
    const { cell: id, figure: index = 0 } = figure.closest("section")?.dataset ?? {};
    const [cell] = scheduler.cells.filter(({ name }) => name === id);
    return { reply: await scheduler.ask(cell, Number(index), request), clean };
  }
  addEventListener("rl-ask", (event) => {
    const { target, detail } = /** @type {CustomEvent} */ (event);
    detail.respond(ask(/** @type {Element} */ (target), detail.request));
  });
  page.toggleAttribute("data-rl-live", true);
}
