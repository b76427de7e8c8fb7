"""Makes random user edits, records them, and checks that the scene still has them.

The ledger is a custom property of the scene, so undo and reloading keep it in step with the objects. Each
edited object carries a token, which its copies share.
"""

import json
from collections import defaultdict

import bpy
import pytest

from edit_helpers import add_child, delete_object, duplicate_object
from meshes import addon

MARKER_KINDS = "START", "GOAL", "MARKER"


def load_ledger():
    return json.loads(bpy.context.scene.get("edit_ledger", "{}"))


def save_ledger(ledger):
    bpy.context.scene["edit_ledger"] = json.dumps(ledger)


def record_edit(obj, rng, **expected):
    """Gives `obj` a token of its own, and records the values that it must keep."""
    ledger = load_ledger()
    inherited = ledger.pop(obj.get("token", ""), {})
    obj["token"] = f"{rng.getrandbits(48):x}"
    ledger[obj["token"]] = inherited | expected
    save_ledger(ledger)


def find_editable_parts(*kinds):
    return [
        obj
        for obj in bpy.context.view_layer.objects
        if obj.mazesmith.kind in kinds and obj.visible_get() and obj.parent and not obj.parent.library
    ]


def get_cell_position(marker):
    """Returns x and y in cell units, or None unless the marker is live and in a flat layout."""
    owner = marker.parent
    if marker.mazesmith.kind not in MARKER_KINDS or owner is None or owner.mazesmith.kind != "MAZE":
        return None
    request = addon("maze_object").built(owner)
    is_switched_off = marker.mazesmith.kind != "MARKER" and not owner.mazesmith.settings.markers
    if is_switched_off or request.recipe.get("shape") == "mesh":
        return None
    return list(marker.location.xy / request.look["cell_size"])


def edit_marker(rng):
    if not (markers := find_editable_parts(*MARKER_KINDS)):
        return
    marker = rng.choice(markers)
    match rng.choice(["property", "move", "rotate", "child", "duplicate", "delete"]):
        case "property":
            marker["locked"] = value = rng.randrange(2, 100)
            record_edit(marker, rng, locked=value)
        case "move":
            marker.location.x += rng.uniform(0.5, 3)
            record_edit(marker, rng, position=get_cell_position(marker))
        case "rotate":
            marker.rotation_euler.x = rng.uniform(0.1, 1)
            record_edit(marker, rng, rotation=list(marker.rotation_euler))
        case "child":
            record_edit(add_child(marker, "Torch"), rng, has_parent=True)
        case "duplicate":
            copy = duplicate_object(marker)
            copy["token"] = ""
            record_edit(copy, rng)
        case "delete" if marker.get("marker") == "door" and "token" not in marker and not marker.children:
            owner, element_id = marker.parent, marker.mazesmith.element.id
            delete_object(marker)
            deleted_ids = load_ledger().get(owner.get("token"), {}).get("deleted_ids", [])
            record_edit(owner, rng, deleted_ids=[*deleted_ids, element_id])


def edit_prop(rng):
    """Gives a prop a rotation that no other has."""
    if objects := [obj for obj in find_editable_parts("PROPS") if obj.data.vertices and obj.data.users == 1]:
        props, turn = rng.choice(objects), float(rng.randrange(10, 10**6))
        points, owner = props.data.attributes["turn"].data, props.parent
        point = points[rng.randrange(len(points))]
        turns = [
            item for item in load_ledger().get(owner.get("token"), {}).get("turns", []) if item != point.value
        ]
        point.value = turn
        record_edit(owner, rng, turns=[*turns, turn])


def forget_objects(objects):
    """Drops the edits that deleting `objects` takes with it."""
    affected = {item for obj in objects for item in (obj, obj.parent, *obj.children_recursive) if item}
    tokens = {obj.get("token") for obj in affected}
    save_ledger({token: expected for token, expected in load_ledger().items() if token not in tokens})


def get_prop_turns(owner):
    """Returns the rotations of the props that are shown, and of those that are kept as overrides."""
    turns = {item["properties"].get("turn") for item in owner.mazesmith.overrides}
    for obj in owner.children:
        if obj.type == "MESH" and "turn" in obj.data.attributes:
            turns.update(point.value for point in obj.data.attributes["turn"].data)
    return turns


def check_object(obj, expected):
    """Returns the names of the edits that `obj` has lost."""
    is_owner = obj.mazesmith.kind == "MAZE"
    element_ids = {child.mazesmith.element.id for child in obj.children} if "deleted_ids" in expected else ()
    checks = {
        "locked": lambda value: obj.get("locked") == value,
        "position": lambda value: value is None or get_cell_position(obj) == pytest.approx(value, abs=1e-3),
        "rotation": lambda value: list(obj.rotation_euler) == pytest.approx(value, abs=1e-4),
        "has_parent": lambda _: obj.parent is not None,
        "deleted_ids": lambda value: not set(value) & element_ids,
        "turns": lambda value: not is_owner or set(value) <= get_prop_turns(obj),
    }
    return [name for name, value in expected.items() if not checks[name](value)]


def find_lost_edits():
    """Returns each edit that no object with its token has, and the number of edits checked."""
    ledger, lost = load_ledger(), []
    objects_by_token = defaultdict(list)
    for obj in bpy.context.scene.objects:
        objects_by_token[obj.get("token")].append(obj)
    for token, expected in ledger.items():
        objects = objects_by_token[token]
        if any(get_cell_position(obj) is None for obj in objects):
            # Switching a maze's markers off is how their positions are reset.
            expected.pop("position", None)
        failures = {obj.name_full: check_object(obj, expected) for obj in objects}
        if all(failures.values()):
            lost.append((expected, failures))
    save_ledger(ledger)
    return lost, len(ledger)
