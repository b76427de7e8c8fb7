//! Looks at the geometry of tiles: what is wrong with it, and what fit would put it right.
//!
//! Everything is found by casting rays, as an eye would, so hidden faces and open shells are no defect.

mod fitting;
mod inspect;
mod joints;
mod measure;
mod model;

pub use model::Model;

use super::{Fit, Slot};
use crate::parameter::choices;

choices! {
    /// A kind of problem.
    pub enum Defect {
        /// A slot that should be filled is empty, or a tile has no faces
        Missing = 0, "missing", "Missing";
        /// It falls short of a side of its slot, or reaches far beyond
        Size = 1, "size", "Size";
        /// Faces point away from those who see them
        Flipped = 2, "flipped", "Flipped";
        /// A side is shut that should be open, or the other way round
        Opening = 3, "opening", "Opening";
        /// An edge does not meet its neighbour's
        Seam = 4, "seam", "Seam";
    }
}

/// Something wrong with a set.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// Its kind.
    pub defect: Defect,
    /// The slot that it is in.
    pub slot: Slot,
    /// The number of the tile at fault, unless the slot is empty.
    pub tile: Option<usize>,
    /// The side at fault, such as "+X" or "top", or else empty.
    pub side: &'static str,
    /// What is wrong, in words that follow the tile's name.
    pub text: String,
    /// A fit with which the tile would not have it.
    pub fix: Option<Fit>,
}

/// A problem of a tile that is not yet named.
type Finding = (Defect, &'static str, String);

const SIDES: [&str; 4] = ["+X", "+Y", "-X", "-Y"];
const OUTWARD: [glam::Vec3; 4] = [glam::Vec3::X, glam::Vec3::Y, glam::Vec3::NEG_X, glam::Vec3::NEG_Y];
