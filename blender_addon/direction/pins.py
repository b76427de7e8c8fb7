"""The walls of a maze that were edited.

Each is stored with a digest of the recipe that it was edited in. For that recipe it is an edit, which changes
nothing else, and for any other a pin, which the maze is built round.
"""

import hashlib
import json
from typing import Any

Values = dict[str, Any]
MADE_FOR = "made_for"


def _digest(recipe: Values, defaults: Values, inputs: Values) -> str:
    """Defaults are left out, so that a parameter which a later release adds changes nothing."""
    chosen = {
        name: value
        for name, value in recipe.items()
        if name not in ("pins", "edits") and value != defaults[name]
    }
    shaping = {name: value for name, value in inputs.items() if name not in ("size", "curve")}
    return hashlib.sha256(json.dumps([chosen, shaping], sort_keys=True).encode()).hexdigest()[:12]


def stored(owner: Any) -> list[Values]:
    return list(json.loads(getattr(owner.mazesmith, "pins", "[]")))


def bare(walls: list[Values]) -> list[Values]:
    return [{name: value for name, value in wall.items() if name != MADE_FOR} for wall in walls]


def keywords(owner: Any, recipe: Values, defaults: Values, inputs: Values) -> Values:
    walls = stored(owner)
    key = _digest(recipe, defaults, inputs) if walls else ""
    return {
        name: bare([wall for wall in walls if (wall[MADE_FOR] == key) == (name == "edits")])
        for name in ("pins", "edits")
    }


def add(maze: Any, walls: list[Values], recipe: Values, defaults: Values, inputs: Values) -> None:
    """Each takes the place of any before it on the same wall."""
    key = _digest(recipe, defaults, inputs)
    every = stored(maze) + [wall | {MADE_FOR: key} for wall in walls]
    # A pin that this maze was built round stays beside its edit, or the rest of the maze would change.
    latest = {
        json.dumps([wall["cell"], wall["level"], wall["side"], wall[MADE_FOR] == key]): wall for wall in every
    }
    maze.mazesmith.pins = json.dumps(sorted(latest.values(), key=lambda wall: wall[MADE_FOR] == key))
