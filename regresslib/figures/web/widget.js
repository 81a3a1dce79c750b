// The player inside an ipywidgets box. The kernel answers when a handle is dragged.

/** @param {{model: any, el: HTMLElement}} view */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
async function render({ model, el }) {
  el.innerHTML = model.get("html");
  const player = await mount(find(el, "figure"), model.get("frames"));
  player.enlarge(() => el.closest(".rl-box") ?? el);
  player.sliders.forEach((_, i) => {
    const update = () => {
      player.position[i] = model.get(`index${i}`);
      player.show();
    };
    update();
    model.on(`change:index${i}`, update);
    model.on(`change:index${i}`, player.moved);
  });
  player.show();
  if (player.root.querySelector(".rl-map")) nameCountries(player);

  // As in the book, a Notice in the next cell opens once the reader has moved the figure.
  el.addEventListener(
    "rl-moved",
    () => {
      const box = el.closest(".jp-Cell")?.nextElementSibling?.querySelector("details");
      if (box?.textContent?.trim().startsWith("Notice")) box.open = true;
    },
    { once: true },
  );

  if (!player.root.querySelector(".rl-handle,[data-turns]")) return;
  /** @type {Ask} */
  const ask = (request) =>
    new Promise((resolve, reject) => {
      const id = Math.random();
      /** @param {{id: number, reply: Reply}} message */
      const hear = (message) => {
        if (message.id !== id) return;
        model.off("msg:custom", hear);
        resolve(message);
      };
      model.on("msg:custom", hear);
      model.send({ id, request });
      setTimeout(
        () => reject(new Error("the kernel is busy, or has restarted. Run the cell again.")),
        20000,
      );
    });
  allowDragging(player, ask)(true);
}
