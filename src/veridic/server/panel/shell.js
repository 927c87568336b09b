// The frame round the views, and the moves between them.

import { chooseFiles } from "./adding.js";
import { end } from "./conversation.js";
import { fill, html } from "./dom.js";
import { icon } from "./icons.js";
import { lastTurn, token, world } from "./memory.js";
import { brand, button } from "./parts.js";
import { on } from "./signals.js";
import { store } from "./store.js";
import { switchTheme } from "./theme.js";

function signOut() {
  token.set(null);
  lastTurn.set(null);
  location.reload();
}

/** Only a store with several worlds has one. Another world starts another conversation. */
function picker() {
  const element = html("div.picker");
  function pick(event) {
    world.set(event.target.value);
    end();
    location.reload();
  }
  function arrange() {
    const options = store.worlds.map((name) => html("option", { selected: name === world.get() }, name));
    const any = new Option("Any world", "");
    element.hidden = store.worlds.length < 2;
    fill(element, !element.hidden && html("select", { "aria-label": "World", onchange: pick }, any, options));
  }
  on("worlds", arrange);
  arrange();
  return element;
}

function account() {
  const connection = html("span.connection", { role: "status" }, html("span", "Connecting"));
  on("connection", (isLive) => {
    connection.classList.toggle("live", isLive);
    connection.firstChild.textContent = isLive ? "Live" : "Reconnecting";
  });
  return html(
    "div.account",
    html("div.who", html("strong", store.user.name), connection),
    button("Switch theme", switchTheme, { kind: "quiet", symbol: "theme", bare: true }),
    token.get() && button("Sign out", signOut, { kind: "quiet", symbol: "leave", bare: true }),
  );
}

/** Each view has a `name`, a `symbol`, an `element` and `show`. Only the one in the address is in the page. */
export function showShell(root, views) {
  const main = html("main", { tabindex: -1 });
  const address = (view) => `#${view.name.toLowerCase()}`;
  const links = views.map((view) => html("a", { href: address(view) }, icon(view.symbol, { size: 18 }), view.name));
  const adder = store.user.may_add && html("div.adder", button("Add a file", chooseFiles, { symbol: "upload" }));
  const skip = html("button.button.primary.skip", { onclick: () => main.focus() }, "Skip to the content");

  function route() {
    const view = views.find((each) => address(each) === location.hash) ?? views[0];
    links.forEach((link, at) => (link.ariaCurrent = views[at] === view ? "page" : null));
    document.title = `${view.name} · Veridic`;
    fill(main, view.element);
    scrollTo(0, 0);
    view.show();
  }

  fill(
    root,
    html(
      "div.shell",
      html("header.side", skip, brand(), picker(), html("nav", { "aria-label": "Views" }, links), adder, account()),
      main,
    ),
  );
  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  route();
}
