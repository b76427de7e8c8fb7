//! What stands where on one floor of a layout, as tiles and collision see it.

use glam::{DVec3, Vec2};

use crate::{
    Layout, LinkKind, Result,
    grid::{Cell, Edge, Outlines, Sides, Spot},
    layout::Ways,
    memory,
};

/// What a cell holds besides its floor and walls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    Nothing,
    /// The steps of a stair, or of one end of a bridge.
    Steps,
    /// The hole through which the stair below comes up.
    Opening,
}

pub(crate) struct Survey<'a, G> {
    pub grid: &'a G,
    pub ways: &'a Ways<'a, G>,
    pub layout: &'a Layout,
    /// The number of this floor's first cell.
    pub first: Cell,
    pub open: &'a [Sides],
    /// Whether each corner lies out in a room, and so has no post. Empty if none does.
    bare: Vec<bool>,
}

pub(crate) fn flat(point: DVec3) -> Vec2 {
    point.truncate().as_vec2()
}

impl<'a, G: Outlines> Survey<'a, G> {
    pub fn new(layout: &'a Layout, ways: &'a Ways<'a, G>, level: u32) -> Result<Self> {
        let (grid, first) = (ways.floors.floor, ways.floors.first_on(level));
        let open = &ways.open[first as usize..][..grid.cell_count()];
        let mut survey = Self { grid, ways, layout, first, open, bare: Vec::new() };
        // A lone corner that no wall touches is only the middle of a small loop, and keeps its post. It takes
        // two, at the ends of one side, and so a cell that is open on three sides or more.
        for (cell, sides) in (0..).zip(open).filter(|(_, sides)| sides.len() > 2) {
            let spot = grid.at(cell);
            for edge in sides.iter().map(|side| grid.edge_of(spot, side)) {
                if survey.is_clear(spot, edge) && survey.is_clear(spot, (edge + 1) % grid.edge_count(spot)) {
                    if survey.bare.is_empty() {
                        survey.bare = memory::zeroed(grid.corner_count())?;
                    }
                    survey.ends(spot, edge).into_iter().for_each(|corner| survey.bare[corner] = true);
                }
            }
        }
        Ok(survey)
    }

    /// Whether one can walk right round the corner at the start of an edge.
    fn is_clear(&self, spot: Spot, edge: Edge) -> bool {
        let mut at = (spot, edge);
        while let Some((next, back)) = self.grid.across(at.0, at.1).filter(|_| !self.is_shut(at.0, at.1)) {
            at = (next, (back + 1) % self.grid.edge_count(next));
            if at == (spot, edge) {
                return true;
            }
        }
        false
    }

    /// The cells that lie in rooms.
    pub fn rooms(&self) -> impl Iterator<Item = Spot> {
        let count = if self.bare.is_empty() { 0 } else { self.open.len() };
        self.grid.spots().take(count).filter(|&spot| self.is_room(spot))
    }

    /// The corners at the start and the end of an edge.
    #[inline(always)]
    pub fn ends(&self, spot: Spot, edge: Edge) -> [usize; 2] {
        let next = if edge + 1 == self.grid.edge_count(spot) { 0 } else { edge + 1 };
        [self.grid.corner(spot, edge), self.grid.corner(spot, next)]
    }

    #[inline(always)]
    pub fn is_shut(&self, spot: Spot, edge: Edge) -> bool {
        (self.grid.side_of(spot, edge) & self.open[spot.cell as usize]).is_empty()
    }

    /// Whether the corner at the start of an edge has no post.
    #[inline(always)]
    pub fn is_bare(&self, spot: Spot, edge: Edge) -> bool {
        !self.bare.is_empty() && self.bare[self.grid.corner(spot, edge)]
    }

    #[inline(always)]
    pub fn is_room(&self, spot: Spot) -> bool {
        !self.bare.is_empty() && (0..self.grid.edge_count(spot)).any(|edge| self.is_bare(spot, edge))
    }

