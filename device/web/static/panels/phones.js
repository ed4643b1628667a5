// The page's addresses as QR codes, and renewing the GM's code. Neither needs the OLED.

import { get, send } from "../api.js";
import { button, fill, fold, h, openDialog, panel, pngImage, say } from "../dom.js";
import { setGmToken } from "../tokens.js";

export const LOCAL_ONLY =
  'Only this machine can open the page. For phones, set listen = "network" under [page] in the settings file, and restart.';

function askToRenew(onRenewed) {
  async function renew() {
    const answer = await send("/renew");
    dialog.close();
    if (!answer) return;
    setGmToken(answer.token);
    say("Renewed. Only this browser is the GM now.");
    onRenewed();
  }
  const dialog = openDialog(
    "Renew the GM’s code",
    h("h2", {}, "Renew the GM’s code?"),
    h("p", {}, "Every other phone that has it is shut out. This one stays the GM’s, and players stay joined."),
    h(
      "div.taps",
      {},
      button("Cancel", () => dialog.close()),
      button("Renew", renew, "primary"),
    ),
  );
}

export function phones() {
  const codes = h("div.stack");
  function draw({ network, table, gm, wifi }) {
    if (!network) return fill(codes, h("p", {}, LOCAL_ONLY));
    const gmCode = () => [
      h("p.warning", {}, "Whoever scans this is the GM."),
      pngImage(gm.png, "The GM’s code", "code"),
    ];
    const reveal = button("Show the GM’s code", () => reveal.replaceWith(...gmCode()));
    const join = wifi && [h("p", {}, "First join the tray’s Wi-Fi."), pngImage(wifi.png, "The Wi-Fi’s code", "code")];
    fill(
      codes,
      join,
      h("p", {}, `The table view is at ${table.url}`),
      pngImage(table.png, "The table’s code", "code"),
      reveal,
    );
  }
  const load = () => get("/addresses").then(draw, (error) => say(error.message));
  const renew = panel(
    "The GM’s code",
    h("p.hint", {}, "Renew it if someone else has scanned it."),
    button("Renew the GM’s code", () => askToRenew(load)),
  );
  return [fold("Connect a phone", load, codes), renew];
}
