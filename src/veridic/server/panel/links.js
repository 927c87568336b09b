// Which questions share a cited fact, or else a thing that their facts name. Things are told apart by their keys.

const citedBy = ({ receipt, facts = [], things = {} }) => ({
  receipt,
  facts: new Map(facts.map((fact) => [JSON.stringify(fact), fact])),
  things: new Map(Object.entries(things)),
});

const common = (one, other) => [...one].filter(([key]) => other.has(key)).map(([, value]) => value);

/** Each link has its two `ends`, which are receipts, and the `facts` and the names of the `things` that they share. */
export function linksAmong(replies) {
  const cited = replies.map(citedBy);
  return cited
    .flatMap((one, at) =>
      cited.slice(at + 1).map((other) => ({
        ends: [one.receipt, other.receipt],
        facts: common(one.facts, other.facts),
        things: common(one.things, other.things),
      })),
    )
    .filter((link) => link.things.length);
}
