// Start Pyodide from the parts that the page sends, then pass the page's calls to runner.py.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { allowance, CUT_OFF } from "./limits.js";

/** @typedef {{files: Record<string, number>, bytes: ArrayBuffer}} Part Sizes, and contents. */

/** @type {MessagePort} */
const port = Reflect.get(self, "port");
Reflect.deleteProperty(self, "port");

/** @param {any} error */
const fail = (error) => port.postMessage({ fatal: String(error?.message ?? error) });

/** @type {Record<string, (part: Part) => void>} */
const arrived = {};
/** @param {string} name @returns {Promise<Part>} */
const part = (name) => new Promise((resolve) => Object.assign(arrived, { [name]: resolve }));

/** @param {any} disk @param {Part} part */
function write(disk, { bytes, files }) {
  const folders = Object.keys(files).map((path) => path.slice(0, path.lastIndexOf("/")));
  for (const folder of new Set(folders)) disk.mkdirTree(folder);
  let at = 0;
  for (const [path, size] of Object.entries(files)) {
    disk.writeFile(path, new Uint8Array(bytes, at, size), { canOwn: true });
    at += size;
  }
}

async function start() {
  const [interpreter, standard, packages] = ["interpreter", "standard", "packages"].map(part);
  const compiled = interpreter.then(({ bytes }) => WebAssembly.compile(bytes));
  compiled.catch(fail);
  // Pyodide fetches its interpreter and standard library. Here both come from the parts.
  const { fetch } = self;
  self.fetch = async () => new Response("");
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const instance = WebAssembly.instantiate(await compiled, imports);
    instance.catch(fail);
    return { module: await compiled, instance: await instance };
  };
  const pyodide = await loadPyodide({
    indexURL: "data:,",
    createPyodideModule,
    lockFileContents: LOCK_FILE,
    env: { PYTHONPATH: "/lib/python3.14" },
    fsInit: async (disk) => write(disk, await standard),
  });
  self.fetch = fetch;
  write(pyodide.FS, await packages);
  return pyodide.pyimport("_page.runner").answer;
}

const started = start();
started.then(() => port.postMessage({ ready: true }), fail);

/** A function that sends a run's outputs to the page until they pass the limits. */
function sender() {
  const allowed = allowance(1);
  let open = true;
  return (/** @type {string} */ json) => {
    const output = JSON.parse(json);
    if (output.output_type === "error" || (open && allowed(output))) port.postMessage({ output });
    else if (open) {
      open = false;
      port.postMessage({ output: { output_type: "stream", name: "stderr", text: CUT_OFF } });
    }
    return open;
  };
}

port.onmessage = ({ data }) => {
  if (data.part) arrived[data.part](data);
  else
    started
      .then((answer) => port.postMessage({ reply: JSON.parse(answer(data.call, sender())) }))
      .catch(fail);
};
