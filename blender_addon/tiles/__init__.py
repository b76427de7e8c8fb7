"""Tile sets: making, testing and storing them, and dressing mazes in them."""
