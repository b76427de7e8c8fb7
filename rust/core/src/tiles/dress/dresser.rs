//! Puts down tiles, and plain geometry where a slot is empty.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::{Dressing, Placements, picker::Picker};
use crate::{
    Hull, Look, Part, Result, memory,
    tiles::{Scheme, Slot, TileSet, set::Sizes},
};

pub struct Dresser<'a> {
    pub set: &'a TileSet,
    pub look: &'a Look,
    /// Those of the maze, which differ from the set's if it is stretched.
    pub sizes: Sizes,
    pub picker: Picker,
    pub placed: Placements,
    /// Whether the floor at hand gets a ceiling.
    pub covered: bool,
    /// Whether a door gets a plain frame if the set has none.
    pub has_plain_doors: bool,
    /// How many cells each floor has.
    pub floor_cells: usize,
    level: u32,
    elevation: f32,
    stretch: Vec3,
    plain: Vec<Vec<Hull>>,
}

/// The turn that makes a tile's x axis point this way.
#[inline(always)]
pub fn heading(direction: Vec2) -> f32 {
    match direction {
        Vec2 { x, y: 0.0 } => {
            if x < 0.0 {
                PI
            } else {
                0.0
            }
        }
        Vec2 { x: 0.0, y } => {
            if y < 0.0 {
                3.0 * FRAC_PI_2
            } else {
                FRAC_PI_2
            }
        }
        Vec2 { x, y } => libm::atan2f(y, x).rem_euclid(TAU),
    }
}

#[inline(always)]
pub fn quarters(count: u8) -> f32 {
    f32::from(count % 4) * FRAC_PI_2
}

/// About as many tiles as a set puts on these cells, or more.
fn usual_count(set: &TileSet, cells: usize) -> usize {
    cells * if set.scheme == Scheme::Cells { 1 } else { 4 } + 64
}

impl<'a> Dresser<'a> {
    pub fn new(
        set: &'a TileSet,
        dressing: &Dressing,
        look: &'a Look,
        floor_cells: usize,
        floors: usize,
    ) -> Result<Self> {
        let (own, sizes) = (set.sizes(), Sizes::of(look));
        Ok(Self {
            set,
            look,
            sizes,
            picker: Picker::new(set, dressing),
            placed: Placements::with_room(usual_count(set, floor_cells * floors))?,
            covered: false,
            has_plain_doors: false,
            floor_cells,
            level: 0,
            elevation: 0.0,
            stretch: Vec2::splat(sizes.cell / own.cell).extend(sizes.height / own.height),
            plain: Slot::ALL.iter().map(|&slot| set.plain(slot)).collect(),
        })
    }

    /// One like this with nothing placed, to do one of `count` shares of the floor.
    pub fn helper(&self, count: usize) -> Result<Self> {
        let placed = Placements::with_room(usual_count(self.set, 2 * self.floor_cells / count))?;
        Ok(Self { picker: self.picker.clone(), placed, plain: self.plain.clone(), ..*self })
    }

    /// Goes on to another floor.
    pub fn enter(&mut self, level: u32, covered: bool) {
        (self.level, self.elevation, self.covered) = (level, self.look.elevation(level) as f32, covered);
    }

    /// Half a wall, in cell units.
    pub fn inset(&self) -> f32 {
        self.sizes.thickness / self.sizes.cell / 2.0
    }

    /// Puts a tile at a point in cell units.
    #[inline(always)]
    pub fn put(&mut self, slot: Slot, at: Vec2, angle: f32) -> Result<()> {
        self.put_scaled(slot, at, angle, Vec3::ONE)
    }

    #[inline(always)]
    pub fn put_scaled(&mut self, slot: Slot, at: Vec2, angle: f32, scale: Vec3) -> Result<()> {
        let (position, scale) = ((at * self.sizes.cell).extend(self.elevation), scale * self.stretch);
        let Some(variant) = self.picker.pick(slot, self.level, at, angle) else {
            return self.stand_in(slot, position, angle, scale);
        };
        let turn = angle + quarters(variant.quarters);
        let placed = &mut self.placed;
        memory::push(&mut placed.tiles, variant.tile)?;
        memory::push(&mut placed.positions, position)?;
        memory::push(&mut placed.rotations, if turn > TAU - 1e-5 { (turn - TAU).max(0.0) } else { turn })?;
        memory::push(&mut placed.mirrored, variant.mirrored)?;
        memory::push(&mut placed.scales, scale)
    }

    fn stand_in(&mut self, slot: Slot, position: Vec3, angle: f32, scale: Vec3) -> Result<()> {
        let (sine, cosine) = libm::sincosf(angle);
        let place =
            |at: Vec3| vec2(cosine, sine).rotate((at * scale).truncate()).extend(at.z * scale.z) + position;
        let hulls = self.plain[slot as usize]
            .iter()
            .filter(|_| !slot.is_trim(self.set.scheme) || slot == Slot::Door && self.has_plain_doors);
        hulls
            .into_iter()
            .try_for_each(|hull| self.placed.infill.add_hull(&hull.mapped(place), self.sizes.cell))
    }

    /// Adds plain geometry that is given in the units of the mesh, with this floor at height 0.
    pub fn build(&mut self, hull: &Hull) -> Result<()> {
        self.placed.infill.add_hull(&hull.mapped(|at| at + Vec3::Z * self.elevation), self.sizes.cell)
    }

    /// Adds a piece of the floor or ceiling that is given in cell units.
    pub fn slab(&mut self, outline: impl IntoIterator<Item = Vec2>, part: Part) -> Result<()> {
        let Sizes { cell, height, slab, .. } = self.sizes;
        let z = if part == Part::Floor { [-slab, 0.0] } else { [height, height + slab] };
        self.build(&Hull::prism(outline.into_iter().map(|at| at * cell), z, part))
    }
}
