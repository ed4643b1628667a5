// Draws dice, and the control that picks a face.

import { get } from "./api.js";
import { button, h, part } from "./dom.js";

/** @type {{sides: number, faces: number[]}[]} */
export const shapes = (await get("/shapes")).shapes;

// In a box of 100 by 100: the body, the edges of the top face, and the height and size of the numeral.
const KITE = { body: "M50 2 97 42v20L50 98 3 62V42z", edges: "M50 2 82 64 50 82 18 64zM3 62l15 2m64 0 15-2M50 82v16" };
const DRAWINGS = {
  4: { body: "M50 4 99 90H1z", y: 63, size: 38 },
  6: { body: "M22 9h56q13 0 13 13v56q0 13-13 13H22Q9 91 9 78V22Q9 9 22 9z", y: 51 },
  8: { body: "M50 2 93 26v48L50 98 7 74V26z", edges: "M50 2 93 74H7z" },
  10: KITE,
  12: {
    body: "M50 2 78 11 96 35v30L78 89 50 98 22 89 4 65V35L22 11z",
    edges: "M50 16 83 40 70 78H30L17 40zM50 2v14M96 35l-13 5M78 89l-8-11M22 89l8-11M4 35l13 5",
    y: 51,
    size: 36,
  },
  20: {
    body: "M50 2 93 26v48L50 98 7 74V26z",
    edges: "M50 18 82 72H18zM50 2v16M7 26l43-8 43 8M7 26l11 46 32 26 32-26 11-46M7 74l11-2M93 74l-11-2",
    size: 34,
  },
  100: { ...KITE, size: 36 },
};
const OTHER_DRAWING = { body: "M50 4a46 46 0 1 0 .1 0z" };

const FUDGE_MARKS = { plus: "+", minus: "−", blank: "" };
const MAX_MARK_LENGTH = 3;

/** @typedef {{sides: number | null, value?: number | null, symbol?: string | null, colour?: string | null}} Face */

/** @param {Face} face */
export function valueText({ sides, value, symbol }) {
  if (symbol) return Object.hasOwn(FUDGE_MARKS, symbol) ? FUDGE_MARKS[symbol] : symbol;
  return value == null ? "" : String(value).padStart(sides === 100 ? 2 : 1, "0");
}

/** @param {Face} face */
export function faceName(face) {
  if (!face.sides) return "other die";
  const shows = face.symbol || valueText(face);
  return shows ? `d${face.sides} showing ${shows}` : `d${face.sides}`;
}

/**
 * With no value it shows its shape's name, as a die still to be thrown.
 * @param {Face} face
 */
export function die(face) {
  const { body, edges, y = 53, size = 42 } = DRAWINGS[face.sides] ?? OTHER_DRAWING;
  const unthrown = face.value == null && !face.symbol;
  const shape = face.sides ? `d${face.sides}` : "?";
  const text = unthrown ? shape : [...valueText(face)].slice(0, MAX_MARK_LENGTH).join("");
  return h(
    `svg.die.d${face.sides}`,
    { viewBox: "0 0 100 100", role: "img", "aria-label": faceName(face), "data-colour": face.colour },
    h("path.body", { d: body }),
    edges && h("path.edges", { d: edges }),
    h("text", { x: 50, y, "font-size": unthrown || text.length > 2 ? 28 : size }, text),
  );
}

/**
 * Picks a shape, and then a value.
 * @param {(face: {sides: number, value?: number, symbol?: string}) => void} onPick
 * @param {number | null} [first] the shape that is selected at first
 * @param {number[]} [allowed] all shapes, if left out
 * @param {string[]} [symbols] named faces, offered after the numbers
 */
export function facePicker(onPick, first, allowed, symbols = []) {
  const offered = shapes.filter(({ sides }) => allowed?.includes(sides) ?? true);
  const picker = part(h("div.stack"), (selected) => {
    const shapeButton = ({ sides }) =>
      button(`d${sides}`, () => picker.show(sides), "", { "aria-pressed": String(sides === selected) });
    const values = offered.find(({ sides }) => sides === selected)?.faces ?? [];
    const faces = [...values.map((value) => ({ value })), ...symbols.map((symbol) => ({ symbol }))];
    const faceButton = (face) =>
      button(die({ sides: selected, ...face }), () => onPick({ sides: selected, ...face }), "bare");
    return [
      offered.length > 1 && h("div.segments", { role: "group", "aria-label": "Shape" }, offered.map(shapeButton)),
      h("div.faces", {}, faces.map(faceButton)),
    ];
  });
  picker.show((offered.find(({ sides }) => sides === first) ?? offered[0]).sides);
  return picker;
}
