// Axes and marks, shared by the charts.

const PLOT = { width: 590, height: 250, left: 58, right: 566, top: 24, bottom: 210 };
const MOST_TICKS = 7;
const MOST_POINTS = 400;
const LOG_MARGIN = 1.4;

function linearScale(low, high) {
  const rough = (high - low || 1) / (MOST_TICKS - 2);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= rough);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1);
  const ticks = Array.from({ length: count + 1 }, (_, i) => (first + i) * step);
  return { ticks, share: (value) => (value - ticks[0]) / (count * step) };
}

// It reaches a little beyond the values. A short one has ticks between the powers too.
function logScale(smallest, largest, base = 10) {
  const [low, high] = [smallest / LOG_MARGIN, largest * LOG_MARGIN];
  const log = (value) => Math.log(value) / Math.log(base);
  const [first, length] = [Math.floor(log(low)), log(high) - log(low)];
  const stride = Math.ceil(length / MOST_TICKS);
  const multiples = base === 10 && length < 2.5 ? [1, 2, 5] : [1];
  const ticks = Array.from({ length: length / stride + 2 }, (_, i) => base ** (first + i * stride))
    .flatMap((power) => multiples.map((multiple) => multiple * power))
    .filter((tick) => tick >= low && tick <= high);
  return { ticks, low, high, share: (value) => (log(value) - log(low)) / length };
}

// An axis has a `title`, a `scale`, and a `format` for its ticks. `draw` is given the function from
// values to a place, and returns the marks.
function chart(across, up, draw) {
  const { width, height, left, right, top, bottom } = PLOT;
  const x = (value) => Number((left + (right - left) * across.scale.share(value)).toFixed(1));
  const y = (value) => Number((bottom - (bottom - top) * up.scale.share(value)).toFixed(1));
  const middle = (left + right) / 2;
  const label = `${up.title} against ${across.title}`;
  return html("figure", {},
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
      svg("path", { class: "grid", d: `M${left},${top}V${bottom}H${right}` }),
      across.scale.ticks.map((tick) => [
        svg("path", { class: "grid", d: `M${x(tick)},${top}V${bottom}` }),
        svg("text", { x: x(tick), y: bottom + 16, "text-anchor": "middle" }, across.format(tick)),
      ]),
      up.scale.ticks.map((tick) => [
        svg("path", { class: "grid", d: `M${left},${y(tick)}H${right}` }),
        svg("text", { x: left - 7, y: y(tick) + 4, "text-anchor": "end" }, up.format(tick)),
      ]),
      svg("text", { class: "axis-title", x: middle, y: height - 6, "text-anchor": "middle" },
        across.title),
      svg("text", { class: "axis-title", x: left, y: top - 10 }, up.title),
      draw((a, b) => [x(a), y(b)])));
}

const pathThrough = (places) => `M${places.join("L")}`;

function pointMark(view, result, [cx, cy], radius) {
  const chosen = result.caseName === view.caseName;
  const figures = [formatCost(result), formatRate(result),
    result.share > 0 && `${formatShare(result.share)} of the limit`];
  return svg("circle", {
    class: `point ${hueOf(result.backend)}${chosen ? " chosen" : ""}`,
    cx, cy, r: radius + chosen, click: () => view.chooseCase(result.caseName),
  }, svg("title", {}, `${result.name}\n${figures.filter(Boolean).join(", ")}`));
}

// Keeps one item in each cell of a grid, made as coarse as it must be. Outliers stay.
function thinned(items, placeOf) {
  let kept = items;
  for (let cell = 2; kept.length > MOST_POINTS; cell *= 1.5) {
    const cells = groupBy(kept, (item) => placeOf(item).map((at) => Math.floor(at / cell)).join());
    kept = [...cells.values()].map((group) => group[0]);
  }
  return kept;
}
