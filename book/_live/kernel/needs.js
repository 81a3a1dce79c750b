// Which cells a cell needs. Its result should be what running the page from the top would give.

/** @type {Map<string, number>} */
const numbers = new Map();

/** The same number for the same text, and a new one for new text. @param {string} text */
function numbered(text) {
  if (!numbers.has(text)) numbers.set(text, numbers.size);
  return /** @type {number} */ (numbers.get(text));
}

/** One version of a page's code. Cells are known by their positions. */
export class Needs {
  /** For each cell, the cell that supplies each name that it uses; -1 if none does.
   * @type {Map<string, number>[]} */
  suppliers = [];
  /** For each cell, a number that changes with its code, and with the code of all that it needs.
   * @type {number[]} */
  versions = [];

  /** @param {(Names & {source: string, shared: boolean, isolated?: boolean})[]} cells
   * Only a shared cell supplies others, except that an exercise supplies its own solution. */
  constructor(cells) {
    this.cells = cells;
    /** @type {Map<string, number>} */
    const latest = new Map();
    cells.forEach((cell, position) => {
      const starter =
        cell.isolated && !cells[position - 1]?.isolated ? cells[position - 1] : undefined;
      const supplier = (/** @type {string} */ name) =>
        starter?.writes.includes(name) ? position - 1 : (latest.get(name) ?? -1);
      const suppliers = new Map(cell.reads.map((name) => [name, supplier(name)]));
      // A function looks up its names when it is called, so they must be as they are here.
      const behind = new Set(suppliers.values());
      for (const earlier of behind) {
        if (earlier < 0) continue;
        const late = /\b(def|lambda)\b/.test(cells[earlier].source);
        for (const [name, then] of this.suppliers[earlier]) {
          behind.add(then);
          if (late && cells[earlier].reads.includes(name)) {
            suppliers.set(name, supplier(name));
            behind.add(supplier(name));
          }
        }
      }
      const versions = [...new Set(suppliers.values())].map((earlier) => this.versions[earlier]);
      this.suppliers.push(suppliers);
      this.versions.push(numbered(`${position} ${numbered(cell.source)} ${versions}`));
      if (cell.shared) for (const name of cell.writes) latest.set(name, position);
    });
  }

  /** The cells to run, in order, ending with the target.
   * @param {number} target
   * @param {Map<string, number>} held the version of the cell that last wrote each name */
  plan(target, held) {
    const plan = [target];
    for (;;) {
      const missing = this.#firstMissing(plan, new Map(held));
      if (missing === undefined) return plan;
      plan.push(missing);
      plan.sort((a, b) => a - b);
    }
  }

  /** The first cell that a plan needs and lacks. Nothing is run.
   * @param {number[]} plan @param {Map<string, number>} held */
  #firstMissing(plan, held) {
    for (const position of plan) {
      for (const [name, supplier] of this.suppliers[position]) {
        if (supplier >= 0 && held.get(name) !== this.versions[supplier]) return supplier;
      }
      for (const name of this.cells[position].writes) held.set(name, this.versions[position]);
    }
  }

  /** Whether every name that a cell used or wrote is still as the cell left it.
   * @param {number} position @param {Map<string, number>} held */
  intact(position, held) {
    const writers = new Map(this.suppliers[position]);
    for (const name of this.cells[position].writes) writers.set(name, position);
    return [...writers].every(([name, at]) => at < 0 || held.get(name) === this.versions[at]);
  }
}
