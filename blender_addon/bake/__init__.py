"""Copies of a maze that a game engine can take."""
