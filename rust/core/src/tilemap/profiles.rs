//! Side labels from geometry. A side's profile is the edges in which a tile's faces meet it, with their materials.

use glam::{UVec3, Vec2, Vec3, Vec3Swizzles, vec2};
use rstar::{RTree, primitives::Line};

use super::{
    Pose,
    rules::{bearings, parts},
};
use crate::{
    Result,
    error::require,
    tiles::{AIR, MapGrid, TileSet},
};

/// In place of a label that is to be worked out.
const UNKNOWN: &str = "?";
const GROUND: &str = "ground";

/// A tile's triangles, with its origin at the middle of its base.
pub struct Skin {
    /// Its vertices.
    pub positions: Vec<Vec3>,
    /// Three of them for each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// The number of each triangle's material.
    pub materials: Vec<u32>,
}

/// Edges in cell widths, each with its material as a third coordinate, which keeps materials far apart.
struct Profile(RTree<Line<[f32; 3]>>);

impl Profile {
    fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        let point = |[x, y, material]: [f32; 3]| map(vec2(x, y)).extend(material).into();
        Self(RTree::bulk_load(
            self.0.iter().map(|line| Line::new(point(line.from), point(line.to))).collect(),
        ))
    }

    fn lies_on(&self, other: &Self, tolerance: f32) -> bool {
        self.0.iter().all(|line| {
            let (from, to) = (Vec3::from(line.from), Vec3::from(line.to));
            let steps = (from.distance(to) * 32.0).ceil().clamp(1.0, 256.0);
            (0..=steps as u32).all(|step| {
                let point = from.lerp(to, step as f32 / steps).to_array();
                other.0.locate_within_distance(point, tolerance * tolerance).next().is_some()
            })
        })
    }

    /// However their edges are divided.
    fn matches(&self, other: &Self, tolerance: f32) -> bool {
        self.lies_on(other, tolerance) && other.lies_on(self, tolerance)
    }
}

/// The part of a line that lies between two corners.
fn clipped(mut ends: [Vec2; 2], [low, high]: [Vec2; 2]) -> Option<[Vec2; 2]> {
    for (axis, sign, limit) in [(0, -1.0, low.x), (0, 1.0, high.x), (1, -1.0, low.y), (1, 1.0, high.y)] {
        let [a, b] = ends.map(|end| sign * (end[axis] - limit));
        match (a > 0.0, b > 0.0) {
            (true, true) => return None,
            (false, false) => {}
            (_, is_last) => ends[usize::from(is_last)] = ends[0].lerp(ends[1], a / (a - b)),
        }
    }
    Some(ends)
}

/// The different profiles found so far, each with its name and as it looks in each pose.
struct Catalogue<'a> {
    set: &'a TileSet,
    tolerance: f32,
    /// Each material's name, and how many tiles have it.
    materials: Vec<(String, usize)>,
    known: Vec<(String, bool, Vec<Profile>)>,
}

