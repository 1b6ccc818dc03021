// Draws the report from its JSON. Names enter the page only as text nodes.
"use strict";

const byId = id => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const layers = report.layers.map((layer, i) => ({ ...layer, rank: i + 1 }));
const inOrder = [...layers].sort((a, b) => a.position - b.position);
const INFINITE_DB = 999;

const brief = x => String(Number(x.toPrecision(4)));
const decibels = db => Math.abs(db) < INFINITE_DB ? (Math.round(db * 10) / 10).toFixed(1)
                                                  : db > 0 ? "∞" : "-∞";
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const extent = values => values.reduce(([low, high], x) => [Math.min(low, x), Math.max(high, x)],
                                       [0, 0]);

function fill(parent, element, attributes = {}, text = "") {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}
const add = (parent, tag, ...rest) => fill(parent, document.createElement(tag), ...rest);
const draw = (parent, tag, ...rest) =>
  fill(parent, document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

// --- Charts ---

// About `count` round numbers in [low, high].
function ticks([low, high], count) {
  const rough = (high - low) / count, power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find(factor => factor * power >= rough) * power;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

// Replaces the contents of `id` with a grid, and returns the means to draw on it.
function chart(id, height, xRange, yRange, yTicks, yLabel) {
  const holder = byId(id), width = Math.max(holder.clientWidth, 320);
  const left = 58, right = width - 10, top = 16, bottom = height - 22;
  const scale = ([low, high], from, to) => v => from + (v - low) / (high - low) * (to - from);
  const x = scale(xRange, left, right), y = scale(yRange, bottom, top);
  holder.replaceChildren();
  const svg = draw(holder, "svg", { viewBox: `0 0 ${width} ${height}` });
  for (const tick of yTicks) {
    draw(svg, "line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) });
    draw(svg, "text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, yLabel(tick));
  }
  const label = (at, text) =>
    draw(svg, "text", { x: x(at), y: height - 5, "text-anchor": "middle" }, text);
  const band = (from, to, tooltip) => {
    const rect = draw(svg, "rect",
                      { class: "band", x: x(from), width: x(to) - x(from), y: top, height: bottom - top });
    draw(rect, "title", {}, tooltip);
    return rect;
  };
  return { svg, x, y, label, band, width: right - left };
}

function drawDepth() {
  const series = { detail: "detail_sqnr_db", expected: "sqnr_db", actual: "median_channel_sqnr_db" };
  const values = layers.flatMap(layer => Object.values(series).map(key => layer[key]));
  const [least, most] = extent(values.filter(db => Math.abs(db) < INFINITE_DB));
  const low = least - 3, high = Math.max(most, 30) * 1.15;
  const c = chart("depth", 170, [-0.5, inOrder.length - 0.5], [low, high],
                  ticks([low, high], 5), db => `${db} dB`);
  if (layers.some(layer => layer.sqnr_db === INFINITE_DB))
    draw(c.svg, "text", { x: c.x(-0.5), y: 10 }, "identical layers lie on the upper edge");
  const spacing = c.width / inOrder.length;
  for (const [side, key] of Object.entries(series)) {
    const points = inOrder.map((layer, i) => [c.x(i), c.y(Math.max(low, Math.min(layer[key], high)))]);
    if (report.execution_order_known)
      draw(c.svg, "polyline", { class: `line ${side}`, points: points.join(" ") });
    if (spacing > 6 || !report.execution_order_known)
      for (const [cx, cy] of points) draw(c.svg, "circle", { class: side, cx, cy, r: 3 });
  }
  const every = spacing > 60 ? 1 : Math.ceil(130 / spacing);
  const room = Math.floor(every * spacing / 6.5);
  inOrder.forEach((layer, i) => {
    if (i % every === Math.floor(every / 2))
      c.label(i, layer.label.length > room ? "…" + layer.label.slice(1 - room) : layer.label);
    layer.band = c.band(i - 0.5, i + 0.5, `${layer.label}: ${decibels(layer.sqnr_db)} dB`);
    layer.band.onclick = () => select(layer);
  });
}

function drawHistogram({ histogram }) {
  const height = count => count ? Math.log10(count) + 0.3 : 0;
  const top = Math.max(1, height(Math.max(...histogram.expected, ...histogram.actual)));
  const start = histogram.range[0];
  const width = (histogram.range[1] - start) / histogram.expected.length || 1;
  const used = 1 + Math.max(0, ...[histogram.expected, histogram.actual].map(
    counts => counts.findLastIndex(Boolean)));
  const range = [start, start + used * width];
  const decades = Array.from({ length: Math.floor(top - 0.3) + 1 }, (_, i) => height(10 ** i));
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  const c = chart("histogram", 200, range, [0, top], decades, h => compact.format(10 ** (h - 0.3)));
  for (const tick of ticks(range, 6)) c.label(tick, brief(tick));
  for (const side of ["expected", "actual"]) {
    const steps = histogram[side].slice(0, used).map(
      (count, i) => `V${c.y(height(count))}H${c.x(start + (i + 1) * width)}`);
    draw(c.svg, "path", { class: `area ${side}`, d: `M${c.x(start)},${c.y(0)}${steps.join("")}V${c.y(0)}` });
  }
}

// Each channel starts with a minimum and a maximum for each of `sides`. Returns the chart.
function drawRanges(id, channels, sides, describe) {
  const [low, reach] = extent(channels.flatMap(channel => channel.slice(0, 2 * sides.length)));
  const range = [low, reach > low ? reach : low + 1];
  const c = chart(id, 200, [-0.5, channels.length - 0.5], range, ticks(range, 5), brief);
  for (const tick of ticks([0, channels.length - 0.5], 8).filter(Number.isInteger)) c.label(tick, tick);
  // Channels that would be thinner than a pixel share a bar.
  const group = Math.ceil(channels.length / (c.width / 3));
  for (let first = 0; first < channels.length; first += group) {
    const members = channels.slice(first, first + group), left = first - 0.5;
    const spans = sides.map((_, i) => [Math.min(...members.map(channel => channel[2 * i])),
                                       Math.max(...members.map(channel => channel[2 * i + 1]))]);
    const width = (c.x(members.length) - c.x(0)) * 0.8 / sides.length;
    spans.forEach(([min, max], i) => draw(c.svg, "rect", {
      class: `bar ${sides[i]}`, x: c.x(left) + width * (i + sides.length / 8), width,
      y: c.y(max) - 0.5, height: c.y(min) - c.y(max) + 1,
    }));
    const name = group > 1 ? `channels ${first} to ${first + members.length - 1}` : `channel ${first}`;
    const ranges = spans.map(span => `[${span.map(brief).join(", ")}]`);
    c.band(left, left + members.length, `${name}: ${describe(ranges, members)}`);
  }
  return c;
}

function drawWeights({ weights, weight_scales }) {
  byId("weights-caption").textContent =
    `Weights of each channel, with ${counted(weight_scales, "scale")}`;
  if (weights.length) drawRanges("weights", weights, ["expected"], ([range]) => range);
}

function drawChannels({ channels, outlier_channels }) {
  const c = drawRanges("channels", channels, ["expected", "actual"], ([expected, actual], members) =>
    `${expected} became ${actual}, ${decibels(Math.min(...members.map(channel => channel[4])))} dB`);
  for (const channel of outlier_channels.slice(0, 16))
    draw(c.svg, "text", { class: "outlier", x: c.x(channel), y: c.y(channels[channel][1]) - 4,
                          "text-anchor": "middle" }, channel);
}

// --- The selected layer ---

let selected = layers[0];

function select(layer) {
  for (const part of [selected.row, selected.band]) part.classList.remove("selected");
  for (const part of [layer.row, layer.band]) part.classList.add("selected");
  selected = layer;
  byId("layer-name").textContent = layer.label;
  byId("layer-facts").textContent =
    [layer.name !== layer.label && layer.name, layer.shape.join("×") || "scalar",
     layer.levels_used && counted(layer.levels_used, "distinct value")].filter(Boolean).join(" · ");
  byId("layer-cause").textContent =
    [layer.cause, layer.source && `made at ${layer.source}`].filter(Boolean).join("; ");
  byId("weights-figure").hidden = !layer.weights.length;
  drawHistogram(layer);
  drawChannels(layer);
  drawWeights(layer);
}

// --- The table ---

const columns = [
  { title: "Rank", key: "rank", show: String },
  { title: "Layer", key: "label", show: String, isText: true },
  { title: "Position", key: "position", show: String },
  { title: "SQNR dB", key: "sqnr_db", show: decibels },
  { title: "Median channel", key: "median_channel_sqnr_db", show: decibels },
  { title: "Cosine", key: "cosine", show: x => x.toFixed(5) },
  { title: "Max error", key: "max_error", show: brief },
  { title: "Clipped", key: "clipped_share", show: x => `${(100 * x).toFixed(2)}%` },
  { title: "Detail", key: "detail_sqnr_db", show: db => db < INFINITE_DB ? decibels(db) : "" },
  { title: "Share", key: "error_share", show: x => `${(100 * x).toFixed(1)}%` },
  { title: "Worst channel", key: "worst_channel_sqnr_db",
    show: (db, layer) => `${layer.worst_channel} (${decibels(db)} dB)` },
  { title: "Cause", key: "cause_kind", show: kind => kind.replace("_", " "), isText: true },
];

function sortBy(column) {
  const sign = column.header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of columns) other.header.removeAttribute("aria-sort");
  column.header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = column.isText ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  const sorted = [...layers].sort(({ [column.key]: a }, { [column.key]: b }) =>
    a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b));
  for (const layer of sorted) byId("rows").appendChild(layer.row);
}

function buildTable() {
  for (const column of columns) {
    column.header = add(byId("columns"), "th", column.isText ? { class: "text" } : {});
    add(column.header, "button", {}, column.title).onclick = () => sortBy(column);
  }
  for (const layer of layers) {
    layer.row = add(byId("rows"), "tr", { tabindex: 0 });
    layer.row.onfocus = () => select(layer);
    layer.row.onclick = () => byId("layer-name").scrollIntoView({ block: "nearest" });
    for (const { key, show, isText } of columns) {
      const text = layer[key] === null ? "" : show(layer[key], layer);
      const cell = add(layer.row, "td", isText ? { class: "text", title: text } : {}, text);
      if (key === "cause_kind") cell.classList.add("bad");
    }
  }
  sortBy(columns[0]);
}

// --- The page ---

const twoRuns = "only_in_a" in report;
byId("expected-name").textContent = twoRuns ? "first run" : "float";
byId("actual-name").textContent = twoRuns ? "second run" : "quantized";
byId("summary").textContent = [
  counted(layers.length, "layer"), counted(inOrder[0].samples, "sample"),
  twoRuns && `${report.only_in_a.length} only in the first run, ${report.only_in_b.length} only in the second`,
  `worst: ${layers[0].label}`].filter(Boolean).join(" · ");
byId("order").textContent = "signal-to-noise ratio, " + (report.execution_order_known
  ? "in the order of execution" : "by folder name: these dumps do not record the order of execution");
for (const { label, sqnr_db, max_error } of report.results)
  add(byId("results"), "p", sqnr_db < 20 ? { class: "bad" } : {},
      `${label}: ${decibels(sqnr_db)} dB, with a largest error of ${brief(max_error)}`);
if (!report.results.length)
  add(byId("results"), "p", { class: "muted" },
      "These dumps lack the model's results. Those of -quant-ptq with debugger_type=whole_model have them.");
for (const problem of report.problems) add(byId("problems"), "li", {}, problem);
buildTable();
window.onresize = () => { drawDepth(); select(selected); };
window.onresize();
