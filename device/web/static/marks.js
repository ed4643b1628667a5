// A picture of the tray with each die's reading on it, and the dialog that corrects one.

import { send, showPicture } from "./api.js";
import { faceName, facePicker, valueText } from "./dice.js";
import { button, h, openDialog, part } from "./dom.js";

const RING_PERCENT = 130; // of a die's width

export const correctLabel = (pool, die) => `Correct ${pool.who}’s ${faceName(die)}${die.query ? `, ${die.query}` : ""}`;

/** A close-up of one die, and every face that it could be. */
export function correctionControls(pool, index, onAnswer) {
  const die = pool.dice[index];
  const crop = h("img.crop", { alt: "The die, close up", hidden: true });
  if (die.crop) showPicture(crop, `/crop.jpg?name=${die.crop}`);
  const reading = h("p", {}, `${pool.who}’s ${faceName(die)}.`, h("br"), "Tap what it really shows.");
  const noDie = button("No die", () => onAnswer(null));
  return [
    h("div.row", {}, crop, h("div.stack", {}, reading, noDie)),
    symbolPicker(onAnswer, die.sides ?? pool.shapes[0], pool.symbols),
    facePicker(onAnswer, die.sides, pool.shapes),
  ];
}

/** The named faces that a pool accepts, such as those of Fudge dice. */
export function symbolPicker(onPick, sides, symbols) {
  const pick = (symbol) => button(symbol, () => onPick({ sides, value: 0, symbol }));
  return symbols.length > 0 && h("div.taps", { role: "group", "aria-label": "Symbols" }, symbols.map(pick));
}

export function openCorrection(revision, pool, index) {
  function answer(face) {
    dialog.close();
    send("/correct", { revision, pool: pool.key, index, face });
  }
  const cancel = button("Cancel", () => dialog.close());
  const dialog = openDialog(
    "Correct a die",
    h("h2", {}, "Correct a die"),
    correctionControls(pool, index, answer),
    cancel,
  );
}

// A mark's place and size are shares of the picture's long side, measured from its centre.
function markStyle({ place: [x, y], size }, { width, height }) {
  const long = Math.max(width, height);
  return {
    left: `${50 + ((x - 0.5) * long * 100) / width}%`,
    top: `${50 + ((y - 0.5) * long * 100) / height}%`,
    width: `${(size * long * RING_PERCENT) / width}%`,
  };
}

/** The marks of dice that touch overlap, so a tap goes to the one whose centre is nearest. */
function toNearestMark(event) {
  const tapped = event.target.closest(".mark");
  if (!tapped || !event.detail) return; // a key, or the click that is made below
  const distance = (mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return Math.hypot(x + width / 2 - event.clientX, y + height / 2 - event.clientY);
  };
  const [nearest] = [...event.currentTarget.querySelectorAll(".mark")].sort((a, b) => distance(a) - distance(b));
  event.stopPropagation();
  nearest.click();
}

export function markedPicture(path, alt) {
  let revision;
  let pictureId;
  const image = h("img", { alt, hidden: true });
  const marks = part(h("div.marks"), ({ pools, others, picture }) => {
    const mark = (die, onclick, label) => {
      const reading = h("span", {}, `${valueText(die) || "×"}${die.query ? "?" : ""}`);
      const classes = `mark.${die.query ? "doubt" : ""}.${die.asked ? "asked" : ""}`;
      const attributes = { style: markStyle(die.mark, picture), "aria-label": label, disabled: !onclick };
      return button(reading, onclick, classes, attributes);
    };
    const poolMarks = (pool) =>
      pool.dice.map(
        (die, index) => die.mark && mark(die, () => openCorrection(revision, pool, index), correctLabel(pool, die)),
      );
    return [others.map((die) => mark(die, null, faceName(die))), pools.map(poolMarks)];
  });

  marks.addEventListener("click", toNearestMark, true);

  /** The picture comes first, so that new marks never lie on the old one. */
  let loading = Promise.resolve();
  let latest;
  async function show({ revision: now, picture, pools, others = [] }) {
    latest = { now, pools, others, picture };
    if (picture && picture.id !== pictureId) loading = showPicture(image, path);
    pictureId = picture?.id;
    await loading;
    if (image.hidden) pictureId = undefined; // so that it is asked for again
    const { now: shown, ...data } = latest;
    revision = shown;
    marks.show(data);
  }
  return Object.assign(h("div.picture.marked", {}, image, marks), { show });
}
