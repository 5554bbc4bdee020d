const all = (selector) => [...document.querySelectorAll(selector)];

// The tables and maps of a hidden fit wait until it is shown, or printed.
function build(hiddenToo = false) {
  const due = (container) => hiddenToo || !container.closest("[hidden]");
  for (const container of all(".searchable").filter(due)) container.table ??= new SearchableTable(container);
  for (const container of all(".atlas").filter(due)) {
    const words = document.querySelector(`#words [data-fit="${container.closest("[data-fit]").dataset.fit}"] .searchable`);
    container.atlas ??= new Atlas(container, words.table.columns);
  }
}

// All sections switch to the fit together.
function showFit(fit) {
  for (const block of all("[data-fit]")) block.hidden = block.dataset.fit !== fit;
  for (const tab of all("[data-show]")) tab.ariaPressed = tab.dataset.show === fit;
  build();
}

// The address keeps the choice for a reload, and the button stays under the pointer.
function chooseFit(button) {
  const before = button.getBoundingClientRect().top;
  showFit(button.dataset.show);
  scrollBy(0, button.getBoundingClientRect().top - before);
  history.replaceState(null, "", `?fit=${button.dataset.show}${location.hash}`);
}

function listContents() {
  const links = new Map();
  const reading = new IntersectionObserver(
    (entries) => entries.forEach((entry) => links.get(entry.target).classList.toggle("current", entry.isIntersecting)),
    { rootMargin: "-20% 0px -79% 0px" },
  );
  for (const section of all("section")) {
    links.set(section, element("a", { href: `#${section.id}` }, section.querySelector("h2").textContent));
    document.getElementById("contents").append(element("li", {}, links.get(section)));
    reading.observe(section);
  }
}

// Paper has no buttons, so it gets every fit, every folded part, and as many rows as is sensible.
const PAPER_WIDTH = 660; // pixels, within the margins of A4 or Letter
let folds = [];
function prepareFor(paper) {
  build(paper);
  if (paper) folds = all("details:not([open])");
  for (const fold of folds) fold.open = paper;
  for (const container of all(".searchable")) container.table?.prepareFor(paper);
  for (const tree of all(".tree")) tree.style.setProperty("--shrink", Math.min(1, PAPER_WIDTH / tree.offsetWidth));
}

for (const button of all("[data-show]")) button.onclick = () => chooseFit(button);
for (const link of all("a.mapped")) {
  link.onclick = () => document.querySelector(".atlas:not([hidden] *)").atlas.showRule(link.textContent);
}
all(".topology").forEach(drawTopology);
all(".derivations").forEach(showDerivations);
const wanted = new URLSearchParams(location.search).get("fit");
showFit(all("[data-show]").some((tab) => tab.dataset.show === wanted) ? wanted : "1");
listContents();
addEventListener("beforeprint", () => prepareFor(true));
addEventListener("afterprint", () => prepareFor(false));
