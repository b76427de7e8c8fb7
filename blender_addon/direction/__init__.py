"""The tools that decide what a maze is: its route, its walls, its animation and its print."""
