// Teaches the tray the dice that lie in it, and lists what it has been taught.

import { get, send } from "../api.js";
import { faceName, facePicker, shapes, valueText } from "../dice.js";
import { button, field, h, openDialog, panel, part, plural, pngImage, say } from "../dom.js";

const cropImage = (png, alt) => pngImage(png, alt, "crop");

const DISAGREEMENTS = {
  shape: (read) => `Looks like a d${read.sides}`,
  value: (read) => `Looks like ${read.symbol ?? valueText(read)}`,
  cocked: () => "Not flat",
};

/** Nothing is learnt until the GM has seen the dice. Those that seem to show another face start unticked. */
function confirmLessons(face, dice, onTaught) {
  const ticked = new Set(dice.filter((die) => !die.disagreement).map((die) => die.name));
  const tile = ({ name, png, read_as, disagreement }, index) => {
    const onchange = () => {
      if (!ticked.delete(name)) ticked.add(name);
      update();
    };
    const box = h("input", { type: "checkbox", checked: ticked.has(name), onchange });
    const doubt = disagreement && h("small.warning", {}, DISAGREEMENTS[disagreement](read_as));
    return h("label.tile", {}, cropImage(png, `Die ${index + 1}`), box, doubt);
  };
  const learn = button("", teachTicked, "primary");
  function update() {
    learn.textContent = `Learn ${plural(ticked.size, "die", "dice")}`;
    learn.disabled = !ticked.size;
  }
  async function teachTicked() {
    learn.disabled = true;
    const answer = await send("/lessons", { ...face, crops: [...ticked] });
    if (!answer) return update();
    dialog.close();
    say(answer.remark);
    onTaught();
  }
  update();
  const dialog = openDialog(
    "Teach",
    h("h2", {}, `Which are a ${faceName(face)}?`),
    ticked.size < dice.length && h("p", {}, "Some look like another face. Tick them only if the tray is wrong."),
    h("div.tiles", {}, dice.map(tile)),
    h(
      "div.taps",
      {},
      button("Cancel", () => dialog.close()),
      learn,
    ),
  );
}

export function teach(onTaught) {
  async function preview(face) {
    const answer = await send("/lessons/preview", face);
    if (answer?.dice.length) confirmLessons(face, answer.dice, () => showNames().then(onTaught));
    else if (answer) say("No dice are seen in the tray.");
  }
  const how = "Lay dice of one shape with the same face up, and tap that face. Shuffle them, and tap it again.";
  const picker = part(h("div"), (names) => facePicker(preview, 6, undefined, names));
  async function showNames() {
    const { named, game_names } = await get("/lessons");
    picker.show([...new Set([...game_names, ...named.map((face) => face.symbol)])]);
  }
  picker.show([]);
  showNames().catch((error) => say(error.message));
  return panel("Teach your dice", h("p", {}, how), picker, newName(preview));
}

/** A form for a face that shows a symbol, and has no name yet. */
function newName(onNamed) {
  const options = shapes.map(({ sides }) => h("option", { value: sides, selected: sides === 6 }, `d${sides}`));
  const shape = h("select", {}, options);
  const name = h("input", { required: true, placeholder: "skull", autocapitalize: "none" });
  function onsubmit(event) {
    event.preventDefault();
    onNamed({ sides: Number(shape.value), symbol: name.value });
  }
  const fields = [field("Or name a symbol", name, "A house game can count it by this name."), field("On a", shape)];
  return h("form.stack", { onsubmit }, fields, h("button", {}, "Teach this symbol"));
}

export function lessons() {
  let pages = 1;
  async function load() {
    const about = await get("/lessons");
    const pictures = [];
    let more = true;
    for (let page = 0; page < pages && more; page++) {
      const answer = await get(`/lessons/pictures?skip=${pictures.length}`);
      pictures.push(...answer.lessons);
      more = answer.more;
    }
    list.show({ ...about, pictures, more });
  }
  const refresh = () => load().catch((error) => say(error.message));
  const change = (path, body) => send(path, body).then(refresh);
  const drop = (number) => change("/lessons/forget", { number });
  const showMore = () => {
    pages++;
    refresh();
  };

  function setRow({ name, in_use, lessons: count }) {
    const toggle = () => change("/lessons/set", { name, action: in_use ? "off" : "on" });
    const forget = () => confirm(`Forget ${name} for good?`) && change("/lessons/set", { name, action: "forget" });
    const plate = [h("b", {}, name), h("small", {}, plural(count, "lesson")), !in_use && h("span.tag", {}, "off")];
    const buttons = [button(in_use ? "Switch off" : "Switch on", toggle), button("Forget", forget, "danger")];
    return h("li", {}, h("span.plate", {}, plate), h("div.taps", {}, buttons));
  }
  function contradictionRow({ lessons: numbers, text }) {
    const buttons = numbers.map((number) => button(`Drop lesson ${number}`, () => drop(number)));
    return h("li", {}, h("p.warning", {}, `Contradiction: ${text}`), h("div.taps", {}, buttons));
  }
  const tile = (lesson) =>
    h(
      "div.tile",
      { title: `Lesson ${lesson.number} in ${lesson.set}, from ${lesson.origin}` },
      cropImage(lesson.png, faceName(lesson)),
      h("small", {}, `d${lesson.sides}: ${lesson.symbol ?? valueText(lesson)}`),
      button("Drop", () => drop(lesson.number), "", {
        "aria-label": `Drop lesson ${lesson.number}, ${faceName(lesson)}`,
      }),
    );
  const list = part(h("div.stack"), ({ teaching, sets, contradictions, pictures, more }) => [
    h("p.hint", {}, `New lessons go to the set “${teaching}”.`),
    sets.length > 0 && h("ul.rows", {}, sets.map(setRow), contradictions.map(contradictionRow)),
    pictures.length > 0 && [h("p.hint", {}, "The newest first:"), h("div.tiles", {}, pictures.map(tile))],
    more && button("Show older lessons", showMore),
  ]);
  refresh();
  return Object.assign(panel("Lessons", list), { refresh });
}
