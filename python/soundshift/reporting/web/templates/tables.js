"use strict";

// Text only ever enters the page through `append`, which never reads it as markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function embeddedData(parent) {
  return JSON.parse(parent.querySelector(":scope > script").textContent);
}

function chip(text, colour) {
  const made = element("span", { className: "component" }, text);
  made.style.setProperty("--colour", colour);
  return made;
}

const MOST_PRINTED = 300;
const count = (number) => number.toLocaleString("en");
const alignment = (column) => (["count", "probability"].includes(column.kind) ? "number" : column.kind);

// Only the rows on show exist as elements.
class SearchableTable {
  constructor(container) {
    this.container = container;
    this.columns = embeddedData(container);
    this.pageSize = Number(container.dataset.rows);
    this.order = Array.from(this.columns[0].codes.keys());
    this.chosen = new Map();
    this.finder = new Finder(this.columns);
    this.changes = this.columns.find((column) => column.kind === "changes");
    this.everything = element("input", { type: "checkbox", onchange: () => this.filter() });
    const widen = element("label", {}, this.everything, " With words and changes that are not modelled");
    this.leftOut = element("p", { className: "printed" });
    this.search = element("input", { type: "search", placeholder: container.dataset.hint });
    this.search.ariaLabel = container.dataset.hint;
    this.search.oninput = () => this.filter();
    this.body = element("tbody");
    this.status = element("output");
    this.back = element("button", { onclick: () => this.show(this.first - this.pageSize) }, "Previous");
    this.next = element("button", { onclick: () => this.show(this.first + this.pageSize) }, "Next");
    this.head = element("tr", {}, ...this.columns.map((column) => this.heading(column)));
    const menus = this.columns.filter((column) => column.menu).map((column) => this.menu(column));
    container.append(
      element("div", { className: "controls" }, this.search, ...menus, ...(this.changes ? [widen] : [])),
      element("div", { className: "scroll" }, element("table", {}, element("thead", {}, this.head), this.body)),
      element("div", { className: "pager" }, this.status, this.back, this.next),
      this.leftOut,
    );
    this.filter();
  }

  heading(column) {
    const cell = element("th", { className: alignment(column) === "number" ? "number" : "" });
    const sorter = element("button", { onclick: () => this.sort(column, cell) }, column.title);
    cell.append(column === this.changes ? column.title : sorter);
    return cell;
  }

  menu(column) {
    const options = column.values.map((value, code) => new Option(value, code));
    const menu = element("select", { ariaLabel: column.title }, new Option(`${column.title}: all`, ""), ...options);
    menu.onchange = () => {
      if (menu.value) this.chosen.set(column, Number(menu.value));
      else this.chosen.delete(column);
      this.filter();
    };
    return menu;
  }

  sort(column, cell) {
    const sign = cell.ariaSort === "ascending" ? -1 : 1;
    for (const other of this.head.children) other.ariaSort = null;
    cell.ariaSort = sign > 0 ? "ascending" : "descending";
    const { compare } = new Intl.Collator("en", { numeric: true });
    const byValue = Array.from(column.values.keys());
    if (isText(column)) byValue.sort((a, b) => compare(column.values[a], column.values[b]));
    const rank = [];
    byValue.forEach((code, place) => (rank[code] = place));
    this.order.sort((a, b) => sign * ((rank[column.codes[a]] ?? -1) - (rank[column.codes[b]] ?? -1)));
    this.filter();
  }

  filter() {
    let rows = this.order;
    for (const [column, code] of this.chosen) rows = rows.filter((row) => column.codes[row] === code);
    const everything = this.finder.find(rows, this.search.value, true);
    this.rows = everything;
    if (this.changes && !this.everything.checked) {
      const { codes, values } = this.changes;
      const seen = rows.filter((row) => codes[row].some((code) => values[code][4]));
      this.rows = this.finder.find(seen, this.search.value, false);
    }
    this.unmodelled = everything.length - this.rows.length;
    this.show(0);
    this.container.dispatchEvent(new Event("found"));
  }

  show(first, size = this.pageSize) {
    const page = this.rows.slice(first, first + size);
    this.first = first;
    this.body.replaceChildren(...page.map((row) => this.line(row)));
    const range = `${count(first + 1)}–${count(first + page.length)} of ${count(this.rows.length)}`;
    this.status.value = page.length ? range : "No rows";
    this.status.dataset.more = this.unmodelled > 0 ? `; ${count(this.unmodelled)} more are not modelled` : "";
    this.back.disabled = first === 0;
    this.next.disabled = first + size >= this.rows.length;
    const printed = `Only ${count(page.length)} of ${count(this.order.length)} rows are printed.`;
    this.leftOut.textContent = page.length < this.order.length ? `${printed} See ${this.container.dataset.file}.` : "";
    this.container.dispatchEvent(new Event("shown"));
  }

  prepareFor(paper) {
    if (this.rows.length <= MOST_PRINTED) this.show(0, paper ? MOST_PRINTED : this.pageSize);
  }

  line(row) {
    const cells = this.columns.map((column) =>
      element("td", { className: column.kind === "component" ? "" : alignment(column) }, ...this.content(column, row)),
    );
    return element("tr", {}, ...cells);
  }

  content(column, row) {
    if (column === this.changes) return column.codes[row].flatMap((code) => drawChange(column.values[code]));
    const value = column.values[column.codes[row]];
    if (value === undefined) return [];
    if (column.kind === "probability") return [value.toFixed(2)];
    if (column.kind === "aligned") return value.split(" ").map((sound) => element("span", {}, sound));
    if (column.kind === "long") return value.split("; ").map((part) => element("div", {}, part));
    return [column.kind === "component" ? chip(value, column.colours[value - 1]) : String(value)];
  }
}

// A sound that stayed as it was is listed only if the model weighs it.
function drawChange([left, source, right, outcome, modelled]) {
  if (!modelled && source === outcome) return [];
  const rule = `${source} > ${outcome} / ${left} _ ${right}`;
  return [modelled ? element("div", {}, rule) : element("div", { className: "quiet" }, `${rule} †`)];
}
