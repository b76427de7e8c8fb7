//! Convex blocks that a game can use in place of a maze's own geometry.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{
    Scheme,
    flights::Flight,
    set::Sizes,
    survey::{Holds, Survey, flat},
};
use crate::{
    Hull, Layout, Look, Part, Result,
    error::require,
    grid::{Outlines, Shape, Spot},
    layout::{shut_edges, with_ways},
};

/// The most cells of a maze that gets collision.
const MOST_CELLS: usize = 1_000_000;

impl Layout {
    /// Boxes for the walls and slabs, and a ramp for each stair, of the maze that has this look. `scheme` is
    /// that of its tiles, if it has any.
    pub fn collision(&self, look: &Look, scheme: Option<Scheme>) -> Result<Vec<Hull>> {
        self.check(look)?;
        require!(
            self.grid().style().flat,
            ParameterConflict,
            "a maze on a mesh has no convex collision; use its own mesh as the collider"
        );
        require!(
            self.cell_count() <= MOST_CELLS,
            Limit,
            "collision is made for up to {MOST_CELLS} cells, not {}",
            self.cell_count()
        );
        let mut hulls = Vec::new();
        with_ways!(self, ways => for level in look.shown(self.levels()) {
            let mut floor = Floor { survey: Survey::new(self, ways, level)?, look, scheme, sizes: Sizes::of(look), hulls: Vec::new() };
            floor.walls()?;
            floor.slabs(look.ceiling && level + 1 == self.levels());
            let up = Vec3::Z * look.elevation(level) as f32;
            hulls.extend(floor.hulls.iter().map(|hull| hull.mapped(|at| at + up)));
        });
        Ok(hulls)
    }
}

struct Floor<'a, G> {
    survey: Survey<'a, G>,
    look: &'a Look,
    scheme: Option<Scheme>,
    sizes: Sizes,
    hulls: Vec<Hull>,
}

/// Joins lines, each given from its lower end, into the longest straight ones that they make.
fn joined(lines: Vec<[Vec2; 2]>) -> Vec<[Vec2; 2]> {
    let key = |at: Vec2, [from, to]: [Vec2; 2]| {
        ((at * 256.0).round().as_ivec2(), ((to - from).normalize_or_zero() * 256.0).round().as_ivec2())
    };
    let mut starting: FxHashMap<_, Vec2> = lines.iter().map(|&line| (key(line[0], line), line[1])).collect();
    let ending: rustc_hash::FxHashSet<_> = lines.iter().map(|&line| key(line[1], line)).collect();
    let firsts = lines.iter().filter(|&&line| !ending.contains(&key(line[0], line)));
    firsts
        .map(|&line| {
            let mut end = line[1];
            while let Some(next) = starting.remove(&key(end, line)) {
                end = next;
            }
            [line[0], end]
        })
        .collect()
}

