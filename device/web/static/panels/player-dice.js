// For a player who is not at the tray: a photo of their own dice, or the faces typed.

import { field, fold, h } from "../dom.js";

export function ownDice(post) {
  let revision;
  const faces = h("input", {
    required: true,
    autocapitalize: "off",
    autocomplete: "off",
    placeholder: "3 3 5 7",
    "aria-label": "Your dice’s faces",
  });
  const reading = h("p.hint", { role: "status" });
  async function sendPhoto() {
    if (!photo.files?.length) return;
    reading.textContent = "Reading the photo…";
    await post(`/photo?revision=${revision}`, photo.files[0]);
    [photo.value, reading.textContent] = ["", ""];
  }
  async function onsubmit(event) {
    event.preventDefault();
    if (await post("/enter", { revision, dice: faces.value })) faces.value = "";
  }
  const photo = h("input", { type: "file", accept: "image/*", capture: "environment", onchange: sendPhoto });
  const node = fold(
    "Away from the tray",
    null,
    field("Photograph your dice", photo, "From above, with no other dice in the picture."),
    reading,
    h("form.row", { onsubmit }, faces, h("button", {}, "Send faces")),
  );
  // Someone who is away stays so all evening.
  node.open = localStorage.getItem("away") === "true";
  node.addEventListener("toggle", () => localStorage.setItem("away", String(node.open)));

  function show(view) {
    revision = view.revision;
    node.hidden = !view.my_throw;
  }
  return Object.assign(node, { show });
}
