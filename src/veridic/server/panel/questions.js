// The latest questions, from this page and from any other client, and the one whose steps are on show.

import { get } from "./api.js";
import { world } from "./memory.js";
import { emit } from "./signals.js";

export const MOST_QUESTIONS = 40;
const PAUSE = 50;

let replies = [];
let chosen = null;
let waiting = [];
let fetching = false;

/** The newest first. */
export const questions = () => replies;

/** The one that was chosen, or else the newest. */
export const selected = () => chosen ?? replies[0];

export function select(reply) {
  chosen = reply;
  emit("selected");
}

/** A reply with no question is a bare line or a program. */
export function keep(reply) {
  if (!reply?.question || replies.some((each) => each.receipt === reply.receipt)) return;
  if (world.get() && (reply.world ?? "main") !== world.get()) return;
  replies = [reply, ...replies].sort((a, b) => b.receipt - a.receipt).slice(0, MOST_QUESTIONS);
  emit("questions");
}

export function forget() {
  replies = [];
  emit("questions");
  select(null);
}

/** Each fetch is a replay on the server. So they go one at a time, and a busy store's older receipts are passed over. */
export async function fetchLater(receipt) {
  waiting = [...waiting, receipt].slice(-MOST_QUESTIONS);
  if (fetching) return;
  fetching = true;
  while (waiting.length) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const oldest = replies[MOST_QUESTIONS - 1]?.receipt ?? 0;
    waiting = waiting.filter((number) => number > oldest && !replies.some((each) => each.receipt === number));
    if (waiting.length) keep(await get(`/receipts/${waiting.pop()}`).catch(() => null));
  }
  fetching = false;
}
