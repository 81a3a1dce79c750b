// Runs a cell after the cells that it needs, and keeps track of what Python holds.

import { Needs } from "./needs.js";

/** @typedef {import("../ui/cell.js").Cell} Cell
 * @typedef {object} Progress Shows the reader what is running.
 * @property {(cell: Cell | null, onStop: () => void) => void} begin
 * @property {(text: string) => void} say
 * @property {() => void} end */

/** @type {Progress} */
const UNSEEN = { begin() {}, say() {}, end() {} };

export class Scheduler {
  /** The version of the cell that last wrote each of Python's names. @type {Map<string, number>} */
  held = new Map();
  /** The version of each cell whose figures Python has. @type {Map<Cell, number>} */
  drawn = new Map();
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();
  stopper = new AbortController();

  /** @param {ReturnType<typeof import("./python.js").createPython>} python @param {Cell[]} cells
   * @param {Map<string, Names>} names what each source reads and writes, where that is known */
  constructor(python, cells, names, progress = UNSEEN) {
    this.progress = progress;
    this.python = python;
    this.cells = cells;
    this.names = names;
    this.published = this.needs((cell) => cell.original);
    for (const cell of cells) if (cell.published.length) cell.shown = this.published;
  }

  needs(sourceOf = (/** @type {Cell} */ cell) => cell.source) {
    const described = this.cells.map((cell) => {
      const source = sourceOf(cell);
      // A cell that does not parse still stands for the names that it began with.
      const names = [this.names.get(source), this.names.get(cell.original)].find(
        (found) => found?.reads.length || found?.writes.length,
      );
      const { shared, isolated } = cell;
      return { source, shared, isolated, ...(names ?? { reads: [], writes: [] }) };
    });
    return new Needs(described);
  }

  /** Mark each output that the code, as it now stands, might not give. */
  markStale() {
    const { versions } = this.needs();
    this.cells.forEach((cell, at) => {
      cell.markStale(Boolean(cell.shown && cell.shown.versions[at] !== versions[at]));
    });
  }

  stop() {
    this.stopper.abort(Object.assign(new Error("Stopped."), { name: "Stopped" }));
    this.stopper = new AbortController();
    this.python.stop();
    this.#forget();
  }

