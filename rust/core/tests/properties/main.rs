//! Properties that users rely on, checked over every algorithm and shape.

mod direction;
mod dungeons;
mod formats;
mod grids;
mod input;
mod mazes;
mod meshes;
mod options;
mod recipes;
mod solids;
mod surfaces;
mod tilemaps;
mod tiles;
