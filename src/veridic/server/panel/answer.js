// A reply as a card: the answer and how the question was read, or the refusal and its reason.

import { chart, measuresOf, MOST_BARS } from "./chart.js";
import { html } from "./dom.js";
import { evidence } from "./evidence.js";
import { feedback } from "./feedback.js";
import { badge, terms } from "./parts.js";
import { table } from "./table.js";
import { adviceFor, capital, counted, reasonOf, spaced } from "./words.js";

const [MOST_IN_A_SENTENCE, FIRST_ROWS, LONG_SENTENCE] = [5, 8, 140];

const sentence = (text) => html("p.sentence", { class: text.length > LONG_SENTENCE && "long" }, text);

/** A few values read best as the server's sentence, and more as a table or a chart. */
function result(reply) {
  const { columns, kinds, rows, answers } = reply;
  if (!rows || (columns.length === 1 && answers.length <= MOST_IN_A_SENTENCE)) return sentence(reply.text);
  const headings = columns.map((name, at) => [capital(spaced(name)), kinds[at] === "number" && "number"]);
  const listed = (options) => table("Answers", headings, rows, options);
  if (!measuresOf(reply).length)
    return [sentence(counted(rows.length, columns.length > 1 ? "row" : "answer")), listed({ first: FIRST_ROWS })];
  const title = `${measuresOf(reply)
    .map((at) => columns[at])
    .join(" and ")} by ${columns[0]}`;
  const hasMore = rows.length > MOST_BARS || columns.length > 2;
  const whole =
    hasMore &&
    html("details", html("summary", `All ${counted(rows.length, "row")}, as a table`), listed({ capped: true }));
  return [sentence(capital(spaced(title))), chart(reply), whole];
}

function answered(reply, whole) {
  const lines = (texts) => texts?.length && texts.map((text) => html("div", text));
  const unchecked = reply.unchecked.map((word) => badge(word, "warn"));
  return [
    result(reply),
    terms([
      ["Question", whole],
      ["World", reply.world],
      ["Read as", reply.reading],
      ["Taken as", lines(reply.taken_as)],
      ["Unchecked", unchecked.length && [unchecked, "The facts neither confirm nor contradict this."]],
      ["Taught", lines(reply.taught?.map((each) => `'${each.wording}' means ${each.meaning} (entry ${each.number})`))],
      ["Induced", lines(reply.induced)],
    ]),
  ];
}

function refused(reply, whole) {
  const advice = !reply.suggestions.length && adviceFor(reply.reason);
  return [
    html("p.reason", badge("Refused", "warn", "refused"), reasonOf(reply.reason)),
    sentence(reply.text),
    advice && html("p.muted", advice),
    (whole || reply.world) &&
      terms([
        ["Question", whole],
        ["World", reply.world],
      ]),
  ];
}

/** `said` is what was typed, `more` is the rest of the turn, and `showSteps` gives the card a button. */
export function answerCard(reply, { said, more, showSteps } = {}) {
  const whole = reply.question !== said && reply.question;
  const { tabs, drawer } = evidence(reply);
  const { buttons, form } = reply.question ? feedback(reply) : {};
  const steps = showSteps && html("button.tab", { type: "button", onclick: showSteps }, "Steps");
  return html(
    "div.answer.card",
    { class: reply.status },
    html("div.body", (reply.status === "answered" ? answered : refused)(reply, whole), more),
    form,
    html("div.strip", html("div.tabs", tabs, steps), buttons),
    drawer,
  );
}
