"""Preserves the user's edits to generated elements: markers, props and door frames.

Each element has a stable ID. An update of its owner, the maze or dungeon, has three steps:

1. `capture.capture_edits` compares the owner's child objects with what was last generated, and returns an
   `EditState` that holds the differences as an `Override` for each ID.
2. The `apply` function of each element module writes the new elements, with their overrides on top.
3. `EditState.commit` hides what is not shown, and stores the overrides on the owner.

An override whose element is no longer generated is an orphan. It is kept, with its object hidden, until the
element returns or the user discards it.
"""
