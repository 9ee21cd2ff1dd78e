// Every result, to sort and filter.

const ROWS_PER_PAGE = 50;
const ANY_STATUS = "any status";
const TAGS = [...STATUSES, "gone", "regressed", "worse", "better", "flagged"];
const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

function statusBadges(row, isCompared) {
  const was = row.before?.status ?? "absent";
  return [
    badge(row.status),
    isCompared && row.now && was !== row.status && badge("dim", row.before ? `was ${was}` : "new"),
    row.tags.includes("regressed") && badge("regressed"),
    row.now && flagBadge(row.now),
  ];
}

// `value` is what a column sorts by. One that no row has a value for is left out.
function resultColumns(view) {
  const figure = (title, value, format) =>
    ({ title, value, kind: "number", cell: (row) => format(value(row), row) });
  const columns = [
    { title: "Case", kind: "name", value: (row) => row.result.name,
      cell: (row) => caseLink(view, row.result) },
    { title: "Status", value: (row) => TAGS.indexOf(row.status),
      cell: (row) => statusBadges(row, Boolean(view.older)) },
    figure("Time before", (row) => row.before?.time?.median, (time) => formatTime(time)),
    figure("Time", (row) => row.now?.time?.median, (time, row) =>
      [formatTime(time), " ", span("dim", formatSpread(row.now?.time))]),
    figure("Instructions before", (row) => row.before?.instructions, formatWhole),
    figure("Instructions", (row) => row.now?.instructions, formatWhole),
    figure("Change", (row) => row.change?.ratio, (_, row) => changeText(row)),
    figure("Throughput", (row) => row.now?.rate, (_, row) => row.now && formatRate(row.now)),
    !view.older && figure("Of limit", (row) => row.now?.share, formatShare),
    !view.older && figure("Speed-up", (row) => row.now?.speedup, formatRatio),
    !view.run.isMeasured && figure("Bound used", (row) => row.now?.boundUsed, formatShare),
  ];
  return columns.filter((column) =>
    column && (column.kind !== "number" || view.rows.some((row) => hasValue(column.value(row)))));
}

const hasValue = (value) => typeof value === "string" || Number.isFinite(value);

// Rows with no value come last in either direction.
function sortedRows(rows, { value }, direction) {
  const compare = (a, b) => (typeof a === "string" ? NATURAL_ORDER.compare(a, b) : a - b);
  return rows.filter((row) => hasValue(value(row)))
    .sort((a, b) => direction * compare(value(a), value(b)))
    .concat(rows.filter((row) => !hasValue(value(row))));
}

function markChosenRows(view) {
  for (const row of document.querySelectorAll("#results tbody tr"))
    row.classList.toggle("chosen", row.dataset.case === view.caseName);
}

function resultsTable(view, columns, rows, order, sortBy) {
  const direction = order.direction > 0 ? "ascending" : "descending";
  return html("div", { class: "scrolls" }, html("table", {},
    html("thead", {}, html("tr", {}, columns.map((column) =>
      html("th", { class: column.kind, "aria-sort": column === order.column && direction },
        html("button", { class: "plain", click: () => sortBy(column) }, column.title))))),
    html("tbody", {}, rows.map((row) => tableRow(columns, row, {
      class: row.result.caseName === view.caseName && "chosen",
      "data-case": row.result.caseName,
    })))));
}

function resultsSection(view) {
  const columns = resultColumns(view);
  const order = { column: null, direction: 1 };
  const holder = html("div");
  const count = html("span", { id: "count", class: "dim", role: "status" });
  const search = html("input", { id: "filter", type: "search", "aria-label": "Filter by name",
    placeholder: "Filter: words in the name", input: () => draw() });
  const tags = TAGS.filter((tag) => view.rows.some((row) => row.tags.includes(tag)));
  const status = chooser("status", "Status", [ANY_STATUS, ...tags], ANY_STATUS, () => draw());
  let ordered = view.rows;

  function sortBy(column) {
    order.direction = column === order.column ? -order.direction : 1;
    order.column = column;
    ordered = sortedRows(view.rows, column, order.direction);
    draw();
    holder.querySelector("[aria-sort] button").focus({ preventScroll: true });
  }

  function draw() {
    const [words, tag] = [search.value.toLowerCase().split(/\s+/), status.value];
    const rows = ordered.filter((row) => (tag === ANY_STATUS || row.tags.includes(tag)) &&
      words.every((word) => row.key.includes(word)));
    fill(count, formatPart(rows.length, view.rows.length));
    fill(holder,
      paged(rows, ROWS_PER_PAGE, (page) => resultsTable(view, columns, page, order, sortBy)),
      rows.length === 0 && caption("No result matches."));
  }

  draw();
  return [heading("All results", count, search, status), holder];
}
