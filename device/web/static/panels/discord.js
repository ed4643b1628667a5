// Sets up posting to Discord. The tray never sends the webhook's address back.

import { get, send } from "../api.js";
import { button, capitalize, field, fold, h, part, plural, say } from "../dom.js";

const REFRESH_MS = 3000;

function stateText({ state, waiting, trouble }) {
  if (state === "off") return "Off. Nothing leaves the tray.";
  if (state === "refused") return `Given up. ${capitalize(trouble)}.`;
  const backlog = trouble && waiting ? ` ${plural(waiting, "result waits", "results wait")} to be posted.` : "";
  return trouble ? `${capitalize(trouble)}.${backlog}` : "On. Each confirmed roll is posted.";
}

export function discord() {
  const address = h("input", { autocapitalize: "off", autocomplete: "off", spellcheck: "false" });
  const thread = h("input", { autocapitalize: "off", autocomplete: "off", spellcheck: "false" });
  const picture = h("input", { type: "checkbox", onchange: () => change({ picture: picture.checked }) });
  const status = part(h("div.stack", { role: "status" }), (now) => [
    h(now.trouble ? "p.warning" : "p", {}, stateText(now)),
    now.dropped > 0 && h("p.warning", {}, `${plural(now.dropped, "result was", "results were")} not posted.`),
    now.state !== "off" &&
      h("div.taps", {}, [button("Send a test", sendTest), button("Turn off", () => change({ webhook: "" }))]),
  ]);

  async function refresh() {
    const now = await get("/discord").catch(() => null);
    if (!now) return;
    status.show(now);
    picture.checked = now.picture;
  }

  async function change(settings) {
    const answer = await send("/discord", settings, "PUT");
    await refresh();
    return answer;
  }

  async function sendTest() {
    if (await send("/discord/test")) say("Sent. Look in the channel.");
    await refresh();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (!address.value && !thread.value) return say("Paste the webhook’s address first.");
    if (await change({ webhook: address.value || undefined, thread: thread.value || undefined })) form.reset();
  }

  const help = "In Discord: the channel’s settings, Integrations, Webhooks, Copy Webhook URL.";
  const fields = [
    field("Webhook address", address, help),
    field("Thread", thread, "Its link, to post in a thread. A forum channel needs one."),
  ];
  const form = h("form.stack", { onsubmit }, fields, h("button", {}, "Use it"));
  const node = fold("Discord", refresh, status, form, h("label.gauge", {}, "Post a picture of the dice", picture));
  setInterval(() => node.open && node.offsetParent && refresh(), REFRESH_MS);
  return node;
}
