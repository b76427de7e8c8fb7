//! Which settings go together. Nothing here allocates for each cell.

use super::{
    Algorithm, MazeRecipe, Symmetry, Wrap, algorithms::LONGEST_SIDE, labyrinth, stairs::bridge_count,
};
use crate::{
    Look, Result,
    error::require,
    grid::{AnyGrid, Landmarks, MAX_CELLS, Outline, Shape},
    mesh::Extent,
    parameter::{Clash, Parameters},
    with_grid,
};

impl MazeRecipe {
    /// The parameters, of a recipe or a look, that the settings here rule out.
    pub fn clashes(&self) -> Vec<Clash> {
        let walks = matches!(
            self.algorithm,
            Algorithm::Backtracker | Algorithm::HuntAndKill | Algorithm::GrowingTree
        );
        let rules: [(bool, &[&'static str], &'static str); 25] = [
            (self.shape == Shape::Mesh, &["curve"], "not on a mesh"),
            (
                !matches!(self.shape, Shape::Square | Shape::Hex),
                &["endless"],
                "only square and hexagonal cells",
            ),
            (!self.endless, &["chunk", "chunks", "doors"], "only for an endless maze"),
            (
                self.endless,
                &[
                    "outline",
                    "mask",
                    "sparseness",
                    "weave",
                    "labyrinth",
                    "symmetry",
                    "wrap",
                    "levels",
                    "pins",
                ],
                "not in an endless maze",
            ),
            (
                self.endless,
                &["entrance", "start", "goal", "through", "curve", "difficulty", "route_length"],
                "an endless maze has no one route",
            ),
            (!self.curve.is_empty(), &["through"], "the curve draws the route"),
            (
                self.has_route(),
                &["start", "goal", "difficulty", "route_length", "labyrinth", "symmetry", "levels"],
                "the route is drawn",
            ),
            (
                self.has_route(),
                &["center_room", "braid", "loops", "rooms", "weave", "wrap"],
                "it could cut the drawn route short",
            ),
            (self.labyrinth, &["pins", "difficulty", "route_length"], "a labyrinth is one plain path"),
            (self.symmetry != Symmetry::None, &["difficulty", "route_length"], "not with symmetry"),
            (self.braid > 0.0, &["difficulty", "route_length"], "not with braid"),
            (self.sparseness > 0.0, &["difficulty"], "not with sparseness"),
            (self.route_length > 0, &["difficulty"], "the route's length is set"),
            (
                self.shape == Shape::Mesh,
                &["outline", "mask", "center_room", "weave", "symmetry", "wrap", "levels"],
                "not on a mesh",
            ),
            (
                self.labyrinth,
                &[
                    "center_room",
                    "braid",
                    "loops",
                    "sparseness",
                    "straightness",
                    "rooms",
                    "weave",
                    "symmetry",
                    "wrap",
                    "levels",
                ],
                "a labyrinth is one plain path",
            ),
            (self.shape == Shape::Voronoi, &["symmetry", "wrap"], "Voronoi cells do not repeat"),
            (self.shape == Shape::Circle, &["wrap"], "a circle does not tile"),
            (
                self.shape == Shape::Triangle,
                &["weave", "straightness"],
                "no path runs straight through a triangle",
            ),
            (!walks, &["straightness"], "only for Backtracker, Hunt and Kill, and Growing Tree"),
            (self.symmetry != Symmetry::None, &["levels"], "symmetric stairs would make loops"),
            (self.symmetry != Symmetry::None, &["weave"], "bridges cannot be symmetric"),
            (self.levels > 1, &["weave"], "bridges rise above the walls, into the next floor"),
            (self.weave > 0.0, &["ceiling"], "bridges rise above the walls"),
            (self.weave > 0.0, &["floor"], "bridges stand on the floor"),
            (self.levels > 1, &["floor"], "stairs stand on the floor"),
        ];
        let holding = rules.into_iter().filter(|rule| rule.0);
        holding.flat_map(|(_, names, reason)| names.iter().map(move |&name| (name, reason))).collect()
    }

    /// Refuses settings that are out of range or do not go together.
    pub fn check(&self) -> Result<()> {
        self.check_ranges()?;
        self.check_clashes(&self.clashes())?;
        let (algorithm, shape) = (self.algorithm.name(), self.shape.name());
        require!(
            self.shape.carves_in_rows() || !self.algorithm.needs_rows() || self.labyrinth,
            ParameterConflict,
            "`algorithm` {algorithm} works row by row, so it cannot carve `shape` {shape}"
        );
        require!(
            (self.algorithm, self.shape) != (Algorithm::Dube, Shape::Circle) || self.labyrinth,
            ParameterConflict,
            "`algorithm` dube grows a rectangle, so it cannot carve `shape` circle; eller is its match there"
        );
        if self.shape == Shape::Mesh {
            return Ok(());
        }

        let longest = if self.shape == Shape::Circle { 0 } else { self.width.max(self.height) };
        require!(
            longest <= LONGEST_SIDE || !matches!(self.algorithm, Algorithm::Wilson | Algorithm::AldousBroder),
            Limit,
            "`width` and `height` must be from 1 to {LONGEST_SIDE} for `algorithm` {algorithm}, not {longest}"
        );
        let (doors, shortest) = (self.doors, self.width.min(self.height));
        require!(
            doors <= shortest,
            ParameterConflict,
            "`doors` must be from 1 to {shortest} in chunks of this size, not {doors}"
        );
        require!(
            !self.endless || self.shape == Shape::Square || self.height.is_multiple_of(2),
            ParameterConflict,
            "`height` must be even for chunks of hexagons, not {}",
            self.height
        );
        let lattice = self.lattice()?;
        self.check_cells(lattice.cell_count())?;
        self.check_pattern(&lattice)?;
        if self.shape != Shape::Voronoi {
            self.given(&lattice)?;
        }
        Ok(())
    }

    /// Refuses a recipe and look that cannot be built, and otherwise estimates the faces. On a mesh
    /// the size is not known yet, and the estimate is 0.
    pub fn check_with(&self, look: &Look) -> Result<u64> {
        self.check()?;
        look.check_ranges()?;
        look.check_clashes(&self.clashes())?;
        if self.shape == Shape::Mesh {
            return Ok(0);
        }
        let lattice = self.lattice()?;
        let stairs = u64::from(self.levels - 1) * u64::from(self.stairs)
            + 2 * bridge_count(self.weave, lattice.cell_count()) as u64;
        look.check(&Extent::of(&lattice, self.shape, self.levels, stairs))
    }

    pub(super) fn check_cells(&self, on_floor: usize) -> Result<()> {
        let cells = on_floor as u64 * u64::from(self.levels);
        require!(
            cells <= MAX_CELLS.into(),
            Limit,
            "`levels` times the cells of a floor must be at most {MAX_CELLS}, not {cells}"
        );
        let most = labyrinth::MAX_CELLS;
        require!(
            !self.labyrinth || cells <= most,
            Limit,
            "a labyrinth must have from 1 to {most} cells, not {cells}"
        );
        Ok(())
    }

    fn check_pattern(&self, lattice: &AnyGrid) -> Result<()> {
        let period = with_grid!(lattice, grid => grid.period());
        for ((wraps, period), size) in self.wrap.axes().into_iter().zip(period).zip(["width", "height"]) {
            require!(
                !wraps || period.is_some(),
                ParameterConflict,
                "`{size}` must be even for `wrap` {} on shape {}",
                self.wrap.name(),
                self.shape.name()
            );
        }
        let symmetry = self.symmetry.name();
        if self.symmetry == Symmetry::QuarterTurn {
            let square = matches!(self.shape, Shape::Square | Shape::Octagon) && self.width == self.height;
            require!(
                square || self.shape == Shape::Circle,
                ParameterConflict,
                "`symmetry` quarter_turn needs a circle, or square or octagon cells with equal `width` and `height`"
            );
        }
        let fits = match self.outline {
            Outline::Triangle => matches!(self.symmetry, Symmetry::None | Symmetry::MirrorX),
            Outline::Hexagon => self.symmetry != Symmetry::QuarterTurn,
            _ => true,
        };
        require!(
            fits,
            ParameterConflict,
            "`outline` {} does not have `symmetry` {symmetry}",
            self.outline.name()
        );
        require!(
            self.wrap == Wrap::None || self.symmetry == Symmetry::None || self.shape == Shape::Square,
            ParameterConflict,
            "`wrap` with `symmetry` {symmetry} needs square cells, since symmetry trims the edges of other shapes"
        );
        require!(
            self.symmetry != Symmetry::QuarterTurn || matches!(self.wrap, Wrap::None | Wrap::Both),
            ParameterConflict,
            "`wrap` must be none or both with `symmetry` quarter_turn"
        );
        Ok(())
    }
}
