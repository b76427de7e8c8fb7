"""The buttons that make, test, export and choose tile sets, for mazes and for maps."""
