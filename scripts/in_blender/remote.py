"""The Blender end of `window.Window`: runs each request that appears in a folder, and answers it."""

import json
import traceback
from pathlib import Path
from typing import Any

import bpy


def main(folder: str) -> None:
    request, answer = Path(folder, "request"), Path(folder, "answer")
    names: dict[str, Any] = {"bpy": bpy}
    preferences = bpy.context.preferences
    preferences.view.show_splash = preferences.view.show_tooltips = False
    preferences.view.smooth_view = 0

    def serve() -> float:
        if request.exists():
            *statements, expression = request.read_text().splitlines()
            request.unlink()
            try:
                exec("\n".join(statements), names)
                result = {"value": eval(expression, names)}
            except Exception:
                result = {"error": traceback.format_exc()}
            answer.with_suffix(".part").write_text(json.dumps(result, default=str))
            answer.with_suffix(".part").replace(answer)
        return 0.05

    bpy.app.timers.register(serve, first_interval=0.5, persistent=True)
