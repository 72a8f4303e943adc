// The report's sections, in the order of a reader's questions.

const MOST_COMPONENTS = 6;
const MOST_SUSPECTS = 50;
const FAMILIES = new Map([
  ["ind", {name: "GP-IND", about: "The curve is weighted by β(t) and summed to an index, which the link turns into the prediction. Bands are 95% intervals."}],
  ["fam", {name: "GP-FAM", about: "The prediction is a sum of smooth functions of the curve's principal components. The strongest are shown, with 95% bands."}],
  ["fgam", {name: "GP-FGAM", about: "Each position t contributes according to the curve's value x there: red raises the prediction and blue lowers it."}],
]);

const model = data;
const curveNamed = name => model.curves.find(curve => curve.name === name);
const familyName = family => FAMILIES.get(family)?.name ?? family;
const listed = names => new Intl.ListFormat("en").format(names);
// What `describe` makes of each target, under its name if there are several.
const perTarget = describe => model.targets.flatMap(target =>
  [model.targets.length > 1 ? element("h3", target.name) : null, ...describe(target)]);

function heading() {
  const impedance = curveNamed("re") && curveNamed("im");
  const inputs = model.curves.filter(curve => !(impedance && curve.name === "im")).map(curve => {
    const [low, high] = extent(curve.used).map(x => format(x, 5));
    const name = impedance && curve.name === "re" ? "impedance" : curve.name || "a curve";
    return `${name} (${`${curve.used.length} points, ${low} to ${high} ${axisUnit(curve)}`.trim()})`;
  });
  const summary = `Predicts ${listed(model.targets.map(t => t.name))} from ${listed([...inputs, ...model.covariates])}.`;
  return element("header", element("p.kicker", "Model report"), element("h1", model.name), element("p", summary));
}

const tileRow = entries =>
  element("div.tiles", entries.map(([value, label]) => element("div", element("b", value), element("span", label))));

function tiles({held_out: samples, held_out_rmse: rmse, held_out_coverage: coverage, samples: count}) {
  const centre = average(samples.map(s => s.reference));
  const variance = average(samples.map(s => (s.reference - centre) ** 2));
  const fit = 1 - rmse ** 2 / variance;
  return tileRow([
    [format(rmse), "RMS error"],
    [format(fit, fit > 0.999 ? 5 : 3), "R²"],
    [format(average(samples.map(s => s.mean - s.reference)), 2), "bias"],
    [`±${format(average(samples.map(s => s.upper - s.lower)) / 2)}`, "average 95% interval"],
    [percent(coverage), "inside their interval"],
    [format(count, 9), "samples"],
  ]);
}

// One mistyped reference value can make up most of the error.
function errorWithoutSuspects({held_out: samples}) {
  const trusted = samples.filter(sample => !sample.suspect);
  const count = samples.length - trusted.length;
  if (count === 0) return null;
  const rmse = Math.sqrt(average(trusted.map(s => (s.reference - s.mean) ** 2)));
  return element("p", `Without the ${count === 1 ? "suspect sample" : `${count} suspect samples`}, shown in red, the RMS error is ${format(rmse)}.`);
}

function accuracy() {
  const numberAccuracy = target => [
    tiles(target),
    errorWithoutSuspects(target),
    figures([predictedFigure(target), residualFigure(target), calibrationFigure(target)]),
    target.held_out.length > MOST_POINTS
      ? element("p", `The first two plots show ${format(shownSamples(target).length, 9)} of the samples.`)
      : null,
  ];
  return section("Accuracy",
    element("p", "Each training sample is predicted with itself, or its whole group, held out."),
    perTarget(target => ({number: numberAccuracy, class: classAccuracy, curve: curveAccuracy})[target.kind](target)));
}

function curves() {
  const [target] = model.targets;
  const [real, imaginary] = [curveNamed("re"), curveNamed("im")];
  const nyquist = real && imaginary ? [nyquistFigure(real, imaginary, target)] : [];
  return section("The curves",
    element("p", `${model.curves[0].examples.length} training samples that span the range of ${target.name}.`),
    figures([...nyquist, ...model.curves.map(curve => curveFigure(curve, target))]));
}

