import re
import runpy
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from support import ROOT

EXAMPLES = ROOT / "examples/python"


@pytest.fixture(autouse=True)
def _as_a_user_runs_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setattr("sys.argv", ["example"])


def test_hello_draws_a_file_in_ten_lines():
    runpy.run_path(str(EXAMPLES / "hello.py"))

    assert len((EXAMPLES / "hello.py").read_text().splitlines()) <= 10
    red, green, blue = np.asarray(Image.open("hello.png"), int)[..., :3].T
    assert np.count_nonzero((red > blue + 60) & (green > blue + 30)) > 2000  # The gold.


def test_the_manual_shows_the_examples_as_they_are():
    listings = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)

    assert listings == [(EXAMPLES / name).read_text() for name in ("hello.py", "sensors.py")]


def test_the_sensors_example_finds_the_floor():
    results = runpy.run_path(str(EXAMPLES / "sensors.py"))

    assert len(results["floor"]) > 1000
    assert np.abs(results["floor"][:, 2]).max() < 0.01


def test_a_dask_cluster_makes_the_same_dataset_as_one_process(tmp_path, monkeypatch):
    import dataset
    import dataset_dask

    monkeypatch.setattr(dataset, "SAMPLES", 3)
    dataset.main()
    alone = (tmp_path / "dataset").rename("alone")
    spread, renderers_made = dataset_dask.spread, []

    def spread_and_count(client, folder):
        spread(client, folder)
        counts = client.run(lambda: sys.modules["dataset"].studio.cache_info().misses)
        renderers_made.extend(counts.values())

    monkeypatch.setattr(dataset_dask, "spread", spread_and_count)
    dataset_dask.main()

    assert sorted(renderers_made) in ([1, 1], [0, 1])
    names = sorted(path.name for path in alone.iterdir())
    assert len(names) == 2 * 3
    for name in names:
        assert (tmp_path / "dataset" / name).read_bytes() == (alone / name).read_bytes()
    first, second = np.load(alone / "0000.npz"), np.load(alone / "0001.npz")
    assert first["color"].shape == (64, 128, 128, 4)
    assert (first["color"] != second["color"]).mean() > 0.1
    assert_array_equal(np.unique(first["labels"]), (0, dataset.FLOOR, dataset.BOX, dataset.BALL))
    assert_array_equal(np.isinf(first["depth"]), first["labels"] == 0)
    speed = np.linalg.norm(first["flow"], axis=-1, keepdims=True)
    assert speed[first["labels"] == dataset.FLOOR].max() < 0.01
    assert np.median(speed[first["labels"] == dataset.BALL]) > 1
