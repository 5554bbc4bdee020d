// Searches ignore case, the spaces and gaps between segments, and the keyboard's lack of ɡ and ː.
function folded(text) {
  const plain = text.normalize("NFD").toLowerCase().replace(/(?<!\S)-(?!\S)|\s/g, "");
  return plain.replace(/ɡ/g, "g").replace(/ː/g, ":");
}

const wordsOf = (text) => text.split(/\s+/).filter(Boolean);
const isText = (column) => ["text", "ipa", "long", "aligned"].includes(column.kind);

// `p t > b d / V _ V or # _` as the changes that it states: [left, source, right, outcome].
function changesIn(text) {
  return text.replace(/^sometimes |[{}]| \(\d+\)| (and|unless) .*/g, "").split("; ").flatMap((rule) => {
    const [, source, outcome, places = ""] = rule.match(/^(.*?) > (.*?)(?: \/(.*))?$/) ?? [];
    if (source === undefined) return [];
    const [from, to] = [source, outcome].map(wordsOf);
    const single = from.length === to.length || to.length === 1 ? from : [];
    const pairs = [[source, outcome], ...single.map((sound, at) => [sound, to[at] ?? to[0]])];
    return places.split(" or ").flatMap((place) => {
      const [left, right = ""] = place.split("_");
      return pairs.map(([before, after]) => [left, before, right, after].map(folded));
    });
  });
}

// Finds rows of a table. Each distinct value of a column is read once.
class Finder {
  constructor(columns) {
    this.columns = columns;
  }

  find(rows, query, unmodelled) {
    if (!query.trim()) return rows;
    if (query.includes(">")) return this.withChange(rows, query, unmodelled);
    // As one phrase if any row has it, whole cells first; or else as words that must all be there.
    const found = this.withText(rows, (value, wanted) => value.includes(wanted), query);
    const exact = this.withText(found, (value, wanted) => value === wanted, query);
    return found.length ? [...new Set([...exact, ...found])] : this.withWords(rows, wordsOf(query));
  }

  // A change matches by whole sounds. Words around it, such as a language, narrow the rows.
  withChange(rows, query, unmodelled) {
    const [, before, after, left = "", right = ""] = query.match(/^(.*?)>(.*?)(?:\/(.*?)(?:_(.*))?)?$/s);
    const [ahead, behind] = [before, after.replace(/^\s*[0Ø](?=\s|$)/, "∅")].map(wordsOf);
    for (let first = 0; first < Math.max(ahead.length, 1); first++) {
      for (let last = behind.length; last >= Math.min(behind.length, 1); last--) {
        const parts = [left, ahead.slice(first).join(""), right, behind.slice(0, last).join("")].map(folded);
        const fits = (change) => parts.every((part, at) => !part || part === change[at]);
        const found = this.showing(rows, fits, unmodelled);
        if (found.length) return this.withWords(found, [...ahead.slice(0, first), ...behind.slice(last)]);
      }
    }
    return [];
  }

  showing(rows, fits, unmodelled) {
    const tests = this.columns.map((column) => {
      if (column.kind === "changes") {
        column.changes ??= column.values.map((change) => change.slice(0, 4).map(folded));
        const hit = column.changes.map((change, code) => (unmodelled || column.values[code][4]) && fits(change));
        return (row) => column.codes[row].some((code) => hit[code]);
      }
      column.changes ??= ["ipa", "long"].includes(column.kind) ? column.values.map(changesIn) : [];
      const hit = column.changes.map((changes) => changes.some(fits));
      return (row) => hit[column.codes[row]];
    });
    return rows.filter((row) => tests.some((test) => test(row)));
  }

  // Words that spell a whole entry of a menu mean that entry: `Shina` is not `Kohistani Shina`.
  withWords(rows, words) {
    if (!words.length) return rows;
    for (let count = words.length; count; count--) {
      const name = folded(words.slice(0, count).join(""));
      const menu = this.columns.find((column) => column.menu && isText(column) && this.texts(column).includes(name));
      if (menu) return this.withWords(rows.filter((row) => menu.folded[menu.codes[row]] === name), words.slice(count));
    }
    return this.withWords(this.withText(rows, (value, wanted) => value.includes(wanted), words[0]), words.slice(1));
  }

  withText(rows, test, text) {
    const wanted = folded(text);
    const searched = this.columns
      .filter(isText)
      .map((column) => [column.codes, this.texts(column).map((value) => test(value, wanted))]);
    return rows.filter((row) => searched.some(([codes, hit]) => hit[codes[row]]));
  }

  texts(column) {
    return (column.folded ??= column.values.map(folded));
  }
}
