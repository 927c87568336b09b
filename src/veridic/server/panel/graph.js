// The Graph view: how the latest questions are linked, and the steps of one of them.

import { html } from "./dom.js";
import { questionMap } from "./map.js";
import { blank, button, card, heading } from "./parts.js";
import { player } from "./player.js";
import { MOST_QUESTIONS, questions, select, selected } from "./questions.js";
import { openAnswer, openSteps } from "./receipt.js";
import { on } from "./signals.js";

export function graphView() {
  const steps = player();
  const map = questionMap(select);
  const none = blank(
    "graph",
    "No questions yet",
    "They appear here as they are asked, on this page or by any other client.",
  );
  const legend = html("div.legend", html("span.key.fact", "Same fact"), html("span.key.thing", "Same thing"));
  const open = button("Open reply", () => openAnswer(selected()), { kind: "quiet" });
  // A narrow window has no room for the steps beside the questions.
  const actions = html(
    "div.actions",
    button("Open reply", () => openAnswer(selected())),
    button("Play its steps", () => openSteps(selected()), { kind: "primary" }),
  );
  const element = html(
    "div.page.graph",
    heading("Graph", `The last ${MOST_QUESTIONS} questions, live. Choose one to see its steps and what it shares.`),
    html("div.split", card("Questions", legend, map.element, none, actions), card("Steps", open, steps.element)),
  );

  function show() {
    if (!element.isConnected) return;
    none.hidden = questions().length > 0;
    open.hidden = actions.hidden = map.element.hidden = !none.hidden;
    map.show(questions(), selected());
    steps.show(selected());
  }

  for (const signal of ["questions", "selected"]) on(signal, show);
  return {
    element,
    show() {
      steps.show(null);
      select(null);
    },
  };
}
