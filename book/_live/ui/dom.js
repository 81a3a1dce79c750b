// Short ways to make and find elements.

/** An element with a class and children. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {string} className @param {(Node | string)[]} children */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => unknown} onclick */
export function button(label, onclick) {
  return Object.assign(element("button", "", label), { onclick });
}

/** The element that a selector must find. @param {string} selector @param {ParentNode} within */
export function find(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** Every element that a selector finds. @param {string} selector @param {ParentNode} within */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}
