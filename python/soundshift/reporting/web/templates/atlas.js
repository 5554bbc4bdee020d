// What became of one sound in each language: pies on the map, and the same counts as a table.
class Atlas {
  constructor(container, words) {
    Object.assign(this, embeddedData(container), { container });
    this.languages = words.find((column) => column.title === "Language");
    this.changes = words.find((column) => column.kind === "changes");
    this.menus = [...container.querySelectorAll("select")]; // source, outcome, left, right
    for (const menu of this.menus) menu.onchange = () => this.show(...this.menus.map((each) => each.value));
    const sources = new Set(this.changes.values.map((change) => change[1]));
    this.menus[0].append(...[...sources].sort().map((sound) => new Option(sound, sound)));
    this.show(this.first || this.menus[0].value);
  }

  showRule(rule) {
    const [, source, outcome, left = "", right = ""] = rule.match(/^(.*?) > (.*?)(?: \/ ?(.*?) ?_ ?(.*))?$/);
    this.show(source, outcome, left, right);
  }

  show(source, outcome = "", left = "", right = "") {
    const own = this.changes.values.filter((change) => change[1] === source);
    const neighbours = (at) => own.flatMap((change) => [change[at], this.kindOf(change[at])]);
    this.menus[0].value = source;
    outcome = this.offer(this.menus[1], "any outcome", own.map((change) => change[3]), outcome);
    left = this.offer(this.menus[2], "after anything", neighbours(0), left);
    right = this.offer(this.menus[3], "before anything", neighbours(2), right);
    const is = (sound, wanted) => !wanted || wanted === sound || wanted === this.kindOf(sound);
    const counts = this.count((change) => change[1] === source && is(change[0], left) && is(change[2], right));

    const totals = new Map();
    for (const row of counts) for (const [name, tokens] of row) totals.set(name, (totals.get(name) ?? 0) + tokens);
    const commonest = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a));
    const shown = outcome ? [outcome] : commonest.slice(0, this.colours.length - 1);
    const context = left || right ? ` / ${left} _ ${right}`.trimEnd().replace("  ", " ") : "";
    const key = shown.map((name, at) => chip(`${source} > ${name}${context}`, this.colours[at]));
    const others = commonest.some((name) => !shown.includes(name)) ? [chip("other outcomes", this.colours.at(-1))] : [];
    this.container.querySelector(".key").replaceChildren(...key, ...others);
    this.draw(counts, shown);
  }

  kindOf(sound) {
    return sound === "#" || !Object.hasOwn(this.kinds, sound) ? sound : this.kinds[sound];
  }

  offer(menu, anything, values, chosen) {
    const options = [...new Set(values)].sort();
    menu.replaceChildren(new Option(anything, ""), ...options.map((value) => new Option(value, value)));
    return (menu.value = options.includes(chosen) ? chosen : "");
  }

  // For each language, the tokens of each outcome.
  count(fits) {
    const outcomes = this.changes.values.map((change) => fits(change) && change[3]);
    const counts = this.languages.values.map(() => new Map());
    this.changes.codes.forEach((codes, row) => {
      const own = counts[this.languages.codes[row]];
      for (const code of codes) if (outcomes[code]) own.set(outcomes[code], (own.get(outcomes[code]) ?? 0) + 1);
    });
    return counts;
  }

  draw(counts, shown) {
    const pies = [];
    const lines = counts.map((row, at) => {
      const name = this.languages.values[at];
      const total = [...row.values()].reduce((sum, tokens) => sum + tokens, 0);
      let end = 0;
      const stops = shown.map((outcome, k) => `${this.colours[k]} 0 ${(end += (100 * (row.get(outcome) ?? 0)) / total)}%`);
      const fill = total ? `${stops.join(", ")}, ${this.colours.at(-1)} 0` : "white, white";
      if (Object.hasOwn(this.places, name)) {
        const [x, y, radius] = this.places[name].map((share) => `${100 * share}%`);
        const pie = element("span", { className: total < FEW_TOKENS ? "pie few" : "pie", title: `${name}: ${total}` });
        pie.style.cssText = `left: ${x}; bottom: ${y}; padding: ${radius}; background: conic-gradient(${fill})`;
        pies.push(pie);
      }
      const bar = element("span", { className: "bar" });
      bar.style.background = `linear-gradient(to right, ${fill})`;
      const listed = [...row].sort((a, b) => b[1] - a[1]).map(([outcome, tokens]) => `${outcome}\u00a0${tokens}`);
      const cells = [name, bar, listed.join(", ") || "no words"];
      return element("tr", {}, ...cells.map((cell, k) => element("td", { className: k > 1 ? "ipa" : "" }, cell)));
    });
    this.container.querySelector(".pies")?.replaceChildren(...pies);
    this.container.querySelector("tbody").replaceChildren(...lines);
  }
}

const FEW_TOKENS = 3;
