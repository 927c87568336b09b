// The Maze view: one game, played back move by move, and questions to its player.

import { post } from "./api.js";
import { board } from "./board.js";
import { fill, html, prefersStillness } from "./dom.js";
import { badge, button, card, heading } from "./parts.js";
import { counted } from "./words.js";

const MOVE_MILLISECONDS = 45;
const QUESTIONS = ["How many walls did you find?", "Which cells had pellets?", "What is east of A1?"];

/** Enter in one of the fields presses the button. */
function form(fields, press) {
  const onkeydown = (event) => event.key === "Enter" && event.target !== press && press.click();
  return html("div.row", { onkeydown }, fields, press);
}

/** The server's own sentence cuts a long list short. */
const sentence = ({ answers, text }) => (answers?.length > 1 ? answers.join(", ") : text);

function questioning() {
  const input = html("input", { "aria-label": "Your question to the player", autocomplete: "off" });
  const said = html("div.stack", { role: "status" });
  const press = button("Ask", ask, { kind: "primary" });

  async function ask() {
    if (!input.value.trim()) return input.focus();
    const reply = await post("/play/ask", { question: input.value });
    const basis = reply.program && [html("code", reply.program), ` rests on ${counted(reply.fact_count, "fact")}.`];
    fill(said, html("p.sentence", sentence(reply)), html("p.muted", basis ?? badge(`Refused: ${reply.reason}`, "warn")));
  }

  function example(text) {
    return button(text, () => {
      input.value = text;
      return ask();
    });
  }

  const content = html("div.stack", form(input, press), html("div.row", QUESTIONS.map(example)), said);
  return { element: card("Ask the player", "It answers from what it learnt.", content), clear: () => fill(said) };
}

export function mazeView() {
  let [game, shown, timer] = [null, 0, null];
  const [drawn, asking] = [board(), questioning()];
  const seed = html("input", { type: "number", min: 0, value: 1 });
  const ghosts = html("input", { type: "number", min: 0, max: 6, value: 2 });
  const skip = button("Skip to the end", () => reach(game.moves.length), { kind: "quiet" });
  const latest = html("p.latest", "Press Play. The player starts in A1, and knows no walls.");
  const tally = html("span");

  function reach(count) {
    game.moves.slice(shown, count).forEach(drawn.step);
    shown = count;
    const [moves, move] = [game.moves.slice(0, count), game.moves[count - 1]];
    const all = (field) => moves.filter((each) => each[field]).length;
    const pellets = `${all("ate")} of ${game.pellets.length} pellets`;
    fill(tally, `${pellets}, ${counted(all("refusal"), "wall")}, caught ${counted(all("caught"), "time")}`);
    const outcome = move.refusal ? badge(`Refused: ${move.refusal}`, "bad") : badge(move.target, "good");
    fill(latest, `Move ${move.number}`, html("code", move.program), outcome, move.caught && badge("Caught", "thing"));
    skip.hidden = asking.element.hidden = false;
    if (count < game.moves.length) return;
    clearInterval(timer);
    skip.hidden = true;
    fill(latest, html("strong", `${game.cleared ? "Cleared in" : "Gave up after"} ${counted(count, "move")}.`));
  }

  async function play() {
    const next = await post("/play", { seed: Number(seed.value), ghosts: Number(ghosts.value) });
    clearInterval(timer);
    [game, shown] = [next, 0];
    drawn.start(game);
    asking.clear();
    timer = setInterval(() => reach(shown + 1), MOVE_MILLISECONDS);
    reach(prefersStillness() ? game.moves.length : 1);
  }

  skip.hidden = asking.element.hidden = true;
  const fields = [html("label", "Seed", seed), html("label", "Ghosts", ghosts)];
  const element = html(
    "div.page.maze",
    heading("Maze", "Each move is a program. The VM refuses one into a wall, and the player keeps that as a fact."),
    form(fields, button("Play", play, { kind: "primary" })),
    card("Game", tally, drawn.element, html("div.row.caption", latest, skip)),
    asking.element,
  );
  return { element, show() {} };
}
