// Going back to a list finds its search and filters as this tab left them.

import { $ } from "./page.js";

export const asLeft = (address) => sessionStorage[`list ${address}`] ?? address;

function pointBack() {
  for (const link of document.querySelectorAll("[data-back]")) link.href = asLeft(link.dataset.back);
}

const list = $("[data-list]")?.dataset.list;
if (list) sessionStorage[`list ${list}`] = location.pathname + location.search;
pointBack();
document.addEventListener("refreshed", pointBack);
