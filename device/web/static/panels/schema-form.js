// Draws a form from a JSON schema, so that a new game or a new field needs no JavaScript.

import { button, capitalize, h, loadStyles } from "../dom.js";

loadStyles("/static/panels/schema-form.css");

/**
 * One value's part of the form. `locate` finds the element for a place, which is a list of keys inside the value.
 * @typedef {{ node: HTMLElement, read: () => any, locate?: (place: any[]) => any, entries?: any[] }} Control
 */

/** An error in what has been typed, with the element that it concerns. */
export class FormError extends Error {
  constructor(message, node) {
    super(message);
    this.node = node;
  }
}

/**
 * `suggest(path)` lists likely texts for a path, in which "*" stands for any entry of a list or table.
 * @param {(path: string[]) => string[]} suggest
 */
export function schemaForm(schema, values, suggest = () => []) {
  const form = control(schema, values, { definitions: schema.$defs, path: [], label: "", suggest });
  form.node.classList.add("schema-form");
  const clearErrors = () => {
    for (const message of form.node.querySelectorAll(".field-error")) message.remove();
  };
  /** Puts each message under its field, and brings the first into view. */
  function showErrors(errors) {
    clearErrors();
    for (const { message, place, node = form.locate?.(place) ?? form.node } of errors) {
      node.append(h("p.warning.field-error", { role: "alert" }, capitalize(message)));
      for (let fold = node.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
    }
    form.node.querySelector(".field-error")?.scrollIntoView({ block: "center" });
  }
  return { ...form, showErrors, clearErrors };
}

function resolve(schema, definitions) {
  const { $ref, anyOf, ...rest } = schema;
  if ($ref) return { ...definitions[$ref.split("/").at(-1)], title: undefined, description: undefined, ...rest };
  if (!anyOf) return schema;
  const [first] = anyOf.filter((choice) => choice.type !== "null");
  return { ...resolve(first, definitions), ...rest };
}

/** @returns {Control} */
function control(unresolved, given, context) {
  const schema = resolve(unresolved, context.definitions);
  const value = given ?? schema.default;
  if (schema.enum || "const" in schema) return choice(schema.enum ?? [schema.const], value, context);
  if (schema.properties) return record(schema, value ?? {}, context);
  if (schema.type === "object") return table(schema.additionalProperties, value ?? {}, context);
  if (schema.type === "array") return list(schema.items ?? {}, value ?? [], context);
  if (schema.type === "boolean") return checkbox(value, context);
  if (schema.type === "integer" || schema.type === "number") return stepper(schema, value, context);
  return text(value, context);
}

const inside = (context, key, label) => ({ ...context, path: [...context.path, key], label });
const changed = (node) => node.dispatchEvent(new Event("input", { bubbles: true }));

function choice(options, value, { label }) {
  const items = options.map((option) => h("option", { selected: option === value }, String(option) || "none"));
  const node = h("select", { "aria-label": label }, items);
  return { node, read: () => options[node.selectedIndex] };
}

function checkbox(value, { label }) {
  const node = h("input", { type: "checkbox", checked: Boolean(value), "aria-label": label });
  return { node, read: () => node.checked };
}

function stepper({ minimum = -Infinity, maximum = Infinity }, value, { label }) {
  const input = h("input", { value, inputmode: minimum < 0 ? null : "decimal", "aria-label": label });
  const step = (by) => () => {
    input.value = String(Math.min(maximum, Math.max(minimum, (Number(input.value) || 0) + by)));
    changed(input);
  };
  const down = button("−", step(-1), "", { "aria-label": `Lower ${label}` });
  const up = button("+", step(1), "", { "aria-label": `Raise ${label}` });
  // What is not a number goes to the tray as typed, and the tray says what is wrong with it.
  const read = () => (input.value.trim() && Number.isFinite(Number(input.value)) ? Number(input.value) : input.value);
  return { node: h("span.stepper", {}, down, input, up), read };
}

let suggestionLists = 0;

function text(value, { label, path, suggest, placeholder = null }) {
  const suggestions = h("datalist", { id: `suggestions-${++suggestionLists}` });
  const onfocus = () => suggestions.replaceChildren(...suggest(path).map((each) => h("option", { value: each })));
  const input = h("input", {
    value,
    list: suggestions.id,
    autocomplete: "off",
    "aria-label": label,
    placeholder,
    onfocus,
  });
  return { node: h("span.text", {}, input, suggestions), read: () => input.value.trim() };
}

/** pydantic makes up titles such as "Hit Points" and "Hp" for the fields that have none. */
function titleOf(key, title) {
  const words = key.split(".").at(-1).replaceAll("_", " ");
  if (title && title.toLowerCase() !== words) return title;
  return words.length <= 2 ? words.toUpperCase() : capitalize(words);
}

/** Named fields. `entries` has the key, control and row of each. */
function record(schema, values, context) {
  const entries = Object.entries(schema.properties).map(([key, property]) => {
    const { title: given, description, type } = resolve(property, context.definitions);
    const title = titleOf(key, given);
    const label = context.label ? `${context.label} ${title}` : title;
    const part = control(property, values[key], inside(context, key, label));
    const help = description && h("small", {}, description);
    const row = ["object", "array"].includes(type)
      ? h("fieldset", {}, h("legend", {}, title), help, part.node)
      : h("div.form-row", {}, h("span", {}, title), part.node, help);
    return { key, part, row, optional: property.default === null };
  });
  const read = ({ key, part, optional }) => [key, optional && part.read() === "" ? null : part.read()];
  return {
    node: h("div.form-fields", {}, ...entries.map(({ row }) => row)),
    entries,
    read: () => Object.fromEntries(entries.map(read)),
    locate(place) {
      const [key, ...rest] = place;
      const entry = entries.find((each) => each.key === key);
      return entry?.part.locate?.(rest) ?? entry?.row;
    },
  };
}

/** Rows that can be added and removed. `makeRow(initial, removeButton)` returns a Control. */
function growing(initials, label, makeRow) {
  const rows = [];
  const add = button("Add", () => append(undefined).node.querySelector("input, select")?.focus(), "add", {
    "aria-label": `Add to ${label}`,
  });
  const node = h("div.form-fields", {}, add);
  function append(initial) {
    const remove = () => {
      rows.splice(rows.indexOf(row), 1);
      row.node.remove();
      changed(node);
    };
    const row = makeRow(initial, (name) => button("✕", remove, "remove", { "aria-label": `Remove ${name}` }));
    rows.push(row);
    add.before(row.node);
    return row;
  }
  initials.forEach(append);
  return { node, rows };
}

function list(itemSchema, values, context) {
  const { node, rows } = growing(values, context.label, (value, removeButton) => {
    const item = control(itemSchema, value, inside(context, "*", `One of ${context.label}`));
    return { ...item, node: h("div.form-entry", {}, item.node, removeButton(value ?? "this")) };
  });
  const filled = () => rows.filter((row) => row.read() !== "");
  return { node, read: () => filled().map((row) => row.read()), locate: (place) => filled()[place[0]]?.node };
}

/** Values by a name that the GM types. Of a value with several fields, the first is beside the name. */
function table(valueSchema, values, context) {
  const { node, rows } = growing(Object.entries(values), context.label, ([key = "", value] = [], removeButton) => {
    const name = text(key, { ...context, label: `Name in ${context.label}`, placeholder: "Name" });
    const { minimum, type } = resolve(valueSchema, context.definitions);
    const itemContext = inside(context, "*", key || "New");
    const [example] = type === "string" ? context.suggest(itemContext.path) : [];
    const item = control(valueSchema, value ?? minimum, { ...itemContext, placeholder: example && `like ${example}` });
    const [first, ...others] = item.entries ?? [];
    first?.row.remove();
    const more = others.length > 0 && h("details", { open: !key }, h("summary", {}, summaryOf(value)), item.node);
    const row = h("div.form-entry", {}, name.node, (first?.part ?? item).node, removeButton(key || "this"), more);
    const locate = (place) => (first && place[0] === first.key ? undefined : item.locate?.(place));
    return { node: row, name: name.read, read: item.read, locate, untouched: !key && JSON.stringify(item.read()) };
  });
  const [firstKey] = Object.keys(resolve(valueSchema, context.definitions).properties ?? {});
  if (firstKey) node.prepend(h("small.first-field", {}, titleOf(firstKey)));
  const filled = () => rows.filter((row) => row.name() || row.untouched !== JSON.stringify(row.read()));
  return {
    node,
    read() {
      const names = filled().map((row) => row.name());
      const repeated = filled().find((row, index) => names.indexOf(row.name()) < index);
      if (repeated) throw new FormError("this name is given twice; name each once", repeated.node);
      return Object.fromEntries(filled().map((row) => [row.name(), row.read()]));
    },
    locate(place) {
      const [name, ...rest] = place;
      const row = filled().find((each) => each.name() === name);
      return row?.locate(rest) ?? row?.node;
    },
  };
}

/** The words among a value's later fields, such as "Edge, Duelling". */
function summaryOf(value) {
  const words = Object.entries(value ?? {})
    .slice(1)
    .flatMap(([key, each]) => (each === true ? key : each))
    .filter((each) => each && typeof each === "string");
  return words.join(", ") || "More";
}
