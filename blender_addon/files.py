"""File > Import and Export, and drag and drop."""

import math
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, StringProperty
from bpy_extras.io_utils import ExportHelper, ImportHelper, poll_file_object_drop

import mazesmith as ms

from . import background, elements, fields, maze_object, mesh_files, registration, viewport
from .background import JobOperator, Sequence, Work
from .direction import marble
from .recipe import DECLARED, Request, Values, shape_of
from .selection import recipe_settings

FORMATS = {own["name"].upper(): own for own in ms.formats()}
READ = [own for own in FORMATS.values() if own["is_read"]]
EXTENSIONS = sorted({own["extension"] for own in READ} | {"jpeg", "gif", "bmp", "csv", "tsv", "maz"})
PICTURES, DRAWINGS = ("PNG", "JPG", "WEBP"), ("PNG", "JPG", "WEBP", "SVG", "PDF")
SOLIDS = "STL", "OBJ", "GLB"
# A book's mazes differ in size, so it does without these.
OF_ONE_SIZE = (
    *("width", "height", "rings", "start", "goal", "curve", "pins", "edits", "route_length"),
    *("endless", "chunk", "chunks", "doors"),
)


def options(group: str, *left_out: str) -> dict[str, Any]:
    return {own["name"]: fields.field(own, None) for own in DECLARED[group] if own["name"] not in left_out}


def keywords(operator: Any, group: str) -> Values:
    return {
        own["name"]: fields.value(operator, own) for own in DECLARED[group] if hasattr(operator, own["name"])
    }


def format_field(default: str) -> Any:
    return EnumProperty(
        name="Format",
        description="The kind of file",
        items=fields.declared_items(list(FORMATS.values())),
        default=default,
    )


def draw_writing(layout: Any, operator: Any) -> None:
    """Only what the format makes use of."""
    layout.use_property_split, layout.use_property_decorate = True, False
    layout.prop(operator, "format")
    is_picture = operator.format in PICTURES
    shown = {
        "route": operator.format in (*DRAWINGS, "DRAWING", "BLOCKS"),
        "line_width": operator.format in DRAWINGS and not (is_picture and operator.blocks),
        "level": operator.format in (*DRAWINGS, "DRAWING", "DUNGEON", "BYTES", "TMJ", "UVTT"),
        "pixels": is_picture or operator.format == "UVTT",
        "blocks": is_picture,
    }
    for name in filter(shown.get, shown):
        layout.prop(operator, name)


