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

// Searches ignore case, spaces between segments, and the keyboard's lack of ɡ and ː.
function folded(text) {
  return text.normalize("NFD").toLowerCase().replace(/ /g, "").replace(/ɡ/g, "g").replace(/ː/g, ":");
}

const isText = (column) => column.kind === "text" || column.kind === "ipa";
const alignment = (column) => (["count", "probability"].includes(column.kind) ? "number" : column.kind);

// Only the rows on show exist as elements, and a search reads each distinct value once.
class SearchableTable {
  constructor(container) {
    this.container = container;
    this.columns = embeddedData(container);
    this.pageSize = Number(container.dataset.rows);
    this.order = Array.from(this.columns[0].codes.keys());
    this.chosen = new Map();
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
      element("div", { className: "controls" }, this.search, ...menus),
      element("div", { className: "scroll" }, element("table", {}, element("thead", {}, this.head), this.body)),
      element("div", { className: "pager" }, this.status, this.back, this.next),
    );
    this.filter();
  }

  heading(column) {
    const cell = element("th", { className: alignment(column) === "number" ? "number" : "" });
    cell.append(element("button", { onclick: () => this.sort(column, cell) }, column.title));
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

  // The query as one phrase if any row has it, or else as words that must all be there.
  filter() {
    let rows = this.order;
    for (const [column, code] of this.chosen) rows = rows.filter((row) => column.codes[row] === code);
    const query = this.search.value.trim();
    this.rows = query ? this.matching(rows, query) : rows;
    if (!this.rows.length && !query.includes(">")) {
      this.rows = query.split(/\s+/).reduce((found, word) => this.matching(found, word), rows);
    }
    this.show(0);
  }

  matching(rows, text) {
    const wanted = folded(text);
    const searched = this.columns.filter(isText).map((column) => {
      column.folded ??= column.values.map(folded);
      return [column.codes, column.folded.map((value) => value.includes(wanted))];
    });
    return rows.filter((row) => searched.some(([codes, hit]) => hit[codes[row]]));
  }

  show(first) {
    const page = this.rows.slice(first, first + this.pageSize);
    const count = (number) => number.toLocaleString("en");
    this.first = first;
    this.body.replaceChildren(...page.map((row) => this.line(row)));
    this.status.value = page.length
      ? `${count(first + 1)}–${count(first + page.length)} of ${count(this.rows.length)}`
      : "No rows";
    this.back.disabled = first === 0;
    this.next.disabled = first + this.pageSize >= this.rows.length;
    this.container.dispatchEvent(new Event("shown"));
  }

  line(row) {
    const cells = this.columns.map((column) =>
      element("td", { className: column.kind === "component" ? "" : alignment(column) }, this.content(column, row)),
    );
    return element("tr", {}, ...cells);
  }

  content(column, row) {
    const value = column.values[column.codes[row]];
    if (value === undefined) return "";
    if (column.kind === "probability") return value.toFixed(2);
    if (column.kind !== "component") return String(value);
    const chip = element("span", { className: "component" }, value);
    chip.style.setProperty("--colour", column.colours[column.codes[row]]);
    return chip;
  }
}
