// Builds elements. Strings become text nodes, so nothing in a results file is read as markup.

const MOST_OPTIONS = 200;
const MOST_LINES = 200;

// Children may be nested lists. Those that are null, undefined or false are left out.
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => (child ?? false) !== false));
  return node;
}

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if ((value ?? false) !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// A section with nothing to show is hidden.
function showSection(id, content) {
  const section = fill(document.getElementById(id), content);
  section.hidden = !content;
}

const span = (kind, ...children) => html("span", { class: kind }, children);
const badge = (kind, label = kind) => span(`badge ${kind}`, label);
const caption = (...words) => html("p", { class: "caption" }, words);
const heading = (title, ...controls) =>
  html("div", { class: "heading" }, html("h2", {}, title), controls);

// page.css has a hue for each backend, and one more that peers' own backends share.
function hueOf(backend) {
  return `hue${BACKENDS.includes(backend) ? BACKENDS.indexOf(backend) : BACKENDS.length}`;
}

const swatch = (backend) => span(`swatch ${hueOf(backend)}`);

function bulletList(lines, kind) {
  const rest = lines.length - MOST_LINES;
  return lines.length > 0 && html("ul", { class: kind },
    lines.slice(0, MOST_LINES).map((line) => html("li", {}, line)),
    rest > 0 && html("li", {}, `and ${formatWhole(rest)} more`));
}

// Of a long list, it offers the choices round the present one.
function chooser(id, label, choices, chosen, choose, nameOf = String) {
  const first = Math.max(0, choices.indexOf(chosen) - MOST_OPTIONS / 2);
  const offered = choices.slice(first, first + MOST_OPTIONS);
  const change = (event) => {
    choose(offered[event.target.selectedIndex]);
    document.getElementById(id)?.focus({ preventScroll: true }); // it may have been redrawn
  };
  return html("select", { id, "aria-label": label, change },
    offered.map((choice) => html("option", { selected: choice === chosen }, nameOf(choice))));
}

// A column has a `title`, the `cell` of an item, and perhaps a `kind` for its style.
function tableRow(columns, item, attributes = {}) {
  return html("tr", attributes,
    columns.map((column) => html("td", { class: column.kind }, column.cell(item))));
}

function plainTable(columns, items, kindOf = () => null) {
  return html("div", { class: "scrolls" }, html("table", {},
    html("thead", {}, html("tr", {},
      columns.map((column) => html("th", { class: column.kind }, column.title)))),
    html("tbody", {}, items.map((item) => tableRow(columns, item, { class: kindOf(item) })))));
}

// Shows a list a page at a time, which keeps the document small however long the run was.
function paged(items, pageSize, draw) {
  const holder = html("div");
  const turnTo = (first, focused) => {
    const end = Math.min(first + pageSize, items.length);
    const button = (kind, label, target, disabled) =>
      html("button", { class: kind, disabled, click: () => turnTo(target, kind) }, label);
    fill(holder, draw(items.slice(first, end)), items.length > pageSize &&
      html("div", { class: "pager" },
        span("dim", `${formatWhole(first + 1)}–${formatPart(end, items.length)}`),
        button("previous", "Previous", first - pageSize, first === 0),
        button("next", "Next", end, end === items.length)));
    if (focused) holder.querySelector(`.${focused}`).focus();
  };
  turnTo(0);
  return holder;
}
