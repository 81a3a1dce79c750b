// Build a figure from `Animation.packed`, for a cell run in the page or a saved notebook.
/// <reference path="playground/page.js" />

/** @typedef {{poster: string, frames: string, caption: string}} Packed */

/** @param {string} css */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function builder(css) {
  /** @param {Element} parent @param {Packed | Opening} data @param {Clean} [clean] */
  return async (parent, data, clean = (text) => new Range().createContextualFragment(text)) => {
    const figure = make(parent, "figure", { className: "rl-figure mathjax_ignore tex2jax_ignore" });
    make(figure, "style", { textContent: css });
    make(figure, "div", { className: "rl-player" }).append(clean(data.poster ?? ""));
    make(figure, "figcaption", { textContent: data.caption });
    if ("controls" in data) return playground(figure, data);
    const player = addTicks(await addControls(figure, data.frames, clean));
    if (player.root.querySelector(".rl-map")) nameCountries(player);
    return player.root.querySelector(".rl-handle,[data-turns]") ? askPage(player) : figure;
  };
}
