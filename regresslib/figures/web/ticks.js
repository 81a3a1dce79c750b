// The labelled ticks under a figure's sliders.

/** @param {Player} player */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function addTicks(player) {
  player.sliders.forEach(({ texts, marks }, i) => {
    const input = /** @type {HTMLInputElement} */ (find(player.root, `#s${i}`));
    // A tick drops to a second line when it is close to the one before.
    let before = -1;
    for (const [text, at] of Object.entries(marks).sort((a, b) => a[1] - b[1])) {
      const place = at / (texts.length - 1);
      const low = place - before < 0.25;
      before = low ? -1 : place;
      make(input.parentNode ?? player.root, "span", {
        textContent: text,
        className: low ? "rl-low" : "",
        style: `--at:${place}`,
        onclick() {
          input.valueAsNumber = at;
          input.dispatchEvent(new Event("input"));
        },
      });
    }
  });
  return player;
}
