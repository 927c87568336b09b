// The Ledger view: the newest entries first, kept up to date.

import { get } from "./api.js";
import { fill, html } from "./dom.js";
import { complain } from "./messages.js";
import { badge, blank, button, card, heading } from "./parts.js";
import { openAnswer } from "./receipt.js";
import { gathered, on } from "./signals.js";
import { table } from "./table.js";
import { moment } from "./words.js";

const [PAGE, MOST] = [50, 1000];
const COLUMNS = [
  ["Receipt", "receipt"],
  ["Kind", "kind"],
  ["Entry", "entry"],
  ["Time", "time muted"],
];
const TONES = { reply: "plain", turn: "plain", add: "good", erase: "bad", retire: "warn" };

function row({ receipt, kind, summary, time }) {
  const open = async () => openAnswer(await get(`/receipts/${receipt}`));
  const text = kind === "reply" ? summary.replace(" -> ", " → ") : summary;
  const entry = kind === "reply" ? button(text, open, { kind: "link" }) : text;
  if (kind === "reply") entry.dataset.receipt = receipt;
  return [
    receipt,
    badge(kind, TONES[kind] ?? "thing"),
    entry,
    html("time", { datetime: time, title: time }, moment(time)),
  ];
}

export function ledgerView() {
  let [limit, latest] = [PAGE, 0];
  const entries = html("div");
  const changes = html("input", { type: "checkbox", onchange: show });
  const earlier = button("Show earlier entries", () => show((limit = Math.min(4 * limit, MOST))), { kind: "quiet" });
  const more = html("div.more", { hidden: true }, earlier);
  const element = html(
    "div.page.ledger",
    heading("Ledger", "Every reply and every change, in the order that it was recorded."),
    card("Entries", html("label.check", changes, "Changes only"), entries, more),
  );

  async function show() {
    const turn = ++latest;
    const log = await get(`/log?limit=${limit}&changes=${Number(changes.checked)}`).catch(complain);
    if (!log || turn < latest) return;
    const focused = document.activeElement.dataset.receipt;
    const none = blank("ledger", "No changes yet", "Added files, teaching and new brains will be listed here.");
    more.hidden = log.length < limit || limit === MOST;
    fill(entries, log.length ? table("Ledger entries", COLUMNS, log.reverse().map(row), { stacked: true }) : none);
    if (focused) entries.querySelector(`[data-receipt="${focused}"]`)?.focus({ preventScroll: true });
  }

  on(
    "entry",
    gathered(() => element.isConnected && show()),
  );
  return { element, show };
}
