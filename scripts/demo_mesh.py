"""The demo without Blender: makes a maze and writes its mesh to the OBJ file named."""

import sys

import mazesmith as ms

if __name__ == "__main__":
    layout = ms.maze(width=20, height=20, seed=1)
    layout.save(sys.argv[1])
    print(f"{layout.cell_count} cells, and a route of {len(layout.solve())}")
