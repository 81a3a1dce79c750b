// The box where a reader chooses, drops, pastes or types a table. It passes on the text.
/// <reference path="widget.js" />

/**
 * @param {HTMLElement} parent @param {number} mostBytes
 * @param {(name: string, text: string) => void} take @param {(problem: string) => void} refuse
 * @param {HTMLElement} target where a file may be dropped
 */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function upload(parent, mostBytes, take, refuse, target = parent) {
  const limit = `${mostBytes / 1e6} MB`;
  const box = make(parent, "div", { className: "rl-intake" });
  const chooser = make(box, "input", { type: "file", accept: ".csv,.tsv,.txt", hidden: true });
  make(box, "button", {
    type: "button",
    textContent: "Choose a CSV",
    onclick: () => chooser.click(),
  });
  const area = make(box, "textarea", {
    rows: 1,
    placeholder: "or drop or paste it",
    ariaLabel: `Paste a table of up to ${limit}`,
  });

  /** @param {Blob} file @param {string} name */
  function read(file, name) {
    /** @param {string} cause */
    const fail = (cause) => refuse(`${name} was not loaded. ${cause}`);
    if (file.size > mostBytes) return fail(`It is larger than the limit of ${limit}.`);
    const reader = new FileReader();
    reader.onerror = () => fail("The browser could not read it.");
    reader.onload = () => {
      const text = `${reader.result}`;
      if (text.includes("\0")) fail("It is not plain text. In your spreadsheet, save it as CSV.");
      else take(name, text);
    };
    reader.readAsText(file);
  }
  /** @param {DataTransfer | null} given */
  function receive(given) {
    // Cells copied from a spreadsheet come with a picture of themselves, so text goes first.
    const [file] = given?.files ?? [];
    const text = given?.getData("text/plain") ?? "";
    if (file && !/[\t;,]/.test(text)) read(file, file.name);
    else if (text) read(new Blob([text]), "Your table");
  }

  chooser.onchange = () => {
    for (const file of chooser.files ?? []) read(file, file.name);
    chooser.value = "";
  };
  area.onchange = () => area.value && read(new Blob([area.value]), "Your table");
  area.onpaste = (event) => {
    event.preventDefault();
    receive(event.clipboardData);
  };
  target.ondragover =
    target.ondragleave =
    target.ondrop =
      (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        box.classList.toggle("rl-over", event.type === "dragover");
        if (event.type === "drop") receive(event.dataTransfer);
      };
  return box;
}
