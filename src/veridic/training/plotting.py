"""The plot of a run's losses."""

from io import BytesIO
from pathlib import Path

from matplotlib.figure import Figure

from veridic.models.native.files import write_whole
from veridic.models.native.settings import Point


def plot(points: list[Point], path: Path) -> None:
    figure, drawn = Figure(figsize=(7, 4), layout="constrained"), BytesIO()
    axes = figure.subplots()
    axes.plot([each.step for each in points[1:]], [each.training for each in points[1:]], label="training")
    axes.plot([each.step for each in points], [each.validation for each in points], ".-", label="validation")
    axes.set(xlabel="step", ylabel="loss")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(drawn, format=path.suffix[1:])
    write_whole(path, drawn.getvalue())
