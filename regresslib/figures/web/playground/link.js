// Keep the playground across a reload: settings and points in the address, a table in sessionStorage.

/** @typedef {{id: string, name: string, text: string}} Loaded */

/** @param {number} number which of the page's playgrounds it is @param {Record<string, Control>} opening */
// biome-ignore lint/correctness/noUnusedVariables: the scripts are joined, and a later one calls it
function savedSettings(number, opening) {
  const prefix = number ? `${number + 1}.` : "";
  // The reader's code is in localStorage, so a large table cannot use up its room.
  const key = `regresslib table ${location.pathname} ${number}`;
  return {
    /** The settings that the address names, and its points as a flat list. Python checks them. */
    read() {
      const query = new URLSearchParams(location.search);
      /** @type {Choice} */
      const choice = {};
      for (const [name, { kind }] of Object.entries(opening)) {
        const texts = query.getAll(prefix + name);
        const [text] = texts;
        if (!texts.length) continue;
        if (kind === "many") choice[name] = texts.filter(Boolean);
        else if (kind === "switch") choice[name] = text === "true" || (text !== "false" && text);
        else choice[name] = kind !== "one" && Number.isFinite(Number(text)) ? Number(text) : text;
      }
      return { choice, points: query.get(`${prefix}points`)?.split("_") };
    },
    /** Write the settings that differ from the opening ones. @param {Choice} choice @param {unknown[]} [points] */
    write(choice, points) {
      const url = new URL(location.href);
      for (const [name, value] of Object.entries({ ...choice, points: points?.flat().join("_") })) {
        url.searchParams.delete(prefix + name);
        if (value == null || JSON.stringify(value) === JSON.stringify(opening[name]?.value))
          continue;
        for (const one of value.length === 0 ? [""] : [value].flat())
          url.searchParams.append(prefix + name, one);
      }
      history.replaceState(null, "", url);
    },
    /** @returns {Loaded | undefined} */
    table() {
      try {
        return JSON.parse(sessionStorage.getItem(key) ?? "");
      } catch {
        return undefined;
      }
    },
    /** Keep a table, and say whether there was room. @param {Loaded} table */
    keep(table) {
      try {
        sessionStorage.removeItem(key);
        sessionStorage.setItem(key, JSON.stringify(table));
        return true;
      } catch {
        return false;
      }
    },
  };
}