impl Catalogue<'_> {
    /// The profile of a side of one cell of a tile of this size, and whether any face lies flat in it.
    fn profile(&self, skin: &Skin, side: usize, part: UVec3, size: UVec3) -> (Profile, bool) {
        let (grid, cell, tolerance) = (self.set.grid(), self.set.cell_size as f32, self.tolerance);
        let (is_upright, outward) =
            (side < grid.turns(), Pose { mirrored: false, turn: side as u8 }.matrix(grid).x_axis);
        let half = if grid == MapGrid::Hex { 0.5 / 3_f32.sqrt() } else { 0.5 };
        let height = self.set.wall_height as f32 / cell;
        let level = if side == 4 { height } else { 0.0 };
        let origin = (part.xy().as_vec2() - (size.xy() - 1).as_vec2() / 2.0).extend(part.z as f32 * height);
        // A tile of one cell may overhang. On a larger one, what lies beyond belongs to its other cells.
        let reach = if size == UVec3::ONE { f32::MAX } else { half };
        let [below, above] = [(part.z > 0, 0.0, f32::MIN), (part.z + 1 < size.z, height, f32::MAX)]
            .map(|(is_cut, at, otherwise)| if is_cut { at } else { otherwise });
        let window = if is_upright {
            [vec2(-reach, below), vec2(reach, above)]
        } else {
            [Vec2::splat(-reach), Vec2::splat(reach)]
        };
        let on_side = |vertex: u32| {
            let at = skin.positions[vertex as usize] / cell - origin;
            let (off, place) = if is_upright {
                (at.xy().dot(outward) - 0.5, vec2(outward.perp_dot(at.xy()), at.z))
            } else {
                (at.z - level, at.xy())
            };
            (off.abs() <= tolerance).then_some(place)
        };
        // Whether a tile has faces down its other sides says nothing about this one.
        let is_corner =
            |a: Vec2, b: Vec2| is_upright && (a.x - b.x).abs() <= tolerance && a.x.abs() >= half - tolerance;
        let (mut lines, mut covered) = (Vec::new(), 0.0);
        for (triangle, &material) in skin.triangles.iter().zip(&skin.materials) {
            match triangle.map(on_side) {
                [Some(a), Some(b), Some(c)] => covered += (b - a).perp_dot(c - a).abs() / 2.0,
                [Some(a), Some(b), _] | [Some(a), _, Some(b)] | [_, Some(a), Some(b)] if !is_corner(a, b) => {
                    let inside = clipped([a, b], window)
                        .filter(|&ends| ends == [a, b] || ends[0].distance(ends[1]) > tolerance);
                    lines.extend(inside.map(|[a, b]| {
                        Line::new(a.extend(material as f32).into(), b.extend(material as f32).into())
                    }));
                }
                _ => {}
            }
        }
        // Walls that stand on a sheet of ground are not what its underside rests on.
        let is_inner =
            |line: &Line<[f32; 3]>| Vec2::from_slice(&line.from).abs().max_element() < half - tolerance;
        if !is_upright && side == 5 && covered > 0.98 && lines.iter().all(is_inner) {
            lines.clear();
        }
        (Profile(RTree::bulk_load(lines)), covered > 0.0)
    }

    fn label(&mut self, profile: Profile, is_upright: bool) -> String {
        if profile.0.size() == 0 {
            return AIR.into();
        }
        let tolerance = self.tolerance;
        let find = |(name, upright, posed): &(String, bool, Vec<Profile>)| {
            let pose =
                posed.iter().position(|own| *upright == is_upright && own.matches(&profile, tolerance))?;
            Some(match (posed.len(), is_upright) {
                (1, _) => name.clone(),
                (_, true) => format!("{name}{}", [">", "<"][pose]),
                (_, false) => format!("{name}^{pose}"),
            })
        };
        if let Some(label) = self.known.iter().find_map(find) {
            return label;
        }
        let poses = Pose::all(MapGrid::Square).filter(|pose| !is_upright || pose.turn == 0);
        let mut posed: Vec<_> =
            poses.map(|pose| profile.mapped(|at| pose.matrix(MapGrid::Square) * at)).collect();
        if posed[1..].iter().all(|own| own.matches(&profile, tolerance)) {
            posed.truncate(1);
        }
        // The rarest material says most about a side: a road's edge has grass in it too.
        let materials = profile.0.iter().map(|line| &self.materials[line.from[2] as usize]);
        let stem = &materials.min_by_key(|(name, tiles)| (*tiles, name)).expect("it has edges").0;
        let is_free = |name: &String| {
            ![AIR, GROUND].contains(&name.as_str()) && self.known.iter().all(|own| own.0 != *name)
        };
        let name =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}"))).find(is_free);
        let entry = (name.expect("the numbers never end"), is_upright, posed);
        // Rounding may keep a huge profile from matching itself.
        let label = find(&entry).unwrap_or_else(|| entry.0.clone());
        self.known.push(entry);
        label
    }
}

