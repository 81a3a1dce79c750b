// Make the page's elements for a notebook that the reader opened from a file.

import { tagged } from "../storage/ipynb.js";
import { element } from "./dom.js";
import { prose } from "./markup.js";

/** Whether a cell has an editor: code, a written answer, or prose that a student added.
 * @param {NotebookCell} cell @param {NotebookCell[]} cells */
export function editable(cell, cells) {
  const given = (/** @type {NotebookCell} */ other) => other.id.startsWith("given-");
  const own = cells.some(given) && !given(cell);
  return (
    cell.cell_type === "code" ||
    own ||
    Boolean(cell.metadata.nbgrader?.solution) ||
    cell.source.trim() === "YOUR ANSWER HERE"
  );
}

/** @param {NotebookCell} cell @param {Book} book */
function box(cell, book) {
  const input = element("div", "cell_input", element("pre", "", cell.source));
  const root = element("div", cell.cell_type === "code" ? "cell" : "cell rl-written", input);
  root.id = `cell-${cell.id}`;
  root.classList.toggle("rl-answer", Boolean(cell.metadata.nbgrader?.solution));
  root.classList.toggle("tag_needs-notebook", tagged(cell, "needs-notebook"));
  if (tagged(cell, "hide-input")) {
    root.append(element("details", "hide", element("summary", "", "The code"), input));
  }
  book.addBar(root);
  return root;
}

/** The page's elements for a notebook, its title first.
 * @param {import("./open_notebook.js").Copy} copy @param {Book} book @returns {Element[]} */
export function layOut({ name, notebook: { cells } }, book) {
  const parts = cells.flatMap((cell) =>
    editable(cell, cells)
      ? box(cell, book)
      : [...prose(cell.source, { links: true, attachments: cell.attachments }).children],
  );
  return parts[0]?.matches("h1") ? parts : [element("h1", "", name), ...parts];
}
