// Edits the party file as text, so that its comments and its order stay as the GM wrote them.

import { call, get } from "../api.js";
import { button, fold, h } from "../dom.js";

export function party() {
  let was, loaded = "";
  const text = h("textarea", { rows: 18, spellcheck: "false", autocapitalize: "off", "aria-label": "Party file" });
  const remark = h("p.hint", { role: "status" });
  const complain = (error) => (remark.textContent = error.message);

  async function load() {
    const file = await get("/party");
    was = file.text;
    text.value = loaded = file.text || file.example;
    remark.textContent = file.trouble || (file.text ? "" : "There is no party yet. This is the example: change it, and save.");
  }
  async function save() {
    const now = text.value;
    await call("PUT", "/party", { text: now, was });
    was = loaded = now;
    remark.textContent = "Saved, and in play.";
  }
  const buttons = [button("Save the party", () => save().catch(complain), "primary"), button("Load it again", () => load().catch(complain))];
  return fold("Party file", () => text.value === loaded && load().catch(complain), text, remark, h("div.taps", {}, buttons));
}
