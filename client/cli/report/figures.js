// The figures of the report, each from one part of the model.

const MOST_POINTS = 1500;
const Z_95 = 1.96;
const UNIT_SYMBOLS = new Map([["ohm", "Ω"], ["mohm", "mΩ"], ["1/cm", "cm⁻¹"], ["um", "µm"]]);
const AXIS_NAMES = new Map([["nm", "Wavelength"], ["um", "Wavelength"], ["1/cm", "Wavenumber"], ["Hz", "Frequency"]]);
const IMPEDANCE_NAMES = new Map([["re", "Re Z"], ["im", "Im Z"]]);

const withUnit = (name, unit) => unit ? `${name} (${UNIT_SYMBOLS.get(unit) ?? unit})` : name;
const curveName = curve => IMPEDANCE_NAMES.get(curve.name) ?? curve.name;
const titled = (title, curve) => curve?.name ? `${title}: ${curveName(curve)}` : title;
const axisUnit = curve => curve.units.axis || (IMPEDANCE_NAMES.has(curve.name) ? "Hz" : "");

function positionAxis(curve, positions = curve.used) {
  const [min, max] = extent(positions);
  const title = withUnit(AXIS_NAMES.get(axisUnit(curve)) ?? "Position", axisUnit(curve));
  return axis(title, {type: curve.logarithmic ? "logarithmic" : "linear", min, max});
}

// Points along a curve's axis, with a break wherever a range was excluded.
function along(curve, xs, ys) {
  const scale = curve.logarithmic ? Math.log : x => x;
  const step = i => scale(xs[i]) - scale(xs[i - 1]);
  const isGap = i => step(i) > 4 * step(i - 1) && step(i) > 4 * step(i + 1);
  return points(xs, ys).flatMap((point, i) => isGap(i) ? [{x: point.x, y: null}, point] : [point]);
}

// Every suspect sample, and an even share of the others.
function shownSamples(target) {
  const stride = Math.ceil(target.held_out.length / MOST_POINTS);
  return target.held_out.filter((sample, i) => sample.suspect || i % stride === 0);
}

const dots = data => ({
  data,
  pointRadius: data.length > 400 ? 1.75 : 2.75,
  borderWidth: 0,
  backgroundColor: data.map(point => point.suspect ? RED : `${BLUE}c0`),
});

function predictedFigure(target) {
  const data = shownSamples(target).map(s => ({...s, x: s.reference, y: s.mean, low: s.lower, high: s.upper}));
  const ends = extent(data.flatMap(point => [point.x, point.y]));
  const margin = (ends[1] - ends[0]) / 16;
  const [min, max] = [ends[0] - margin, ends[1] + margin];
  return figure({
    title: "Predicted against reference",
    note: "Bars are 95% intervals.",
    datasets: [dots(data), guide(points(ends, ends))],
    x: axis(`Reference ${target.name}`, {min, max}),
    y: axis(`Predicted ${target.name}`, {min, max}),
    plugins: [errorBars(data, `${BLUE}58`)],
  });
}

function residualFigure(target) {
  const data = shownSamples(target).map(s => ({...s, x: s.mean, y: s.reference - s.mean}));
  const reach = extent(data.map(point => Math.abs(point.y)))[1];
  return figure({
    title: "Residuals",
    note: "They should scatter about zero, with no trend.",
    datasets: [dots(data), guide(points(extent(data.map(point => point.x)), [0, 0]))],
    x: axis(`Predicted ${target.name}`),
    y: axis("Reference − predicted", {suggestedMin: -reach, suggestedMax: reach}),
  });
}

function calibrationFigure({held_out: samples}) {
  const levels = Array.from({length: 51}, (_, i) => 2 * i);
  const held = level => 100 * average(samples.map(s => Math.abs(200 * s.quantile - 100) <= level));
  const chance = sign => levels.map(level => level + sign * Z_95 * Math.sqrt(level * (100 - level) / samples.length));
  return figure({
    title: "Calibration",
    note: "Honest intervals keep near the shaded band.",
    datasets: [
      line(points(levels, levels.map(held)), BLUE),
      guide(points([0, 100], [0, 100])),
      ...band(points(levels, chance(-1)), points(levels, chance(1))),
    ],
    x: axis("Stated level of the interval (%)", {min: 0, max: 100}),
    y: axis("References inside it (%)", {min: 0, max: 100}),
  });
}

