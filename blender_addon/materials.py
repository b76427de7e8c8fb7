"""The default materials, made once for each file and shared by its mazes."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

import mazesmith as ms

from . import compat

# The custom property that marks a material as one of these, whatever it is renamed to, and
# that records on a mesh the palette it was given.
TAG = "mazesmith_role"

# In the order of the library's material numbers.
SLOTS = ("Wall", "Wall Top", "Floor")

# A linear base colour, a roughness, and a relief: "bricks", "flags", "leaves" or none.
Finish = tuple[tuple[float, ...], float, str]

# New palettes go at the end, since a .blend stores their numbers.
PALETTES: dict[str, tuple[Finish, Finish, Finish]] = {
    "Brick": (
        ((0.50, 0.22, 0.11), 0.8, "bricks"),
        ((0.86, 0.78, 0.62), 0.6, ""),
        ((0.075, 0.13, 0.14), 0.7, "flags"),
    ),
    "Hedge": (
        ((0.03, 0.13, 0.02), 0.7, "leaves"),
        ((0.10, 0.28, 0.03), 0.7, "leaves"),
        ((0.62, 0.50, 0.32), 0.9, ""),
    ),
    "Stone": (
        ((0.30, 0.30, 0.32), 0.85, "bricks"),
        ((0.62, 0.61, 0.58), 0.8, ""),
        ((0.17, 0.12, 0.085), 0.8, "flags"),
    ),
    "Wood": (((0.42, 0.22, 0.08), 0.45, ""), ((0.78, 0.56, 0.29), 0.4, ""), ((0.14, 0.06, 0.025), 0.35, "")),
    "Arcade": (((0.01, 0.02, 0.35), 0.3, ""), ((0.03, 0.14, 1.0), 0.3, ""), ((0.004, 0.004, 0.008), 0.6, "")),
}
FINISHES: dict[str, Finish] = {
    "Distance": ((0.62, 0.05, 0.17), 0.7, ""),
    "Door": ((0.22, 0.1, 0.035), 0.6, ""),
    "Locked Door": ((1.0, 0.6, 0.02), 0.35, ""),
    **{
        f"{role.title()} Room": (tuple(0.62 * (part / 255) ** 2.6 for part in color), 0.7, "flags")
        for role, color in ms.roles().items()
    },
    "Guide": ((1.0, 0.45, 0.08), 1.0, ""),
    "Route": ((1.0, 0.5, 0.02), 0.4, ""),
    **{
        f"{name} {slot}": finish
        for name, finishes in PALETTES.items()
        for slot, finish in zip(SLOTS, finishes, strict=True)
    },
}


def get(name: str) -> Any:
    for material in bpy.data.materials:
        if material.get(TAG) == name and not material.library:
            return material
    return _create(name)


def differ(mesh: Any, palette: str) -> bool:
    """Whether the palette is another than the mesh was last given."""
    return bool(mesh.get(TAG) != palette)


def use_palette(mesh: Any, palette: str) -> None:
    """Fills the slots that are missing or hold the last palette's material."""
    before = mesh.get(TAG, "")
    for index, slot in enumerate(SLOTS):
        if index >= len(mesh.materials):
            mesh.materials.append(get(f"{palette.title()} {slot}"))
        elif (material := mesh.materials[index]) and material.get(TAG) == f"{before.title()} {slot}":
            mesh.materials[index] = get(f"{palette.title()} {slot}")
    mesh[TAG] = palette


def _role_materials(mesh: Any, *, colored: bool) -> list[Any]:
    """What a dungeon's slots should hold, one for each role. The user's own materials stay."""
    floor, held = (
        [*mesh.materials, None, None, None][SLOTS.index("Floor")],
        [*mesh.materials[len(SLOTS) :], *[None] * len(ms.roles())],
    )
    usual = [get(f"{role.title()} Room") if colored else floor for role in ms.roles()]
    return [
        own if own and not own.get(TAG) and own != floor else default
        for own, default in zip(held, usual, strict=False)
    ]


