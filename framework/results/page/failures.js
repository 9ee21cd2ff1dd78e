// What went wrong, and how to see it again.

const FAILURES_PER_PAGE = 10;

function preformatted(kind, lines) {
  return lines.some(Boolean) && html("pre", { class: kind }, lines.join("\n"));
}

// Of a result, or of its smallest failing case.
function evidence(raw) {
  return [
    preformatted("wrapped failed", asLines(raw.errors)),
    preformatted("map", asLines(raw.map)),
    preformatted("wrapped command", [asText(raw.rerun)]),
  ];
}

function failureDetails(result, open) {
  const { smallest, infos } = result.raw;
  return html("details", { class: "failure", open },
    html("summary", {}, result.name, " ", badge(result.status)),
    evidence(result.raw),
    Boolean(smallest) &&
      [html("h3", {}, `Smallest failing case: ${asText(smallest.case)}`), evidence(smallest)],
    bulletList(asLines(infos), "dim"));
}

// The first failure of each cause leads, since it is the one that was shrunk.
function failuresSection({ run }) {
  const failures = run.results.filter(isBad);
  const repeats = failures.filter((result) => result.raw.repeats);
  const ordered = failures.filter((result) => !result.raw.repeats).concat(repeats);
  return failures.length > 0 && [
    heading("Failures", repeats.length > 0 &&
      span("dim", `${formatPart(repeats.length, failures.length)} repeat an earlier cause`)),
    paged(ordered, FAILURES_PER_PAGE, (page) =>
      page.map((result, index) => failureDetails(result, index === 0))),
  ];
}
