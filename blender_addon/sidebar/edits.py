"""The list of the user's edits to markers, props and door frames."""

import bpy

from .. import elements, maze_object
from ..overrides import model
from . import widgets


def draw_orphan_notice(
    layout: bpy.types.UILayout, context: bpy.types.Context, owner: bpy.types.Object
) -> None:
    if count := len(elements.get_orphan_labels(owner)):
        subject = "An edited element is" if count == 1 else f"{count} edited elements are"
        widgets.message(
            layout, context, f"{subject} not in this layout. See Edited Elements", "GHOST_ENABLED"
        )


class MAZESMITH_UL_overrides(bpy.types.UIList):
    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        data: bpy.types.PropertyGroup,
        item: model.StoredOverride,
        icon: int,
        active_data: bpy.types.PropertyGroup,
        active_property: str,
    ) -> None:
        icon_name = "GHOST_ENABLED" if item.is_orphan else "TRASH" if item.is_deleted else "GREASEPENCIL"
        label = layout.row()
        label.active = not item.is_orphan
        label.label(text=item.label, icon=icon_name, translate=False)
        layout.operator(
            "mazesmith.reset_element", text="", icon="LOOP_BACK", emboss=False
        ).element_id = item.name

    def filter_items(
        self, context: bpy.types.Context, data: bpy.types.PropertyGroup, property_name: str
    ) -> tuple[list[int], list[int]]:
        """Filters and sorts by the label, since an item's name is its element's ID."""
        items, helper = getattr(data, property_name), bpy.types.UI_UL_list
        flags = helper.filter_items_by_name(self.filter_name, self.bitflag_filter_item, items, "label")
        return flags, helper.sort_items_by_name(items, "label") if self.use_filter_sort_alpha else []


class MAZESMITH_PT_edits(widgets.Sidebar):
    bl_label = "Edited Elements"
    bl_parent_id = "MAZESMITH_PT_main"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        owner = maze_object.find(context.active_object)
        return bool(owner and owner.mazesmith.overrides)

    def draw(self, context: bpy.types.Context) -> None:
        layout, data = self.fields(), maze_object.find(context.active_object).mazesmith
        layout.template_list("MAZESMITH_UL_overrides", "", data, "overrides", data, "active_override", rows=3)
        if 0 <= data.active_override < len(data.overrides):
            override = model.read_override(data.overrides[data.active_override])
            text = f"{override.label}: {override.describe_changes()}"
            if override.is_orphan:
                text += ". It is hidden, and returns with its element"
            widgets.hint(layout, context, text)
        layout.operator("mazesmith.reset_elements", icon="LOOP_BACK")
