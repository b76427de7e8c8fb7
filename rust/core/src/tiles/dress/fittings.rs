//! What every scheme has alike: stairs, bridges, doors, entrances and the corners of rooms.

use glam::{Vec2, Vec3, vec2};

use super::dresser::{Dresser, heading, quarters};
use crate::{
    Result,
    grid::{Edge, Outlines, Shape, Spot},
    tiles::{
        Scheme, Slot,
        flights::Flight,
        survey::{Holds, Survey},
    },
};

impl Dresser<'_> {
    pub fn flight<G: Outlines>(&self, survey: &Survey<G>, spot: Spot) -> Flight {
        Flight::in_cell(survey.ways, survey.first + spot.cell, self.look, Some(self.set.scheme))
    }

    /// Puts down the stair of a cell, and says whether its tile could be used.
    pub fn stair<G: Outlines>(&mut self, survey: &Survey<G>, spot: Spot) -> Result<bool> {
        let flight = self.flight(survey, spot);
        if flight.is_straight() {
            let own = self.set.flight();
            let scale = vec2(flight.width() / own.width(), flight.run().length() / own.run().length());
            let scale = scale * self.set.cell_size as f32 / self.sizes.cell;
            let is_even = survey.layout.grid().shape() == Shape::Square;
            let run = if is_even { flight.run().normalize().round() } else { flight.run() };
            let scale = if is_even { Vec3::ONE } else { scale.extend(1.0) };
            self.put_scaled(Slot::Stair, flight.middle() / self.sizes.cell, heading(-run.perp()), scale)?;
        } else {
            flight.steps(self.sizes).iter().try_for_each(|step| self.build(step))?;
        }
        Ok(flight.is_straight())
    }

    pub fn fittings<G: Outlines>(&mut self, survey: &Survey<G>) -> Result<()> {
        for cells in survey.bridges() {
            let [near, far] =
                cells.map(|cell| Flight::in_cell(survey.ways, cell, self.look, Some(self.set.scheme)));
            self.build(&near.deck(&far, self.sizes))?;
        }
        for (spot, edge) in survey.border().filter(|&(spot, edge)| !survey.is_shut(spot, edge)) {
            let links = survey.ways.links.at(survey.first + spot.cell);
            if !links.iter().any(|end| survey.grid.side_of(spot, edge).contains(end.side)) {
                self.frame(Slot::Entrance, survey, spot, edge, 1.0)?;
            }
        }
        let is_square = survey.layout.grid().shape() == Shape::Square;
        for &[outside, inside] in survey.layout.dungeon().map_or(&[][..], |dungeon| &dungeon.doors) {
            let Some(cell) =
                outside.checked_sub(survey.first).filter(|&cell| (cell as usize) < survey.open.len())
            else {
                continue;
            };
            let spot = survey.grid.at(cell);
            let side = survey.grid.sides_toward(spot, |next| next == inside - survey.first).pick(0);
            self.frame(Slot::Door, survey, spot, side.into(), 1.0)?;
        }
        for spot in survey.rooms() {
            let count = survey.grid.edge_count(spot);
            for edge in 0..count {
                let has_posts = !survey.is_bare(spot, edge) && !survey.is_bare(spot, (edge + 1) % count);
                // Where two rooms meet, one of them has the door.
                let leads_out = |(next, _): (Spot, _)| {
                    survey.holds(next) == Holds::Nothing && (!survey.is_room(next) || next.cell > spot.cell)
                };
                if survey.layout.dungeon().is_none()
                    && has_posts
                    && !survey.is_shut(spot, edge)
                    && survey.grid.across(spot, edge).is_some_and(leads_out)
                {
                    self.frame(Slot::Door, survey, spot, edge, -1.0)?;
                }
                if is_square && !survey.is_bare(spot, edge) {
                    self.room_corner(survey, spot, edge)?;
                }
            }
        }
        Ok(())
    }

    /// A frame across an edge, facing out of the cell if `outward` is 1 and into it if -1.
    fn frame<G: Outlines>(
        &mut self,
        slot: Slot,
        survey: &Survey<G>,
        spot: Spot,
        edge: Edge,
        outward: f32,
    ) -> Result<()> {
        let [from, to] = [0.0, 1.0].map(|share| survey.point(spot, edge, share, 0.0));
        self.put_scaled(
            slot,
            from.midpoint(to),
            heading((to - from) * outward),
            Vec3::ONE.with_x(from.distance(to)),
        )
    }

    /// The quarter of a room's square cell that lies at the start of an edge.
    fn room_corner<G: Outlines>(&mut self, survey: &Survey<G>, spot: Spot, edge: Edge) -> Result<()> {
        let (corner, before) = (survey.point(spot, edge, 0.0, 0.0), (edge + 3) % 4);
        let mut half_wall = |edge: Edge, share: f32| {
            let at: Vec2 = survey.point(spot, edge, share, 0.0);
            if self.set.scheme == Scheme::Cells {
                self.put(Slot::RoomWall, at, quarters(edge as u8 + 3))
            } else {
                Ok(())
            }
        };
        match [before, edge].map(|edge| survey.is_shut(spot, edge)) {
            [true, false] => half_wall(before, 0.75),
            [false, true] => half_wall(edge, 0.25),
            [true, true] => self.put(Slot::InnerCorner, corner, quarters(edge as u8 + 2)),
            [false, false] => self.put(Slot::OuterCorner, corner, quarters(edge as u8 + 2)),
        }
    }
}
