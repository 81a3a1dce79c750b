// Which key presses are the deck's, and what they mean on any keyboard layout.
//
// reveal.js reads `keyCode`, which for punctuation names a place on a US keyboard, and it ignores
// most keys that come with Shift. So each typed character is given to it as one plain key.

export const [ENTER, PLUS, MINUS] = [13, 187, 189];
const [ESCAPE, F1, BLANK] = [27, 112, 190];

/** F1 is reveal.js's other key for help. A clicker's button for a blank screen sends the US full
 * stop or slash, and a French layout reads the first as a colon. @type {Record<string, number>} */
const CODES = { "?": F1, "+": PLUS, "=": PLUS, "-": MINUS, ".": BLANK, ":": BLANK, "/": BLANK };

/** @param {KeyboardEvent} event */
function goByCharacter(event) {
  const { key, ctrlKey, altKey, metaKey } = event;
  const typed = key === "Dead" || /^\S$/u.test(key);
  const shortcut = metaKey || ctrlKey !== altKey; // Windows reports AltGr as Ctrl with Alt.
  // A Greek or Cyrillic layout has no X, so its letters keep their places' meanings.
  const foreign = /\p{L}/u.test(key) && !/\p{Script=Latin}/u.test(key);
  if (!typed || shortcut || foreign) return;
  const keyCode = /^[a-z]$/i.test(key) ? key.toUpperCase().charCodeAt(0) : (CODES[key] ?? 0);
  const plain = { keyCode, shiftKey: false, ctrlKey: false, altKey: false };
  for (const [name, value] of Object.entries(plain)) Object.defineProperty(event, name, { value });
}

/** Whether a key is the deck's. A box keeps every key, and a control those that work it.
 * @param {KeyboardEvent} event */
function isForDeck(event) {
  // A key from the speaker's window is no real event, and has no path.
  const [target] = /** @type {Element[]} */ (event.composedPath?.() ?? []);
  if (target?.matches?.("[type=range]")) return !/^(Arrow|Home|End)/.test(event.key);
  if (target?.matches?.("input, select")) return false;
  return !(target?.matches?.("button, a") && ["Enter", " "].includes(event.key));
}

/** @param {import("reveal.js").RevealApi} deck */
export function listenForKeys(deck) {
  addEventListener("keydown", goByCharacter, true);
  // The speaker's window passes on the `keyCode` of what is pressed in it.
  addEventListener("message", ({ source }) => {
    const speaker = /** @type {Window | null} */ (source);
    try {
      if (speaker?.opener === window) speaker.addEventListener("keydown", goByCharacter, true);
    } catch {
      // A window of another origin is not the speaker's.
    }
  });
  /** @param {KeyboardEvent} event */
  function keyboardCondition(event) {
    // reveal.js would close its list of keys only on Escape, and not from the speaker's window.
    const listed = document.querySelector(".r-overlay-help");
    if (!listed || ![F1, ESCAPE].includes(event.keyCode)) return isForDeck(event);
    deck.toggleHelp(false);
    return false;
  }
  deck.configure({ keyboardCondition: /** @type {any} */ (keyboardCondition) });
}
