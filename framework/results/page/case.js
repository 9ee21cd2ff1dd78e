// One case on all its kernels: bars, samples, instruction counts and phases.

const STRIP_WIDTH = 150;
const MOST_SAMPLES = 200;
const PHASES = { build: "Build", prepare: "Prepare", upload: "Upload", first_call: "First call",
  download: "Download" };

function caseLink(view, result) {
  const click = () => {
    view.chooseCase(result.caseName);
    document.getElementById("case").scrollIntoView({ block: "nearest" });
  };
  return html("button", { class: "plain link", click }, swatch(result.backend),
    `${result.backend}/${result.operator}/${result.variant}/`, html("wbr"),
    span("dim", result.setting));
}

function flagBadge({ flags }) {
  return flags.length > 0 && html("span", { class: "badge flagged", title: flags.join("\n") }, "!");
}

// Lengths are shares of the cell's width.
function bar(result, kind, length, interval) {
  const at = (share) => `${(100 * share || 0).toFixed(2)}%`;
  const whisker = (x1, x2, y1, y2) => svg("line", { class: "whisker", x1, x2, y1, y2 });
  const ends = interval?.map(at);
  return svg("svg", { class: hueOf(result.backend), "aria-hidden": "true" },
    svg("rect", { class: kind, y: 1, height: 14, rx: 2, width: at(length) }),
    ends && [whisker(...ends, 8, 8), ends.map((end) => whisker(end, end, 4, 12))]);
}

// From half the median to twice it, on a logarithmic scale. Samples beyond stand at the ends.
function sampleStrip(result) {
  const samples = asList(result.raw.samples_ns).filter((time) => time > 0).sort((a, b) => a - b);
  const count = Math.min(samples.length, MOST_SAMPLES);
  const dots = Array.from({ length: count }, (_, i) => {
    const sample = samples[Math.round((i * (samples.length - 1)) / Math.max(count - 1, 1))];
    const offset = Math.max(-1, Math.min(1, Math.log2(sample / result.time.median)));
    const x = (((1 + offset) * STRIP_WIDTH) / 2).toFixed(1);
    return svg("path", { d: `M${x},${3 + ((i * 7) % 11)}h0` });
  });
  return count > 0 && svg("svg", { class: hueOf(result.backend), width: STRIP_WIDTH },
    svg("title", {},
      `${samples.length} samples, from ${formatTime(samples[0])} to ${formatTime(samples.at(-1))}`),
    svg("path", { class: "grid", d: `M0,8H${STRIP_WIDTH}M${STRIP_WIDTH / 2},0V16` }),
    svg("g", { class: "samples" }, dots));
}

// With two runs, each kernel's older result stands just above its newer one.
function kernelTable(view, results, columns) {
  const isOlder = (result) => view.run.byName.get(result.name) !== result;
  return plainTable([
    { title: "Kernel", kind: "kernel",
      cell: (result) => [swatch(result.backend), result.kernel, flagBadge(result)] },
    view.older && { title: "Run", cell: (result) => (isOlder(result) ? "before" : "now") },
    ...columns,
  ].filter(Boolean), results, (result) => isOlder(result) && "older");
}

function timesTable(view, timed) {
  const quickest = least(timed.map((result) => result.time.low));
  return kernelTable(view, timed, [
    { title: "Throughput, with its 95% interval", kind: "bar-cell", cell: (result) =>
      bar(result, "bar", quickest / result.time.median,
        [quickest / result.time.high, quickest / result.time.low]) },
    { title: "", kind: "number", cell: formatRate },
    { title: "Median", kind: "number", cell: formatCost },
    { title: "95%", kind: "number dim", cell: (result) => formatSpread(result.time) },
    { title: "Of limit", kind: "number", cell: (result) => formatShare(result.share) },
    { title: "Speed-up", kind: "number", cell: (result) =>
      html("span", { title: labelled("over", result.raw.speedup?.over) },
        formatRatio(result.speedup)) },
    { title: "Samples, ½× to 2× median", cell: sampleStrip },
  ]);
}

function countsTable(view, counted) {
  const most = greatest(counted.map((result) => result.instructions));
  return kernelTable(view, counted, [
    { title: "Instructions counted under emulation; not a time", kind: "bar-cell",
      cell: (result) => bar(result, "bar counted", result.instructions / most) },
    { title: "Count", kind: "number", cell: formatCost },
    { title: counted[0].flops > 0 ? "Per FLOP" : "Per byte", kind: "number",
      cell: (result) => result.work > 0 && threeDigits(result.instructions / result.work) },
  ]);
}

function phasesTable(view, phased) {
  const timeOf = (result, key) => asNumber(result.raw.phases_ns[key]) || NaN;
  const columns = Object.entries(PHASES)
    .filter(([key]) => phased.some((result) => timeOf(result, key) > 0))
    .map(([key, title]) =>
      ({ title, kind: "number", cell: (result) => formatTime(timeOf(result, key)) }));
  const toggle = (event) => { view.showsPhases = event.target.open; };
  return html("details", { id: "phases", open: view.showsPhases, toggle },
    html("summary", { class: "caption" }, "Phases outside the timed call"),
    kernelTable(view, phased,
      [...columns, { title: "Timed call", kind: "number", cell: formatCost }]));
}

function verdictsTable(view, results) {
  const remarksOf = ({ raw }) => [...asLines(raw.errors).slice(0, 1), ...asLines(raw.infos)];
  return kernelTable(view, results, [
    { title: "Status", cell: (result) => badge(result.status) },
    { title: "Bound used", kind: "number", cell: (result) => formatShare(result.boundUsed) },
    { title: "Remarks", kind: "name dim", cell: (result) => remarksOf(result).join("; ") },
  ]);
}

// Kernels that make the same remark share it.
function remarkLines(results) {
  const remarks = results.flatMap((result) =>
    [...result.flags, ...asLines(result.raw.infos)].map((remark) => [remark, result]));
  return [...groupBy(remarks, ([remark]) => remark)].map(([remark, pairs]) =>
    caption(`${pairs.map(([, result]) => result.kernel).join(", ")}: `,
      span(pairs[0][1].flags.includes(remark) && "flagged", remark)));
}

function caseChoosers(view, chosen) {
  const firsts = [...view.cases.values()].map(([row]) => row.result);
  const operators = groupBy(firsts, (result) => result.operator);
  return [
    chooser("operator", "Operator", [...operators.keys()], chosen.operator,
      (operator) => view.chooseCase(operators.get(operator)[0].caseName)),
    chooser("setting", "Case", operators.get(chosen.operator), chosen,
      (result) => view.chooseCase(result.caseName), (result) => result.setting),
  ];
}

function caseSection(view) {
  const rows = view.cases.get(view.caseName);
  if (!rows) return null;
  const results = rows.flatMap((row) => [row.before, row.now]).filter(Boolean);
  const part = (draw, belongs) => results.some(belongs) && draw(view, results.filter(belongs));
  return [
    heading("Kernels on one case", caseChoosers(view, rows[0].result)),
    part(timesTable, (result) => result.time),
    part(countsTable, (result) => result.instructions >= 0),
    part(verdictsTable, (result) => !formatCost(result)),
    remarkLines(rows.map((row) => row.now).filter(formatCost)),
    part(phasesTable, (result) => result.time && result.raw.phases_ns),
    rows.map(({ now }) => isBad(now) && failureDetails(now, false)),
  ];
}