// One line per example curve. They come in order of the first target.
const exampleLines = (lines, options) =>
  lines.map((data, i) => line(data, shade(SEQUENTIAL, i / (lines.length - 1)), {borderWidth: 1.25, ...options}));
const exampleKey = target => target.kind === "class"
  ? colourKey(SEQUENTIAL, target.classes[0], target.classes.at(-1))
  : colourKey(SEQUENTIAL, `low ${target.name}`, "high");

function curveFigure(curve, target) {
  return figure({
    title: curveName(curve) || "Training curves",
    datasets: exampleLines(curve.examples.map(values => along(curve, curve.used, values))),
    x: positionAxis(curve),
    y: axis(curve.name ? withUnit(curveName(curve), curve.units.values) : curve.units.values || "Value"),
    key: exampleKey(target),
  });
}

function nyquistFigure(real, imaginary, target) {
  const indexAt = new Map(imaginary.used.map((hertz, i) => [hertz, i]));
  const sweep = (values, example) => real.used.flatMap((hertz, i) =>
    indexAt.has(hertz) ? [{id: `${format(hertz)} Hz`, x: values[i], y: -imaginary.examples[example][indexAt.get(hertz)]}] : []);
  return figure({
    title: "Nyquist plot",
    datasets: exampleLines(real.examples.map(sweep)),
    x: axis(withUnit("Re Z", real.units.values)),
    y: axis(withUnit("−Im Z", imaginary.units.values)),
    key: exampleKey(target),
    finish: equaliseScales,
  });
}

// The positions of the largest effects, no two of them close together.
function strongestPositions({x, mean}) {
  const order = x.map((_, i) => i).sort((a, b) => Math.abs(mean[b]) - Math.abs(mean[a]));
  const chosen = [];
  for (const i of order) {
    if (chosen.length === 3 || Math.abs(mean[i]) <= Math.abs(mean[order[0]]) / 2) break;
    if (chosen.every(j => Math.abs(i - j) > x.length / 10)) chosen.push(i);
  }
  return chosen.map(i => x[i]);
}

function sensitivityFigure(profile, curve, target, largest) {
  const shares = profile.mean.map(effect => 100 * effect / (largest || 1));
  const unit = UNIT_SYMBOLS.get(axisUnit(curve)) ?? axisUnit(curve);
  const strongest = strongestPositions(profile).map(x => `${format(x, 4)} ${unit}`.trim());
  return figure({
    title: titled(`Effect on ${target.name}`, curve),
    note: strongest.length ? `Strongest near ${strongest.join("; ")}.` : "No effect.",
    datasets: [line(along(curve, profile.x, shares), BLUE, {fill: "origin", backgroundColor: `${BLUE}26`})],
    x: positionAxis(curve),
    y: axis("Share of the largest effect (%)", {min: 0, max: 100}),
  });
}

function profileFigure(profile, curve, quantity, reach = []) {
  const {kind, x, mean, stddev, component} = profile;
  const trace = sign => {
    const ys = mean.map((y, i) => y + sign * Z_95 * stddev[i]);
    return kind === "coefficient" ? along(curve, x, ys) : points(x, ys);
  };
  const [min, max] = extent(x);
  const effect = axis(`Effect on ${quantity}`, {suggestedMin: reach[0], suggestedMax: reach[1]});
  const labels = {
    coefficient: () => ({title: titled("Weight β(t)", curve), x: positionAxis(curve), y: axis("β(t)")}),
    link: () => ({title: titled("Link", curve), x: axis("Index ∫ β(t) x(t) dt", {min, max}), y: effect}),
    component: () => ({title: titled(`Component ${component}`, curve), x: axis("Score", {min, max}), y: effect}),
  };
  return figure({...labels[kind](), datasets: [line(trace(0), BLUE), ...band(trace(-1), trace(1))]});
}

function surfaceFigures(surface, curve) {
  const [min, max] = extent(surface.x);
  const map = (title, values, palette, [low, high]) => figure({
    title: titled(title, curve),
    datasets: [],
    x: positionAxis(curve, surface.t),
    y: axis("Preprocessed value x", {min, max}),
    plugins: [heatMap(surface.t, surface.x, (t, x) => shade(palette, (values[x * surface.t.length + t] - low) / (high - low)))],
    key: colourKey(palette, format(low), format(high)),
  });
  const reach = extent(surface.mean.map(Math.abs))[1];
  return [
    map("Surface f(x, t)", surface.mean, DIVERGING, [-reach, reach]),
    map("Its standard deviation", surface.stddev, SEQUENTIAL, extent(surface.stddev)),
  ];
}
