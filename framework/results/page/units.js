// Numbers as text. A figure that a result lacks is NaN, and is shown as nothing.

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

const unlessAbsent = (format) => (value, ...rest) =>
  Number.isFinite(value) ? format(value, ...rest) : "";

function threeDigits(value) {
  return value >= 99.95 ? WHOLE.format(value) : value.toPrecision(3);
}

// For the ticks of an axis, which are round.
const shortest = (value) => String(Number(value.toPrecision(4)));

function scaled(value, step, units, digits) {
  let unit = 0;
  for (; value >= step - 0.5 && unit < units.length - 1; unit++) value /= step;
  return digits(value) + units[unit];
}

const formatWhole = unlessAbsent((value) => WHOLE.format(value));
const formatPart = (part, whole) => `${formatWhole(part)} of ${formatWhole(whole)}`;
const formatTime = unlessAbsent((nanoseconds, digits = threeDigits) =>
  scaled(nanoseconds, 1000, [" ns", " µs", " ms", " s"], digits));
const formatBytes = (bytes) => scaled(bytes, 1024, [" B", " KiB", " MiB", " GiB"], shortest);
const formatSize = (size) => scaled(size, 1000, ["", "k", "M", "G", "T"], shortest);
const formatRatio = unlessAbsent((ratio) => `${threeDigits(ratio)}×`);
const formatShare = unlessAbsent((share) =>
  `${share > 0 && share < 0.0995 ? (100 * share).toPrecision(2) : formatWhole(100 * share)}%`);
const formatChange = unlessAbsent((ratio) =>
  `${ratio < 1 ? "−" : "+"}${Math.abs(100 * (ratio - 1)).toFixed(1)}%`);
const formatRate = (result) =>
  result.time ? `${threeDigits(result.rate)} ${result.rateUnit}` : "";

// The wider half of an interval.
function formatSpread(time) {
  const radius = time && Math.max(time.high - time.median, time.median - time.low) / time.median;
  return time ? `±${(100 * radius).toFixed(1)}%` : "";
}

// A time, or else a count that says what it is.
function formatCost(result) {
  if (result?.time) return formatTime(result.time.median);
  return result?.instructions >= 0 ? `${formatWhole(result.instructions)} instructions` : "";
}
