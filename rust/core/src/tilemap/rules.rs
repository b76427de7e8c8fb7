//! A set as the solver needs it: every variant of every tile, and which may lie beside which.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use glam::{UVec3, Vec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Pose, field::OUTSIDE};
use crate::{
    Error, Result,
    error::require,
    parameter::listed,
    tiles::{AIR, EMPTY, Edges, Likeness, MapGrid, Scheme, Slot, Tile, TileSet},
};

pub const MOST_VARIANTS: usize = 4096;

/// One cell of one tile in one pose.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Variant {
    /// The tile's number in the set. The built-in empty tile has the number after the last.
    pub tile: u32,
    /// How it lies.
    pub pose: Pose,
    /// Which of the tile's cells it is, along the tile's own axes.
    pub part: UVec3,
}

impl Variant {
    /// Whether it is the one cell by which its tile is counted and placed.
    pub fn is_anchor(&self) -> bool {
        self.part == UVec3::ZERO
    }

    /// From the middle of its tile to its own, in cells.
    pub(super) fn offset(&self, tile: &Tile, grid: MapGrid) -> Vec2 {
        self.pose.matrix(grid)
            * (self.part.xy().as_vec2() - (UVec3::from(tile.edges.size()).xy() - 1).as_vec2() / 2.0)
    }
}

/// The cells of a tile of this size.
pub fn parts(size: UVec3) -> impl Iterator<Item = UVec3> {
    (0..size.element_product())
        .map(move |index| UVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y)))
}

/// For each side of one cell of a tile: the cells beyond it, the sum of the two parts, and its place among the
/// side's labels.
pub fn bearings(part: UVec3, size: UVec3) -> [(u32, UVec3, u32); 6] {
    let far = size - 1 - part;
    [
        (far.x, 2 * part + 1 + UVec3::X, part.y + part.z * size.y),
        (far.y, 2 * part + 1 + UVec3::Y, far.x + part.z * size.x),
        (part.x, 2 * part + 1 - UVec3::X, far.y + part.z * size.y),
        (part.y, 2 * part + 1 - UVec3::Y, part.x + part.z * size.x),
        (far.z, 2 * part + 1 + UVec3::Z, part.x + part.y * size.x),
        (part.z, 2 * part + 1 - UVec3::Z, part.x + part.y * size.x),
    ]
}

