// CodeMirror, for Python or for a written answer. Its colours are in page.css.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { tell } from "./notices.js";

const MOST_CHARACTERS = 50_000;

const fromPage = Annotation.define();

// Windows reports AltGr as Ctrl with Alt, and French and German keyboards type a backslash so.
const editingKeys = defaultKeymap.filter(({ key }) => key !== "Mod-Alt-\\");

const python = [
  pythonLanguage,
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  keymap.of([indentWithTab]),
  syntaxHighlighting(
    tagHighlighter([
      { tag: [tags.keyword, tags.bool, tags.null], class: "rl-keyword" },
      { tag: [tags.string, tags.operator], class: "rl-string" },
      { tag: tags.number, class: "rl-number" },
      { tag: tags.comment, class: "rl-comment" },
      { tag: [tags.variableName, tags.propertyName], class: "rl-name" },
      { tag: tags.function(tags.definition(tags.variableName)), class: "rl-defined" },
    ]),
  ),
  // Tab indents only after a click or a key, so that tabbing down the page is never trapped.
  EditorView.domEventHandlers({
    focus: (_, view) => view.setTabFocusMode(1e9),
    click: (_, view) => view.setTabFocusMode(false),
  }),
];

const limit = EditorState.changeFilter.of((change) => {
  const most = Math.max(MOST_CHARACTERS, change.startState.doc.length);
  if (change.newDoc.length <= most || change.annotation(fromPage)) return true;
  tell(
    "refusal",
    `That was not added: a cell holds ${MOST_CHARACTERS.toLocaleString("en")} characters at most.`,
  );
  return false;
});

/** Where the caret and the selection are in an element's text. @param {Element} text */
function selectionIn(text) {
  const { anchorNode, anchorOffset, focusNode, focusOffset } = /** @type {Selection} */ (
    getSelection()
  );
  /** @param {Node | null} node @param {number} offset */
  function position(node, offset) {
    const before = new Range();
    before.setStart(text, 0);
    if (node && text.contains(node)) before.setEnd(node, offset);
    return before.toString().length;
  }
  return [position(anchorNode, anchorOffset), position(focusNode, focusOffset)];
}

/** Put an editor in the place of a listing, keeping the focus and the caret.
 * @param {Element} listing
 * @param {{source: string, label: string, code: boolean, locked: boolean,
 *   onChange: (source: string) => void, onRun: () => void}} options */
export function editor(listing, { source, label, code, locked, onChange, onRun }) {
  const focused = listing.contains(document.activeElement);
  const [anchor, head] = selectionIn(listing).map((at) => Math.min(at, source.length));
  function run() {
    onRun();
    return true;
  }
  const view = new EditorView({
    doc: source,
    selection: { anchor, head },
    extensions: [
      keymap.of([
        { key: "Shift-Enter", run },
        { key: "Mod-Enter", run },
        ...editingKeys,
        ...historyKeymap,
      ]),
      history(),
      limit,
      code ? python : [],
      EditorView.lineWrapping,
      EditorState.readOnly.of(locked),
      EditorView.contentAttributes.of({
        "aria-label": label,
        tabindex: "0",
        spellcheck: String(!code),
      }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions[0].annotation(fromPage)) onChange(state.doc.toString());
      }),
    ],
  });
  listing.replaceWith(view.dom);
  if (focused) view.focus();
  /** Show a text that the reader did not type here. @param {string} insert */
  return (insert) => {
    const changes = { from: 0, to: view.state.doc.length, insert };
    view.dispatch({ changes, annotations: fromPage.of(true) });
  };
}