impl<G: Outlines> Floor<'_, G> {
    fn flight(&self, cell: u32) -> Flight {
        Flight::in_cell(self.survey.ways, cell, self.look, self.scheme)
    }

    /// Whether a stair takes up the block beyond this cell's head, or the stair below does.
    fn is_long(&self, spot: Spot) -> bool {
        let cell = self.survey.first + spot.cell;
        let steps = match self.survey.holds(spot) {
            Holds::Nothing => return false,
            Holds::Steps => cell,
            Holds::Opening => self.survey.ways.links.at(cell)[0].other,
        };
        self.scheme == Some(Scheme::Blocks) && self.flight(steps).is_straight()
    }

    fn walls(&mut self) -> Result<()> {
        let (survey, Sizes { cell, thickness, height, .. }) = (&self.survey, self.sizes);
        let (grid, is_square) = (survey.grid, survey.layout.grid().shape() == Shape::Square);
        let is_head = |spot: Spot, edge| {
            let head = || survey.ways.links.at(survey.first + spot.cell)[0].side;
            survey.holds(spot) == Holds::Steps
                && self.is_long(spot)
                && grid.side_of(spot, edge).contains(head())
        };
        let (mut lines, mut walled) = (Vec::new(), vec![false; grid.corner_count()]);
        shut_edges(grid, survey.open, |spot, edge| {
            let is_stair = is_head(spot, edge)
                || grid.across(spot, edge).is_some_and(|(next, back)| is_head(next, back));
            if !is_stair {
                survey.ends(spot, edge).into_iter().for_each(|corner| walled[corner] = true);
            }
            if !is_stair && !survey.is_buried(spot, edge) {
                let rising = |[a, b]: [Vec2; 2]| {
                    if (b - a).dot(Vec2::new(1.0, 0.123)) > 0.0 { [a, b] } else { [b, a] }
                };
                lines
                    .extend(survey.lines(spot, edge, 0.0).map(rising).filter(|[a, b]| a.distance(*b) > 0.01));
            }
            Ok(())
        })?;
        // Square walls run on through their posts. Others would poke out into the corridors.
        let beyond = thickness * if is_square { 0.5 } else { 0.2 };
        for [from, to] in joined(lines) {
            let onward = (to - from).normalize() * beyond;
            self.hulls.push(Hull::beam(
                from * cell - onward,
                to * cell + onward,
                thickness,
                [0.0, height],
                Part::WallSide,
            ));
        }
        for spot in grid.spots() {
            // Tiles leave a post in the middle of a small loop.
            for edge in (0..grid.edge_count(spot))
                .filter(|&edge| self.scheme.is_some() && !survey.is_bare(spot, edge))
            {
                if !std::mem::replace(&mut walled[grid.corner(spot, edge)], true) {
                    let (at, half) = (survey.point(spot, edge, 0.0, 0.0) * cell, Vec2::X * thickness / 2.0);
                    self.hulls.push(Hull::beam(
                        at - half,
                        at + half,
                        thickness,
                        [0.0, height],
                        Part::WallSide,
                    ));
                }
            }
        }
        Ok(())
    }

    fn slabs(&mut self, covered: bool) {
        let Sizes { height, slab, thickness, cell } = self.sizes;
        let (mut floored, mut solid, mut rims) = (Vec::new(), Vec::new(), Vec::new());
        for spot in self.survey.grid.spots() {
            let holds = self.survey.holds(spot);
            floored.extend((holds != Holds::Opening && self.look.floor).then_some(spot));
            solid.extend(self.survey.is_filled(spot).then_some(spot));
            if holds == Holds::Steps {
                self.hulls.extend(self.flight(self.survey.first + spot.cell).ramp(self.sizes));
            } else if holds == Holds::Opening && !self.is_long(spot) {
                rims.extend(self.survey.rim(spot, thickness / cell / 2.0));
            }
        }
        // The landing of a long stair starts a quarter of a cell further on.
        let (landings, floored): (Vec<_>, Vec<_>) =
            floored.into_iter().partition(|&spot| !self.long_exits(spot).is_empty());
        for spot in landings {
            let (middle, exits) = (flat(self.survey.grid.center(spot)), self.long_exits(spot));
            let [east, north, west, south] =
                [0, 1, 2, 3].map(|side| if exits.contains(side) { 0.25 } else { 0.5 });
            let [x, y] = [[middle.x - west, middle.x + east], [middle.y - south, middle.y + north]]
                .map(|span| span.map(|at| at * cell));
            self.hulls.push(Hull::cuboid(x, y, [-slab, 0.0], Part::Floor));
        }
        self.hulls.extend(
            rims.iter().map(|strip| Hull::prism(strip.map(|at| at * cell), [-slab, 0.0], Part::Floor)),
        );
        self.cover(&floored, [-slab, 0.0], Part::Floor);
        self.cover(&solid, [0.0, height], Part::WallSide);
        if covered {
            self.cover(&self.survey.grid.spots().collect::<Vec<_>>(), [height, height + slab], Part::Ceiling);
        }
        let decks =
            self.survey.bridges().map(|[near, far]| self.flight(near).deck(&self.flight(far), self.sizes));
        let decks: Vec<Hull> = decks.collect();
        self.hulls.extend(decks);
    }

    /// The sides through which a long stair comes up into a cell.
    fn long_exits(&self, spot: Spot) -> crate::grid::Sides {
        let (survey, grid) = (&self.survey, self.survey.grid);
        let is_long_opening =
            |next| survey.holds(grid.at(next)) == Holds::Opening && self.is_long(grid.at(next));
        survey.open[spot.cell as usize] & grid.sides_toward(spot, is_long_opening)
    }

    /// Fills cells, given in rising order, between two heights. Square ones are merged into rectangles.
    fn cover(&mut self, spots: &[Spot], z: [f32; 2], part: Part) {
        let (survey, cell) = (&self.survey, self.sizes.cell);
        if survey.layout.grid().shape() != Shape::Square {
            let polygons = spots.iter().flat_map(|&spot| survey.polygons(spot));
            return self.hulls.extend(
                polygons.map(|polygon| Hull::prism(polygon.into_iter().map(|at| at * cell), z, part)),
            );
        }
        let (mut rectangles, mut growing) = (Vec::<[[u32; 2]; 2]>::new(), FxHashMap::default());
        for run in spots.chunk_by(|a, b| (a.row, a.column + 1) == (b.row, b.column)) {
            let (columns, row) = ([run[0].column, run[run.len() - 1].column + 1], run[0].row);
            let index = growing.remove(&(columns, row)).unwrap_or_else(|| {
                rectangles.push([columns, [row; 2]]);
                rectangles.len() - 1
            });
            rectangles[index][1][1] = row + 1;
            growing.insert((columns, row + 1), index);
        }
        let spans =
            rectangles.into_iter().map(|spans| spans.map(|span| span.map(|at| (at as f32 - 0.5) * cell)));
        self.hulls.extend(spans.map(|[x, y]| Hull::cuboid(x, y, z, part)));
    }
}
