// Follows running jobs. A page that knows of none asks nothing.

import { $, fetchPage, refresh } from "./page.js";
import { get } from "./server.js";

let outdated = false; // a job has begun or ended since the page was fetched

async function follow() {
  if (document.hidden) return;
  if ($("#under-way").dataset.jobs) {
    const html = (await get("/admin/jobs/progress")) ?? "";
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("under-way");
    if (!fresh) return;
    outdated ||= fresh.dataset.jobs !== $("#under-way").dataset.jobs;
    for (const shown of document.querySelectorAll("main [data-job]")) {
      shown.replaceWith($(`[data-job="${shown.dataset.job}"]`, fresh)?.cloneNode(true) ?? shown);
    }
    if (!fresh.isEqualNode($("#under-way"))) $("#under-way").replaceWith(fresh);
  }
  const isAnswering = $("#stop")?.hidden === false; // refreshing would cut the stream off
  if (!outdated || isAnswering) return;
  outdated = false;
  if ($("main [data-job], #thread")) return refresh();
  const page = await fetchPage(); // for the mark on a conversation in which the job has answered
  for (const part of page ? [".recent", "#topbar"] : []) $(part).replaceWith($(part, page));
}

(async function keepFollowing() {
  await follow();
  setTimeout(keepFollowing, 1500);
})();
