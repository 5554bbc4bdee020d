// Nested lists, which the stylesheet joins with branches. A node without a label is left out.
function drawTree({ names, parents, lengths = [] }, label) {
  const top = element("ul", { className: "tree" });
  const below = [];
  const items = names.map(label).map((content) => content && element("li", {}, content));
  items.forEach((item, node) => {
    if (!item) return;
    item.style.setProperty("--length", lengths[node] ?? 0);
    let parent = parents[node];
    while (parent >= 0 && !items[parent]) parent = parents[parent];
    if (parent < 0) top.append(item);
    else (below[parent] ??= items[parent].appendChild(element("ul"))).append(item);
  });
  return top;
}

// A fork shows its support, and a language of a fit its main component.
function drawTopology(container) {
  const { tips = {}, ...tree } = embeddedData(container);
  const label = (name, node) => {
    const support = tree.support?.[node] ?? null;
    if (support !== null) {
      return element("span", { className: support < 0.7 ? "support weak" : "support" }, Math.round(100 * support));
    }
    if (!Object.hasOwn(tips, name)) return element("span", { className: "tip" }, ...(name ? [name] : []));
    const [full, component, colour] = tips[name];
    return element("span", { className: "tip" }, chip(full, colour), element("small", {}, ` ${component}`));
  };
  container.append(drawTree(tree, label));
  const depths = [];
  tree.lengths?.forEach((length, node) => depths.push(node && length + depths[tree.parents[node]]));
  const deepest = Math.max(0, ...depths);
  if (!deepest) return;
  container.classList.add("to-scale");
  container.style.setProperty("--deepest", deepest);
  const unit = Number((deepest / 5).toPrecision(1));
  const ruler = element("small", { className: "ruler" }, String(unit));
  ruler.style.setProperty("--length", unit);
  container.append(ruler);
}

// The form at one node, with what changed since its parent marked. A fork with no change is bare.
function drawStep(step) {
  if (step.status === "inferred" && step.parent_aligned && !step.changes) return element("span");
  const before = step.parent_aligned.split(" ");
  const after = (step.aligned || step.segments).split(" ");
  const sounds = after.flatMap((sound, at) => {
    if (sound === "-") return [];
    return [step.parent_aligned && sound !== before[at] ? element("mark", {}, sound) : sound];
  });
  return element(
    "div",
    { className: `step ${step.status}`, title: step.status },
    element("small", {}, step.language),
    element("span", { className: "ipa" }, step.status === "attested" ? "" : "*", ...sounds),
    element("small", { className: "ipa changes" }, step.changes.replaceAll("; ", "\n")),
  );
}

function showDerivations(section) {
  const { tree, steps } = embeddedData(section);
  const [sets] = steps;
  const picker = section.querySelector(".searchable");
  const pick = (line) => {
    for (const other of line.parentNode.children) other.ariaCurrent = other === line ? "true" : null;
    const name = line.firstChild.textContent;
    const code = sets.values.indexOf(name);
    const byLanguage = new Map();
    sets.codes.forEach((own, row) => {
      if (own !== code) return;
      const step = Object.fromEntries(steps.map(({ title, values, codes }) => [title, values[codes[row]] ?? ""]));
      byLanguage.set(step.language, step);
    });
    const drawn = drawTree(tree, (language) => byLanguage.has(language) && drawStep(byLanguage.get(language)));
    section
      .querySelector(".derivation")
      .replaceChildren(element("div", { className: "scroll" }, drawn), element("figcaption", {}, `Cognate set ${name}`));
  };
  picker.addEventListener("shown", () => {
    const lines = picker.querySelectorAll("tbody tr");
    for (const line of lines) {
      line.tabIndex = 0;
      line.onfocus = () => pick(line);
    }
  });
  picker.addEventListener("found", () => {
    const first = picker.querySelector("tbody tr");
    if (first) pick(first);
    else section.querySelector(".derivation").replaceChildren();
  });
}
