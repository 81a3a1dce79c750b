// Show a cell's outputs: printed text, figures, HTML and errors.
import { element } from "./dom.js";
import { clean, prose, typeset } from "./markup.js";

const FIGURE = "application/vnd.regresslib.figure+json";
export const CHECK = "application/vnd.regresslib.check+json";

/** Text that may need scrolling, so the keyboard can reach it. @param {(string | Node)[]} text */
const listing = (...text) => Object.assign(element("pre", "", ...text), { tabIndex: 0 });

/** @param {HTMLElement} box @param {Record<string, any>} data @param {Book} book */
async function display(box, data, book) {
  if (data[FIGURE]) {
    box.classList.add("text_html");
    await book.load("_static/live/player.js");
    await /** @type {any} */ (window).regresslibFigure(box, data[FIGURE], clean);
  } else if (data["text/html"]) {
    box.classList.add("text_html");
    box.append(clean(String(data["text/html"])));
    if (data[CHECK]) box.dataset.verdict = data[CHECK].status;
  } else if (data["text/markdown"]) {
    typeset(box.appendChild(prose(String(data["text/markdown"]))));
  } else {
    box.append(listing(String(data["text/plain"] ?? "")));
  }
}

/** The page shows no cell's number, so a traceback points to the cell instead.
 * @param {import("../kernel/python.js").Output} error @param {import("./cell.js").Cell} cell */
function traceback(error, cell) {
  const parts = [error.traceback]
    .flat()
    .join("\n")
    .split(/^(cell \d+)(?=, line )/m);
  return parts.map((part) => {
    const named = cell.notebook.cells.find(({ name }) => name === part);
    if (named === cell) return "This cell";
    return named?.link("An earlier cell") ?? part;
  });
}

/** Add one output, in nbformat's shape, to a cell's area.
 * @param {import("./cell.js").Cell} cell @param {import("../kernel/python.js").Output} output */
export async function append(cell, output) {
  const [area, book] = [cell.output, cell.notebook.book];
  const kind = output.name === "stderr" ? "rl-warning" : "rl-printed";
  if (output.output_type === "stream" && area.lastElementChild?.matches(`.${kind}`)) {
    area.lastElementChild.firstElementChild?.append(String(output.text));
    return;
  }
  const box = area.appendChild(element("div", "output"));
  if (output.output_type === "stream") {
    box.classList.add(kind);
    box.append(listing(String(output.text)));
  } else if (output.ename === "NeedsNotebook") {
    box.append(book.notebookLink(`${output.evalue} `));
  } else if (output.output_type === "error") {
    box.classList.add("rl-error");
    box.append(listing(...traceback(output, cell)));
  } else {
    await display(box, output.data, book).catch((error) => {
      box.replaceChildren(element("p", "rl-note", `This output cannot be shown: ${error.message}`));
    });
  }
}
