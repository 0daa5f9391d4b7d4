"use strict";
// Searching and sorting. Every row is in the document; only the first few that match are laid out.
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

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

function enhance(section) {
  const table = section.querySelector("table");
  const search = section.querySelector("input");
  const more = section.querySelector(".more");
  const status = section.querySelector("[role=status]");
  const textOf = (row) => fold(Array.from(row.cells, (cell) => cell.textContent).join(" "));
  const entries = Array.from(table.tBodies[0].rows, (row) => ({ row, text: null, key: null }));
  let limit = Number(section.dataset.rows);

  function show() {
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    let matches = 0;
    for (const entry of entries) {
      const match = words.every((word) => (entry.text ??= textOf(entry.row)).includes(word));
      entry.row.hidden = !match || ++matches > limit;
    }
    status.textContent = `Showing ${Math.min(matches, limit)} of ${matches}`;
    more.hidden = matches <= limit;
  }

  function sort(heading) {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    for (const entry of entries) entry.key = sortKey(entry.row.cells[heading.cellIndex]);
    entries.sort((a, b) => compare(a.key, b.key, direction));
    const body = table.tBodies[0];
    body.replaceChildren();
    for (const entry of entries) body.append(entry.row);
    show();
  }

  search.addEventListener("input", show);
  more.addEventListener("click", () => {
    limit = Infinity;
    show();
    table.parentElement.focus();
  });
  for (const button of table.tHead.querySelectorAll("button")) {
    button.addEventListener("click", () => sort(button.parentElement));
  }
  show();
}

document.querySelectorAll("[data-rows]").forEach(enhance);
