"use strict";
// Searching and sorting. Every row is in the document; only the first few that match are laid out.
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
// These letters are not a plain one with an accent, so Unicode does not take them apart.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ", "’": "'" };
const fold = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);

// The tab remembers how each table was left, for Back and for the link on a student's page.
// A browser that blocks storage throws, and the page then only forgets.
function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`${location.pathname}#${name}`));
  } catch {
    return null;
  }
}

function remember(name, value) {
  try {
    sessionStorage.setItem(`${location.pathname}#${name}`, JSON.stringify(value));
  } catch {}
}

function sortKey(cell) {
  const value = cell.dataset.value;
  if (value === undefined) return cell.textContent.trim();
  return value === "" ? null : Number(value);
}

// A mark that is not known comes last in both directions: it is not a zero.
function compare(a, b, direction) {
  if (a === null || b === null) return (a === null) - (b === null);
  return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}

// What a row is searched by: each of its notes in full, beside the rest of the row. The words of one search
// must be in one note, or "board timeout" would find a student whose tests timed out and whose board is missing.
function textsOf(row) {
  const plain = Array.from(row.cells, (cell) => (cell.querySelector("[data-search]") ? "" : cell.textContent)).join(" ");
  const notes = Array.from(row.querySelectorAll("[data-search]"), (note) => note.dataset.search);
  return ["", ...notes].map((note) => fold(`${plain} ${note}`));
}

function enhance(section) {
  const table = section.querySelector("table");
  const headings = Array.from(table.tHead.rows[0].cells);
  const search = section.querySelector("input");
  const more = section.querySelector(".more");
  const filter = section.querySelector(".filter");
  const status = section.querySelector("[role=status]");
  const entries = Array.from(table.tBodies[0].rows, (row, index) => ({ row, index, texts: null, key: null }));
  // `lost` is the id of the button that names the students of one mistake or bug.
  const state = { search: "", all: false, heading: "", direction: 1, lost: "", top: 0, left: 0, ...recall(section.id) };

  function show(change) {
    remember(section.id, Object.assign(state, change));
    const words = fold(state.search).split(/\s+/).filter(Boolean);
    const limit = state.all ? Infinity : Number(section.dataset.rows);
    const lost = state.lost ? document.getElementById(state.lost)?.dataset : null;
    const chosen = lost && new Set(lost.students.split(" ").map(Number));
    let matches = 0;
    for (const entry of entries) {
      const hasWords = (text) => words.every((word) => text.includes(word));
      const match =
        (!chosen || chosen.has(entry.index)) && (!words.length || (entry.texts ??= textsOf(entry.row)).some(hasWords));
      entry.row.classList.toggle("unmatched", !match);
      entry.row.hidden = !match || ++matches > limit;
    }
    status.textContent = `Showing ${Math.min(matches, limit)} of ${matches}`;
    more.hidden = matches <= limit;
    if (filter) {
      filter.hidden = !lost;
      filter.textContent = lost ? `Only “${lost.label}”. Clear` : "";
    }
  }

  function sort() {
    const heading = headings.find((cell) => cell.textContent === state.heading);
    if (!heading) return;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", state.direction > 0 ? "ascending" : "descending");
    for (const entry of entries) entry.key = sortKey(entry.row.cells[heading.cellIndex]);
    entries.sort((a, b) => compare(a.key, b.key, state.direction) || a.index - b.index);
    const body = table.tBodies[0];
    body.replaceChildren();
    for (const entry of entries) body.append(entry.row);
  }

  search.addEventListener("input", () => show({ search: search.value }));
  more.addEventListener("click", () => {
    show({ all: true });
    table.parentElement.focus();
  });
  for (const heading of headings) {
    heading.querySelector("button").addEventListener("click", () => {
      state.direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      state.heading = heading.textContent;
      sort();
      show();
    });
  }
  if (filter) {
    filter.addEventListener("click", () => {
      show({ lost: "" });
      search.focus();
    });
    for (const button of document.querySelectorAll("[data-students]")) {
      button.addEventListener("click", () => {
        search.value = "";
        show({ lost: button.id, search: "" });
        section.scrollIntoView();
        table.parentElement.focus({ preventScroll: true });
      });
    }
  }
  addEventListener("pagehide", () => {
    remember(section.id, { ...state, top: table.parentElement.scrollTop, left: table.parentElement.scrollLeft });
  });
  search.value = state.search;
  sort();
  show();
  table.parentElement.scrollTo(state.left, state.top);
}

function keepOpenEntries() {
  const title = (details) => details.firstElementChild.textContent;
  const open = new Set(recall("open"));
  for (const details of open.size ? document.querySelectorAll("details") : []) details.open = open.has(title(details));
  addEventListener("pagehide", () => remember("open", Array.from(document.querySelectorAll("details[open]"), title)));
}

// Coming back puts the focus on the link that was followed. `links` is in the file's order, before any sorting.
function keepFocus(links) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([href^='#'])");
    if (link) remember("focus", [links.indexOf(link), link.getAttribute("href")]);
  });
  addEventListener("pageshow", () => {
    const [index, address] = recall("focus") ?? [];
    remember("focus", null);
    if (address && links[index]?.getAttribute("href") === address) links[index].focus();
  });
}

const links = Array.from(document.links);
document.querySelectorAll("[data-rows]").forEach(enhance);
keepOpenEntries();
keepFocus(links);