def in_a_row(context: Any, mazes: list[Any]) -> None:
    """Lays new mazes out in rows from the 3D cursor, and selects them."""
    sizes = [viewport.size(maze) for maze in mazes]
    width, depth = (1.12 * max(size[axis] for size in sizes) for axis in (0, 1))
    columns = round(len(mazes) ** 0.5 + 0.499)
    for index, maze in enumerate(mazes):
        maze.location = context.scene.cursor.location
        maze.location.x += width * (index % columns)
        maze.location.y -= depth * (index // columns)
    viewport.select_only(context, mazes)
    viewport.reveal(context, *mazes)


def importing(
    context: Any,
    layouts: list[tuple[str, Callable[[], ms.Layout]]],
    then: Callable[[Any], None] = lambda _: None,
) -> Work:
    """Makes a maze of each layout, with the look that the scene has."""
    requests: list[Request] = []

    def settings(layout: ms.Layout) -> Any:
        return getattr(context.scene.mazesmith, "dungeon" if len(layout.room_roles) else "maze")

    def start(read: Callable[[], ms.Layout]) -> ms.Job:
        layout = read()
        requests.append(Request.for_layout(settings(layout), layout))
        return requests[-1].job(layout)

    def apply(context: Any, *results: tuple[Any, ...]) -> None:
        mazes = []
        for (name, _), request, (layout, geometry) in zip(layouts, requests, results, strict=True):
            mazes.append(
                maze_object.add(context, name, settings(layout), request, layout, geometry, is_fixed=True)
            )
            then(mazes[-1])
        in_a_row(context, mazes)

    return Sequence([partial(start, read) for _, read in layouts]), apply


class _FileOperator(JobOperator):
    """Blender calls `execute` once a file is chosen, so that is where the progress bar starts."""

    is_clicked = False

    def invoke(self, context: Any, event: Any) -> Any:
        self.is_clicked = True
        return self.choose(context, event)

    def execute(self, context: Any) -> Any:
        is_clicked, self.is_clicked = self.is_clicked, False
        return JobOperator.invoke(self, context, None) if is_clicked else super().execute(context)


class MAZESMITH_OT_import_maze(_FileOperator, ImportHelper):
    """Add the maze in a text file, a picture or a Mazesmith JSON file"""

    bl_idname = "mazesmith.import_maze"
    bl_label = "Import Maze"
    bl_options = {"UNDO"}
    __annotations__ = {
        "format": EnumProperty(
            name="Format",
            description="The kind of file",
            items=[("AUTO", "Automatic", "Go by what the file holds", 255), *fields.declared_items(READ)],
            default="AUTO",
        ),
        **options("reading"),
        "directory": StringProperty(
            subtype="DIR_PATH", options=fields.get_path_options("HIDDEN", "SKIP_SAVE")
        ),
        "files": CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"}),
        "filter_glob": StringProperty(default=";".join(f"*.{own}" for own in EXTENSIONS), options={"HIDDEN"}),
    }

    poll = classmethod(background.in_object_mode)

    def choose(self, context: Any, event: Any) -> Any:
        # Files that are dropped come with their names.
        return (
            self.execute(context)
            if self.directory and self.files
            else ImportHelper.invoke(self, context, event)
        )

    def draw(self, context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in "format", "invert", *["width", "height"] * (self.format == "BITS"):
            self.layout.prop(self, name)

    def start(self, context: Any, *, clicked: bool) -> Work:
        chosen = [Path(self.directory, file.name) for file in self.files if file.name]
        paths = [Path(bpy.path.abspath(str(path))) for path in chosen or [self.filepath]]
        name, reading = None if self.format == "AUTO" else self.format, keywords(self, "reading")

        def load_layout(path: Path) -> ms.Layout:
            with warnings.catch_warnings(record=True, action="always") as caught:
                layout = ms.load(path, name, **reading)
            for warning in caught:
                self.report({"WARNING"}, f"{path.name}: {warning.message}")
            return layout

        return importing(context, [(path.stem, partial(load_layout, path)) for path in paths])


class MAZESMITH_FH_maze(bpy.types.FileHandler):
    bl_label = "Maze"
    bl_import_operator = "mazesmith.import_maze"
    bl_file_extensions = ";".join(f".{own}" for own in EXTENSIONS)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return bool(poll_file_object_drop(context))


class _Export(_FileOperator, ExportHelper):
    bl_options = {"PRESET"}
    doing = "Writing the file"

    def path(self) -> Path:
        return Path(bpy.path.abspath(self.filepath))

    def written(self, job: background.Job) -> Work:
        return job, lambda _: self.report({"INFO"}, f"Wrote {self.path()}")


class MAZESMITH_OT_export_maze(_Export):
    """Write the active maze or dungeon as a drawing, a picture, text, a mesh, or a map for another tool"""

    bl_idname = "mazesmith.export_maze"
    bl_label = "Export Maze"
    __annotations__ = {"format": format_field("SVG"), **options("writing", "method", "scale")}

    @property
    def filename_ext(self) -> str:
        return f".{FORMATS[self.format]['extension']}"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return background.allows(cls, "" if maze_object.find(context.active_object) else "Select a maze")

    def choose(self, context: Any, event: Any) -> Any:
        name = bpy.path.clean_name(maze_object.find(context.active_object).name)
        self.properties.filepath = (
            str(Path(self.properties.filepath).with_name(name) if self.properties.filepath else name)
            + self.filename_ext
        )
        return ExportHelper.invoke(self, context, event)

    def draw(self, context: Any) -> None:
        draw_writing(self.layout, self)

    def start(self, context: Any, *, clicked: bool) -> Work:
        maze = maze_object.find(context.active_object)
        request, path = maze_object.built(maze), self.path()
        # A script may leave the format to the file's name.
        name = self.format if clicked or self.properties.is_property_set("format", ghost=False) else None
        file_format = name or path.suffix[1:].upper()
        scale = mesh_files.get_file_scale(context.scene, file_format, is_marble=bool(request.marble))
        if file_format in SOLIDS:
            mesh_files.check_source(context)
        if file_format in SOLIDS and (request.marble or mesh_files.is_modified(maze)):
            if self.level and not request.marble:
                raise ms.Error(
                    "A mesh with edits, modifiers or a scale is written whole. Set Only Floor to 0"
                )
            save = marble.save_solid if request.marble else mesh_files.save_object
            return self.written(background.Call(lambda: save(maze, path, file_format, scale)))
        if maze_object.note_hand_edits(maze):
            self.report(
                {"WARNING"}, "The file shows the layout, without the changes made to the mesh by hand"
            )
        writing: Values = keywords(self, "writing") | {
            "method": maze.mazesmith.settings.method.lower(),
            "scale": scale,
        }
        return self.written(
            ms.Job.save(elements.get_edited_layout(maze), path, name, **writing, **request.look)
        )


class MAZESMITH_OT_export_book(_Export):
    """Write a PDF of mazes like the one in the sidebar, growing in size, with the answers at the back"""

    bl_idname = "mazesmith.export_book"
    bl_label = "Export Puzzle Book"
    filename_ext = ".pdf"
    __annotations__ = {**options("book"), "filter_glob": StringProperty(default="*.pdf", options={"HIDDEN"})}

    def choose(self, context: Any, event: Any) -> Any:
        return ExportHelper.invoke(self, context, event)

    def draw(self, context: Any) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for names in (
            ("title", "font"),
            ("count", "first_size", "last_size"),
            ("page",),
            ("margin", "line_width"),
            ("per_page", "answers_per_page"),
        ):
            column = self.layout.column(align=True)
            for name in names:
                column.prop(self, name)
        pages = sum(math.ceil(self.count / own) for own in (self.per_page, self.answers_per_page) if own)
        self.layout.label(text=f"{pages:,} page{'s' * (pages != 1)} in all")

    def start(self, context: Any, *, clicked: bool) -> Work:
        settings = recipe_settings(context)
        settings = settings if settings.family == "maze" else context.scene.mazesmith.maze
        if shape_of(settings) == "mesh":
            raise ms.Error("A book holds only flat mazes; choose another shape")
        recipe, _ = maze_object.inputs(settings, Request.of(settings))
        book = keywords(self, "book") | {"font": bpy.path.abspath(self.font)}
        left_out = {*OF_ONE_SIZE, *["entrance"] * (recipe["entrance"] == "chosen")}
        recipe = {name: value for name, value in recipe.items() if name not in left_out}
        return self.written(ms.Job.puzzle_book(self.path(), **recipe, **book))


def _import_menu(menu: Any, context: Any) -> None:
    menu.layout.operator("mazesmith.import_maze", text="Maze (.txt/.png/.json/.map)")


def _export_menu(menu: Any, context: Any) -> None:
    menu.layout.operator("mazesmith.export_maze", text="Maze (.svg/.pdf/.png/.txt/.stl)")
    menu.layout.operator("mazesmith.export_book", text="Puzzle Book (.pdf)")


register, unregister = registration.with_menus(
    (MAZESMITH_OT_import_maze, MAZESMITH_FH_maze, MAZESMITH_OT_export_maze, MAZESMITH_OT_export_book),
    TOPBAR_MT_file_import=_import_menu,
    TOPBAR_MT_file_export=_export_menu,
)
