// For players' phones, a TV or a stream.

import { follow } from "../api.js";
import { board, order, recent } from "../board.js";
import { h } from "../dom.js";

export default function (main) {
  const [stage, roster, log] = [board({ withChoices: true }), order(), recent()];
  main.append(stage, h("aside", {}, roster, log));
  follow("/events", (view) => {
    stage.show(view);
    roster.show(view.roster);
    log.show(view.recent.slice(0, 5));
  });
}
