"""The geometry of the chart of precision curves. Places are in percent."""

from dataclasses import dataclass

from evaluation.experiments.values import Data
from ordering.weight_chart import Tick


@dataclass(frozen=True)
class Curve:
    name: str
    # Across and down, in a box of 100 by 100.
    points: list[tuple[str, str]]


@dataclass(frozen=True)
class PrecisionChart:
    curves: list[Curve]
    across: list[Tick]
    up: list[Tick]


def precision_chart(result: Data) -> PrecisionChart | None:
    curves = {name: m["precision"] for name, m in result["methods"].items() if m["precision"]}
    if not curves:
        return None
    lengths = list(next(iter(curves.values())))
    across = {n: f"{100 * (i + 0.5) / len(lengths):.2f}" for i, n in enumerate(lengths)}
    highest = max(max(curve.values()) for curve in curves.values())
    top = next(top for top in (0.2, 0.4, 0.6, 0.8, 1.0) if highest <= top)
    return PrecisionChart(
        curves=[
            Curve(name, [(across[n], f"{100 - 100 * p / top:z.2f}") for n, p in curve.items()])
            for name, curve in curves.items()
        ],
        across=[Tick(f"{at}%", n) for n, at in across.items()],
        up=[Tick(f"{100 - 25 * n}%", f"{top * n / 4:.2f}") for n in range(5)],
    )
