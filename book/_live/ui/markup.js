// Untrusted HTML and Markdown, made into elements that can neither run nor fetch anything.
import createPurifier from "dompurify";
import MarkdownIt from "markdown-it";
import rule from "../../../regress_course/reports/formulas.json" with { type: "json" };
import { element } from "./dom.js";

const PICTURE = /^data:image\/(png|jpeg|gif|webp);base64,/;
const TAGS = `div span p br hr b i em strong s small sub sup code pre blockquote ul ol li
  h1 h2 h3 h4 h5 h6 table caption thead tbody tr th td img
  svg g path text tspan circle ellipse rect line polyline polygon`.split(/\s+/);

/** @param {string[]} tags @returns {(html: string) => DocumentFragment} */
function cleaner(tags) {
  const purifier = createPurifier(window);
  purifier.setConfig({
    ALLOWED_TAGS: tags,
    FORBID_ATTR: ["style", "id", "name", "srcset", "background", "popover"],
    RETURN_DOM_FRAGMENT: true,
  });
  purifier.addHook("uponSanitizeAttribute", (_, attribute) => {
    const { attrName: name, attrValue: value } = attribute;
    if (/^(aria-|data-|(alt|href|class)$)/.test(name)) return;
    // An SVG attribute such as `fill` is CSS, and so could name an address.
    if (name === "src" ? !PICTURE.test(value) : /url|image|src\(|\\/i.test(value))
      attribute.keepAttr = false;
  });
  return (html) => /** @type {any} */ (purifier.sanitize(html));
}

export const clean = cleaner(TAGS);
const cleanWithLinks = cleaner([...TAGS, "a"]);

// As in Jupyter, formulas are lifted out before Markdown can read their stars and backslashes.
// The grader reads the same rule, so the marker sees the formulas that the student saw.
const CODE_OR_FORMULA = new RegExp(Object.values(rule.patterns).join("|"), "gsu");
const SLOT = /\uE000(\d+)\uE000/g;
const markdown = new MarkdownIt();
const { escapeHtml } = markdown.utils;
// Only a slot in ordinary text becomes a formula.
markdown.renderer.rules.text = (tokens, index, _, env) => {
  const formulas = /** @type {{html: string}[]} */ (env?.formulas);
  return escapeHtml(tokens[index].content).replace(SLOT, (_, i) => formulas[i]?.html ?? "");
};

/** Markdown with maths. HTML in it stays text. Only the reader's own files may hold links.
 * @param {string} text @param {{links?: boolean, attachments?: NotebookCell["attachments"]}} options */
export function prose(text, { links = false, attachments = {} } = {}) {
  /** @type {{typed: string, html: string}[]} */
  const formulas = [];
  const lifted = text
    .replaceAll("\uE000", "")
    .replace(/\(attachment:([^)\n]{1,255})\)/g, (link, name) => {
      const [picture] = Object.entries(attachments[name.replaceAll("%20", " ")] ?? {});
      return picture
        ? `(data:${picture[0]};base64,${[picture[1]].flat().join("").replace(/\s/g, "")})`
        : link;
    })
    .replace(CODE_OR_FORMULA, (typed, ...rest) => {
      const groups = Object.entries(rest.at(-1));
      const [name, tex] =
        groups.find(([name, tex]) => tex && /^(display|inline)_/.test(name)) ?? [];
      if (!name) return typed;
      const html = name.startsWith("display")
        ? `<span class="math rl-display">\\[${escapeHtml(String(tex))}\\]</span>`
        : `<span class="math">\\(${escapeHtml(String(tex))}\\)</span>`;
      return `\uE000${formulas.push({ typed, html }) - 1}\uE000`;
    });
  // Any other slot, such as one in indented code, goes back to what was typed.
  const html = markdown
    .render(lifted, { formulas })
    .replace(SLOT, (_, i) => escapeHtml(formulas[i]?.typed ?? ""));
  return element("div", "rl-prose", (links ? cleanWithLinks : clean)(html));
}

/** Typeset the formulas in an element, once it is on the page. _config.yml makes MathJax safe.
 * @param {Element} within */
export function typeset(within) {
  const jax = window.MathJax;
  if (!jax?.startup?.promise || !within.querySelector(".math")) return;
  jax.startup.promise = jax.startup.promise
    .then(async () => {
      if (!within.isConnected) return;
      // MathJax's own filter lets a font's name through, into a style that can name an address.
      for (const name of ["fontfamily", "fontweight", "fontstyle"]) {
        jax.startup?.document.safe.filterAttributes.set(name, "filterID");
      }
      jax.texReset();
      await jax.typesetPromise([within]);
      jax.typesetClear([within]);
    })
    .catch(console.warn);
}