impl TileSet {
    /// The set with each label `?`, and those of tiles that have none, worked out from the tiles' geometry. Sides
    /// fit if their edges and materials agree within `tolerance`. A label is named for one of the `materials`.
    pub fn labelled(&self, skins: &[Skin], materials: &[String], tolerance: f64) -> Result<Self> {
        self.check()?;
        require!(
            skins.len() == self.tiles.len(),
            InvalidParameter,
            "the set has {} tiles, but {} were given",
            self.tiles.len(),
            skins.len()
        );
        // Positions are single precision.
        let (least, most) = (self.cell_size / 1e5, self.cell_size / 5.0);
        require!(
            (least..=most).contains(&tolerance),
            InvalidParameter,
            "`tolerance` must be from {least} to {most}, not {tolerance}"
        );
        let mut tiles = vec![0; materials.len()];
        for (Skin { positions, triangles, materials }, tile) in skins.iter().zip(&self.tiles) {
            require!(
                positions.iter().all(|at| at.abs().cmplt(Vec3::splat(1e6 * self.cell_size as f32)).all())
                    && triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < positions.len())
                    && materials.len() == triangles.len()
                    && materials.iter().all(|&own| (own as usize) < tiles.len()),
                InvalidParameter,
                "tile {:?} must have finite positions, and for each triangle three of them and a material",
                tile.name
            );
            materials
                .iter()
                .collect::<rustc_hash::FxHashSet<_>>()
                .into_iter()
                .for_each(|&own| tiles[own as usize] += 1);
        }
        let word = |name: &String| {
            let word = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
            if word.is_empty() { "edge".into() } else { word }
        };
        let materials = materials.iter().map(word).zip(tiles).collect();
        let mut catalogue = Catalogue {
            set: self,
            tolerance: (tolerance / self.cell_size) as f32,
            materials,
            known: Vec::new(),
        };

        let (mut set, grid, mut bottoms) = (self.clone(), self.grid(), Vec::new());
        for (number, (tile, skin)) in set.tiles.iter_mut().zip(skins).enumerate() {
            tile.edges.sides.resize(grid.sides().len(), UNKNOWN.into());
            let size = UVec3::from(tile.edges.size());
            for (side, labels) in
                tile.edges.sides.iter_mut().enumerate().filter(|(_, label)| *label == UNKNOWN)
            {
                let mut found = Vec::new();
                for part in outer_parts(size, side) {
                    let (profile, is_covered) = catalogue.profile(skin, side, part, size);
                    let label = catalogue.label(profile, side < grid.turns());
                    if grid == MapGrid::Blocks && side == 5 && (label != AIR || is_covered) {
                        bottoms.push((number, found.len()));
                    }
                    found.push(label);
                }
                *labels = found.join(" ");
            }
        }
        // What has a base that no top carries stands on the ground.
        let stem = |label: &str| label.split('^').next().map(String::from);
        let tops = set.tiles.iter().filter_map(|tile| tile.edges.sides.get(4)).flat_map(|top| top.split(' '));
        let tops: Vec<_> = tops.filter(|top| *top != AIR).map(stem).collect();
        for (number, place) in bottoms {
            let bottom = &mut set.tiles[number].edges.sides[5];
            let mut labels: Vec<_> = bottom.split(' ').collect();
            if !tops.contains(&stem(labels[place])) {
                labels[place] = GROUND;
                *bottom = labels.join(" ");
            }
        }
        Ok(set)
    }
}

/// The cells of a tile that lie on one of its sides, in the order of that side's labels.
fn outer_parts(size: UVec3, side: usize) -> Vec<UVec3> {
    let placed = parts(size).map(|part| (bearings(part, size)[side], part));
    let mut outer: Vec<_> = placed.filter(|((beyond, ..), _)| *beyond == 0).collect();
    outer.sort_by_key(|((.., place), _)| *place);
    outer.into_iter().map(|(_, part)| part).collect()
}
