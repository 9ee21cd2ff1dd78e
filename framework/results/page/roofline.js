// Results against what their device was measured to be capable of.

// The devices that have both limits and results to set against them.
function rooflineDevices(run) {
  const placed = run.results.filter((result) => result.time && result.bytes > 0);
  const byDevice = groupBy(placed, (result) => result.raw.roofline?.device);
  return Object.entries(run.raw.machine?.limits ?? {})
    .map(([name, limits]) => ({
      name,
      gflops: asNumber(limits?.gflops),
      steps: asList(limits?.bandwidth).filter((step) => step?.bytes > 0 && step.gbps > 0),
      results: byDevice.get(name) ?? [],
    }))
    .filter((device) => device.gflops > 0 && device.steps.length > 0 && device.results.length > 0);
}

// The chosen case comes last, so that it is on top.
function scatter(view, results, placeOf) {
  const isChosen = (result) => result.caseName === view.caseName;
  return thinned(results.filter((result) => !isChosen(result)), placeOf)
    .concat(results.filter(isChosen))
    .map((result) => pointMark(view, result, placeOf(result), 3.5));
}

function arithmeticChart(view, { gflops, steps }, results) {
  const [cache, memory] = [greatest(steps.map((step) => step.gbps)), steps.at(-1).gbps];
  // Winograd's method would stand above the roof if it were given the direct sum's FLOPs.
  const needed = ({ raw }) => (raw.share_computed > 0 ? Number(raw.share_computed) : 1);
  const rateOf = (result) => needed(result) * result.rate;
  const intensity = (result) => needed(result) * result.flops / result.bytes;
  const intensities = results.map(intensity).concat(gflops / cache, gflops / memory);
  const across = logScale(least(intensities), greatest(intensities));
  const rates = results.map(rateOf).concat(1.5 * gflops, memory * across.low);
  const up = logScale(least(rates), greatest(rates));
  const title = `Needed GFLOP/s, under the cache's ${threeDigits(cache)} GB/s and (dashed) the ` +
    `memory's ${threeDigits(memory)} GB/s`;
  return chart({ title: "FLOPs per byte", scale: across, format: formatSize },
    { title, scale: up, format: formatSize }, (place) => {
      const slope = (gbps) => [place(across.low, gbps * across.low), place(gflops / gbps, gflops)];
      const end = place(across.high, gflops);
      return [
        svg("path", { class: "roof", d: pathThrough([...slope(cache), end]) }),
        svg("path", { class: "roof dash1", d: pathThrough(slope(memory)) }),
        svg("text", { x: end[0], y: end[1] - 8, "text-anchor": "end" },
          `${threeDigits(gflops)} GFLOP/s`),
        scatter(view, results, (result) => place(intensity(result), rateOf(result))),
      ];
    });
}

// As in the benchmark, a working set's limit is the best bandwidth at its size or any larger.
function bandwidthChart(view, { steps }, results) {
  const limits = steps.map((_, i) => greatest(steps.slice(i).map((step) => step.gbps)));
  const sizes = results.concat(steps).map((each) => each.bytes);
  const across = logScale(least(sizes), greatest(sizes), 2);
  const rates = results.map((result) => result.rate).concat(limits);
  const up = logScale(least(rates), greatest(rates));
  const corners = limits.flatMap((gbps, i) =>
    [[i ? steps[i].bytes : across.low, gbps], [steps[i + 1]?.bytes ?? across.high, gbps]]);
  const title = "GB/s of operators with no FLOPs, under the measured bandwidth";
  return chart({ title: "Working set", scale: across, format: formatBytes },
    { title, scale: up, format: formatSize }, (place) => [
      svg("path", { class: "roof", d: pathThrough(corners.map((corner) => place(...corner))) }),
      scatter(view, results, (result) => place(result.bytes, result.rate)),
    ]);
}

function rooflineSection(view) {
  const { device } = view;
  if (!device) return null;
  const choose = (next) => {
    view.device = next;
    showSection("roofline", rooflineSection(view));
  };
  const computing = device.results.filter((result) => result.flops > 0);
  const moving = device.results.filter((result) => !(result.flops > 0));
  return [
    heading("Roofline",
      chooser("device", "Device", view.devices, device, choose, (each) => each.name)),
    html("div", { class: "charts" },
      computing.length > 0 && arithmeticChart(view, device, computing),
      moving.length > 0 && bandwidthChart(view, device, moving)),
    html("div", { class: "legend" },
      distinct(device.results.map((result) => result.backend)).map((backend) =>
        html("span", {}, swatch(backend), backend)),
      span("dim", "Outlined points are the chosen case. Click a point to choose its case.")),
  ];
}
