// Time and throughput against size.

const SHAPE_PARTS = ["width", "height", "channels", "batches"];
const DASHES = 4;
const MOST_CLIFFS = 24;
const MOST_DOTTED = 40; // points on a curve, beyond which it is only a line

// A sweep is one kernel's. Those that run through the same cases share a chart.
function sweepFamilies(run) {
  const curves = asList(run.raw.sweeps)
    .map((sweep) => asLines(sweep?.tests).map((name) => run.byName.get(name)))
    .map((curve) => curve.filter((result) => result?.time && result.work > 0))
    .filter((curve) => curve.length > 1);
  return [...groupBy(curves, (curve) => curve[0].caseName).values()];
}

// The first parameter, or dimension of one, that grows along every curve; or else the work.
function sweptSize(curves) {
  const [first] = curves[0];
  for (const [key, value] of Object.entries(first.raw.params ?? {})) {
    const parts = asText(value).split("x");
    for (const part of parts.keys()) {
      const of = (result) => Number(asText(result.raw.params?.[key]).split("x")[part]);
      const grows = (curve) => curve.every((result, i) => of(result) > (i ? of(curve[i - 1]) : 0));
      const dimension = (key === "Shape" && SHAPE_PARTS[part]) || `dimension ${part + 1}`;
      const title = parts.length > 1 ? `${key} ${dimension}` : key;
      if (curves.every(grows)) return { title, of };
    }
  }
  return { title: first.flops > 0 ? "FLOPs" : "Bytes moved", of: (result) => result.work };
}

function curveStyle(curves, curve) {
  const siblings = curves.filter(([first]) => first.backend === curve[0].backend);
  return `curve ${hueOf(curve[0].backend)} dash${siblings.indexOf(curve) % DASHES}`;
}

// `placeOf` takes a result and one of "median", "low" and "high".
function curveMarks(view, curves, placeOf) {
  return curves.map((curve) => {
    const along = (end) => curve.map((result) => placeOf(result, end));
    const dotted = curve.filter((result) =>
      curve.length <= MOST_DOTTED || result.caseName === view.caseName);
    return [
      svg("path", { class: `band ${hueOf(curve[0].backend)}`,
        d: pathThrough(along("low").concat(along("high").reverse())) }),
      svg("path", { class: curveStyle(curves, curve), d: pathThrough(along("median")) }),
      dotted.map((result) => pointMark(view, result, placeOf(result, "median"), 2.5)),
    ];
  });
}

// The deepest cliffs get a ring, and a figure where there is room.
function cliffMarks(curves, placeOf) {
  const cliffs = curves.flat().filter((result) => result.raw.cliff > 0)
    .sort((a, b) => a.raw.cliff - b.raw.cliff).slice(0, MOST_CLIFFS);
  const taken = [];
  return cliffs.map((result) => {
    const [x, y] = placeOf(result, "median");
    const fits = taken.every(([a, b]) => Math.abs(a - x) > 40 || Math.abs(b - y) > 20);
    if (fits) taken.push([x, y]);
    const label = y + 14 < PLOT.bottom - 6 ? { x: x - 8, y: y + 14, "text-anchor": "end" }
      : { x, y: y - 11, "text-anchor": "middle" };
    return [
      svg("circle", { class: "cliff", cx: x, cy: y, r: 6 }),
      fits && svg("text", { class: "cliff-label", ...label },
        `−${formatWhole(100 * (1 - result.raw.cliff))}%`),
    ];
  });
}

function sweepCharts(view, curves) {
  const results = curves.flat();
  const size = sweptSize(curves);
  const [low, high] = [least, greatest].map((end) => end(results.map(size.of)));
  const across = { title: size.title, format: formatSize,
    scale: high > 20 * low ? logScale(low, high) : linearScale(low, high) };
  const times = logScale(least(results.map((result) => result.time.low)),
    greatest(results.map((result) => result.time.high)));
  const rates = linearScale(0, greatest(results.map((result) => result.work / result.time.low)));
  return html("div", { class: "charts" },
    chart(across, { title: "Time", scale: times, format: (time) => formatTime(time, shortest) },
      (place) => curveMarks(view, curves,
        (result, end) => place(size.of(result), result.time[end]))),
    chart(across, { title: `Throughput, ${results[0].rateUnit}`, scale: rates, format: formatSize },
      (place) => {
        const placeOf = (result, end) => place(size.of(result), result.work / result.time[end]);
        return [curveMarks(view, curves, placeOf), cliffMarks(curves, placeOf)];
      }));
}

function sweepLegend(curves) {
  const key = (mark, label) => html("span", {}, svg("svg", { width: 22, height: 10 }, mark), label);
  return html("div", { class: "legend" },
    curves.map((curve) =>
      key(svg("path", { class: curveStyle(curves, curve), d: "M0,5H22" }), curve[0].kernel)),
    curves.flat().some((result) => result.raw.cliff > 0) &&
      key(svg("circle", { class: "cliff", cx: 16, cy: 5, r: 4 }), "cliff: surely 20% lower"));
}

function sweepsSection(view) {
  const choose = (family) => {
    view.family = family;
    showSection("sweeps", sweepsSection(view));
  };
  return view.family && [
    heading("Against size", chooser("sweep", "Sweep", view.families, view.family, choose,
      ([[first]]) => `from ${first.caseName}`)),
    sweepCharts(view, view.family),
    sweepLegend(view.family),
  ];
}
