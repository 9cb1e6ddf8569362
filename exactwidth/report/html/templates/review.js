"use strict";

function filter(status) {
  for (const button of document.querySelectorAll("[data-filter]")) {
    button.setAttribute("aria-pressed", button.dataset.filter === status);
  }
  let headings = [];
  for (const part of document.querySelector("main").children) {
    if (part.tagName === "ARTICLE") {
      part.hidden = status !== "" && !part.dataset.statuses.split(" ").includes(status);
      if (!part.hidden) headings.forEach((heading) => (heading.hidden = false));
    } else {
      part.hidden = status !== "";
      headings = [...headings.filter((heading) => heading.tagName < part.tagName), part];
    }
  }
}

// A display shows one of its links at a time.
function show(link, wanted) {
  const display = link.closest("article");
  for (const other of display.querySelectorAll(".link")) other.hidden = !(wanted && other === link);
  for (const handle of display.querySelectorAll("[data-link]")) {
    handle.setAttribute("aria-expanded", wanted && handle.dataset.link === link.id);
  }
}

function follow(hash) {
  const target = document.getElementById(hash.slice(1));
  const display = target && target.closest("article");
  if (!display) return;
  if (display.hidden) filter("");
  if (target !== display) show(target, true);
  display.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const handle = event.target.closest("[data-link], [data-filter], a");
  if (!handle) return;
  if (handle.tagName === "A") {
    event.preventDefault();
    history.pushState(null, "", handle.hash);
    follow(handle.hash);
  } else if (handle.hasAttribute("data-filter")) {
    filter(handle.dataset.filter);
  } else {
    const link = document.getElementById(handle.dataset.link);
    show(link, link.hidden);
  }
});
window.addEventListener("hashchange", () => follow(location.hash));
follow(location.hash);
