"""What the sub-panels of a maze or dungeon share."""

from typing import Any

from .. import recipe
from ..selection import shown_settings
from . import widgets


class Fields:
    """Draws settings. It leaves out those that the shape lacks, and greys out those that clash."""

    def __init__(self, layout: Any, context: Any) -> None:
        self.layout, self.context, self.settings = layout, context, shown_settings(context)
        self.hidden, self.greyed = recipe.hidden(self.settings), recipe.greyed_out(self.settings)
        self.reasons: dict[str, None] = {}

    def add(self, *names: str, active: bool = True, heading: str = "") -> None:
        """One setting, or several as a group."""
        column = self.layout.column(align=True, heading=heading)
        for name in (name for name in names if name not in self.hidden):
            row = column.row(align=True)
            row.active = active and name not in self.greyed
            row.prop(self.settings, name)
            if name in self.greyed:
                label = self.settings.bl_rna.properties[name].name
                self.reasons[
                    f"{label}: {self.greyed[name]}"
                    if not self.settings.labyrinth
                    else self.greyed[name].capitalize()
                ] = None

    def is_on(self, name: str) -> bool:
        return getattr(self.settings, name) not in (0, "NONE") and name not in self.greyed

    def explain(self) -> None:
        for reason in self.reasons:
            widgets.hint(self.layout, self.context, reason)


class SubPanel(widgets.Sidebar):
    bl_parent_id = "MAZESMITH_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        fields = Fields(self.fields(), context)
        self.fill(fields, fields.settings)
        fields.explain()


class FlatOnly:
    @classmethod
    def poll(cls, context: Any) -> bool:
        return recipe.shape_of(shown_settings(context)) != "mesh"


class RecipeOnly:
    @classmethod
    def poll(cls, context: Any) -> bool:
        settings = shown_settings(context)
        return settings.family == "maze" and not recipe.is_fixed(settings)
