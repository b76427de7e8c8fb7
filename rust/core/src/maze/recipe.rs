//! The parameters of a maze.

use super::{Corner, Entrance, Symmetry, Wrap};
use crate::{
    WallEdit,
    grid::{Circle, MAX_CELLS, Mask, Outline, Place, Shape},
    parameter::{Item, Kind, SEED, SHARE, choices, count, parameters},
};

choices! {
    /// How passages are carved. Each gives a perfect maze: one route between any two cells.
    pub enum Algorithm {
        /// Long winding corridors with few dead ends
        Backtracker = 0, "backtracker", "Backtracker";
        /// Straight corridors that fan out from one cell
        BreadthFirst = 1, "breadth_first", "Breadth First";
        /// Many short dead ends, branching out from one cell
        Prim = 2, "prim", "Prim";
        /// Anything between Prim and Backtracker, set by Winding
        GrowingTree = 3, "growing_tree", "Growing Tree";
        /// Many short dead ends, evenly spread
        Kruskal = 4, "kruskal", "Kruskal";
        /// Long winding corridors with the fewest dead ends
        HuntAndKill = 5, "hunt_and_kill", "Hunt and Kill";
        /// Every possible maze is equally likely
        Wilson = 6, "wilson", "Wilson";
        /// Every possible maze is equally likely; slower than Wilson
        AldousBroder = 7, "aldous_broder", "Aldous-Broder";
        /// Organic regions, each joined to the next by one gap
        BlobbyDivision = 8, "blobby_division", "Blobby Division";
        /// Long straight walls, each with one gap
        Division = 9, "division", "Division";
        /// An even texture, built row by row
        Eller = 10, "eller", "Eller";
        /// A strong diagonal grain that leads to one corner
        BinaryTree = 11, "binary_tree", "Binary Tree";
        /// Runs along each row, all draining toward the first
        Sidewinder = 12, "sidewinder", "Sidewinder";
        /// Eller's method, spiraling out from the center
        Dube = 13, "dube", "Dube";
    }
}

const SIZE: Kind = Kind::Whole { min: 1, max: MAX_CELLS as u64, usual: [2, 200] };

parameters! {
    /// Everything that decides a maze's layout.
    pub struct MazeRecipe {
        /// The shape of the cells
        shape: Shape = Shape::Square, "Shape", Shape::KIND;
        /// Cells along x
        width: u32 = 20, "Width", SIZE;
        /// Cells along y
        height: u32 = 20, "Height", SIZE;
        /// Rings of a circle, counting the room in the center
        rings: u32 = 10, "Rings", Kind::Whole { min: 1, max: Circle::MAX_RINGS as u64, usual: [2, 100] };
        /// How passages are carved, which sets the maze's texture
        algorithm: Algorithm = Algorithm::Backtracker, "Algorithm", Algorithm::KIND;
        /// Below zero favors passages along x, above zero along y. On a circle: around, and outward
        bias: f64 = 0.0, "X/Y Bias", Kind::Factor { min: -1.0, max: 1.0 };
        /// The same seed and settings always give the same maze
        seed: u64 = 1, "Seed", SEED;
        /// How often Growing Tree goes on from its newest cell instead of a random one
        winding: f64 = 0.5, "Winding", SHARE;
        /// The corner toward which Binary Tree opens every cell
        corner: Corner = Corner::NorthEast, "Corner", Corner::KIND;
        /// The figure that the maze fills
        outline: Outline = Outline::Rectangle, "Outline", Outline::KIND;
        /// A picture of where the maze goes, stretched over the grid. Each separate piece gets its own maze
        mask: Option<Mask> = None, "Mask", Kind::Mask;
        /// The width in cells of an open room in the middle, which has one door; 0 for none
        center_room: u32 = 0, "Center Room", count(0, 100_000, 20);
        /// The share of dead ends that are opened into loops
        braid: f64 = 0.0, "Braid", SHARE;
        /// Further walls to remove, each of which makes one loop
        loops: u32 = 0, "Extra Loops", count(0, MAX_CELLS as u64, 100);
        /// The share of the dead-end corridors that is filled in with solid wall
        sparseness: f64 = 0.0, "Sparseness", SHARE;
        /// How often a corridor goes straight on where it could turn
        straightness: f64 = 0.0, "Straightness", SHARE;
        /// Open rooms at random places
        rooms: u32 = 0, "Rooms", count(0, 1_000_000, 30);
        /// The greatest width of those rooms, in cells
        room_size: u32 = 3, "Room Size", count(2, 1000, 10);
        /// How many of the places that could have a bridge over another passage get one
        weave: f64 = 0.0, "Weave", SHARE;
        /// One winding path with no forks
        labyrinth: bool = false, "Labyrinth", Kind::Switch;
        /// Makes the maze its own mirror image, or the same when turned
        symmetry: Symmetry = Symmetry::None, "Symmetry", Symmetry::KIND;
        /// Lets passages leave at one edge and come back at the opposite one, so that copies of the maze tile
        wrap: Wrap = Wrap::None, "Wrap", Wrap::KIND;
        /// The passages through each pair of wrapped edges, evenly spaced; 0 opens a random half
        tunnels: u32 = 0, "Tunnels", count(0, MAX_CELLS as u64, 10);
        /// Floors, one above another
        levels: u32 = 1, "Floors", count(1, 1000, 10);
        /// Staircases between each floor and the next
        stairs: u32 = 1, "Stairs", count(1, 100_000, 10);
        /// Where the start and goal lie, and where the outer wall has gaps
        entrance: Entrance = Entrance::Corners, "Entrance", Entrance::KIND;
        /// The cell to start from, by column and row, or place and ring. -1 is the last
        start: Option<Place> = None, "Start", Kind::Place;
        /// The cell to reach, by column and row, or place and ring. -1 is the last
        goal: Option<Place> = None, "Goal", Kind::Place;
        /// Cells for the one route to pass, from the start to the goal. Those that do not adjoin are joined by a line
        through: Vec<Place> = Vec::new(), "Through", Kind::List { item: Item::Cell };
        /// Points of a line for the one route to follow, in the units of the cells' centers
        curve: Vec<[f64; 2]> = Vec::new(), "Curve", Kind::List { item: Item::Point };
        /// The share of the maze that someone who heads for the goal explores on the way; 0 leaves it to chance
        difficulty: f64 = 0.0, "Difficulty", SHARE;
        /// The cells on the route; 0 leaves it to chance
        route_length: u32 = 0, "Length", count(0, MAX_CELLS as u64, 400);
        /// Walls that stay open or shut, with the rest of the maze built round them
        pins: Vec<WallEdit> = Vec::new(), "Pins", Kind::List { item: Item::Wall };
        /// Walls to open or shut in the finished maze, which change nothing else
        edits: Vec<WallEdit> = Vec::new(), "Edits", Kind::List { item: Item::Wall };
        /// Make part of a maze without end, from chunks of this width and height that fit each other
        endless: bool = false, "Endless", Kind::Switch;
        /// The chunk at the bottom left
        chunk: [i32; 2] = [0, 0], "First Chunk", Kind::Pair { min: i32::MIN as i64, max: i32::MAX as i64, parts: ["X", "Y"] };
        /// How many chunks to make
        chunks: [u32; 2] = [1, 1], "Chunks", Kind::Pair { min: 1, max: 10_000, parts: ["X", "Y"] };
        /// The passages through each border of a chunk
        doors: u32 = 1, "Doors", count(1, 10_000, 10);
    }
}
