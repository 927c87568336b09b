// What is known of the store: who is asking, and what they may read.

import { get } from "./api.js";
import { world } from "./memory.js";
import { emit } from "./signals.js";

export const store = { user: null, schema: null, examples: [], worlds: [] };

/** The world that is on show. While questions may go to any, that is the main one, or else the first. */
const shownWorld = () => world.get() ?? (store.worlds.includes("main") ? "main" : store.worlds[0]);

export const inShownWorld = (path) =>
  `${path}${path.includes("?") ? "&" : "?"}world=${encodeURIComponent(shownWorld())}`;

let latest = 0;

export async function readSchema() {
  const turn = ++latest;
  const worlds = await get("/worlds");
  if (world.get() && !worlds.includes(world.get())) world.set(null);
  if (String(worlds) !== String(store.worlds)) {
    store.worlds = worlds;
    emit("worlds");
  }
  const [schema, examples] = await Promise.all(["/schema", "/examples"].map((path) => get(inShownWorld(path))));
  if (turn < latest && store.schema) return;
  if (JSON.stringify([schema, examples]) === JSON.stringify([store.schema, store.examples])) return;
  Object.assign(store, { schema, examples });
  emit("schema");
}
