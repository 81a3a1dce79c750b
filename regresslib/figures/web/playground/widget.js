// In a notebook, a table's text goes to the kernel.

/** @param {{model: any, el: HTMLElement}} view @param {number} mostBytes */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function renderUpload({ model, el }, mostBytes) {
  upload(
    el,
    mostBytes,
    (name, text) => model.send({ name, text }),
    (problem) => model.send({ problem }),
  );
  model.send({});
}
