// Part of the build: run compile.py under Pyodide, on the folder that will be its library.

import { loadPyodide } from "pyodide";

const { Deno } = /** @type {any} */ (globalThis);
const [root, library, script] = Deno.args;
try {
  const pyodide = await loadPyodide({
    // Tracebacks name lines, so the compiled code can go without its tables of columns.
    env: { PYTHONPATH: library, PYTHONNODEBUGRANGES: "1" },
    fsInit: async (/** @type {any} */ disk) => {
      disk.mount(disk.filesystems.NODEFS, { root }, library);
    },
  });
  pyodide.runPython(Deno.readTextFileSync(script));
} catch (error) {
  console.error(String(error)); // An uncaught error would quote a megabyte of Pyodide's source.
  Deno.exitCode = 1;
}
