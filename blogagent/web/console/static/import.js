// Uploading an export. The dry run and the import are jobs, which `jobs.js` follows.

import { $, complain, onDrop, refresh } from "./page.js";
import { Refusal, UNREACHABLE, csrf, refusal } from "./server.js";

let chosen;
let busy = false;

function fail(error) {
  $("#report").innerHTML = '<p class="problem" role="alert"></p>';
  complain(error, $("#report p"));
}

// XMLHttpRequest, because fetch does not tell how far an upload has come.
function upload(file) {
  if (busy || !file) return;
  const { most } = $("#drop input").dataset;
  if (file.size > most) return fail(new Refusal(`An import can be at most ${most / 2 ** 30} GB.`));
  chosen = file;
  busy = true;
  const request = new XMLHttpRequest();
  request.open("POST", `/admin/import?${new URLSearchParams({ name: file.name, subscribers: $("#subscribers").checked })}`);
  request.setRequestHeader(...Object.entries(csrf)[0]);
  const show = ({ loaded, total }) => {
    if (!$("#uploaded")) $("#report").innerHTML = $("#uploading").innerHTML;
    $("#uploaded").value = loaded / (total || 1);
  };
  request.upload.onloadstart = request.upload.onprogress = show;
  request.onloadend = () => {
    busy = false;
    $("#drop input").value = "";
    if (request.status === 200) refresh();
    else fail(request.status ? refusal(request.status, request.responseText) : new Refusal(UNREACHABLE));
  };
  request.send(file);
}

const takeDrops = () => onDrop($("#drop"), ([file]) => upload(file));

takeDrops();
document.addEventListener("refreshed", takeDrops);
document.addEventListener("change", ({ target }) => {
  if (target.matches("#drop input, #subscribers")) upload(target.files?.[0] ?? chosen);
});
addEventListener("beforeunload", (event) => busy && event.preventDefault());
