// The report of `curvegp coupled`.

const MOST_MAPS = 6;
const METHODS = new Map([
  ["nearest", "The nearest site"],
  ["per-time", "Kriging each time"],
  ["curves", "The other sites' curves"],
  ["coupled", "Those, and the other process here"],
  ["dynamics", "The site's own values and the patterns"],
]);

const [first, second] = data.names;
const level = `${format(100 * data.level, 6)}%`;
const pairedSites = data.paired.map(index => data.sites[index]);

// A network that spans the date line stays in one piece.
function mapPlace({place: [x, y]}) {
  const origin = pairedSites[0].place[0];
  return {x: data.globe ? x - 360 * Math.round((x - origin) / 360) : x, y};
}

// A map, or with fewer than two coordinates the weights along the one, or in the table's order.
function patternFigure({weights, ratio}, k) {
  const reach = extent(weights.map(Math.abs))[1];
  const isMap = data.axes.length >= 2;
  const place = (site, i) => isMap ? mapPlace(site) : {x: site.place[0] ?? data.paired[i] + 1, y: weights[i]};
  const dots = {
    data: pairedSites.map((site, i) => ({...place(site, i), id: `${site.id} (${format(weights[i])})`})),
    pointRadius: weights.length > 300 ? 3 : 6,
    borderColor: GREY,
    backgroundColor: weights.map(weight => shade(DIVERGING, (1 + weight / reach) / 2)),
  };
  return figure({
    title: `Pattern ${k + 1}`,
    note: `Variance ratio ${format(ratio)}.`,
    datasets: [dots],
    x: axis(data.axes[0] ?? "Row"),
    y: axis(data.axes[1] ?? "Weight"),
    key: colourKey(DIVERGING, format(-reach), format(reach)),
  });
}

function patterns() {
  const row = ({ratio, shares}, k) => [`${k + 1}`, ...shares.map(percent), format(ratio)];
  return section("Spatial patterns",
    element("p", `Sites of one colour move together. A pattern's ratio is its variance in ${second} over that in ${first}. ` +
      "Patterns with nearly equal ratios cannot be told apart."),
    table(["Pattern", `Share of ${first}`, `Share of ${second}`, "Variance ratio"], data.patterns.map(row), 1),
    figures(data.patterns.slice(0, MOST_MAPS).map(patternFigure)));
}

function curveFigure({site, name, method, reason, t, mean, lower, upper, seen}) {
  const times = new Set(t);
  const unpredicted = seen.t.filter(time => !times.has(time)).map(x => ({x, y: null}));
  const trace = ys => [...points(t, ys), ...unpredicted].sort((a, b) => a.x - b.x);
  const predicted = trace(mean);
  const isAlone = (point, i) => point.y !== null && [i - 1, i + 1].every(j => (predicted[j]?.y ?? null) === null);
  const lone = new Set(predicted.filter(isAlone).map(point => point.x));
  const bars = t.map((x, i) => ({x, low: lower[i], high: upper[i]})).filter(bar => lone.has(bar.x));
  return figure({
    title: `${data.sites[site].id}: ${name}`,
    note: reason ? `Not to be trusted: ${reason}` : `${METHODS.get(method)}.`,
    datasets: [
      line(predicted, BLUE, {pointRadius: predicted.map(point => lone.has(point.x) ? 2 : 0), backgroundColor: BLUE}),
      ...band(trace(lower), trace(upper)),
      {data: points(seen.t, seen.values), pointRadius: 1.5, borderWidth: 0, backgroundColor: GREY},
    ],
    x: axis("Time"),
    y: axis(name),
    plugins: [errorBars(bars, BLUE)],
  });
}

function curves() {
  if (data.curves.length === 0) return null;
  const cut = data.curve_count > data.curves.length ? ` ${data.curves.length} of ${data.curve_count} curves are shown.` : "";
  return section("Predicted curves",
    element("p", `Each band holds ${level} of new measurements. Grey dots were observed.${cut}`),
    figures(data.curves.map(curveFigure)));
}

function siteErrorFigure(name) {
  const errors = method => data.scores.find(score => score.name === name && score.method === method).site_rmse;
  const dots = points(errors("per-time"), errors("coupled")).map((point, i) => ({...point, id: pairedSites[i].id}));
  const max = 1.05 * extent(dots.flatMap(({x, y}) => [x, y]))[1];
  return figure({
    title: `Error at each site: ${name}`,
    note: "Coupling did better at the sites below the line.",
    datasets: [{data: dots, borderWidth: 0, backgroundColor: `${BLUE}c0`}, guide(points([0, max], [0, max]))],
    x: axis(METHODS.get("per-time"), {min: 0, max}),
    y: axis("Coupled", {min: 0, max}),
  });
}

function validation() {
  if (data.scores.length === 0) return null;
  const row = s => [s.name, METHODS.get(s.method), format(s.rmse), "coverage" in s ? percent(s.coverage) : "–", format(s.width)];
  const how = data.folds === pairedSites.length ? "one at a time" : `in ${data.folds} groups`;
  return section("Accuracy at new sites",
    element("p", `The sites were left out ${how}, and everything was fitted anew without them.`),
    table(["Curve", "Predicted from", "RMS error", `Inside the ${level} band`, "Its width"], data.scores.map(row), 2),
    figures(data.names.map(siteErrorFigure)));
}

show(`${first} and ${second}: coupled processes`,
  element("header", element("p.kicker", "Coupled processes"), element("h1", `${first} and ${second}`),
    element("p", `${data.sites.length} sites, of which ${pairedSites.length} have both curves.`)),
  validation(), curves(), patterns(),
  element("footer", "Made by curvegp. Plots by Chart.js."));
