// The Brains view: which one is live, how each scored, what the gate decided, and rollback.

import { get, post } from "./api.js";
import { confirmed } from "./dialogs.js";
import { fill, html } from "./dom.js";
import { complain, tell } from "./messages.js";
import { badge, blank, button, card, heading } from "./parts.js";
import { scoreChart } from "./scores.js";
import { on } from "./signals.js";
import { inShownWorld } from "./store.js";
import { table } from "./table.js";
import { capital, moment, short } from "./words.js";

const STATUSES = {
  promote: ["Promoted", "good"],
  archive_only: ["Archived", "warn"],
  reject: ["Rejected", "bad"],
  import: ["Imported", "thing"],
};
const CAPABILITIES = [["Right / wrong / refused"], ["Incumbent", "number"], ["Candidate", "number"]];

const status = (code) => badge(...(STATUSES[code] ?? [capital(code)]));

function decided({ number, decision, brain, incumbent, rule, reasons, capabilities, scores, time }) {
  const tally = ({ right, wrong, refused }) => `${right} / ${wrong} / ${refused}`;
  const rows = capabilities.map((each) => [capital(each.kind), tally(each.incumbent), tally(each.candidate)]);
  return html(
    "article.decision",
    html(
      "div",
      html("div.row", html("h3", `Round ${number}`), status(decision), time && html("span.muted", moment(time))),
      reasons.map((reason) => html("p", reason)),
      html(
        "p.muted",
        html("code", short(brain)),
        " against ",
        html("code", short(incumbent)),
        decision !== "promote" && [", stopped by the rule ", html("code", rule)],
      ),
    ),
    table(`Results of round ${number}`, CAPABILITIES, [...rows, ["Score", ...scores]]),
  );
}

export function brainsView() {
  const content = html("div.stack", { tabindex: -1 });
  const about = "A brain is all that was learnt from examples. It goes live only if the gate finds it better.";
  const element = html("div.page", heading("Brains", about), content);

  async function makeLive({ id }, verb) {
    const effect =
      "Every question from now on is read by that brain. The change is recorded in the ledger, and can be undone here.";
    if (!(await confirmed(`${verb} to ${short(id)}?`, effect, verb))) return;
    const live = await post(inShownWorld("/brains/rollback"), { brain: id });
    tell(`Brain ${short(live.id)} is live.`);
    await show();
    content.focus({ preventScroll: true });
  }

  function kept(brain, live) {
    const verb = (brain.receipt ?? 0) < (live.receipt ?? 0) ? "Roll back" : "Return";
    const mayGoLive = !brain.live && ["promote", "built-in"].includes(brain.status);
    return html(
      "li",
      html(
        "div",
        html("code", short(brain.id)),
        html(
          "p.muted",
          brain.time ? `${STATUSES[brain.status]?.[0] ?? "Kept"} ${moment(brain.time)}` : "Has learnt nothing",
        ),
      ),
      brain.live && badge("Live", "good", "check"),
      mayGoLive && button(verb, () => makeLive(brain, verb), { symbol: "replay" }),
    );
  }

  async function show() {
    const [registry, log] =
      (await Promise.all([inShownWorld("/brains"), "/log?changes=1&limit=1000"].map(get)).catch(complain)) ?? [];
    if (!registry) return;
    const times = new Map(log.map((entry) => [entry.receipt, entry.time]));
    const rounds = registry.decisions.map((each, at) => ({ ...each, number: at + 1, time: times.get(each.receipt) }));
    const live = registry.brains.find((brain) => brain.live);
    const none = blank("brains", "No rounds yet", [
      "Run ",
      html("code", "veridic improve"),
      " with some examples to train a brain.",
    ]);
    fill(
      content,
      html(
        "div.split",
        card("Scores over time", "", rounds.length ? scoreChart(rounds) : none),
        card(
          "Kept brains",
          "",
          html(
            "ul.brains",
            registry.brains.toReversed().map((brain) => kept(brain, live)),
          ),
        ),
      ),
      rounds.length > 0 && card("Gate decisions", "", rounds.toReversed().map(decided)),
    );
  }

  on("entry", (entry) => entry.kind === "brain" && element.isConnected && show());
  return { element, show };
}
