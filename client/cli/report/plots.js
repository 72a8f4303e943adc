// Elements, numbers and Chart.js plots. Nothing here knows of models.

const BLUE = "#1f6aa8";
const RED = "#c8402f";
const GREY = "#8793a0";
const SEQUENTIAL = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [230, 215, 40]];
const DIVERGING = [[33, 102, 172], [146, 197, 222], [247, 247, 247], [244, 165, 130], [178, 24, 43]];

Chart.defaults.animation = false;
Chart.defaults.color = "#586574";
Chart.defaults.borderColor = "#e9edf1";
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.display = false;
// Sharp in print too.
Chart.defaults.devicePixelRatio = Math.max(2, devicePixelRatio);

// element("p.note", "text", child): strings become text nodes, never markup.
function element(selector, ...children) {
  const [tag, className] = selector.split(".");
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(child => child !== null));
  return node;
}

function format(number, digits = 3) {
  if (!Number.isFinite(number)) return "–";
  const size = Math.abs(number);
  const text = size !== 0 && (size < 1e-4 || size >= 1e9)
    ? Number(number.toPrecision(digits)).toExponential()
    : number.toLocaleString("en", {maximumSignificantDigits: digits});
  return text.replaceAll("-", "−");
}

const percent = share => `${(100 * share).toFixed(1)}%`;
const average = numbers => numbers.reduce((sum, x) => sum + x, 0) / numbers.length;
const extent = numbers =>
  numbers.reduce(([low, high], x) => [Math.min(low, x), Math.max(high, x)], [Infinity, -Infinity]);
const points = (xs, ys) => xs.map((x, i) => ({x, y: ys[i]}));

// The colour at `share`, from 0 to 1, of the way along `palette`.
function shade(palette, share) {
  const place = Math.min(Math.max(share || 0, 0), 1) * (palette.length - 1);
  const stop = Math.min(Math.floor(place), palette.length - 2);
  const mix = (low, i) => Math.round(low + (place - stop) * (palette[stop + 1][i] - low));
  return `rgb(${palette[stop].map(mix)})`;
}

function colourKey(palette, low, high) {
  const bar = element("i");
  bar.style.background = `linear-gradient(to right, ${palette.map(colour => `rgb(${colour})`)})`;
  return element("div.key", element("span", low), bar, element("span", high));
}

function axis(title, options = {}) {
  const ticks = {callback: value => format(value, 6), maxTicksLimit: 8, maxRotation: 0, includeBounds: false};
  const scale = {type: "linear", title: {display: true, text: title}, ticks, ...options};
  if (scale.type === "logarithmic" && scale.max >= 100 * scale.min) {
    const isDecade = tick => Math.abs(Math.log10(tick.value) - Math.round(Math.log10(tick.value))) < 1e-9;
    scale.afterBuildTicks = built => { built.ticks = built.ticks.filter(isDecade); };
    ticks.maxTicksLimit = 12;
    ticks.callback = value => value < 1000 ? format(value) : value.toLocaleString("en", {notation: "compact"}).replace("K", "k");
  }
  return scale;
}

const line = (data, colour, options = {}) => ({
  data, showLine: true, borderColor: colour, borderWidth: 1.75, pointRadius: 0, pointHitRadius: 4, ...options,
});

const guide = data => line(data, GREY, {borderWidth: 1, borderDash: [5, 4], pointHitRadius: 0});

// Two datasets, with the area between them filled.
const band = (lower, upper) => [
  line(lower, BLUE, {borderWidth: 0, pointHitRadius: 0}),
  line(upper, BLUE, {borderWidth: 0, pointHitRadius: 0, fill: "-1", backgroundColor: `${BLUE}26`}),
];

// A plugin that calls paint(context, xPixel, yPixel) below the datasets, within the axes.
function underlay(paint) {
  return {
    id: "underlay",
    beforeDatasetsDraw({ctx, chartArea, scales}) {
      ctx.save();
      ctx.beginPath();
      ctx.rect(chartArea.left, chartArea.top, chartArea.width, chartArea.height);
      ctx.clip();
      paint(ctx, x => scales.x.getPixelForValue(x), y => scales.y.getPixelForValue(y));
      ctx.restore();
    },
  };
}

// Vertical bars from each point's `low` to its `high`.
const errorBars = (data, colour) => underlay((context, xPixel, yPixel) => {
  context.strokeStyle = colour;
  for (const {x, low, high} of data) {
    context.beginPath();
    context.moveTo(xPixel(x), yPixel(low));
    context.lineTo(xPixel(x), yPixel(high));
    context.stroke();
  }
});

// A cell of colourAt(i, j) around each (xs[i], ys[j]).
const heatMap = (xs, ys, colourAt) => underlay((context, xPixel, yPixel) => {
  const edges = centres => [centres[0], ...centres.map((c, i) => (c + (centres[i + 1] ?? c)) / 2)].map(Math.round);
  const [across, up] = [edges(xs.map(xPixel)), edges(ys.map(yPixel))];
  xs.forEach((_, i) => ys.forEach((_, j) => {
    context.fillStyle = colourAt(i, j);
    context.fillRect(across[i], up[j], across[i + 1] - across[i], up[j + 1] - up[j]);
  }));
});

// Fits the axes to the data with a unit as long on both, as a Nyquist plot needs.
function equaliseScales(chart) {
  const data = chart.data.datasets.flatMap(dataset => dataset.data);
  const axes = [["x", chart.chartArea.width], ["y", chart.chartArea.height]].map(([id, pixels]) => {
    const [low, high] = extent(data.map(point => point[id]));
    return {id, pixels, middle: (low + high) / 2, span: high - low};
  });
  const unitsPerPixel = 1.08 * Math.max(...axes.map(({span, pixels}) => span / pixels));
  for (const {id, pixels, middle} of axes) {
    const half = unitsPerPixel * pixels / 2;
    Object.assign(chart.options.scales[id], {min: middle - half, max: middle + half});
  }
  chart.update();
}

// Chart.js measures its canvas, so plots wait here until the page is laid out.
const pendingPlots = [];

function figure({title, note, datasets, x, y, plugins = [], key = null, finish = () => {}}) {
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", title);
  const label = ({raw}) => `${raw.id === undefined ? "" : `${raw.id}: `}${format(raw.x, 5)}; ${format(raw.y, 5)}`;
  const options = {
    maintainAspectRatio: false,
    scales: {x, y},
    plugins: {tooltip: {displayColors: false, callbacks: {label}}},
  };
  pendingPlots.push(() => finish(new Chart(canvas, {type: "scatter", data: {datasets}, options, plugins})));
  const caption = element("figcaption", element("b", title), note ? element("span", note) : null);
  return element("figure", caption, element("div.plot", canvas), key);
}

function figures(list, columns = list.length === 4 ? 2 : Math.min(list.length, 3)) {
  const grid = element("div.figures", list);
  grid.style.setProperty("--columns", columns);
  return grid;
}

// The first `textColumns` columns hold text, and the others numbers.
function table(headings, rows, textColumns) {
  const row = (tag, cells) =>
    element("tr", cells.map((cell, i) => element(i < textColumns ? tag : `${tag}.number`, cell)));
  return element("table", element("thead", row("th", headings)), element("tbody", rows.map(cells => row("td", cells))));
}

const section = (title, ...content) => element("section", element("h2", title), ...content);

// What the page is drawn from.
const data = JSON.parse(document.getElementById("data").textContent);

function show(title, ...parts) {
  document.title = title;
  document.querySelector("main").replaceChildren(element("article", ...parts));
  pendingPlots.forEach(draw => draw());
}