def roles_differ(mesh: Any, *, colored: bool) -> bool:
    return bool(mesh.materials[len(SLOTS) :][: len(ms.roles())] != _role_materials(mesh, colored=colored))


def use_roles(mesh: Any, *, colored: bool) -> None:
    for index, material in enumerate(_role_materials(mesh, colored=colored), len(SLOTS)):
        if index >= len(mesh.materials):
            mesh.materials.append(material)
        mesh.materials[index] = material


def assign(mesh: Any, built: ms.Mesh) -> NDArray[np.int32]:
    """Each face's slot. A floor coloured by distance has a slot of its own, so its own material stays."""
    names, numbers = [material and material.get(TAG) for material in mesh.materials], built.materials
    if built.colors is None:
        if names[len(SLOTS) :][-1:] == ["Distance"]:
            mesh.materials.pop()
        if (role := built.attributes.get("role")) is not None:
            return np.where((numbers == SLOTS.index("Floor")) & (role >= 0), role + len(SLOTS), numbers)
        return numbers
    if "Distance" not in names:
        mesh.materials.append(get("Distance"))
        names.append("Distance")
    return np.where(numbers == SLOTS.index("Floor"), np.int32(names.index("Distance")), numbers)


def _create(name: str) -> Any:
    color, roughness, relief = FINISHES[name]
    material = bpy.data.materials.new(f"Maze {name}")
    material[TAG] = name
    # Solid mode lights a scene dimly, so the viewport gets a lighter tint.
    material.diffuse_color, material.roughness = (
        (*(min(1.0, 1.9 * part) for part in color), 1.0),
        roughness,
    )
    tree = compat.material_nodes(material)
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    # The colour stays a plain value, which every exporter keeps.
    shader.inputs["Base Color"].default_value = (*color, 1.0)
    shader.inputs["Roughness"].default_value = roughness
    if relief:
        _add_relief(tree, shader, relief)
    elif name == "Route":
        shader.inputs["Emission Color"].default_value = (*color, 1.0)
        shader.inputs["Emission Strength"].default_value = 0.5
    elif name == "Distance":
        colors = _node_before(shader, tree, "ShaderNodeVertexColor")
        colors.layer_name = "distance_color"
        tree.links.new(colors.outputs["Color"], shader.inputs["Base Color"])
    return material


def _add_relief(tree: Any, shader: Any, relief: str) -> None:
    """Joints between bricks or flagstones, or clumps of leaves, as bump."""
    is_leaves, is_bricks = relief == "leaves", relief == "bricks"
    bump = _node_before(shader, tree, "ShaderNodeBump")
    pattern = _node_before(bump, tree, "ShaderNodeTexVoronoi" if is_leaves else "ShaderNodeTexBrick")
    coordinates = _node_before(pattern, tree, "ShaderNodeTexCoord")
    bump.invert, bump.inputs["Distance"].default_value = True, 0.15 if is_leaves else 0.02
    if is_leaves:
        pattern.inputs["Scale"].default_value = 5.0
    else:
        pattern.offset = 0.5 if is_bricks else 0.0
        sizes = {"Scale": 1.0, "Mortar Size": 0.02, "Mortar Smooth": 1.0, "Brick Width": 0.5}
        for name, value in (sizes | {"Row Height": 0.25 if is_bricks else 0.5}).items():
            pattern.inputs[name].default_value = value
    tree.links.new(coordinates.outputs["UV" if is_bricks else "Object"], pattern.inputs["Vector"])
    tree.links.new(pattern.outputs[0 if is_leaves else 1], bump.inputs["Height"])
    tree.links.new(bump.outputs["Normal"], shader.inputs["Normal"])


def _node_before(later: Any, tree: Any, kind: str) -> Any:
    node = tree.nodes.new(kind)
    node.location = later.location.x - 220, later.location.y
    return node
