"""Tile maps as objects: their tiles, their mesh and their buttons."""
