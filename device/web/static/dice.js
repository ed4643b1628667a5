// Draws a die by its shape.

import { h } from "./dom.js";

export const SHAPES = [6, 8, 10];
const OUTLINES = {
  6: ["M22 9h56q13 0 13 13v56q0 13-13 13H22Q9 91 9 78V22Q9 9 22 9z", ""],
  8: ["M50 2 93 26v48L50 98 7 74V26z", "M50 2 93 74H7z"],
  10: ["M50 2 97 42v20L50 98 3 62V42z", "M50 2 82 64 50 82 18 64zM3 62l15 2m64 0 15-2M50 82v16"],
};
const OTHER = ["M50 4a46 46 0 1 0 .1 0z", ""];

export const faceName = ({ sides, value }) => (sides ? `d${sides}${value ? ` showing ${value}` : ""}` : "other die");

// With no value it is a die still to be thrown.
export function die({ sides, value }) {
  const [body, edges] = OUTLINES[sides] ?? OTHER;
  return h(
    `svg.die.d${sides}.${value ? "" : "blank"}`,
    { viewBox: "0 0 100 100", role: "img", "aria-label": faceName({ sides, value }) },
    h("path.body", { d: body }),
    h("path.edges", { d: edges }),
    h("text", { x: 50, y: sides === 6 ? 52 : 53 }, value ?? (sides ? `d${sides}` : "?")),
  );
}
