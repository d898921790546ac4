// Adding images to a post, in its text or as its cover: by button, drop or paste.

import { $, ask, complain, onDrop, post, toast } from "./page.js";
import { insert } from "./writing.js";

const fields = $("#post").elements;

export function showCover() {
  const url = fields.cover.value;
  const isOurs = url.startsWith("/images/");
  $("#cover img").hidden = !isOurs;
  if (isOurs) $("#cover img").src = url;
  $("#cover span").textContent = !url ? "Choose, drop or paste an image" : isOurs ? "Replace the cover" : `Replace ${url}`;
  $("#cover-more").hidden = !url;
}

function setCover(url, alt) {
  fields.cover.value = url;
  fields.cover_alt.value = alt;
  fields.cover.dispatchEvent(new Event("input", { bubbles: true }));
  showCover();
}

async function add(file, place) {
  toast("<p>Uploading the image…</p>");
  const upload = post(`/admin/images?${new URLSearchParams({ name: file.name })}`, file);
  const { url } = await (await upload.finally(() => toast(""))).json();
  const dialog = $("#describe");
  $("img", dialog).src = url;
  $("input", dialog).value = "";
  const before = fields.content.value.slice(0, fields.content.selectionStart); // misreported as a dialog closes
  if (!(await ask(dialog))) return;
  const alt = $("input", dialog).value.trim();
  if (place === "cover") return setCover(url, alt);
  const gap = !before || before.endsWith("\n\n") ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  insert(`${gap}![${alt.replace(/[\\[\]]/g, "\\$&")}](${url})\n\n`);
}

export function watchImages(problem) {
  async function receive(files, place) {
    problem.textContent = "";
    for (const file of place === "cover" ? files.slice(0, 1) : files) {
      await add(file, place).catch((error) => complain(error, problem));
    }
  }

  for (const [target, place] of [[fields.content, "inline"], [$("#preview"), "inline"], [$("#cover"), "cover"]]) {
    onDrop(target, (files) => receive(files, place));
  }
  document.addEventListener("paste", (event) => {
    const focused = document.activeElement;
    const place = focused === fields.content ? "inline" : focused.closest("#details") && "cover";
    // A word processor puts a picture of the copied text beside the text itself.
    const { files, types } = event.clipboardData;
    if (!place || !files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    receive([...files], place);
  });
  const picker = $("#picker");
  for (const button of document.querySelectorAll("[data-pick]")) {
    button.addEventListener("click", () => {
      picker.value = "";
      picker.onchange = () => receive([...picker.files], button.dataset.pick);
      picker.click();
    });
  }
  $("#remove-cover").addEventListener("click", () => setCover("", ""));
}
