// The accuracy of classes and of curves, as the report's first section shows it.

const MOST_CLASSES_IN_TABLE = 12;
const MOST_MISTAKES = 20;
const FEWEST_IN_BIN = 20;

// Stated probability against the share that was right, in bins of equal count.
function reliabilityFigure({held_out_labels: samples}) {
  const sorted = [...samples].sort((a, b) => a.probability - b.probability);
  const count = Math.max(1, Math.min(10, Math.floor(sorted.length / FEWEST_IN_BIN)));
  const edge = i => Math.round(i * sorted.length / count);
  const data = Array.from({length: count}, (_, i) => sorted.slice(edge(i), edge(i + 1))).map(bin => {
    const stated = average(bin.map(s => s.probability));
    const chance = Z_95 * Math.sqrt(stated * (1 - stated) / bin.length);
    const right = average(bin.map(s => s.label === s.reference));
    return {x: 100 * stated, y: 100 * right, low: 100 * (stated - chance), high: 100 * (stated + chance)};
  });
  const min = 10 * Math.floor(extent(data.flatMap(point => [point.x, point.y]))[0] / 10 - 0.5);
  return figure({
    title: "Calibration",
    note: "Honest probabilities keep near their bars.",
    datasets: [{...dots(data), pointRadius: 4, clip: false}, guide(points([0, 100], [0, 100]))],
    x: axis("Stated probability of the label (%)", {min: Math.max(min, 0), max: 100}),
    y: axis("Labels that were right (%)", {min: Math.max(min, 0), max: 100}),
    plugins: [errorBars(data, `${BLUE}58`)],
  });
}

// A row per reference class; with few classes, also a column per predicted one.
function confusionTable({classes, held_out_labels: samples}) {
  const counts = classes.map(() => classes.map(() => 0));
  for (const {reference, label} of samples) counts[reference][label] += 1;
  const shown = classes.length <= MOST_CLASSES_IN_TABLE ? classes : [];
  const row = (name, c) => {
    const total = counts[c].reduce((sum, count) => sum + count);
    return [name, ...shown.map((_, label) => format(counts[c][label], 9)), total ? percent(counts[c][c] / total) : "–"];
  };
  return table(["Reference", ...shown.map(name => `as ${name}`), "Right"], classes.map(row), 1);
}

function classAccuracy(target) {
  const counts = target.classes.map((_, c) => target.held_out_labels.filter(s => s.reference === c).length);
  return [
    tileRow([
      [percent(1 - target.held_out_error_rate), "labelled right"],
      [percent(target.held_out_confidence), "mean stated probability"],
      [percent(Math.max(...counts) / target.held_out_labels.length), "in the commonest class"],
      [format(target.classes.length, 9), "classes"],
      [format(target.samples, 9), "samples"],
    ]),
    confusionTable(target),
    figures([reliabilityFigure(target)], 2),
  ];
}

function confidentMistakes({classes, held_out_labels: samples}) {
  const wrong = samples.filter(s => s.label !== s.reference).sort((a, b) => b.probability - a.probability);
  if (wrong.length === 0) return [element("p", "None: every held-out sample got its own label.")];
  const row = s => [s.id, classes[s.reference], classes[s.label], percent(s.probability)];
  return [
    element("p", "The most confident of the held-out mistakes. Check them for wrong labels and swapped samples."),
    table(["Sample", "Reference", "Predicted", "Probability"], wrong.slice(0, MOST_MISTAKES).map(row), 3),
  ];
}

function responseFigure(target, title, datasets, y) {
  const curve = {name: target.name, units: target.units, used: target.grid, logarithmic: IMPEDANCE_NAMES.has(target.name)};
  return figure({title, datasets, x: positionAxis(curve), y});
}

function curveAccuracy(target) {
  const trace = values => points(target.grid, values);
  const ranks = ["Best", "A third of the way down", "Two thirds down", "Worst"];
  const example = (curve, rank) => responseFigure(target, `${ranks[rank]}: sample ${curve.id}`, [
    line(trace(curve.mean), BLUE),
    ...band(trace(curve.lower), trace(curve.upper)),
    {data: trace(curve.reference), pointRadius: 1.25, borderWidth: 0, backgroundColor: GREY},
  ], axis(withUnit(target.name, target.units.values)));
  return [
    tileRow([
      [format(target.held_out_rmse), "RMS error"],
      [percent(target.held_out_coverage), "inside their band"],
      [format(target.latents.length, 9), "scores predicted"],
      [format(target.grid.length, 9), "positions"],
      [format(target.samples, 9), "samples"],
    ]),
    element("p", "Four samples, ranked by their error. Dots are the reference, and the band is the pointwise 95% interval."),
    figures(target.held_out_curves.map(example)),
    figures([responseFigure(target, "Error along the curve", [line(trace(target.held_out_rmse_along), BLUE)], axis("RMS error", {min: 0}))]),
  ];
}
