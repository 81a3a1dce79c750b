// The page's Python: Pyodide in a worker, inside a frame that has no network and no storage.
// Everything that comes back from it is untrusted.

import { allowance } from "./limits.js";

/**
 * @typedef {{output_type: string, [field: string]: any}} Output An output in nbformat's shape.
 * @typedef {{state: "starting" | "ready" | "failed", text: string}} Status
 * @typedef {{name?: string, isolated?: boolean, onOutput?: (output: Output) => void}} RunOptions
 */

// In the order that the worker needs them.
const PACKED = ["interpreter", "standard", "packages"];

// Only from a data: address can a worker start in a page that was opened from disk.
// It inherits the frame's policy, and the frame never listens to it.
const FRAME = `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src data: 'unsafe-inline' 'unsafe-eval'">
<script>
onmessage = ({ data, ports, source }) => {
  if (source !== parent) return;
  const start = "onmessage = (event) => { self.port = event.ports[0]; (0, eval)(event.data) }";
  self.worker = new Worker("data:text/javascript," + encodeURIComponent(start), { type: "module" });
  worker.onerror = (event) => ports[1].postMessage({ fatal: event.message ?? "The browser refused." });
  worker.postMessage(data, [ports[0]]);
};
</script>`;

/**
 * Load one of the build's parts. Each is a script, since a page on disk cannot fetch.
 * @param {string} address
 * @returns {Promise<any>}
 */
function load(address) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address, payload: null });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.payload) resolve(script.payload);
      else reject(new Error("One of its files did not load."));
    };
    document.head.append(script);
  });
}

/** Done here, since the page is idle while the worker starts. @param {string} data */
async function unpack(data) {
  const { body } = Uint8Array.fromBase64
    ? new Response(Uint8Array.fromBase64(data))
    : await fetch(`data:;base64,${data}`);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {string} name @param {string} message */
const named = (name, message) => Object.assign(new Error(message), { name });

/** One interpreter, from its start to its end. It answers calls in the order they were made. */
class Session {
  /** @type {{resolve: (value: any) => void, reject: (error: Error) => void, output: (output: Output) => void}[]} */
  calls = [];
  ready = false;
  ended = false;
  frame = document.createElement("iframe");

  /** @param {string} base @param {(status: Status) => void} onStatus */
  constructor(base, onStatus) {
    const [work, faults] = [new MessageChannel(), new MessageChannel()];
    this.onStatus = onStatus;
    this.port = work.port1;
    work.port1.onmessage = faults.port1.onmessage = ({ data }) => this.receive(data);
    this.start(base, [work.port2, faults.port2]).catch((error) => this.fail(error.message));
  }

  /** @param {string} base @param {MessagePort[]} ports */
  async start(base, ports) {
    const folder = new URL(base.replace(/\/?$/, "/"), document.baseURI);
    const [worker, ...parts] = ["worker", ...PACKED].map((name) =>
      load(new URL(PARTS[name], folder).href),
    );
    const framed = new Promise((resolve) => this.frame.addEventListener("load", resolve));
    this.frame.setAttribute("sandbox", "allow-scripts");
    Object.assign(this.frame, { srcdoc: FRAME, hidden: true, title: "Python" });
    document.body.append(this.frame);
    const launch = async () => {
      const [source] = await Promise.all([worker, framed]);
      this.frame.contentWindow?.postMessage(source, "*", ports);
    };
    const supply = async () => {
      for (const [i, part] of PACKED.entries()) {
        const { files, data } = await parts[i];
        const bytes = await unpack(data);
        this.port.postMessage({ part, files, bytes }, [bytes]);
      }
    };
    await Promise.all([launch(), supply(), ...parts]);
  }

  /** @param {string} method @param {unknown[]} values @param {RunOptions["onOutput"]} [onOutput] */
  call(method, values, onOutput) {
    // The worker keeps to the limits by itself, unless a cell has tampered with it.
    const allowed = allowance(2);
    const output = (/** @type {Output} */ made) =>
      allowed(made) ? onOutput?.(made) : this.fail("It sent too much output.");
    return new Promise((resolve, reject) => {
      this.port.postMessage({ call: JSON.stringify([method, ...values]) });
      this.calls.push({ resolve, reject, output });
    });
  }

  /** @param {any} message */
  receive(message) {
    if (this.ended) return;
    const [call] = this.calls;
    if (message?.ready && !this.ready) {
      this.ready = true;
      this.onStatus({ state: "ready", text: "Python is ready." });
    } else if (call && message?.output) call.output(message.output);
    else if (call && message?.reply) {
      this.calls.shift();
      if (message.reply.error) call.reject(named("PythonError", String(message.reply.error)));
      else call.resolve(message.reply.value);
    } else this.fail(String(message?.fatal ?? "It sent a message out of turn.").slice(0, 300));
  }

  /** @param {string} reason */
  fail(reason) {
    if (this.ended) return;
    const what = this.ready
      ? "Python crashed, and its variables are gone."
      : "Python could not start.";
    this.end(named(this.ready ? "Crashed" : "Unavailable", `${what} ${reason}`));
    this.onStatus({ state: "failed", text: `${what} ${reason}` });
  }

  /** @param {Error} error What the calls still waiting reject with. */
  end(error) {
    this.ended = true;
    this.port.close();
    this.frame.remove();
    for (const call of this.calls.splice(0)) call.reject(error);
  }
}

/**
 * Python starts on the first call, and afresh on the first after a stop or a failure.
 * A call rejects with an error named Stopped, Unavailable, Crashed or PythonError.
 * @param {{base: string | URL, onStatus?: (status: Status) => void}} options
 *   `base` is the address of _static/live/.
 */
export function createPython({ base, onStatus = () => {} }) {
  /** @type {Session | undefined} */
  let session;

  function started() {
    if (!session || session.ended) {
      session = new Session(String(base), onStatus);
      onStatus({ state: "starting", text: "Starting Python…" });
    }
    return session;
  }

  return {
    /**
     * Run a cell. `name` labels it in tracebacks and keys its figures. `isolated` runs it on a
     * copy of the variables.
     * @param {string} code @param {RunOptions} [options] @returns {Promise<{ok: boolean}>}
     */
    run: (code, { name = "cell", isolated = false, onOutput } = {}) =>
      started().call("run", [code, name, isolated], onOutput),
    /**
     * The answer of the index-th figure that the cell `name` last displayed.
     * @param {string} name @param {number} index @param {unknown} request @returns {Promise<any>}
     */
    ask: (name, index, request) => started().call("ask", [name, index, request]),
    /**
     * The names that each cell reads, and those that it binds or may change.
     * @param {string[]} sources @returns {Promise<{reads: string[], writes: string[]}[]>}
     */
    analyse: (sources) => started().call("analyse", [sources]),
    /** Forget all variables, keeping the interpreter. */
    async reset() {
      if (session && !session.ended) await session.call("reset", []);
    },
    stop: () => session?.end(named("Stopped", "Python was stopped.")),
  };
}
