"""Between the settings on a panel and the library's keywords."""

import functools
import json
from dataclasses import dataclass, field, replace
from typing import Any

import mazesmith as ms

from . import fields
from .direction import pins, route
from .messages import describe_error
from .tiles import model

DECLARED = ms.parameters()
DEFAULTS = {group: {item["name"]: item["default"] for item in items} for group, items in DECLARED.items()}

ROLES = tuple(ms.roles())

# The field for each keyword of dressing, and of a marble maze.
DRESSING = {"seed": "tile_seed", "stretch": "stretch"}
MARBLE = {name: f"marble_{name}" for name in DEFAULTS["marble"]}
MARBLE_DECIDES = "width", "height", "rings", "levels", "weave", "wrap", "endless"

Values = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """What a group of settings asks for, as the keywords of `maze` and of `mesh`."""

    recipe: Values
    look: Values
    # How the mask and the source mesh are read. Which data-blocks they come from is not in here.
    inputs: Values
    # The tile set as JSON under "set", and the keywords of dressing. Empty for a plain mesh.
    tiles: Values
    # The sizes of a marble maze, whose look is in millimetres. Empty for any other.
    marble: Values = field(default_factory=dict)

    @classmethod
    def of(cls, settings: Any) -> "Request":
        """A setting that is greyed out has no effect."""
        return cls._usable(settings, cls._as_set(settings), shape_of(settings))

    @classmethod
    def for_layout(cls, settings: Any, layout: ms.Layout) -> "Request":
        """With the look of these settings, for a layout that comes from no recipe."""
        return cls._usable(
            settings, cls(fixed_recipe(traits(layout)), cls._as_set(settings).look, {}, {}), layout.shape
        )

    @classmethod
    def _usable(cls, settings: Any, asked: "Request", shape: str) -> "Request":
        unused = _clashes(json.dumps(asked.recipe))
        recipe, look = (
            values | {name: DEFAULTS[group][name] for name in unused if name in values}
            for group, values in ((family_of(asked.recipe), asked.recipe), ("look", asked.look))
        )
        inputs, fitted = asked.inputs, recipe
        if asked.marble:
            fitted, look = _marble_plan(json.dumps([recipe, asked.marble])) or (recipe, look)
            shaping = [fitted.get(name) for name in ("shape", "width", "height", "rings")]
            inputs = inputs | {"marble": [*shaping, asked.marble["form"] != "flat" and asked.marble]}
        if recipe.get("curve"):
            inputs = inputs | {"curve": [look["cell_size"], *route.reach(fitted, look["cell_size"])]}
        if "pins" in recipe and not is_fixed(settings):
            walls = pins.keywords(settings.id_data, recipe, DEFAULTS["maze"], inputs)
            recipe |= {name: own for name, own in walls.items() if name not in unused}
        if asked.marble or not settings.tileset or tile_obstacle(settings, shape):
            return cls(recipe, look, inputs, {}, asked.marble)
        dressing = {name: getattr(settings, own) for name, own in DRESSING.items()}
        dressing["in_turn"] = bool(getattr(settings.id_data.mazesmith, "exhibit", ""))
        text = json.dumps(model.described(settings.tileset))
        return cls(recipe, _tileset(text).look(**look, **dressing), inputs, dressing | {"set": text})

    @classmethod
    def _as_set(cls, settings: Any) -> "Request":
        recipe, look = (
            {item["name"]: fields.value(settings, item) for item in DECLARED[group]}
            for group in (settings.family, "look")
        )
        if settings.family == "maze" and (recipe["entrance"] != "chosen" or not has_rows(settings)):
            recipe.update(start=None, goal=None)
        if route.curve_of(settings):
            # It stands for the curve's points, which are read when a layout is made.
            recipe["curve"] = [[0, 0]]
        inputs, marble = {}, {}
        if is_marble(settings):
            marble = {
                own["name"]: fields.value(settings, own | {"name": MARBLE[own["name"]]})
                for own in DECLARED["marble"]
            }
            recipe |= {name: DEFAULTS["maze"][name] for name in MARBLE_DECIDES} | {
                "shape": shape_of(settings)
            }
        if is_fixed(settings):
            recipe = fixed_recipe(json.loads(settings.id_data.mazesmith.fixed))
        elif marble and recipe["shape"] == "mesh":
            pass
        elif settings.shape == "MESH":
            size = (
                {"selected": settings.selected_faces}
                if settings.surface == "OBJECT"
                else {"size": look["cell_size"]}
            )
            inputs = {"surface": settings.surface, **size}
        elif settings.mask_source != "NONE":
            inputs = {"mask": settings.mask_source, "invert": settings.mask_invert}
        return cls(recipe, look, inputs, {}, marble)

    @classmethod
    def from_json(cls, text: str) -> "Request":
        """A parameter that is newer than the text has its default, which keeps the maze as it was."""
        stored = json.loads(text)
        return cls(
            DEFAULTS[family_of(stored["recipe"])] | stored["recipe"],
            DEFAULTS["look"] | stored["look"],
            stored["inputs"],
            stored["tiles"],
            stored.get("marble", {}),
        )

    def to_json(self) -> str:
        return json.dumps(vars(self))

    def tileset(self) -> ms.TileSet | None:
        return _tileset(self.tiles["set"]) if self.tiles else None

    def dressing(self) -> Values:
        return {name: value for name, value in self.tiles.items() if name != "set"}

    def job(self, source: Values | ms.Layout, **options: Any) -> ms.Job:
        tileset = self.tileset()
        return ms.Job(
            source,
            self.look,
            tiles=(tileset, self.dressing()) if tileset else None,
            marble=self.marble or None,
            **options,
        )

    def with_seed(self, owner: Any, seed: int) -> "Request":
        """For another seed, the walls that were edited on `owner` are pins."""
        recipe = self.recipe | {"seed": seed}
        if recipe.get("edits") or recipe.get("pins"):
            recipe |= pins.keywords(owner, recipe, DEFAULTS["maze"], self.inputs)
        return replace(self, recipe=recipe)

    def fitted(self) -> Values:
        """The recipe, for a marble maze with the size that fits."""
        return ms.marble_plan(self.recipe, self.marble)[0] if self.marble else self.recipe

    def same_layout(self, other: "Request") -> bool:
        return (self.recipe, self.inputs) == (other.recipe, other.inputs)

    def check(self) -> tuple[int, str]:
        """About how many faces it makes, and why it cannot be built or else an empty string."""
        return _check(self.to_json())


