// Saying that a reply is right or wrong.

import { post } from "./api.js";
import { fill, html } from "./dom.js";
import { icon } from "./icons.js";
import { button } from "./parts.js";
import { store } from "./store.js";

/** Returns the buttons, and the form that one of them opens. */
export function feedback(reply) {
  const buttons = html("div.feedback", { role: "group", "aria-label": "Feedback" });
  const form = html("div.correction", { hidden: true });
  const answered = reply.status === "answered";

  function settle(text) {
    const thanks = html("span.thanks", { role: "status", tabindex: -1 }, icon("check"), text);
    form.hidden = true;
    fill(buttons, thanks);
    thanks.focus({ preventScroll: true });
  }

  async function queue(given) {
    const { queued } = await post("/feedback", { question: reply.question, world: reply.world, ...given });
    settle(queued ? "Sent for review" : "Already sent for review");
  }

  async function right() {
    if (!store.user.may_teach) return queue({ program: reply.program });
    await post("/confirm", { receipt: reply.receipt });
    settle("Remembered as right");
  }

  function send() {
    const answers = field.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    if (field.reportValidity()) return queue({ answers: answers.length ? answers : null });
  }

  function toggle() {
    form.hidden = !form.hidden;
    wrong.ariaExpanded = !form.hidden;
    (form.hidden ? wrong : field).focus();
  }

  const field = html("textarea", { rows: 2, required: !answered });
  const hint = `One answer a line.${answered ? " Left empty, it says that this should have been refused." : ""}`;
  const wrong = button("Wrong", toggle, { kind: "quiet", symbol: "cross" });
  wrong.ariaExpanded = false;
  fill(buttons, answered && !reply.fetched && button("Right", right, { kind: "quiet", symbol: "check" }), wrong);
  fill(
    form,
    html("label", "The right answer", field),
    html("p.muted", hint),
    html("div.row", button("Send for review", send, { kind: "primary" }), button("Cancel", toggle)),
  );
  return { buttons, form };
}
