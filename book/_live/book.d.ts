// The types shared by book/_static/live.js, the data files that the build writes, and page.js.

/** A cell of a Jupyter notebook, with its source as one string. */
interface NotebookCell {
  id: string;
  cell_type: "code" | "markdown" | "raw";
  source: string;
  metadata: {
    tags?: unknown;
    editable?: unknown;
    nbgrader?: { solution?: unknown; grade?: unknown };
  };
  attachments?: Record<string, Record<string, string>>;
}

interface Notebook {
  cells: NotebookCell[];
  metadata: { regress_course?: { seed?: unknown } };
}

/** The names that a cell reads, and those that it binds or may change. */
interface Names {
  reads: string[];
  writes: string[];
}

/** The addresses and functions that book/_static/live.js gives to page.js. */
interface Book {
  base: string;
  page: string;
  prefix: string;
  saved(): [string, string][];
  load(path: string): Promise<unknown> | undefined;
  addBar(cell: Element): HTMLElement;
  notebookLink(reason: string): HTMLElement;
  saveFile(name: string, text: string): void;
  countChecks(): void;
}

/** A section, a numbered box or a public name, as the search index has it. */
interface Place {
  anchor: string;
  title: string;
  lines: string[];
}

interface Window {
  Stemmer: new () => { stemWord(word: string): string };
  regresslibPlaces: Record<string, Place[]>;
  MathJax?: {
    startup?: {
      promise: Promise<unknown>;
      document: { safe: { filterAttributes: Map<string, string> } };
    };
    texReset(): void;
    typesetPromise(elements: Element[]): Promise<unknown>;
    typesetClear(elements: Element[]): void;
  };
  regresslibContents: { checks: Record<string, string[]> };
  regresslibNotebook: { text: string; cells: NotebookCell[]; names: Record<string, Names> };
  regresslibPage(book: Book): import("./page.js").Page;
}

/** A style sheet, imported as text. */
declare module "*.css" {
  const text: string;
  export default text;
}
