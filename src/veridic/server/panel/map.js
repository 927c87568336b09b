// The latest questions in a list, with an arc between any two that share a fact or a thing.

import { fill, html, onWidth, svg } from "./dom.js";
import { linksAmong } from "./links.js";
import { badge } from "./parts.js";
import { counted, figure, reasonOf } from "./words.js";

const NAMED = 2;

function shared({ facts, things }) {
  if (facts.length) return badge(`Shares ${counted(facts.length, "fact")}`, "good");
  const more = things.length > NAMED ? ` and ${figure(things.length - NAMED)} more` : "";
  return badge(`Shares ${things.slice(0, NAMED).join(", ")}${more}`, "thing");
}

function outcome(reply) {
  if (reply.status === "refused") return `Refused: ${reasonOf(reply.reason).toLowerCase()}`;
  return reply.answers.length > 1 ? counted(reply.answers.length, "answer") : reply.answers[0];
}

export function questionMap(choose) {
  let [replies, links, current] = [[], [], null];
  const rows = new Map();
  const list = html("ol");
  const arcs = svg("svg.arcs", { "aria-hidden": true });
  const element = html("div.map", arcs, list);
  const isNear = (link) => link.ends.includes(current);

  function drawArcs() {
    const [x, height] = [list.offsetLeft - 10, list.offsetHeight];
    if (!height) return;
    const heights = new Map([...rows].map(([receipt, row]) => [receipt, row.offsetTop + 22]));
    const arc = (link) => {
      const [from, to] = link.ends.map((receipt) => heights.get(receipt));
      const reach = (x - 6) * Math.sqrt((to - from) / height);
      return svg("path.link", {
        class: `${link.facts.length ? "fact" : "thing"}${isNear(link) ? " near" : ""}`,
        d: `M${x} ${from}A${reach} ${(to - from) / 2} 0 0 0 ${x} ${to}`,
      });
    };
    const dot = ({ receipt, status }) =>
      svg("circle", { class: status + (receipt === current ? " near" : ""), cx: x, cy: heights.get(receipt), r: 5 });
    fill(arcs, links.filter((link) => !isNear(link)).map(arc), links.filter(isNear).map(arc), replies.map(dot));
  }

  /** Rows stay in place as others come, so that the focus does. */
  function rowOf(reply) {
    if (!rows.has(reply.receipt)) {
      const row = html("li", html("button.question", { type: "button", onclick: () => choose(reply) }));
      const older = replies.find((each) => each.receipt < reply.receipt && rows.has(each.receipt));
      rows.set(reply.receipt, list.insertBefore(row, rows.get(older?.receipt) ?? null));
    }
    return rows.get(reply.receipt).firstChild;
  }

  function show(latest, selected) {
    if (latest !== replies) links = linksAmong(latest);
    [replies, current] = [latest, selected?.receipt];
    for (const [receipt, row] of rows) {
      if (!replies.some((reply) => reply.receipt === receipt) && rows.delete(receipt)) row.remove();
    }
    for (const reply of replies) {
      const link = reply.receipt !== current && links.find((each) => isNear(each) && each.ends.includes(reply.receipt));
      const under = html("span.under", html("span.muted", outcome(reply)), link && shared(link));
      fill(rowOf(reply), html("span.text", reply.question), under).ariaPressed = reply.receipt === current;
    }
    drawArcs();
  }

  onWidth(element, drawArcs);
  return { element, show };
}
