// Begin each slide's notes with its minutes, and the time by which it should end.
import { element, find } from "../../_live/ui/dom.js";

/** As the speaker view's timer shows it. @param {number} minutes */
const clock = (minutes) => new Date(minutes * 60_000).toISOString().slice(11, 19);

/** @param {HTMLElement[][]} runs each slide of the script, with those that continue it */
export function writeTimes(runs) {
  let elapsed = 0;
  for (const run of runs) {
    const minutes = Number(run[0].dataset.minutes);
    const optional = run[0].matches(".optional");
    const share = optional ? 0 : minutes / run.length;
    run.forEach((slide, at) => {
      slide.dataset.timing = `${Math.round(share * 60)}`;
      if (slide.matches(".opening")) return;
      const part = run.length > 1 ? ` over ${run.length} slides` : "";
      const end = optional
        ? "optional, and not on the clock. X skips to the core"
        : `end by ${clock(elapsed + share * (at + 1))}`;
      find(".notes", slide).prepend(
        element("p", "", element("b", "", `${minutes} min${part}: ${end}.`)),
      );
    });
    if (!optional) elapsed += minutes;
  }
}