    #[inline(always)]
    pub fn is_filled(&self, spot: Spot) -> bool {
        self.layout.is_filled(self.first + spot.cell)
    }

    /// Whether an edge has solid wall on both sides.
    #[inline(always)]
    pub fn is_buried(&self, spot: Spot, edge: Edge) -> bool {
        self.is_filled(spot) && self.grid.across(spot, edge).is_some_and(|(next, _)| self.is_filled(next))
    }

    #[inline(always)]
    pub fn holds(&self, spot: Spot) -> Holds {
        let cell = self.first + spot.cell;
        match self.ways.links.at(cell).first() {
            Some(end) if end.kind == LinkKind::Stair && end.other < cell => Holds::Opening,
            Some(end) if end.kind != LinkKind::Wrap => Holds::Steps,
            _ => Holds::Nothing,
        }
    }

    /// A point of a cell's outline, in cell units.
    #[inline(always)]
    pub fn point(&self, spot: Spot, edge: Edge, share: f32, inset: f32) -> Vec2 {
        flat(self.grid.point(spot, edge, share.into(), inset.into()))
    }

    /// How many straight pieces follow an edge closely.
    #[inline(always)]
    pub fn chords(&self, spot: Spot, edge: Edge) -> u32 {
        if self.grid.segments(spot, edge) == 1 {
            return 1;
        }
        let [from, middle, to] = [0.0, 0.5, 1.0].map(|share| self.point(spot, edge, share, 0.0));
        (middle.distance(from.midpoint(to)) / 0.04).sqrt().ceil().max(1.0) as u32
    }

    /// The chords of an edge, each as its two ends.
    pub fn lines(&self, spot: Spot, edge: Edge, inset: f32) -> impl Iterator<Item = [Vec2; 2]> {
        let count = self.chords(spot, edge);
        (0..count).map(move |chord| {
            [chord, chord + 1].map(|end| self.point(spot, edge, end as f32 / count as f32, inset))
        })
    }

    /// A cell's outline, anticlockwise, as convex polygons that cover it exactly.
    pub fn polygons(&self, spot: Spot) -> Vec<Vec<Vec2>> {
        let lines = (0..self.grid.edge_count(spot)).flat_map(|edge| self.lines(spot, edge, 0.0));
        let outline: Vec<Vec2> = lines.map(|[from, _]| from).collect();
        let at = |index: usize| outline[index % outline.len()];
        if (0..outline.len())
            .all(|index| (at(index + 1) - at(index)).perp_dot(at(index + 2) - at(index + 1)) > -1e-5)
        {
            return vec![outline];
        }
        let middle = flat(self.grid.center(spot));
        (0..outline.len()).map(|index| vec![middle, at(index), at(index + 1)]).collect()
    }

    /// The strips between a cell's outline and the same shrunk by `inset`.
    pub fn rim(&self, spot: Spot, inset: f32) -> impl Iterator<Item = [Vec2; 4]> {
        let strips = move |edge| self.lines(spot, edge, 0.0).zip(self.lines(spot, edge, inset));
        (0..self.grid.edge_count(spot)).flat_map(strips).map(|([a, b], [d, c])| [a, b, c, d])
    }

    /// The edges that have no cell across them.
    pub fn border(&self) -> impl Iterator<Item = (Spot, Edge)> {
        let edges = |spot| (0..self.grid.edge_count(spot)).map(move |edge| (spot, edge));
        self.grid.border().flat_map(edges).filter(|&(spot, edge)| self.grid.across(spot, edge).is_none())
    }

    /// The cells with the steps of each bridge on this floor.
    pub fn bridges(&self) -> impl Iterator<Item = [Cell; 2]> {
        let cells =
            (self.first..self.first + self.open.len() as Cell).filter(|_| !self.layout.links().is_empty());
        cells.filter_map(|cell| {
            let end = self.ways.links.at(cell).first()?;
            (end.kind == LinkKind::Bridge && end.other > cell).then_some([cell, end.other])
        })
    }
}
