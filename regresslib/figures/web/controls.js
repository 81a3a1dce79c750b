// Sliders, play buttons and links, for pages with no kernel.

/** @param {HTMLElement} figure @param {string} packed @param {Clean} [clean] */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
async function addControls(figure, packed, clean) {
  figure.id ||= `figure-${[...document.querySelectorAll(".rl-figure")].indexOf(figure) + 1}`;
  const player = await mount(figure, packed, clean);
  const { root, sliders, position } = player;
  player.enlarge(() => figure);
  const linked = new URLSearchParams(location.search).getAll(figure.id);
  const dock = make(root, "div", { className: "rl-dock" });
  const rows = make(dock, "div", { className: "rl-controls" });
  dock.append(find(root, ".rl-readout"));
  root.append(player.tools);

  sliders.forEach(({ label, texts, numbers, start, marks, interval }, i) => {
    const last = texts.length - 1;
    const play = make(rows, "button", { className: "rl-play" });
    const name = make(rows, "label", { htmlFor: `s${i}` });
    const track = make(rows, "div", { className: "rl-track" });
    const input = make(track, "input", {
      type: "range",
      max: `${last}`,
      id: `s${i}`,
      ariaLabel: label,
    });
    // Room for the longest value, so that the track stays still under the pointer.
    name.dataset.widest = `${label} = ${texts.reduce((a, b) => (b.length > a.length ? b : a))}0`;
    let timer = 0;
    /** @param {number} at */
    function move(at) {
      input.valueAsNumber = position[i] = at;
      const mark = Object.keys(marks).find((text) => marks[text] === at);
      input.ariaValueText = texts[at] + (mark ? `, ${mark}` : "");
      name.textContent = `${label} = ${texts[at]}`;
      player.show();
    }
    function run(playing = false) {
      clearInterval(timer);
      timer = playing
        ? window.setInterval(() => (position[i] < last ? move(position[i] + 1) : run()), interval)
        : 0;
      play.ariaLabel = `${playing ? "Pause" : "Play"}: ${label}`;
      play.classList.toggle("rl-playing", playing);
    }
    /** @param {number} at */
    function stopAt(at) {
      run();
      move(at);
      player.moved();
    }
    input.oninput = () => stopAt(+input.value);
    play.onclick = () => {
      if (!timer && position[i] === last) move(0);
      run(!timer);
      player.moved();
    };
    // On a touch screen the track takes the pointer, so that a finger can scroll across it.
    /** @type {PointerEvent | undefined} */
    let down;
    track.onpointerdown = (event) => (down = event);
    track.onpointermove = track.onclick = (event) => {
      const slid = down && Math.abs(event.x - down.x) > Math.abs(event.y - down.y) + 4;
      if (event.target !== track || (event.buttons ? !slid : event.type !== "click")) return;
      input.valueAsNumber = (last * (event.offsetX - 8)) / (track.clientWidth - 16);
      stopAt(+input.value);
    };
    // A link names a stop, or else a number, which opens the nearest.
    const wanted = +(linked[i]?.replace(/,/g, "").replace("−", "-") || NaN);
    const gaps = (numbers ?? texts).map((number) => Math.abs(+number - wanted));
    const stops = [texts.indexOf(linked[i]), gaps.indexOf(Math.min(...gaps)), start];
    run();
    move(stops.find((at) => at >= 0) ?? 0);
  });
  player.show();
  if (figure.closest(".jp-OutputArea")) return player;

  /** Make the address name these stops of this figure. @param {string[]} texts */
  function address(texts, anchor = location.hash) {
    const url = new URL(location.href);
    url.searchParams.delete(figure.id);
    for (const text of texts) url.searchParams.append(figure.id, text);
    url.hash = anchor;
    if (url.href !== location.href) history.replaceState(null, "", url);
  }
  figure.addEventListener("rl-moved", () => address([]));
  const link = make(player.tools, "button", { className: "rl-link", textContent: "Copy link" });
  /** @param {string} text */
  const say = (text) => () => link.replaceChildren(text);
  link.onclick = () => {
    address(
      sliders.map((s, i) => s.texts[position[i]]),
      figure.id,
    );
    say("Link is in the address bar")();
    setTimeout(say("Copy link"), 2500);
    navigator.clipboard?.writeText(location.href).then(say("Copied"), () => {});
  };
  return player;
}
