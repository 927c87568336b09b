// Line icons on a grid of 24.

import { svg } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  ask: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  graph: `${ring(6, 5, 2.5)}${ring(6, 19, 2.5)}${ring(18, 12, 2.5)}M6 7.5v9M6 8a4 4 0 0 0 4 4h5.5`,
  table: "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM3 10h18M10 10v10",
  ledger: "M7 3h10a2 2 0 0 1 2 2v16l-3.5-2-3.5 2-3.5-2L5 21V5a2 2 0 0 1 2-2zM9 8h6M9 12h6",
  brains: "M12 3l9 5-9 5-9-5zM3 12.5l9 5 9-5M3 17l9 5 9-5",
  maze: "M9 4h11v16h-5M11 20H4V4h1M8 9h8v7M8 13v3h4",
  upload: "M12 15V4M7 9l5-5 5 5M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3",
  download: "M12 4v11M7 10l5 5 5-5M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3",
  send: "M12 19V5M6 11l6-6 6 6",
  plus: "M12 5v14M5 12h14",
  check: "M5 12.5l4.5 4.5L19 7",
  cross: "M6 6l12 12M18 6L6 18",
  refused: `${ring(12, 12, 9)}M8 12h8`,
  alert: `${ring(12, 12, 9)}M12 7.5v5M12 16v.5`,
  shield: "M12 3l8 3v6c0 4.5-3.2 7.6-8 9-4.8-1.4-8-4.5-8-9V6zM9 12l2 2 4-4",
  search: `${ring(11, 11, 7)}M16 16l5 5`,
  reading: "M4 6h16M4 12h16M4 18h9",
  replay: "M4 4v5h5M4.5 9A8 8 0 1 1 4.5 15",
  theme: `${ring(12, 12, 9)}M12 7a5 5 0 0 1 0 10zM14 9v6M15.5 10v4`,
  leave: "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M15 8l4 4-4 4M19 12H9",
};

export const icon = (name, { x, y, size = 16 } = {}) =>
  svg(
    "svg.icon",
    { viewBox: "0 0 24 24", x, y, width: size, height: size, "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
