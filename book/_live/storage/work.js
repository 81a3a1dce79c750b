// The reader's saved work, in localStorage. Every key begins "regresslib/1 BOOK PAGE ", where 1 is
// the version of this format and BOOK is the book's path. The rest of a key, and its JSON value:
//
//   COPY cell ID    {source, base, passed, reset?}  a cell's text; the book's text that it began
//                   as; whether its check passed; and when it was reset, which Undo takes back
//   COPY notebook   {name, time, notebook}          a handout, kept for when the book's has changed
//   book replaced   {name, before, earlier?}        [ID, value] of each cell of a chapter that
//                   opening the file `name` changed, and the same for the file before it
//   current         COPY                            the copy that the page opens on
//
// COPY is "book" for a chapter, "seed-N" for a release of an assignment, and "file-TIME" for a
// notebook that the reader opened. A key for each cell lets two tabs write without a clash.

/** @typedef {{source: string, base: string, passed: boolean, reset?: number}} Edit */

export class Work {
  /** What storage has refused so far; null is a removal. @type {Map<string, string | null>} */
  unsaved = new Map();

  /** @param {Book} book @param {(error?: Error) => void} onSave told how each save went */
  constructor(book, onSave) {
    this.book = book;
    this.onSave = onSave;
    addEventListener("beforeunload", (event) => {
      if ([...this.unsaved.values()].some(Boolean) && !this.downloaded) event.preventDefault();
    });
    try {
      localStorage.setItem(`${book.prefix}trial`, "true");
      localStorage.removeItem(`${book.prefix}trial`);
    } catch (error) {
      onSave(/** @type {Error} */ (error));
    }
  }

  /** Everything whose key begins so, by the rest of its key.
   * @param {string} start @returns {Map<string, any>} */
  under(start) {
    const prefix = this.book.prefix + start;
    const found = new Map();
    for (const [key, text] of new Map([...this.book.saved(), ...this.unsaved])) {
      try {
        if (text && key.startsWith(prefix)) found.set(key.slice(prefix.length), JSON.parse(text));
      } catch {
        // One damaged entry must not keep the reader from the others.
      }
    }
    return found;
  }

  /** Save a value, or remove it if it is null, and try again whatever was refused before.
   * @param {string} key @param {unknown} value */
  set(key, value) {
    this.unsaved.set(this.book.prefix + key, value === null ? null : JSON.stringify(value));
    this.downloaded = false;
    let failure;
    for (const [name, text] of this.unsaved) {
      try {
        if (text === null) localStorage.removeItem(name);
        else localStorage.setItem(name, text);
        this.unsaved.delete(name);
      } catch (error) {
        failure = /** @type {Error} */ (error);
      }
    }
    this.onSave(failure);
  }
}
