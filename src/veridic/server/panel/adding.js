// Adding files, by a drop anywhere on the page or through the browser's chooser.

import { Failure, post } from "./api.js";
import { confirmed } from "./dialogs.js";
import { html } from "./dom.js";
import { icon } from "./icons.js";
import { world } from "./memory.js";
import { complain, tell, working } from "./messages.js";
import { button } from "./parts.js";
import { readSchema, store } from "./store.js";
import { counted } from "./words.js";

const FORMATS = "CSV, Excel, JSON, Parquet, SQLite or Turtle";

function mayReplace({ name }) {
  const source = store.user.admin ? name : `@${store.user.id}/${name}`;
  const about = "A source has this name already. Any of its facts that the new file lacks will be retired.";
  return !store.schema?.sources.some((each) => each.name === source) || confirmed(`Replace ${name}?`, about, "Replace");
}

async function add(file) {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Failure(`${file.name} cannot be read. If it is a folder, drop the files that are in it.`, 0);
    });
  const progress = working(`Adding ${file.name}…`);
  try {
    const query = new URLSearchParams({ name: file.name, ...(world.get() && { world: world.get() }) });
    const { sources, notes, receipt } = await post(`/add?${query}`, file);
    const total = (field) => sources.reduce((sum, source) => sum + source[field], 0);
    const retired = total("retired") ? `, ${total("retired")} retired` : "";
    const outcome = receipt ? `${counted(total("added"), "fact")} added${retired}` : "nothing changed";
    await readSchema();
    tell(`${file.name}: ${outcome}.`, [...notes, ...sources.flatMap((source) => source.notes)]);
  } finally {
    progress.remove();
  }
}

async function addAll(files) {
  for (const file of [...files]) if (await mayReplace(file)) await add(file).catch(complain);
}

export function chooseFiles() {
  const input = html("input", { type: "file", multiple: true, onchange: () => addAll(input.files) });
  input.click();
}

export const dropZone = () =>
  html(
    "div.dropzone",
    icon("upload", { size: 24 }),
    html("strong", "Drop a file here"),
    html("p.muted", FORMATS),
    button("Choose a file", chooseFiles, { kind: "primary" }),
  );

/** A drop is always caught, or the browser would leave the panel for the file. */
export function acceptDrops() {
  const invitation = html(
    "div.dropzone",
    icon("upload", { size: 28 }),
    html("strong", "Drop to add"),
    html("p.muted", FORMATS),
  );
  const veil = html("div.veil", { hidden: true, ondragleave: () => (veil.hidden = true) }, invitation);
  document.body.append(veil);
  for (const name of ["dragenter", "dragover", "drop"]) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      veil.hidden = name === "drop" || !store.user.may_add;
      if (name !== "drop") return;
      if (store.user.may_add) addAll(event.dataTransfer.files);
      else complain(new Failure("You may not add files. An administrator can grant that.", 403));
    });
  }
}
