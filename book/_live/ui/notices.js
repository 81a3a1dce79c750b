// Messages about the whole page, kept in sight at the foot of the window.
import { button, element } from "./dom.js";

export const board = Object.assign(element("div", "rl-notices"), { ariaLive: "polite" });

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

/** Show a message in place of the last one on its topic. All but plain news are alerts.
 * @param {"news" | "storage" | "python" | "refusal"} topic @param {string} text
 * @param {Record<string, () => unknown>} actions */
export function tell(topic, text, actions = {}) {
  withdraw(topic);
  const buttons = Object.entries({ ...actions, Close: () => {} }).map(([label, action]) =>
    button(label, () => {
      withdraw(topic);
      action();
    }),
  );
  const notice = element("div", "rl-message", element("p", "", text), ...buttons);
  notice.dataset.topic = topic;
  if (topic !== "news") notice.role = "alert";
  shown.set(topic, board.appendChild(notice));
}

/** @param {string} topic */
export function withdraw(topic) {
  shown.get(topic)?.remove();
}
