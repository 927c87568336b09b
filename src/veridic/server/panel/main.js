// Starts the panel: finds who is asking, builds the views that they may use, and follows the ledger.

import { acceptDrops } from "./adding.js";
import { get } from "./api.js";
import { askView } from "./ask.js";
import { brainsView } from "./brains.js";
import { fill } from "./dom.js";
import { signIn, unavailable } from "./gate.js";
import { graphView } from "./graph.js";
import { ledgerView } from "./ledger.js";
import { follow } from "./live.js";
import { mazeView } from "./maze.js";
import { complain } from "./messages.js";
import { fetchLater, forget, MOST_QUESTIONS } from "./questions.js";
import { schemaView } from "./schema.js";
import { showShell } from "./shell.js";
import { gathered, on } from "./signals.js";
import { readSchema, store } from "./store.js";

const VIEWS = [
  { name: "Ask", symbol: "ask", make: askView },
  { name: "Graph", symbol: "graph", make: graphView },
  { name: "Schema", symbol: "table", make: schemaView },
  { name: "Ledger", symbol: "ledger", make: ledgerView, admin: true },
  { name: "Brains", symbol: "brains", make: brainsView, admin: true },
  { name: "Maze", symbol: "maze", make: mazeView, admin: true },
];
const root = document.getElementById("app");
const readSchemaSoon = gathered(() => readSchema().catch(complain));

function noticed({ kind, receipt }) {
  if (kind === "erase") forget();
  if (kind === "reply") fetchLater(receipt);
  else if (kind !== "turn") readSchemaSoon();
}

function lock() {
  if (root.querySelector("main.gate")) return;
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  fill(root, signIn());
}

async function start() {
  store.user = await get("/me");
  const [recent] = await Promise.all([store.user.admin ? get(`/log?limit=${2 * MOST_QUESTIONS}`) : [], readSchema()]);
  const views = VIEWS.filter((view) => store.user.admin || !view.admin).map((view) => ({ ...view, ...view.make() }));
  await Promise.all(views.map((view) => view.ready));
  showShell(root, views);
  acceptDrops();
  recent.filter((entry) => entry.kind === "reply").forEach(noticed);
  follow(recent.at(-1)?.receipt);
}

on("unauthorized", lock);
on("entry", noticed);
start().catch((error) => error.status === 401 || fill(root, unavailable(error)));
