// Reading and writing .ipynb files. A file is untrusted, so only what is understood is kept.

const MOST_MEGABYTES = 20;
const MOST_CELLS = 500;
const MOST_TEXT = 500_000;
const MOST_WITH_PICTURES = 2_000_000;

/** @param {any} lines */
const joined = (lines) => [lines ?? ""].flat().join("").replace(/\r\n?/g, "\n");

/** @param {any} value @returns {Record<string, any>} */
const record = (value) => (value?.constructor === Object ? value : {});

/** @param {number} count @param {number} most @param {string} what */
function limit(count, most, what) {
  if (count > most) throw new Error(`it has more than ${most.toLocaleString("en")} ${what}`);
}

/** @param {NotebookCell} cell @param {string} tag */
export const tagged = (cell, tag) => [cell.metadata.tags].flat().includes(tag);

/** A notebook without its outputs, and with a different id on every cell.
 * @param {string} text @returns {Notebook} */
export function parse(text) {
  let content;
  try {
    content = JSON.parse(text);
  } catch {
    throw new Error("it is not a notebook, or is cut short");
  }
  const unknown = new Error("it is not a Jupyter notebook of version 4");
  if (!Array.isArray(content?.cells)) throw unknown;
  limit(content.cells.length, MOST_CELLS, "cells");
  const ids = new Set();
  /** @type {NotebookCell[]} */
  const cells = content.cells.map((/** @type {any} */ cell, /** @type {number} */ position) => {
    if (!["code", "markdown", "raw"].includes(cell?.cell_type)) throw unknown;
    const metadata = record(cell.metadata);
    // Colab keeps a cell's id in its metadata.
    let id = [cell.id, metadata.nbgrader?.grade_id, metadata.id, `at-${position}`].find(
      (name) => typeof name === "string" && /^[\w-]{1,64}$/.test(name) && !ids.has(name),
    );
    id ??= `at-${position}-${Date.now()}`;
    ids.add(id);
    const pictures = cell.cell_type !== "code" && cell.attachments;
    const kept = { id, cell_type: cell.cell_type, metadata, source: joined(cell.source) };
    return pictures ? { ...kept, attachments: record(pictures) } : kept;
  });
  const { widgets: _, ...metadata } = record(content.metadata);
  return { cells, metadata };
}

/** Read a file that the reader chose, or throw an error that says why not. @param {File} file */
export async function read(file) {
  limit(file.size / 2 ** 20, MOST_MEGABYTES, "MB");
  const notebook = parse(await file.text());
  limit(notebook.cells.map((cell) => cell.source).join("").length, MOST_TEXT, "characters of text");
  limit(JSON.stringify(notebook).length, MOST_WITH_PICTURES, "characters of text and pictures");
  return notebook;
}

/** The text of an .ipynb file, with these sources in place of the cells' own.
 * @param {Notebook} notebook @param {Map<string, string>} sources */
export function write({ cells, metadata }, sources) {
  const filled = cells.map((cell) => ({
    ...cell,
    source: (sources.get(cell.id) ?? cell.source).split(/(?<=\n)/),
    ...(cell.cell_type === "code" && { execution_count: null, outputs: [] }),
  }));
  return `${JSON.stringify({ cells: filled, metadata, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}
