// Small aids to reading, on every page: wide boxes, search hits, punctuation and Notice boxes.

// A formula, table or block of code that is wider than the page scrolls inside its own box.
// The keyboard must be able to reach such a box, and which ones they are depends on the width.
function markWideBoxes() {
  const boxes = ".bd-article :is(div.math, pre, .pst-scrollable-table-container, .text_html)";
  for (const box of document.querySelectorAll(boxes)) {
    if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
    markHiddenSides(box);
  }
  // An inline formula that scrolls leaves the baseline, so only those that must do.
  for (const formula of document.querySelectorAll("span.math")) {
    const width = formula.querySelector("mjx-math")?.getBoundingClientRect().width ?? 0;
    const room = formula.closest("p, li, dd, td, th, div")?.clientWidth ?? width;
    formula.classList.toggle("wide", width > room);
    markHiddenSides(formula);
  }
}

/** Say on which sides a box has more to show, for the style sheet to point there. @param {Element} box */
function markHiddenSides(box) {
  box.classList.toggle("more-left", box.scrollLeft > 2);
  box.classList.toggle("more-right", box.scrollWidth - box.clientWidth - box.scrollLeft > 2);
}

// A link from the search page names the words to mark. The first in its section comes into view.
function markHits() {
  const wanted = new URLSearchParams(location.search).get("find")?.split(" ");
  const article = document.querySelector(".bd-article");
  if (!wanted || !article) return;
  const hits = [];
  const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = /** @type {Text} */ (texts.currentNode);
    if (text.parentElement?.closest("details, script, style, .math")) continue;
    for (const { 0: word, index } of text.data.matchAll(/\p{N}+(\.\p{N}+)+|[\p{L}\p{N}]+/gu)) {
      if (!wanted.includes(word.toLowerCase())) continue;
      const hit = new Range();
      hit.setStart(text, index);
      hit.setEnd(text, index + word.length);
      hits.push(hit);
    }
  }
  CSS.highlights?.set("found", new Highlight(...hits));
  const place = document.querySelector(":target");
  const first = hits.find((hit) => place?.contains(hit.startContainer));
  place?.scrollIntoView({ behavior: "instant" });
  if (first && first.getBoundingClientRect().bottom > innerHeight * 0.8)
    first.startContainer.parentElement?.scrollIntoView({ block: "center", behavior: "instant" });
  const url = new URL(location.href);
  url.searchParams.delete("find");
  history.replaceState(null, "", url);
}

// Keep punctuation on the same line as the formula before it.
function bindPunctuation() {
  for (const formula of document.querySelectorAll("span.math")) {
    const after = formula.nextSibling;
    if (!(after instanceof Text)) continue;
    const marks = after.data.match(/^[.,;:?!)]+/);
    if (marks) {
      after.splitText(marks[0].length);
      formula.append(after);
    }
  }
}

// A Notice answers a Predict question, so it opens once the reader has moved the figure above it.
/** @param {Event} event */
function openNotice({ target }) {
  const order = [...document.querySelectorAll(".rl-figure, details.notice")];
  const next = order[order.findIndex((part) => part.contains(/** @type {Node} */ (target))) + 1];
  if (next?.matches("details:not([data-seen])")) {
    for (const name of ["open", "data-seen"]) next.toggleAttribute(name, true);
  }
}

// The theme opens its search on Ctrl+K wherever the caret is. In a box, the keys are the box's.
/** @param {KeyboardEvent} event */
function keepKeysInBoxes(event) {
  const [target] = /** @type {HTMLElement[]} */ (event.composedPath());
  const box = target.isContentEditable || target.matches?.(".bd-article :is(input, textarea)");
  const held = /Mac|iPhone/.test(navigator.platform) ? event.metaKey : event.ctrlKey;
  if (box && held && !event.shiftKey && /^k$/i.test(event.key)) event.stopImmediatePropagation();
}

addEventListener("keydown", keepKeysInBoxes, true);
addEventListener("rl-moved", openNotice);
addEventListener("click", ({ target }) => {
  // On a phone, "On this page" is a dialogue, which would stay over the section that it led to.
  if (target instanceof Element) target.closest("a[href^='#']")?.closest("dialog")?.close();
});
addEventListener(
  "scroll",
  ({ target }) => {
    if (target instanceof Element && target.matches(".more-left, .more-right"))
      markHiddenSides(target);
  },
  { capture: true, passive: true },
);
addEventListener("DOMContentLoaded", bindPunctuation);
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  markHits();
  new ResizeObserver(() => requestAnimationFrame(markWideBoxes)).observe(document.body);
});
