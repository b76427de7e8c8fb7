"""Many mazes from one set of settings, each with the next seed."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty

import mazesmith as ms

from . import background, fields, files, maze_object, mesh_files, updates
from .background import JobOperator, Sequence, Work
from .direction import route
from .recipe import Request, Values
from .selection import recipe_settings

MOST_FACES = 32_000_000
MOST_OBJECTS = 2_000


class MAZESMITH_OT_batch(JobOperator):
    """Make several mazes from the settings on show, each with the next seed, in the scene or as files"""

    bl_idname = "mazesmith.batch"
    bl_label = "Batch of Mazes"
    bl_options = {"UNDO"}
    doing = "Building the mazes"
    is_clicked = False
    __annotations__ = {
        "count": IntProperty(
            name="Mazes", description="How many to make", default=9, min=1, max=1_000_000, soft_max=100
        ),
        "first_seed": IntProperty(
            name="First Seed", description="The seed of the first maze", min=0, options={"SKIP_SAVE"}
        ),
        "target": EnumProperty(
            name="Put In",
            description="Where the mazes go",
            items=fields.items(
                ("SCENE", "Scene", "In rows from the 3D cursor"),
                ("FILES", "Files", "maze_1 and so on, in a folder. Files of those names are replaced"),
            ),
        ),
        "directory": StringProperty(
            name="Folder",
            description="Where the files go",
            subtype="DIR_PATH",
            options=fields.get_path_options(),
            default="//mazes/",
        ),
        "format": files.format_field("SVG"),
        **files.options("writing", "method", "scale"),
    }

    poll = classmethod(background.in_object_mode)

    def invoke(self, context: Any, event: Any) -> Any:
        self.first_seed, self.is_clicked = recipe_settings(context).seed, True
        return context.window_manager.invoke_props_dialog(self, confirm_text="Generate")

    def execute(self, context: Any) -> Any:
        if not self.is_clicked:
            return super().execute(context)
        # A dialog's own operator cannot go on running, so another takes over.
        given = {name: getattr(self, name) for name in type(self).__annotations__}
        return background.call(self, bpy.ops.mazesmith.batch_run, **given)

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        column = layout.column(align=True)
        column.prop(self, "count")
        column.prop(self, "first_seed")
        layout.row().prop(self, "target", expand=True)
        if self.target == "FILES":
            layout.prop(self, "directory")
            files.draw_writing(layout, self)

    def start(self, context: Any, *, clicked: bool) -> Work:
        return _start(self, context)


class MAZESMITH_OT_batch_run(JobOperator):
    """Make the mazes that the dialog asked for"""

    bl_idname = "mazesmith.batch_run"
    bl_label = "Batch of Mazes"
    bl_options = {"UNDO", "INTERNAL"}
    doing = "Building the mazes"
    __annotations__ = dict(MAZESMITH_OT_batch.__annotations__)

    def start(self, context: Any, *, clicked: bool) -> Work:
        return _start(self, context)


def _to_files(
    operator: Any, stem: str, request: Request, recipe_of: Callable[[int], Values], mesh: Any
) -> Work:
    if operator.directory.startswith("//") and not bpy.data.filepath:
        raise ms.Error("Choose a folder, or save the .blend file first")
    folder, writing = Path(bpy.path.abspath(operator.directory)), files.keywords(operator, "writing")
    writing["scale"] = mesh_files.get_file_scale(
        bpy.context.scene, operator.format, is_marble=bool(request.marble)
    )

    def write_marble(index: int) -> None:
        made = ms.marble(**recipe_of(index) | request.marble)
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{stem}_{index + 1}.{files.FORMATS[operator.format]['extension']}"
        if operator.format in files.SOLIDS:
            made.save(path, scale=writing["scale"])
        else:
            made.layout.save(path, operator.format, **writing)

    job: background.Job
    if request.marble:
        writes = (functools.partial(write_marble, index) for index in range(operator.count))
        job = Sequence([functools.partial(background.Call, write) for write in writes])
    else:
        job = ms.Job.batch(
            recipe_of(0),
            folder,
            operator.count,
            operator.format,
            stem=stem,
            mesh=mesh,
            **writing,
            **request.look,
        )
    return job, lambda *_: operator.report({"INFO"}, f"Wrote {operator.count} files to {folder}")


def _start(operator: Any, context: Any) -> Work:
    settings, count = recipe_settings(context), operator.count
    first = operator.first_seed if operator.properties.is_property_set("first_seed") else settings.seed
    request = Request.of(settings)
    recipe, mesh = maze_object.inputs(settings, request)
    read = {name: recipe[name] for name in ("mask", "curve") if name in request.inputs}

    def seed_of(index: int) -> int:
        return int((first + index) % (fields.LARGEST_INT + 1))

    def recipe_of(index: int) -> Values:
        own = request.with_seed(settings.id_data, seed_of(index)).recipe | read
        return {name: own[name] for name in recipe}

    if operator.target == "FILES":
        return _to_files(operator, settings.family, request, recipe_of, mesh)
    if count > MOST_OBJECTS or count * request.check()[0] > MOST_FACES:
        raise ms.Error(
            f"A batch may have {MOST_OBJECTS:,} mazes and {MOST_FACES:,} faces; write files instead"
        )
    seeds = list(map(seed_of, range(count)))
    requests = [request.with_seed(settings.id_data, seed) for seed in seeds]

    def apply(context: Any, *results: tuple[Any, ...]) -> None:
        mazes = []
        for seed, own, (layout, geometry) in zip(seeds, requests, results, strict=True):
            mazes.append(
                maze_object.add(context, f"{settings.family.title()} {seed}", settings, own, layout, geometry)
            )
            with updates.paused():
                mazes[-1].mazesmith.settings.seed = seed
            route.pass_on(settings, mazes[-1])
        files.in_a_row(context, mazes)

    return Sequence(
        [functools.partial(request.job, recipe_of(index), mesh=mesh) for index in range(count)]
    ), apply


register, unregister = bpy.utils.register_classes_factory((MAZESMITH_OT_batch, MAZESMITH_OT_batch_run))