def family_of(recipe: Values) -> str:
    return "dungeon" if "style" in recipe else "maze"


def traits(layout: ms.Layout) -> Values:
    """What decides which looks a layout can have, as the settings that would give it that."""
    return {"shape": layout.shape, "levels": min(layout.levels, 2), "weave": float(len(layout.bridges) > 0)}


def fixed_recipe(traits: Values) -> Values:
    return DEFAULTS["maze"] | traits


def is_fixed(settings: Any) -> bool:
    """Whether these are the settings of a layout that comes from no recipe."""
    return bool(getattr(settings.id_data.mazesmith, "fixed", ""))


def is_marble(settings: Any) -> bool:
    return bool(settings.marble and not is_fixed(settings))


def shape_of(settings: Any) -> str:
    if is_marble(settings) and settings.marble_form == "CYLINDER":
        return "mesh"
    return str(
        json.loads(settings.id_data.mazesmith.fixed)["shape"]
        if is_fixed(settings)
        else settings.shape.lower()
    )


def tile_obstacle(settings: Any, shape: str = "") -> str:
    """Why the chosen tile set has no effect, or an empty string."""
    if settings.tileset.mazesmith.format_version != model.FORMAT_VERSION:
        return "is from a newer Mazesmith" if settings.tileset.mazesmith.format_version else "is no tile set"
    try:
        return (
            _tileset(json.dumps(model.described(settings.tileset))).obstacle(shape or shape_of(settings))
            or ""
        )
    except ms.Error as error:
        return f"cannot be used: {describe_error(error)}"


_tileset = functools.lru_cache(maxsize=16)(ms.TileSet.from_json)


def has_rows(settings: Any) -> bool:
    return shape_of(settings) not in ("voronoi", "mesh")


def greyed_out(settings: Any) -> dict[str, str]:
    """The settings that others rule out, each with the reason."""
    decided = dict.fromkeys(MARBLE_DECIDES * is_marble(settings), "not in a marble maze")
    return _clashes(json.dumps(Request._as_set(settings).recipe)) | decided


def hidden(settings: Any) -> set[str]:
    """The settings that do not apply to the shape or style."""
    if settings.family == "dungeon":
        return set(_clashes(json.dumps({"style": settings.style.lower()})))
    return set(
        _clashes(json.dumps(DEFAULTS["maze"] | {"shape": shape_of(settings), "algorithm": "backtracker"}))
    )


@functools.lru_cache(maxsize=16)
def _clashes(text: str) -> dict[str, str]:
    recipe, found = json.loads(text), {}
    try:
        # A setting that is ruled out does not rule out others in turn.
        while clash := next(((name, why) for name, why in ms.clashes(recipe) if name not in found), None):
            found[clash[0]] = clash[1]
            recipe.pop(clash[0], None)
    except ms.Error:
        # A value is out of range, which `check` reports.
        return {}
    return found


@functools.lru_cache(maxsize=16)
def _check(text: str) -> tuple[int, str]:
    request = Request.from_json(text)
    try:
        return ms.check(request.fitted(), request.look), ""
    except ms.Error as error:
        return 0, describe_error(error)


@functools.lru_cache(maxsize=16)
def _marble_plan(text: str) -> list[Values] | None:
    """None if there can be no such maze, which `check` reports."""
    try:
        return ms.marble_plan(*json.loads(text))
    except ms.Error:
        return None
