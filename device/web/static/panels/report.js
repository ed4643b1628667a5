// The download for a bug report.

import { call } from "../api.js";
import { button, download, fold, h, say } from "../dom.js";

async function save() {
  try {
    download(await (await call("GET", "/report.txt")).blob(), "dicetray-report.txt");
  } catch (error) {
    say(error.message);
  }
}

export const report = () =>
  fold(
    "Report a problem",
    null,
    h("p.hint", {}, "One text file: versions, the state of each part, the settings and the log. No passwords."),
    h("div.taps", {}, button("Download the report", save)),
  );
