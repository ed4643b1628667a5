// A roll that was thrown elsewhere, typed or tapped in.

import { call, get } from "../api.js";
import { die, facePicker } from "../dice.js";
import { button, capitalize, field, fill, fold, h } from "../dom.js";
import { symbolPicker } from "../marks.js";

const MAX_DRAWN = 12;

/** Such as "2d6+3d8", from the sides of each die. */
const poolName = (pool) =>
  [...new Set(pool)].map((sides) => `${pool.filter((other) => other === sides).length}d${sides}`).join("+");

function labelFor({ who, pools }) {
  return `${who}: ${pools.map(poolName).join(" or ") || "any dice"}`;
}

export function enterDice() {
  let prompt;
  let revision;
  let enteredAt; // the revision at which dice were last sent
  /** @type {{sides: number, value: number}[]} */
  let tapped = [];
  const typing = { autocapitalize: "off", autocomplete: "off", spellcheck: "false", enterkeyhint: "send" };
  const input = h("input", { ...typing, placeholder: "3 3 5 7", required: true, oninput: () => draw([]) });
  const typed = field("Faces", input, "Or with shapes: d6=3 d10=7. Both sides at once: 3 3 5 v 2 7.");
  const [picker, chosen] = [h("div"), h("div.faces", { "aria-label": "Tapped in" })];
  const warning = h("p.warning", { role: "alert", hidden: true });
  const idle = h("p", { hidden: true }, "The tray is not asking for dice.");

  /** The dice of a known pool that have not been tapped in. */
  function missing() {
    const left = prompt.awaited.pools.length === 1 ? [...prompt.awaited.pools[0]] : [];
    for (const { sides } of tapped) if (left.includes(sides)) left.splice(left.indexOf(sides), 1);
    return left;
  }

  function tap(faces) {
    const wasLast = faces.length > tapped.length && missing().length === 1;
    input.value = faces.map(({ sides, value, symbol }) => `d${sides}=${symbol ?? value}`).join(" ");
    draw(faces);
    if (wasLast && !missing().length) enter();
  }

  function draw(faces) {
    tapped = faces;
    warning.hidden = true;
    form.hidden = !prompt.awaited;
    idle.hidden = !form.hidden;
    if (!prompt.awaited) return;
    const { pools, shapes, symbols } = prompt.awaited;
    typed.firstElementChild?.replaceChildren(labelFor(prompt.awaited));
    const next = missing()[0] ?? tapped.at(-1)?.sides ?? pools[0]?.[0] ?? shapes[0];
    const allowed = pools.length ? pools.flat() : shapes;
    fill(picker, symbolPicker(pick, next, symbols), facePicker(pick, next, allowed));
    const takeBack = button("Take back", () => tap(tapped.slice(0, -1)));
    fill(chosen, tapped.length > 0 && [tapped.slice(-MAX_DRAWN).map(die), takeBack]);
  }
  const pick = (face) => tap([...tapped, face]);

  async function enter(event) {
    event?.preventDefault();
    enteredAt = prompt.revision;
    try {
      await call("POST", "/enter", { revision: prompt.revision, dice: input.value });
    } catch (error) {
      warning.textContent = capitalize(error.message);
      warning.hidden = false;
      enteredAt = undefined;
      return;
    }
    input.value = "";
    draw([]);
  }

  async function refresh() {
    const asked = revision;
    const answer = await get("/enter").catch(() => null);
    if (!answer || asked !== revision) return;
    const unchanged = prompt && JSON.stringify(prompt.awaited) === JSON.stringify(answer.awaited);
    prompt = answer;
    if (!unchanged) draw(tapped);
  }

  const submit = h("button.primary", {}, "Enter");
  const form = h("form.stack", { onsubmit: enter, hidden: true }, typed, warning, picker, chosen, submit);
  const node = fold("Enter dice", refresh, form, idle);
  function show(view) {
    if (view.revision === revision) return;
    if (view.verdict && revision !== undefined && revision === enteredAt) {
      input.blur(); // a phone's keyboard would cover the verdict
      scrollTo(0, 0);
    }
    revision = view.revision;
    if (node.open) refresh();
  }
  return Object.assign(node, { show });
}
