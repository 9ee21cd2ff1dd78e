// A network's layers, in the order that they ran.

const formatMegabytes = (bytes) => `${(asNumber(bytes) / 1e6).toFixed(2)} MB`;

function networkSection(view) {
  const { network } = view.run.raw;
  if (!network) return null;
  const memory = network.memory_bytes ?? {};
  const costOf = (result) => result.time?.median ?? result.instructions;
  const longest = greatest(view.run.results.map(costOf));
  const layerLink = (result) => html("button",
    { class: "plain link", title: asLines(result.raw.fused).join("\n"),
      click: () => view.chooseCase(result.caseName) },
    asText(result.raw.layer));
  return [
    heading(`Network: ${asText(network.name)}`),
    caption(
      network.time_ns &&
        `The whole pass takes ${formatTime(network.time_ns.median)} ${formatSpread(network.time_ns)}. `,
      `${formatWhole(asNumber(network.macs))} MACs an image. `,
      `Activations hold ${formatMegabytes(memory.activations)}, packed weights `,
      `${formatMegabytes(memory.packed_weights)} and scratch ${formatMegabytes(memory.scratch)}. `,
      "The backward pass is not timed."),
    bulletList(asLines(network.flags), "dim"),
    plainTable([
      { title: "Layer", cell: layerLink },
      { title: "Operator", cell: (result) => result.operator },
      { title: "Output", cell: (result) => asText(result.raw.output) },
      { title: "Cost", kind: "number", cell: (result) => formatCost(result) || badge(result.status) },
      { title: "Share", kind: "number", cell: (result) => formatShare(asNumber(result.raw.share)) },
      { title: "Roofline", kind: "number", cell: (result) => formatShare(result.share) },
      { title: "", kind: "bar-cell", cell: (result) => bar(result, "bar", costOf(result) / longest) },
    ], view.run.results),
  ];
}
