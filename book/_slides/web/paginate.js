// Choose each slide's size of type, and continue on further slides whatever still does not fit.
import { all, find } from "../../_live/ui/dom.js";

// Sizes of type, in pixels of a slide 720 high. Below the last, it would not read from the back.
const SIZES = [38, 36, 34, 32, 30, 28, 26];
const CONTINUED = 30; // For whatever runs over several slides.
const NARROWEST_FORMULA = 24;

/** @param {HTMLElement} box */
const tooTall = (box) => box.scrollHeight > box.clientHeight + 1;
/** @param {Element} box */
const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;

/** Set the largest of the sizes at which the blocks fit, and say whether there is one.
 * @param {HTMLElement} content @param {number[]} sizes */
function fit(content, sizes) {
  return sizes.some((size) => {
    content.style.fontSize = `${size}px`;
    for (const formula of all("div.math", content)) {
      formula.style.fontSize = "";
      for (let less = size - 1; less >= NARROWEST_FORMULA && tooWide(formula); less--) {
        formula.style.fontSize = `${less}px`;
      }
    }
    return !tooTall(content) && ![content, ...all("pre", content)].some(tooWide);
  });
}

/** The blocks that must go on to another slide. @param {HTMLElement} content */
function surplus(content) {
  const blocks = all(":scope > *", content);
  const answer = blocks.findIndex((block, at) => at > 0 && block.matches("[data-apart]"));
  const rest = answer < 0 ? [] : blocks.splice(answer);
  for (const block of rest) block.remove();
  const proof = blocks.some((block) => block.matches(".step"));
  const forProof = content.closest(".continued") ? [CONTINUED] : [36, 34, 32, CONTINUED];
  if (fit(content, proof ? forProof : SIZES)) return rest;

  fit(content, [CONTINUED]);
  // A formula stays with the words that lead into it, and a proof's last step is not left alone.
  const fewest = blocks[0].matches(".carried") ? 2 : 1;
  const parted = () => rest[0]?.matches("div.math") && blocks.at(-1)?.matches("p");
  const lonely = () => proof && rest.length === 1 && blocks.length > 3;
  while (blocks.length > fewest && (tooTall(content) || parted() || lonely())) {
    rest.unshift(/** @type {HTMLElement} */ (blocks.pop()));
    rest[0].remove();
  }
  if (tooTall(content)) content.querySelector(".carried")?.remove();
  fit(content, SIZES.slice(SIZES.indexOf(CONTINUED)));
  return rest;
}

/** Show a slide's later steps one key press at a time. @param {HTMLElement} content */
function addPauses(content) {
  const blocks = all(":scope > *", content);
  for (const block of blocks.filter(({ dataset }) => dataset.step !== blocks[0].dataset.step)) {
    block.classList.add("fragment");
    block.dataset.fragmentIndex = block.dataset.step;
  }
}

/** Continue a slide over as many as it needs, and return them all.
 * @param {HTMLElement} slide @returns {HTMLElement[]} */
export function paginate(slide) {
  const title = slide.querySelector("h2");
  for (let size = 40; title && size >= 34 && tooWide(title); size -= 2) {
    title.style.fontSize = `${size}px`;
  }
  if (title && tooWide(title)) title.style.whiteSpace = "normal";
  if (slide.matches(".opening, .of-figure")) return [slide];

  const content = find(".content", slide);
  const rest = surplus(content);
  addPauses(content);
  if (!rest.length) return [slide];
  const next = /** @type {HTMLElement} */ (slide.cloneNode(true));
  next.classList.add("continued");
  slide.classList.add("continues");
  // A proof's last formula comes along, since the next words will speak of it.
  const last = all(":scope > div.math.step:nth-last-child(-n + 2):not(.carried)", content).slice(
    -1,
  );
  const carried = (rest[0].matches(".step") ? last : []).map((formula) => {
    const copy = /** @type {HTMLElement} */ (formula.cloneNode(true));
    copy.className = "math step carried";
    copy.dataset.step = rest[0].dataset.step;
    return copy;
  });
  find(".content", next).replaceChildren(...carried, ...rest);
  slide.after(next);
  return [slide, ...paginate(next)];
}
