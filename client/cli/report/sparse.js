// How the curves vary, and which of their points are worth measuring.

const COMPONENT_COLOURS = [BLUE, RED, "#3d9140", "#b07d12"];

function componentsFigure({name, functions}) {
  const curve = curveNamed(name);
  const entry = (_, k) => {
    const label = element("span", `${k + 1}: ${percent(model.components.shares[k])}`);
    label.style.color = COMPONENT_COLOURS[k];
    return label;
  };
  return figure({
    title: titled("Principal components", curve),
    datasets: functions.map((values, k) => line(along(curve, curve.used, values), COMPONENT_COLOURS[k])),
    x: positionAxis(curve),
    y: axis("Eigenfunction"),
    key: element("div.key", functions.map(entry)),
  });
}

function variation() {
  const {curves, smoothed} = model.components;
  const source = smoothed ? " The curves were sparse, so these are smooth estimates." : "";
  return section("How the curves vary",
    element("p", `The leading principal components, each with its share of the variance.${source}`),
    figures(curves.map(componentsFigure)));
}

function suggestions() {
  const describe = ({suggestions: {steps, current_error, complete_error}}) => {
    const row = ({curves, position, expected_error}, i) => {
      const place = `${format(position, 5)} ${axisUnit(curveNamed(curves[0]))}`.trim();
      return [`${i + 1}`, listed(curves.map(name => curveName(curveNamed(name)) || "The curve")), place, format(expected_error)];
    };
    return [
      element("p", `The expected error is ${format(current_error)} with nothing measured, and ${format(complete_error)} with everything.`),
      table(["Step", "Measure", "At", "Expected error so far"], steps.map(row), 2),
    ];
  };
  return section("If you can measure only a few points", perTarget(describe));
}
