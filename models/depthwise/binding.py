"""Which call of the ASL is which question to the Python model."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from ..alignment.binding import alignment_of
from . import model


def _launch(record: Any) -> model.Launch:
    tiling, output = model.Tiling(**vars(record.tiling)), model.Point(**vars(record.output))
    return model.Launch(tiling, record.lanes, record.width, output)


def _work(record: Any) -> model.Work:
    return model.Work(**{**vars(record), "cube": model.Point(**vars(record.cube))})


def _on_axis(question: Callable[[int, int], Any]) -> Callable[..., Any]:
    return lambda _, extent, tile: question(extent, tile) if tile else NotImplemented


def _point(question: Callable[[model.Launch, model.Work], model.Point]) -> Callable[..., Any]:
    return lambda _, launch, work: SimpleNamespace(
        **question(_launch(launch), _work(work))._asdict()
    )


def _test(question: Callable[[model.Launch, model.Work], bool]) -> Callable[..., Any]:
    def call(_: Any, record: Any, work: Any) -> Any:
        launch = _launch(record)
        return question(launch, _work(work)) if launch.tile.channel else NotImplemented

    return call


CALLS: dict[str, Callable[..., Any]] = {
    "DepthwiseDefault": lambda _: SimpleNamespace(**vars(model.Tiling())),
    "DepthwiseForProblem": lambda _, *problem: SimpleNamespace(**vars(model.for_problem(*problem))),
    "DepthwiseServedWidth": lambda _, lines, *buffers: model.served_width(
        lines, map(alignment_of, buffers)
    ),
    "DepthwiseChannelTile": lambda _, launch: _launch(launch).tile.channel,
    "DepthwiseCubes": _on_axis(model.cubes),
    "DepthwiseIsGuarded": _on_axis(model.is_guarded),
    "DepthwiseIsLaunched": _test(model.Launch.is_launched),
    "DepthwiseLineStart": _point(model.Launch.line_start),
    "DepthwiseElement": _point(model.Launch.element),
    "DepthwisePassesGuards": _test(model.Launch.passes_guards),
}
