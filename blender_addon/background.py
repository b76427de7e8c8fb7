"""Runs an operator's job behind a progress bar when it is clicked, and to the end when it is scripted."""

import time
from collections.abc import Callable
from typing import Any, Protocol

import bpy

import mazesmith as ms

from .messages import describe_error


class Job(Protocol):
    @property
    def progress(self) -> float: ...
    @property
    def done(self) -> bool: ...
    def cancel(self) -> None: ...
    def result(self) -> tuple[Any, ...]: ...


class Sequence:
    """Jobs that are started one after another, as a job whose result is all of theirs."""

    def __init__(self, starts: list[Callable[[], Job]]) -> None:
        self.starts, self.results = starts, list[tuple[Any, ...]]()
        self.current: Job | None = starts[0]()
        self.error: Exception | None = None

    def _advance(self, job: Job) -> None:
        try:
            self.current = None
            self.results.append(job.result())
            self.current = self.starts[len(self.results)]() if len(self.results) < len(self.starts) else None
        except (ms.Error, OSError) as error:
            self.error = error

    @property
    def progress(self) -> float:
        return (len(self.results) + (self.current.progress if self.current else 0)) / len(self.starts)

    @property
    def done(self) -> bool:
        deadline = time.monotonic() + 0.04
        while self.current and time.monotonic() < deadline:
            if self.current.done:
                self._advance(self.current)
            time.sleep(0.0002)
        return self.current is None

    def cancel(self) -> None:
        if self.current:
            self.current.cancel()

    def result(self) -> tuple[Any, ...]:
        while self.current:
            self._advance(self.current)
        if self.error:
            raise self.error
        return tuple(self.results)


class Call:
    """Work that is done at once, as a job."""

    progress, done = 1.0, True

    def __init__(self, work: Callable[[], object]) -> None:
        work()

    def cancel(self) -> None:
        """It is over already."""

    def result(self) -> tuple[Any, ...]:
        return ()


# A job, and what puts its result into the scene.
Work = tuple[Job, Callable[..., None]]

# A job that ends this soon shows no progress bar.
PATIENCE = 0.15
NAVIGATION = ("MOUSEMOVE", "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "NDOF")

running: list[Job] = []


def cancel_all() -> None:
    while running:
        running.pop().cancel()


def allows(operator: Any, obstacle: str) -> bool:
    """The answer to a poll. An obstacle is shown as the reason why the button is grey."""
    if obstacle:
        operator.poll_message_set(obstacle)
    return not obstacle and not running


def in_object_mode(operator: Any, context: Any) -> bool:
    return allows(operator, "" if context.mode == "OBJECT" else "Go to Object Mode first")


def attempt(operator: Any, action: Callable[[], set[str] | None]) -> set[str]:
    """Reports what the user can cause as a message."""
    try:
        return action() or {"FINISHED"}
    except (ms.Error, OSError) as error:
        operator.report({"ERROR"}, describe_error(error))
        return {"CANCELLED"}


def call(operator: Any, other: Any, **given: Any) -> set[str]:
    """Starts another operator as if it were clicked, and passes on its error."""
    try:
        # One that goes on running makes its own undo step.
        return {"FINISHED"} if other("INVOKE_DEFAULT", True, **given) == {"FINISHED"} else {"CANCELLED"}
    except RuntimeError as error:
        operator.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"CANCELLED"}


class SimpleOperator(bpy.types.Operator):
    """Does all of its work at once, in a method `act(context)`."""

    bl_options = {"REGISTER", "UNDO"}
    act: Callable[[Any], None]

    def execute(self, context: Any) -> Any:
        return attempt(self, lambda: self.act(context))


class JobOperator(bpy.types.Operator):
    """The scene changes only after the job has succeeded, so cancelling has nothing to undo."""

    bl_options = {"REGISTER", "UNDO"}

    # Each operator has a method that starts its job or raises `ms.Error`: `start(context, clicked=)`.
    start: Callable[..., Work]
    doing = "Building the maze"
    _timer: Any = None

    def execute(self, context: Any) -> Any:
        return attempt(self, lambda: self._finish(context, self.start(context, clicked=False)))

    def invoke(self, context: Any, event: Any) -> Any:
        return attempt(self, lambda: self._watch(context, self.start(context, clicked=True)))

    def modal(self, context: Any, event: Any) -> Any:
        job = self._work[0]
        if event.type == "ESC" or job not in running:
            self.cancel(context)
            self.report({"INFO"}, "Cancelled")
            return {"CANCELLED"}
        if job.done:
            self.cancel(context)
            return attempt(self, lambda: self._finish(context, self._work))
        context.workspace.status_text_set(f"{self.doing}: {job.progress:.0%}. Press Esc to cancel")
        _redraw(context)
        # Looking around is safe. Anything else could change what the job is for.
        return {"PASS_THROUGH"} if event.type.startswith(NAVIGATION) else {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        """Blender calls this too, when a file is loaded, or the window or a dialog closes."""
        cancel_all()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)
        _redraw(context)

    def _finish(self, context: Any, work: Work) -> set[str]:
        job, apply = work
        apply(context, *job.result())
        return {"FINISHED"}

    def _watch(self, context: Any, work: Work) -> set[str]:
        job, deadline = work[0], time.monotonic() + PATIENCE
        while not job.done and time.monotonic() < deadline:
            time.sleep(0.001)
        if job.done or bpy.app.background:
            return self._finish(context, work)
        running.append(job)
        self._work = work
        self._timer = context.window_manager.event_timer_add(0.05, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}


def _redraw(context: Any) -> None:
    for area in context.screen.areas if context.screen else ():
        for region in area.regions:
            if region.type == "UI":
                region.tag_redraw()
