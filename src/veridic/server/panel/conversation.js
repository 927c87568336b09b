// The conversation that this browser is having: its next turn, and its earlier ones.

import { get, post } from "./api.js";
import { conversation, lastTurn, world } from "./memory.js";

const RESTORED = 20;

export async function say(text) {
  const given = { text, conversation: conversation.get(), world: world.get(), explain: true, table: true };
  const turn = await post("/chat", given);
  conversation.set(turn.conversation);
  lastTurn.set(JSON.stringify({ text: turn.text, options: turn.options, awaits_yes: turn.awaits_yes }));
  return turn;
}

export function end() {
  conversation.set(null);
  lastTurn.set(null);
}

/** A turn whose reply can no longer be read keeps its text. */
async function withReply(line) {
  const replies = await Promise.all(line.receipts.map((number) => get(`/receipts/${number}`).catch(() => null)));
  return { ...line, reply: replies.find((reply) => reply?.question) };
}

export async function earlierTurns() {
  if (!conversation.get()) return [];
  const lines = await get(`/conversations/${encodeURIComponent(conversation.get())}?limit=${RESTORED}`);
  const turns = await Promise.all(lines.map(withReply));
  // The history does not say what the last turn offered. This tab knows; another has only a refusal's suggestions.
  const [last, kept] = [turns.at(-1), JSON.parse(lastTurn.get())];
  const options = last?.reply?.suggestions?.map((each) => each.reading);
  const isKept = last && kept?.text === last.text;
  if (last) Object.assign(last, isKept ? kept : { options });
  if (!isKept) lastTurn.set(null);
  return turns;
}
