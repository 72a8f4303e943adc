"""curvegp report, opened in a real browser."""

import csv
import html
import io
import json
import re

import pytest

from tests import programs

# Runs after the page's own scripts, and leaves what it saw in the document.
PROBE = """<script>
const coloured = canvas => {
  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return pixels.some((red, i) => i % 4 == 0 && Math.abs(red - pixels[i + 2]) > 60);
};
const texts = selector => [...document.querySelectorAll(selector)].map(node => node.textContent);
const canvases = [...document.querySelectorAll("canvas")];
document.body.dataset.seen = JSON.stringify({
  plots: canvases.filter(coloured).map(canvas => canvas.ariaLabel),
  blank: canvases.filter(canvas => !coloured(canvas)).map(canvas => canvas.ariaLabel),
  points: Chart.getChart(canvases[0]).data.datasets[0].data.map(p => [p.id, p.x, p.y]),
  tiles: texts(".tiles b"),
  cells: texts("td"),
  text: document.querySelector("main").innerText,
  foreign: texts("img, [src], [href]").length + performance.getEntriesByType("resource").length,
});
</script>"""


@pytest.fixture
def browse(tool, tmp_path):
    """browse(page) gives what a browser saw there."""
    chromium = tool("chromium")

    def seen(page):
        page.write_text(page.read_text() + PROBE)
        outcome = programs.run(
            *(chromium, "--headless", "--no-sandbox", "--disable-gpu", "--enable-logging=stderr"),
            *("--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}"),
            *("--dump-dom", page.as_uri()),
        )
        assert not re.findall(r"CONSOLE.*(?:Uncaught|Content Security).*", outcome.stderr)
        result = json.loads(html.unescape(re.search('data-seen="([^"]*)"', outcome.stdout)[1]))
        assert result["blank"] == []
        assert result["foreign"] == 0
        assert not re.search(r"undefined|NaN|null|\[object", result["text"])
        return result

    return seen


@pytest.fixture
def report(curvegp, browse, tmp_path):
    """report(table, *flags) trains, and browses the model's report."""

    def seen(table, *flags):
        model, page = tmp_path / "model.cgp", tmp_path / "report.html"
        curvegp("train", "-", *flags, "-o", model, stdin=table)
        curvegp("report", model, "-o", page)
        return browse(page)

    return seen


@pytest.mark.parametrize(
    ("family", "plots"),
    [
        ("ind", ["Weight β(t): Re Z", "Link"]),
        ("fam", ["Component 1"]),
        ("fgam", ["Surface f(x, t): Im Z", "Its standard deviation"]),
    ],
)
def test_each_family_is_drawn(curvegp, report, family, plots):
    table = curvegp("simulate", "battery", "--samples", 60).stdout
    drawn = report(table, "--target", "soh", "--model", family)["plots"]
    for title in ["Predicted", "Residuals", "Calibration", "Nyquist", "Effect on soh", *plots]:
        assert any(plot.startswith(title) for plot in drawn), title


def test_components_and_the_points_to_measure_are_shown(curvegp, report, tmp_path):
    table = curvegp("simulate", "battery", "--samples", 60).stdout
    seen = report(table, "--target", "soh", "--model", "scores")
    assert "Principal components: Im Z" in seen["plots"]
    best = float(curvegp("suggest", tmp_path / "model.cgp").rows()[0]["position"])
    place = seen["cells"][seen["cells"].index("Re Z and Im Z") + 1]
    assert float(place.removesuffix(" Hz").replace(",", "")) == pytest.approx(best, rel=1e-4)


def test_figures_match_the_points_and_hostile_names_stay_text(curvegp, report):
    name = '</script><img src=x onerror="alert(1)"><!--'
    rows = curvegp("simulate", "nir", "--samples", 80).rows()
    rows[7].update(id=name, fat=float(rows[7]["fat"]) + 40)
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow([name if column == "fat" else column for column in rows[0]])
    writer.writerows(row.values() for row in rows)

    seen = report(table.getvalue(), "--target", name)

    assert f"Predicts {name} from" in seen["text"]
    assert seen["cells"][0] == name, "the mistyped sample heads the suspects"
    assert "Without the" in seen["text"]
    references = {id_: reference for id_, reference, _ in seen["points"]}
    assert references == {row["id"]: float(row["fat"]) for row in rows}
    squares = [(reference - mean) ** 2 for _, reference, mean in seen["points"]]
    assert float(seen["tiles"][0]) == pytest.approx((sum(squares) / 80) ** 0.5, rel=0.01)


def test_coupled_processes_are_drawn(curvegp, browse, tmp_path):
    name = "</script><img src=x><!--"
    table = curvegp("simulate", "weather", "--samples", 12).stdout.replace("\n1,", f"\n{name},")
    page = tmp_path / "page.html"
    command = ("coupled", "-", "--report", page)
    curvegp(*command, "--forecast", 9, stdin=table)
    assert {f"{name}: temp", "Pattern 1"} <= set(browse(page)["plots"])

    where = ("--longitude", "longitude", "--latitude", "latitude")
    scores = curvegp(*command, *where, "--validate", stdin=table).rows()
    seen = browse(page)
    assert {"Error at each site: humidity", "Pattern 1"} <= set(seen["plots"])
    assert float(seen["cells"][2]) == pytest.approx(float(scores[0]["rmse"]), rel=0.01)


def test_the_page_never_replaces_a_model(curvegp, tmp_path):
    model = tmp_path / "fat.cgp"
    model.write_text("a model")
    assert "fat.html" in curvegp("report", model, "-o", model, code=1).stderr
    assert model.read_text() == "a model"


def test_a_classifier_shows_its_mistakes_and_its_labels_as_text(curvegp, report):
    labels = ["<img src=x onerror=alert(1)>", "</script>"]
    header, *rows = csv.reader(io.StringIO(curvegp("simulate", "nir", "--samples", 60).stdout))
    for i, row in enumerate(rows):
        row[1] = labels[(float(row[1]) > 18) != (i == 7)]
    table = "\n".join(map(",".join, [header, *rows]))
    seen = report(table, "--target", "fat", "--classify", "--model", "fam", "--preprocess", "snv")
    assert {"Calibration", "Effect on fat"} <= set(seen["plots"])
    assert seen["tiles"][-2:] == ["2", "60"]
    assert {*labels, rows[7][0]} <= set(seen["cells"])


def test_a_curve_shows_held_out_examples_with_their_bands(curvegp, report):
    table = curvegp("simulate", "battery", "--samples", 40).stdout
    seen = report(table, "--target-curve", "im", "--model", "scores", "--preprocess", "raw")
    assert [plot.split(":")[0] for plot in seen["plots"]][3:5] == ["Worst", "Error along the curve"]
    assert "score 1" in seen["cells"]
