// A game in the maze, drawn: the walls that the player knows, and the pellets and ghosts that only you can see.

import { fill, html, svg } from "./dom.js";

const [SIDE, FLOORS, LETTERS] = [7, 3, "ABCDEFGHIJKLMNOPQRSTU"];
const GHOST = "M-.3 .32V0a.3 .32 0 0 1 .6 0v.32l-.15-.12-.15.12-.15-.12z";
const range = (count) => [...Array(count).keys()];

/** The columns run on from one floor to the next. */
function place(cell) {
  const column = LETTERS.indexOf(cell[0]);
  return { floor: Math.floor(column / SIDE), x: (column % SIDE) + 0.5, y: Number(cell[1]) - 0.5 };
}

function floorPlan(floor) {
  const labels = range(SIDE).map((at) => [
    svg("text", { x: at + 0.5, y: -0.22 }, LETTERS[floor * SIDE + at]),
    svg("text", { x: -0.3, y: at + 0.6 }, at + 1),
  ]);
  const [ground, marks, figures] = range(3).map(() => svg("g"));
  const area = { width: SIDE, height: SIDE };
  const drawing = svg(
    "svg",
    { viewBox: `-.6 -.6 ${SIDE + 0.7} ${SIDE + 0.7}`, role: "img", "aria-label": `Floor ${floor + 1}` },
    [svg("rect.fog", area), ground, labels, marks, svg("rect.rim", area), figures],
  );
  return { element: html("figure", drawing, html("figcaption", `Floor ${floor + 1}`)), ground, marks, figures };
}

export function board() {
  const floors = range(FLOORS).map(floorPlan);
  let [seen, pellets, figures] = [new Set(), new Map(), []];

  /** A figure that stays on its floor glides to the new cell. */
  function put(layer, cell, shape) {
    const { floor, x, y } = place(cell);
    shape.style.translate = `${x}px ${y}px`;
    if (shape.parentNode !== floors[floor][layer]) floors[floor][layer].append(shape);
    return shape;
  }

  function visit(cell) {
    if (!seen.has(cell)) put("ground", cell, svg("rect.seen", { x: -0.5, y: -0.5, width: 1, height: 1 }));
    seen.add(cell);
    pellets.get(cell)?.remove();
  }

  function start(game) {
    floors.forEach((each) => [each.ground, each.marks, each.figures].forEach((layer) => fill(layer)));
    seen = new Set();
    pellets = new Map(game.pellets.map((cell) => [cell, put("marks", cell, svg("circle.pellet", { r: 0.12 }))]));
    figures = [svg("circle.walker", { r: 0.28 }), ...game.moves[0].ghosts.map(() => svg("path.ghost", { d: GHOST }))];
    visit(game.moves[0].origin);
  }

  function step(move) {
    const [from, to] = [place(move.origin), place(move.target)];
    const [across, down, rise] = [to.x - from.x, to.y - from.y, to.floor - from.floor];
    const ladder = (up) => svg("path.ladder", { d: `M-.16 ${0.08 * up}l.16 ${-0.16 * up}l.16 ${0.16 * up}` });
    if (!move.refusal) visit(move.target);
    if (!move.refusal && rise) {
      put("marks", move.origin, ladder(rise));
      put("marks", move.target, ladder(-rise));
    }
    if (move.refusal && !rise) {
      const d = across ? `M${across / 2} -.5v1` : `M-.5 ${down / 2}h1`;
      put("marks", move.origin, svg("path.wall", { d }));
    }
    [move.cell, ...move.ghosts].forEach((cell, at) => put("figures", cell, figures[at]));
  }

  const plans = floors.map((each) => each.element);
  return { element: html("div.floors", plans), start, step };
}
