"""The only panel there is while an older version's library is still loaded."""

from typing import Any

import bpy


class MAZESMITH_PT_restart(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Mazesmith"
    bl_label = "Mazesmith"

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        column.label(text="Restart Blender to", icon="INFO")
        column.label(text="finish the update", icon="BLANK1")


def register() -> None:
    print("Mazesmith: restart Blender to finish the update")
    bpy.utils.register_class(MAZESMITH_PT_restart)


def unregister() -> None:
    bpy.utils.unregister_class(MAZESMITH_PT_restart)
