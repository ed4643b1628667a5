// For players' phones, a TV or a stream.

import { follow } from "../api.js";
import { board, recentRolls, turnOrder } from "../board.js";
import { h } from "../dom.js";
import { speechToggle } from "../speech.js";

const MAX_RECENT = 5;
const SCALES = [1, 0.92, 0.84, 0.77, 0.7, 0.64, 0.58, 0.52, 0.46, 0.4];
const MIN_FONT_PX = 14;

const fits = (node) => node.scrollHeight <= node.clientHeight + 1;

// Nobody can scroll a TV. On a phone the boxes grow with their content, so everything fits at once.
function shrinkToFit(node) {
  const fontSize = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const scale of SCALES.filter((each) => each * fontSize >= MIN_FONT_PX)) {
    node.style.setProperty("--scale", scale);
    if (fits(node)) return;
  }
}

export default function (main) {
  const [stage, order, recent] = [board({ withChoices: true, fullNames: true }), turnOrder(), recentRolls()];
  const { classList } = document.documentElement;
  classList.add("table-view");
  // An overlay is silent: the table view that is open beside it would say everything too.
  const speech = classList.contains("overlay") ? null : speechToggle();
  const aside = h("aside", {}, order, recent, speech);
  main.append(stage, aside);

  let facts = [];
  function layOut() {
    shrinkToFit(stage);
    // The whole order matters more than older rolls, which take only the room that is left.
    recent.show(facts.slice(0, 1));
    shrinkToFit(aside);
    for (let count = MAX_RECENT; count > 0; count--) {
      recent.show(facts.slice(0, count));
      if (fits(aside)) return;
    }
    order.querySelector(".acting")?.scrollIntoView({ block: "nearest" });
  }
  addEventListener("resize", layOut);
  follow("/events", (view) => {
    facts = view.recent;
    stage.show(view);
    order.show(view.roster);
    speech?.show(view);
    layOut();
  });
}
