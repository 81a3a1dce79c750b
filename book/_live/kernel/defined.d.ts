// What book/tools/bundle.py defines as it bundles.

/** The address of each part of Python, from _static/live/. */
declare const PARTS: Record<string, string>;

/** Pyodide's lock file, with no packages in it. */
declare const LOCK_FILE: import("pyodide").Lockfile;

declare module "pyodide/pyodide.asm.mjs" {
  const create: import("pyodide").PyodideConfig["createPyodideModule"];
  export default create;
}