function importance() {
  const describe = target => {
    const largest = extent(target.sensitivities.flatMap(profile => profile.mean))[1];
    return [figures(target.sensitivities.map(p => sensitivityFigure(p, curveNamed(p.curve), target, largest)))];
  };
  return section("Which parts of the curve matter",
    element("p", "How strongly the prediction responds to a change at one position, allowing for how much the curves vary there."),
    perTarget(describe));
}

function memberFigures(member, target) {
  const quantity = member.latent || (target.transform === "none" ? target.name : `${target.transform}(${target.name})`);
  const range = profile => extent(profile.mean).reduce((low, high) => high - low);
  const components = member.profiles.filter(profile => profile.kind === "component");
  const strongest = [...components].sort((a, b) => range(b) - range(a)).slice(0, MOST_COMPONENTS);
  // Components share one scale, so that their sizes can be compared.
  const reach = extent(strongest.flatMap(profile => profile.mean));
  const draw = profile => profileFigure(profile, curveNamed(profile.curve), quantity, profile.kind === "component" ? reach : []);
  return [
    ...member.profiles.filter(profile => profile.kind !== "component" || strongest.includes(profile)).map(draw),
    ...member.surfaces.flatMap(surface => surfaceFigures(surface, curveNamed(surface.curve))),
  ];
}

function members() {
  const describe = target => target.members.flatMap(member => {
    const drawn = memberFigures(member, target);
    const share = `Preprocessing: ${member.preprocessing}. Weight in the average: ${percent(member.weight)}.`;
    return drawn.length === 0 ? [] : [
      element("h3", `${familyName(member.family)} for ${target.name}${member.latent && `: ${member.latent}`}`),
      element("p", `${FAMILIES.get(member.family)?.about ?? ""} ${share}`),
      figures(drawn, member.surfaces.length ? 2 : undefined),
    ];
  });
  const content = model.targets.flatMap(describe);
  return content.length === 0 ? null : section("What the model has learned", content);
}

function suspects() {
  const surprise = sample => Math.abs(sample.reference - sample.mean) / sample.stddev;
  const describe = target => {
    if (target.kind === "class") return confidentMistakes(target);
    if (target.kind === "curve") return [element("p", "The worst predicted curve is shown under Accuracy.")];
    const found = target.held_out.filter(sample => sample.suspect).sort((a, b) => surprise(b) - surprise(a));
    if (found.length === 0) return [element("p", "None: every reference value is believable beside its prediction.")];
    const row = s => [s.id, format(s.reference, 6), format(s.mean, 4), `${format(s.lower, 4)} to ${format(s.upper, 4)}`, format(surprise(s), 2)];
    const cut = found.length > MOST_SUSPECTS ? ` The worst ${MOST_SUSPECTS} of ${found.length} are listed.` : "";
    return [
      element("p", "These reference values, red in the plots, are too far from their predictions to be believed, " +
        `and were given little weight. Check them for mistyped values and swapped samples.${cut}`),
      table(["Sample", "Reference", "Predicted", "95% interval", "Standard deviations apart"], found.slice(0, MOST_SUSPECTS).map(row), 1),
    ];
  };
  return section("Suspect samples", perTarget(describe));
}

function method() {
  const summary = family => FAMILIES.has(family) ? model.families[family] : `${family}: ${model.families[family]}`;
  const describe = ({method, transform, candidates, latents}) => {
    const kept = candidates.filter(candidate => candidate.weight > 0);
    const part = latents.length > 0 ? ["Predicts"] : [];
    const row = c => [...part.map(() => latents[c.latent]), summary(c.family), c.preprocessing, percent(c.weight), format(c.held_out_rmse)];
    const scale = transform === "none" ? "" : ` The target is modelled on the ${transform} scale.`;
    return [
      element("p", `${method}${scale} Candidates kept: ${kept.length} of ${candidates.length}.`),
      table([...part, "Gaussian-process family", "Preprocessing", "Weight", "Held-out error alone"], kept.map(row), 2 + part.length),
    ];
  };
  return section("How the model was chosen", perTarget(describe));
}

show(`${model.name}: model report`,
  heading(), accuracy(), curves(), variation(), importance(), members(), suspects(), suggestions(), method(),
  element("footer", `Model ${model.fingerprint}, trained by curvegp ${model.software_version}. Plots by Chart.js.`));
