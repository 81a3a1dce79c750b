// A chapter's deck. Its slides are typeset, fitted and timed here, and then reveal.js takes over.
import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import { all, find } from "../../_live/ui/dom.js";
import { offerDragging } from "./dragging.js";
import { fitFigure } from "./figures.js";
import { listenForKeys } from "./keys.js";
import { paginate } from "./paginate.js";
import { offerRecall } from "./recall.js";
import { figureKeys, mirrorSliders, showAnswers } from "./sliders.js";
import { writeTimes } from "./times.js";

const page = document.documentElement;
const query = new URLSearchParams(location.search);
const slides = () => all(".slides > section");

/** The book's own choice of light or dark, which is the system's until the reader makes one. */
function chosenTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  try {
    return ["light", "dark"].find((mode) => mode === localStorage.getItem("mode")) ?? system;
  } catch {
    return system;
  }
}

async function typeset() {
  const jax = /** @type {any} */ (window.MathJax);
  await jax.startup.promise;
  // The speaker's window has no MathJax, so the notes use the browser's own MathML.
  for (const formula of all(".notes .math")) {
    formula.outerHTML = await jax.tex2mmlPromise(formula.textContent.trim().slice(2, -2), {
      display: false,
    });
  }
  await jax.typesetPromise(all(".slides :is(h2, .content, .recall)"));
  // Punctuation stays on the line of the formula before it.
  for (const formula of all("span.math")) {
    const after = formula.nextSibling;
    const marks = after instanceof Text && after.data.match(/^[.,;:?!)]+/);
    if (marks) formula.append(after.splitText(marks[0].length).previousSibling ?? "");
  }
  page.getBoundingClientRect(); // Fonts start to load only once a layout needs them.
  await document.fonts.ready;
}

async function start() {
  let theme = query.has("print-pdf") ? "light" : chosenTheme();
  page.dataset.theme = theme;
  addEventListener("beforeprint", () => {
    page.dataset.theme = "light";
    const undo = showAnswers();
    window.onafterprint = () => {
      page.dataset.theme = theme;
      undo();
    };
  });
  if (page.classList.toggle("core", query.has("core"))) {
    for (const slide of all("section.optional")) slide.remove();
  }

  await typeset();
  await Promise.all(all(".rl-player").map(fitFigure));
  writeTimes(slides().map(paginate));
  slides().forEach((slide, at) => {
    slide.querySelector(".number")?.append(`${at + 1}`);
  });

  const deck = new Reveal(find(".reveal"), {
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 10,
    center: false,
    display: "flex",
    hash: true,
    hashOneBasedIndex: !query.has("receiver"), // The speaker view counts from 0.
    controls: false,
    transition: "none",
    scrollActivationWidth: 0,
    defaultTiming: /** @type {any} */ (0), // This turns on the pacing timer.
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    plugins: [Notes],
  });

  function skip() {
    const here = deck.getIndices().h;
    const ahead = slides().findIndex((slide, at) => at > here && !slide.matches(".optional"));
    deck.slide(ahead < 0 ? slides().length - 1 : ahead);
  }
  function switchTheme() {
    theme = page.dataset.theme = theme === "dark" ? "light" : "dark";
  }
  for (const button of all("button.skip")) button.onclick = skip;
  deck.addKeyBinding({ keyCode: 88, key: "X", description: "Skip optional slides" }, skip);
  deck.addKeyBinding({ keyCode: 68, key: "D", description: "Light or dark" }, switchTheme);
  figureKeys(deck);
  offerRecall(deck);
  mirrorSliders(query.has("postMessageEvents"));
  // The previews in the speaker's window start no Python of their own.
  if (!query.has("receiver")) offerDragging();
  Object.assign(window, { Reveal: deck }); // as in any reveal.js deck, for tools that drive one
  await deck.initialize();
  listenForKeys(deck);
  page.toggleAttribute("data-ready", true);
}

start();
