// Adding images to a post, in its text or as its cover: by button, drop or paste. Nothing here takes the focus.

import { announce, fields } from "./fields.js";
import { $, complain, onDrop, toast } from "./page.js";
import { post, unreachable } from "./server.js";
import { bookmark, replace } from "./writing.js";

let queue = Promise.resolve();

/** Resolves when the images that are on their way are in the post. */
export const uploads = () => queue;

export function showCover() {
  const url = fields.cover.value;
  const isOurs = url.startsWith("/images/");
  $("#cover img").hidden = !isOurs;
  if (isOurs && $("#cover img").getAttribute("src") !== url) $("#cover img").src = url;
  $("#cover span").textContent = !url ? "Choose, drop or paste an image" : isOurs ? "Replace the cover" : `Replace ${url}`;
  $("#cover-more").hidden = !url;
}

function setCover(url) {
  fields.cover.value = url;
  fields.cover_alt.value = "";
  announce();
}

async function upload(file) {
  toast("<p>Uploading the image…</p>");
  const response = await post(`/admin/images?${new URLSearchParams({ name: file.name })}`, file).finally(() => toast(""));
  return (await response.json().catch(unreachable)).url;
}

/** Puts the image in as a paragraph of its own, and a field for its description above the text. */
function addInline(url, place) {
  const before = fields.content.value.slice(0, place.at);
  const gap = !before || before.endsWith("\n\n") ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  const markup = `${gap}![](${url})\n\n`;
  replace(before.length, before.length, markup);
  place.at = before.length + markup.length;

  const row = $("#describe").content.firstElementChild.cloneNode(true);
  let written = `![](${url})`;
  $("img", row).src = url;
  $("input", row).addEventListener("input", ({ target }) => {
    const at = fields.content.value.indexOf(written);
    if (at < 0) return;
    const end = at + written.length;
    written = `![${target.value.trim().replace(/[\\[\]]/g, "\\$&")}](${url})`;
    replace(at, end, written);
  });
  row.addEventListener("submit", (event) => {
    event.preventDefault();
    row.remove();
    fields.content.focus();
  });
  $("#undescribed").append(row);
}

export function watchImages(problem) {
  function receive(files, where) {
    problem.textContent = "";
    const place = bookmark();
    const add = (url) => (where === "cover" ? setCover(url) : addInline(url, place));
    for (const file of where === "cover" ? files.slice(0, 1) : files) {
      queue = queue.then(() => upload(file)).then(add, (error) => complain(error, problem));
    }
    queue = queue.then(place.remove);
  }

  for (const [target, where] of [[fields.content, "inline"], [$("#preview"), "inline"], [$("#cover"), "cover"]]) {
    onDrop(target, (files) => receive(files, where));
  }
  document.addEventListener("paste", (event) => {
    const focused = document.activeElement;
    const where = focused === fields.content ? "inline" : focused.closest("#details") && "cover";
    // A word processor puts a picture of the copied text beside the text itself.
    const { files, types } = event.clipboardData;
    if (!where || !files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
    event.preventDefault();
    receive([...files], where);
  });
  const picker = $("#picker");
  for (const button of document.querySelectorAll("[data-pick]")) {
    button.addEventListener("click", () => {
      picker.value = "";
      picker.onchange = () => receive([...picker.files], button.dataset.pick);
      picker.click();
    });
  }
  $("#remove-cover").addEventListener("click", () => setCover(""));
}
