// In a saved notebook, swap a figure's still images for the working figure.

/** @param {Packed} data @param {boolean} twin whether it stands in for the widget before it */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function restore(data, twin) {
  const box = document.currentScript?.parentElement;
  if (!box) return;
  box.replaceChildren();
  // Only JupyterLab, and what it exports, shows whether the widget is alive. Elsewhere, trust it.
  if (twin && !box.closest(".jp-OutputArea-child")) return;
  const output = ".jp-OutputArea-child";
  const dead = `${output}:not(:has(.rl-box)):has(+${output} .rl-twin)`;
  const spare = `${output}:has(.rl-box)+${output}:has(.rl-twin)`;
  box.appendChild(document.createElement("style")).append(`${dead},${spare}{display:none}`);
  Reflect.get(window, "regresslibFigure")(box, data);
}
