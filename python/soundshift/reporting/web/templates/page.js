// The tables of a hidden fit wait until it is shown.
function buildTables() {
  for (const container of document.querySelectorAll(".searchable")) {
    if (!container.closest("[hidden]")) container.table ??= new SearchableTable(container);
  }
}

// All sections switch to the fit together, and the button stays under the pointer.
function showFit(button) {
  const before = button.getBoundingClientRect().top;
  const fit = button.dataset.show;
  for (const block of document.querySelectorAll("[data-fit]")) block.hidden = block.dataset.fit !== fit;
  for (const tab of document.querySelectorAll("[data-show]")) tab.ariaPressed = tab.dataset.show === fit;
  buildTables();
  scrollBy(0, button.getBoundingClientRect().top - before);
}

function listContents() {
  const links = new Map();
  const reading = new IntersectionObserver(
    (entries) => entries.forEach((entry) => links.get(entry.target).classList.toggle("current", entry.isIntersecting)),
    { rootMargin: "-20% 0px -79% 0px" },
  );
  for (const section of document.querySelectorAll("section")) {
    links.set(section, element("a", { href: `#${section.id}` }, section.querySelector("h2").textContent));
    document.getElementById("contents").append(element("li", {}, links.get(section)));
    reading.observe(section);
  }
}

for (const button of document.querySelectorAll("[data-show]")) button.onclick = () => showFit(button);
document.querySelectorAll(".topology").forEach(drawTopology);
document.querySelectorAll(".derivations").forEach(showDerivations);
buildTables();
listContents();
