// How much one run of a cell may show.

const LIMITS = { pieces: 2000, text: 200_000, rich: 20_000_000 };

const count = (/** @type {number} */ number) => number.toLocaleString("en-GB");

export const CUT_OFF = `
The rest of this output was cut off. A cell may print or display ${count(LIMITS.pieces)} times, \
with ${count(LIMITS.text)} characters of text and ${LIMITS.rich / 1e6} MB of figures.
`;

/**
 * A function that counts each output, and says whether all so far are within the limits.
 * @param {number} times How many times the stated limits to allow.
 */
export function allowance(times) {
  const used = { pieces: 0, text: 0, rich: 0 };
  return (/** @type {import("./python.js").Output} */ output) => {
    used.pieces += 1;
    used.text += String(output.text ?? output.data?.["text/plain"] ?? "").length;
    used.rich += JSON.stringify(output).length;
    return (
      used.pieces <= times * LIMITS.pieces &&
      used.text <= times * LIMITS.text &&
      used.rich <= times * LIMITS.rich
    );
  };
}
