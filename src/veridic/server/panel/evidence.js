// What stands behind a reply: its cited rows, its program and its certificate, one open at a time.

import { certificate } from "./certificate.js";
import { fill, html } from "./dom.js";
import { terms } from "./parts.js";
import { table } from "./table.js";
import { counted, figure } from "./words.js";

const FIRST_FACTS = 4;
const COLUMNS = [["Subject"], ["Relation", "muted"], ["Value"], ["Source", "source"]];
const BASES = {
  unique: "One reading came first",
  chosen: "The reading was chosen, now or when it was confirmed",
  ranked: "The brain ranked this reading first",
  agreement: "Two proposers agreed on the steps, of which only the arithmetic is proved",
};

function citedRows({ facts, fact_count: total }) {
  if (!facts.length) return html("p.muted", "No row is cited: there are none, or the answer needs none.");
  const rows = facts.map((fact) => [fact.subject, fact.relation, fact.object, fact.source]);
  const cut = total > facts.length && `These are the first ${facts.length} of ${counted(total, "fact")}.`;
  return [table("Cited rows", COLUMNS, rows, { first: FIRST_FACTS, stacked: true }), cut && html("p.muted", cut)];
}

const program = (reply) => [
  html("pre", html("code", reply.program)),
  terms([
    ["Basis", BASES[reply.basis] ?? reply.basis],
    ["Confidence", reply.confidence && `${Math.round(100 * reply.confidence)}%`],
    ["Proposed by", reply.emitter],
    ["Worded by", reply.talk],
  ]),
];

/** Returns the buttons, and the drawer that they open. */
export function evidence(reply) {
  const drawer = html("div.drawer");
  const parts = [
    reply.facts && [["Cited rows", html("span.tally", figure(reply.fact_count))], citedRows],
    reply.program && ["Program", program],
    reply.receipt && ["Certificate", certificate],
  ].filter(Boolean);
  const tabs = parts.map(([label, content], at) =>
    html("button.tab", { type: "button", "aria-expanded": false, onclick: () => toggle(at, content) }, label),
  );

  function toggle(at, content) {
    const opening = tabs[at].ariaExpanded !== "true";
    tabs.forEach((tab, other) => (tab.ariaExpanded = opening && other === at));
    fill(drawer, opening && content(reply));
  }

  if (reply.facts?.length) toggle(0, citedRows);
  return { tabs, drawer };
}
