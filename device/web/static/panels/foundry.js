// Sets up Foundry VTT: which sites may call the tray, and what to copy into Foundry.

import { send } from "../api.js";
import { button, field, fold, h, part, say } from "../dom.js";

const DESKTOP_PROGRAM = "http://localhost:30000";
const THIS_MACHINE = ["localhost", "127.0.0.1", "[::1]"];

// The clipboard API needs HTTPS, so the text is selected for the GM to copy.
function toCopy(label, value, help) {
  const input = h("input", { value, readonly: true, onclick: () => input.select() });
  return field(label, input, help);
}

export function foundry() {
  const typing = { autocapitalize: "off", autocomplete: "off", spellcheck: "false", inputmode: "url", required: true };
  const origins = h("input", { ...typing, placeholder: "http://192.168.1.20:30000" });
  const submit = h("button", {}, "Turn on");
  const steps = part(h("div.stack"), ({ enabled, token }) => {
    if (!enabled) return [];
    const manifest = `${location.origin}/api/v1/foundry/module.json`;
    return [
      THIS_MACHINE.includes(location.hostname) &&
        h("p.warning", {}, "These addresses work on this machine only. For another, open this page from there."),
      toCopy("Manifest URL", manifest, "In Foundry’s set-up: Add-on Modules, Install Module."),
      h("a", { href: "/api/v1/foundry/module.zip", download: "dicetray.zip" }, "Or download the module"),
      toCopy("Pairing code", `${location.origin}#${token}`, "In the module’s settings. It can only ask for rolls."),
      h("div.taps", {}, [button("Renew the code", renew), button("Turn off", () => change({ enabled: false }))]),
    ];
  });

  let answers = 0;

  function show(setup) {
    if (!setup) return;
    answers += 1;
    steps.show(setup);
    origins.defaultValue = setup.origins.join(" ") || DESKTOP_PROGRAM; // not the value, which may be half typed
    submit.textContent = setup.enabled ? "Save" : "Turn on";
  }

  async function load() {
    const before = answers;
    const setup = await send("/foundry", undefined, "GET");
    if (answers === before) show(setup); // or it is older than what is shown
  }

  async function change(settings) {
    const setup = await send("/foundry", settings, "PUT");
    show(setup);
    if (setup) form.reset();
  }

  async function renew() {
    const setup = await send("/foundry/renew");
    show(setup);
    if (setup) say("The old code no longer works. Paste the new one into Foundry.");
  }

  function onsubmit(event) {
    event.preventDefault();
    change({ enabled: true, origins: origins.value.split(/[\s,]+/).filter(Boolean) });
  }

  const help = `As in the browser’s address bar; Foundry’s own program is ${DESKTOP_PROGRAM}. Put a space between several.`;
  const form = h("form.stack", { onsubmit }, field("Foundry’s address", origins, help), submit);
  return fold("Foundry VTT", load, form, steps);
}