  /** @param {Cell} cell */
  async run(cell) {
    if (cell.waiting === cell.source) return;
    cell.waiting = cell.source;
    cell.say("Waiting for another cell…");
    try {
      await this.#enqueue(cell, async (signal) => {
        cell.waiting = undefined;
        cell.say("");
        await this.#runWithNeeds(cell, await this.#analysed(), signal, true);
      });
    } catch (error) {
      cell.waiting = undefined;
      const { name, message } = /** @type {Error} */ (error);
      cell.say(name === "Stopped" ? "Stopped. Your code is kept." : message);
    }
    this.markStale();
  }

  /** Run every cell but the solutions from a clean start, and return those that failed. */
  runAll() {
    return this.#enqueue(null, async (signal) => {
      const needs = await this.#analysed();
      await this.python.reset();
      this.#forget();
      const cells = this.cells.filter((cell) => !cell.isolated);
      const failed = [];
      for (const [done, cell] of cells.entries()) {
        const text = `Running cell ${done + 1} of ${cells.length}…`;
        if (!(await this.#runWithNeeds(cell, needs, signal, true, text))) failed.push(cell);
      }
      return failed;
    }).finally(() => this.markStale());
  }

  /** Pass a drag to a figure. Only the code that drew it runs, whatever the editors now hold.
   * @param {Cell} cell @param {number} index @param {unknown} request */
  ask(cell, index, request) {
    return this.#enqueue(null, async (signal) => {
      const [needs, at] = [/** @type {Needs} */ (cell.shown), this.cells.indexOf(cell)];
      if (this.drawn.get(cell) !== needs.versions[at] || !needs.intact(at, this.held)) {
        const ok = await this.#runWithNeeds(cell, needs, signal, false);
        if (!ok)
          throw new Error("The figure's code stopped with an error. Run its cell to see it.");
      }
      return this.python.ask(cell.name, index, request);
    });
  }

  #forget() {
    this.held.clear();
    this.drawn.clear();
  }

  /** Do a job after those before it, with its progress shown on a cell, if it has one.
   * @template T @param {Cell | null} cell @param {(signal: AbortSignal) => Promise<T>} job */
  #enqueue(cell, job) {
    const { signal } = this.stopper;
    const result = this.queue.then(async () => {
      signal.throwIfAborted();
      this.progress.begin(cell, () => this.stop());
      try {
        return await job(signal);
      } catch (error) {
        if (/^(Unavailable|Crashed)$/.test(/** @type {Error} */ (error).name)) this.stop();
        throw error;
      } finally {
        this.progress.end();
      }
    });
    this.queue = result.catch(() => {});
    return result;
  }

  async #analysed() {
    const sources = new Map(this.cells.map((cell) => [cell, cell.source]));
    const wanted = [...sources.values(), ...this.cells.map((cell) => cell.original)];
    const unknown = [...new Set(wanted)].filter((source) => !this.names.has(source));
    const found = unknown.length ? await this.python.analyse(unknown) : [];
    for (const [i, source] of unknown.entries()) this.names.set(source, found[i]);
    return this.needs((cell) => sources.get(cell) ?? "");
  }

  /** Run the target after the cells that it still needs, and say whether it ran to its end.
   * @param {Cell} target @param {Needs} needs @param {AbortSignal} signal
   * @param {boolean} visibly whether outputs may be replaced @param {string} [text] */
  async #runWithNeeds(target, needs, signal, visibly, text) {
    const plan = needs.plan(this.cells.indexOf(target), this.held);
    let ok = true;
    for (const [done, at] of plan.entries()) {
      const cell = this.cells[at];
      const earlier = `Running the cells that it needs: ${done + 1} of ${plan.length - 1}…`;
      this.progress.say(text ?? (cell === target ? "Running…" : earlier));
      const changed = cell === target || cell.shown?.versions[at] !== needs.versions[at];
      ok = await this.#execute(at, needs, signal, visibly && changed, cell === target);
      if (!ok && cell !== target && !cell.isCheck) {
        if (visibly) target.blockedBy(cell);
        return false;
      }
    }
    return ok;
  }

  /** @param {number} at @param {Needs} needs @param {AbortSignal} signal
   * @param {boolean} show @param {boolean} wanted whether its last value is of use if not shown */
  async #execute(at, needs, signal, show, wanted) {
    const cell = this.cells[at];
    const { source, writes } = needs.cells[at];
    signal.throwIfAborted();
    if (cell.shared) await this.#forgetUndefined(needs.suppliers[at]);
    const output = show ? cell.newOutput(needs) : undefined;
    let ok;
    try {
      const code = show || wanted ? source : `${source}\npass`;
      const options = { name: cell.name, isolated: cell.isolated, onOutput: output?.add };
      ({ ok } = await this.python.run(code, options));
    } finally {
      await output?.end(ok);
    }
    signal.throwIfAborted();
    if (show && wanted && !cell.output.children.length) cell.say("Done.");
    const version = ok ? needs.versions[at] : -1;
    if (!cell.isolated) for (const name of writes) this.held.set(name, version);
    this.drawn.set(cell, show || wanted ? version : -1);
    return ok;
  }

  /** Remove names that no cell above defines, so that deleted code cannot go on passing a check.
   * @param {Map<string, number>} suppliers */
  async #forgetUndefined(suppliers) {
    const strays = [...suppliers].filter(([name, at]) => at < 0 && this.held.delete(name));
    const lines = strays.map(([name]) => `globals().pop(${JSON.stringify(name)}, None);`);
    if (lines.length) await this.python.run(lines.join("\n"));
  }
}
