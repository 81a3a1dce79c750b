// Show the formula or theorem that a slide cites, on a click on the reference or on R.
import { all, find } from "../../_live/ui/dom.js";

/** @param {import("reveal.js").RevealApi} deck */
export function offerRecall(deck) {
  const close = () => document.querySelector(".recall.open")?.classList.remove("open");
  /** @param {HTMLElement | undefined} link */
  function open(link) {
    close();
    if (!link) return;
    const card = find(`.recall[data-recall="${link.dataset.recall}"]`, deck.getCurrentSlide());
    card.classList.add("open");
    card.classList.toggle("above", link.getBoundingClientRect().top > innerHeight / 2);
  }
  /** Go back through the references on show, from the latest. */
  function earlier() {
    const slide = deck.getCurrentSlide();
    const links = all("a[data-recall]:not(.fragment:not(.visible) *)", slide).reverse();
    const names = links.map((link) => link.dataset.recall);
    const now = slide.querySelector(".recall.open")?.getAttribute("data-recall") ?? "";
    open(links.find((_, at) => at > names.indexOf(now) && names.indexOf(names[at]) === at));
  }
  deck.addKeyBinding({ keyCode: 82, key: "R", description: "Recall a cited result" }, earlier);
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[data-recall]");
    if (!(link instanceof HTMLElement)) return close();
    event.preventDefault();
    open(link);
  });
  for (const change of ["slidechanged", "fragmentshown", "fragmenthidden"]) deck.on(change, close);
}
