"""Builds Geometry Nodes groups, laid out so that they can be read."""

from collections import Counter
from typing import Any

import bpy


class Graph:
    """Replaces the nodes of a group that takes geometry and gives geometry."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self.depths: dict[str, int] = {}
        tree.nodes.clear()
        self.geometry = self.add("NodeGroupInput").outputs[0]

    @staticmethod
    def new_tree(name: str) -> Any:
        tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
        tree.is_modifier = True
        for direction in "INPUT", "OUTPUT":
            tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
        return tree

    def add(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Any:
        """An input is a value, a socket, a node that stands for its first output, or a list of those."""
        node = self.tree.nodes.new(kind)
        self.depths[node.name] = 0
        for name, value in settings.items():
            setattr(node, name, value)
        for key, given in (inputs or {}).items():
            # Some versions keep a socket of the same name for each data type.
            usable = [socket for socket in node.inputs if socket.enabled]
            socket = usable[key] if isinstance(key, int) else next(s for s in usable if s.name == key)
            # Of several links to one socket, the newest comes first.
            for value in reversed(given) if isinstance(given, list) else [given]:
                self._feed(socket, value)
        return node

    def _feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.Node):
            value = next(output for output in value.outputs if output.enabled)
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
            name = socket.node.name
            self.depths[name] = max(self.depths[name], self.depths[value.node.name] + 1)
        else:
            socket.default_value = value

    def attribute(self, name: str, kind: str) -> Any:
        return self.add("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)

    def compare(self, a: Any, operation: str, b: int) -> Any:
        return self.add("FunctionNodeCompare", {0: a, 1: b}, data_type="INT", operation=operation)

    def vectors(self, operation: str, *operands: Any) -> Any:
        return self.add("ShaderNodeVectorMath", dict(enumerate(operands)), operation=operation)

    def finish(self, geometry: Any) -> None:
        self.add("NodeGroupOutput", {0: geometry})
        rows: Counter[int] = Counter()
        for node in self.tree.nodes:
            depth = self.depths[node.name]
            node.location, node.select = (220 * depth, -260 * rows[depth]), False
            rows[depth] += 1