/// What a variant shows on one side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Face<'a> {
    Unlabelled,
    Plain(&'a str),
    /// A label that ends in `<` or `>`, which fits only its reverse.
    Lopsided(&'a str, bool),
    /// A top or bottom that ends in `^` and a pose, which fits only the same in the same pose.
    Pointing(&'a str, Pose),
    /// Between two cells of one tile: the first variant of its pose, and the sum of the two parts.
    Inner(usize, UVec3),
}

impl<'a> Face<'a> {
    fn read(label: &'a str, is_upright: bool, pose: Pose, grid: MapGrid) -> Self {
        let pointing = label.rsplit_once('^').and_then(|(name, number)| Some((name, number.parse().ok()?)));
        match (label.strip_suffix(['<', '>']), pointing) {
            (Some(name), _) if is_upright => Self::Lopsided(name, label.ends_with('>') != pose.mirrored),
            (_, Some((name, own))) if !is_upright => {
                Self::Pointing(name, pose.after(Pose::numbered(own, grid), grid))
            }
            _ => Self::Plain(label),
        }
    }

    fn mate(self) -> Option<Self> {
        match self {
            Self::Unlabelled => None,
            Self::Lopsided(name, way) => Some(Self::Lopsided(name, !way)),
            same => Some(same),
        }
    }

    pub fn label(self) -> Option<&'a str> {
        match self {
            Self::Plain(name) | Self::Lopsided(name, _) | Self::Pointing(name, _) => Some(name),
            Self::Unlabelled | Self::Inner(..) => None,
        }
    }

    pub fn is_inner(self) -> bool {
        matches!(self, Self::Inner(..))
    }
}

pub struct Rules<'a> {
    pub grid: MapGrid,
    /// The set's tiles, and for blocks the empty one.
    pub tiles: Vec<&'a Tile>,
    pub variants: Vec<Variant>,
    /// The variants of each tile; none if the subset leaves it out.
    pub of_tile: Vec<Range<usize>>,
    pub faces: Vec<[Face<'a>; 6]>,
    /// By side and variant, what may lie there.
    pub beside: Vec<Vec<FixedBitSet>>,
}

static EMPTY_TILE: std::sync::LazyLock<Tile> = std::sync::LazyLock::new(|| Tile {
    edges: Edges { sides: vec![AIR.into(); 6], symmetry: Some(Likeness::X), ..Edges::default() },
    ..Tile::new(EMPTY, Slot::Free)
});

/// A set's tiles, and for blocks the empty one.
pub fn tiles(set: &TileSet) -> Vec<&Tile> {
    set.tiles.iter().chain((set.grid() == MapGrid::Blocks).then(|| &*EMPTY_TILE)).collect()
}

impl<'a> Rules<'a> {
    pub fn new(set: &'a TileSet, subset: &str) -> Result<Self> {
        set.check()?;
        require!(
            set.scheme == Scheme::Map,
            ParameterConflict,
            "the tile set {:?} dresses mazes, and has no sides to match",
            set.name
        );
        let subsets = &set.matching.subsets;
        let named = subsets.get(subset).or_else(|| {
            subsets.iter().find(|(name, _)| name.eq_ignore_ascii_case(subset)).map(|(_, names)| names)
        });
        require!(
            subset.is_empty() || named.is_some(),
            InvalidParameter,
            "the set has no subset {subset:?}; it has {}",
            if subsets.is_empty() { "none".into() } else { listed(subsets.keys().map(String::as_str)) }
        );
        let (grid, tiles) = (set.grid(), tiles(set));
        let mut rules =
            Self { grid, tiles, variants: vec![], of_tile: vec![], faces: vec![], beside: vec![] };
        for number in 0..rules.tiles.len() {
            let (first, tile) = (rules.variants.len(), rules.tiles[number]);
            if number == set.tiles.len() || named.is_none_or(|names| names.contains(&tile.name)) {
                Pose::of(tile, grid).into_iter().try_for_each(|pose| rules.add(number as u32, pose))?;
            }
            rules.of_tile.push(first..rules.variants.len());
        }
        require!(
            rules.of_tile[..set.tiles.len()].iter().any(|own| !own.is_empty()),
            InvalidParameter,
            "there are no tiles to make a map of"
        );
        rules.match_faces();
        rules.apply_pairs(set);
        Ok(rules)
    }

    fn add(&mut self, tile: u32, pose: Pose) -> Result<()> {
        let (edges, first, grid) = (&self.tiles[tile as usize].edges, self.variants.len(), self.grid);
        let size = UVec3::from(edges.size());
        require!(
            first + size.element_product() as usize <= MOST_VARIANTS,
            Limit,
            "a map may draw on {MOST_VARIANTS} variants, counting each cell of each pose of each tile; choose a `subset`"
        );
        for part in parts(size) {
            let (sides, mut faces) = (bearings(part, size), [Face::Unlabelled; 6]);
            for (side, (labels, (beyond, between, place))) in edges.sides.iter().zip(sides).enumerate() {
                let label =
                    labels.split_whitespace().cycle().nth(place as usize).expect("the set was checked");
                faces[pose.side(side, grid)] = if beyond > 0 {
                    Face::Inner(first, between)
                } else {
                    Face::read(label, side < grid.turns(), pose, grid)
                };
            }
            self.variants.push(Variant { tile, pose, part });
            self.faces.push(faces);
        }
        Ok(())
    }

    fn match_faces(&mut self) {
        let none = FixedBitSet::with_capacity(self.variants.len());
        for side in 0..self.grid.sides().len() {
            let mut showing = FxHashMap::default();
            for (variant, faces) in self.faces.iter().enumerate() {
                showing
                    .entry(faces[self.grid.opposite(side)])
                    .or_insert_with(|| none.clone())
                    .insert(variant);
            }
            let fitting = |faces: &[Face; 6]| faces[side].mate().and_then(|mate| showing.get(&mate).cloned());
            self.beside.push(
                self.faces.iter().map(|faces| fitting(faces).unwrap_or_else(|| none.clone())).collect(),
            );
        }
    }

    fn apply_pairs(&mut self, set: &TileSet) {
        let numbers: FxHashMap<&str, usize> =
            self.tiles.iter().map(|tile| tile.name.as_str()).zip(0..).collect();
        let grid = self.grid;
        for (left, left_pose, right, right_pose) in &set.matching.allow {
            let pair = [(numbers[left.as_str()], *left_pose), (numbers[right.as_str()], *right_pose)];
            for both in Pose::all(grid) {
                let posed =
                    pair.map(|(tile, own)| self.find(tile, both.after(Pose::numbered(own, grid), grid)));
                if let [Some(a), Some(b)] = posed {
                    self.set_pair([a, b], both.side(0, grid), true);
                }
            }
        }
        for pair in &set.matching.forbid {
            let [own, other] = pair.each_ref().map(|name| self.of_tile[numbers[name.as_str()]].clone());
            for (a, b) in own.flat_map(|a| other.clone().map(move |b| (a, b))) {
                (0..grid.sides().len()).for_each(|side| self.set_pair([a, b], side, false));
            }
        }
    }

    /// The cells of one tile always stay together.
    fn set_pair(&mut self, [a, b]: [usize; 2], side: usize, allowed: bool) {
        let back = self.grid.opposite(side);
        if !self.faces[a][side].is_inner() && !self.faces[b][back].is_inner() {
            self.beside[side][a].set(b, allowed);
            self.beside[back][b].set(a, allowed);
        }
    }

    /// The anchor of a tile in a pose, if the tile may take it.
    pub fn find(&self, tile: usize, pose: Pose) -> Option<usize> {
        self.of_tile[tile]
            .clone()
            .find(|&own| self.variants[own].pose.looks_like(pose, self.tiles[tile], self.grid))
    }

    /// Returns the index of the variant for one `part` of a tile in `pose`, if the tile has that pose and part.
    pub fn find_variant(&self, tile: usize, pose: Pose, part: UVec3) -> Option<u16> {
        let size = UVec3::from(self.tiles[tile].edges.size());
        let anchor = self.find(tile, pose).filter(|_| part.cmplt(size).all())?;
        Some((anchor as u32 + part.x + size.x * (part.y + size.y * part.z)) as u16)
    }

    /// Returns the first cell that does not fit a neighbour, or whose multi-cell tile crosses the map's edge.
    /// `neighbors` is the result of [`Field::neighbors`](super::Field::neighbors).
    pub fn find_contradiction(&self, cells: &[u16], neighbors: &[u32]) -> Option<u32> {
        let is_consistent = |variant: usize, neighbors: &[u32]| {
            neighbors.iter().enumerate().all(|(side, &neighbor)| match neighbor {
                OUTSIDE => !self.faces[variant][side].is_inner(),
                _ => self.beside[side][variant].contains(cells[neighbor as usize].into()),
            })
        };
        (cells.iter().zip(neighbors.chunks(self.beside.len())))
            .position(|(&variant, neighbors)| !is_consistent(variant.into(), neighbors))
            .map(|cell| cell as u32)
    }

    pub fn tile_of(&self, variant: usize) -> &'a Tile {
        self.tiles[self.variants[variant].tile as usize]
    }

    /// Whether each variant belongs to the tile or kind of this name, which must exist.
    pub fn named(&self, name: &str) -> Result<impl Fn(usize) -> bool> {
        let is_named = move |tile: &Tile| tile.name == name || !name.is_empty() && tile.edges.kind == name;
        if !(0..self.variants.len()).any(|variant| is_named(self.tile_of(variant))) {
            let names = self.names(0..self.variants.len());
            return Err(Error::InvalidParameter(
                format!("no tile or kind is called {name:?}; the tiles are {names}").into(),
            ));
        }
        Ok(move |variant| is_named(self.tile_of(variant)))
    }

    /// Refuses a label that no tile has on any side.
    pub fn check_label(&self, purpose: &str, label: &str) -> Result<()> {
        let labels = || self.faces.iter().flatten().filter_map(|face| face.label());
        require!(
            labels().any(|own| own == label),
            InvalidParameter,
            "no side has the label {label:?}, which is given for {purpose}; the labels are {}",
            some_of(labels())
        );
        Ok(())
    }

    /// The tiles of some variants, for a message.
    pub fn names(&self, variants: impl Iterator<Item = usize>) -> String {
        some_of(variants.map(|variant| self.tile_of(variant).name.as_str()))
    }
}

fn some_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: std::collections::BTreeSet<&str> = names.collect();
    match names.len() {
        0 => "none".into(),
        1..=8 => listed(names.into_iter()),
        count => format!("{} and {} more", listed(names.into_iter().take(6)), count - 6),
    }
}
