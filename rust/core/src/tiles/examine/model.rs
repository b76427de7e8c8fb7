//! A tile's triangles, and rays against them.

use glam::{Affine3A, Vec3};
use rstar::{
    AABB, RTree, SelectionFunction,
    primitives::{GeomWithData, Rectangle},
};
use rustc_hash::FxHashMap;

use crate::{Result, error::require, memory, sets::Sets, tiles::Fit};

/// The most triangles in one tile.
const MOST_TRIANGLES: usize = 5_000_000;

type Leaf = GeomWithData<Rectangle<[f32; 3]>, u32>;

/// The geometry of a tile before it is fitted. Its origin is the piece's own pivot.
#[derive(Debug)]
pub struct Model {
    triangles: Vec<[Vec3; 3]>,
    tree: RTree<Leaf>,
    bounds: [Vec3; 2],
    /// For each triangle, a number that it shares with those joined to it by vertices.
    shells: Vec<u32>,
    /// Whether some face disagrees with its neighbours about which side is out, or a closed shell is inside out.
    pub(super) is_twisted: bool,
}

impl Model {
    /// From vertices, and triangles that go anticlockwise as seen from outside.
    pub fn new(positions: &[Vec3], corners: &[[u32; 3]]) -> Result<Self> {
        require!(
            corners.len() <= MOST_TRIANGLES,
            Limit,
            "a tile may have {MOST_TRIANGLES} triangles, not {}",
            corners.len()
        );
        require!(
            positions.iter().all(|at| at.abs().max_element() < 1e12 && at.is_finite())
                && corners.as_flattened().iter().all(|&vertex| (vertex as usize) < positions.len()),
            InvalidParameter,
            "a tile's positions must be finite, and its triangles must name them by number"
        );
        memory::ensure_room(200 * corners.len())?;
        let triangles: Vec<[Vec3; 3]> =
            corners.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize])).collect();
        let leaf = |(number, [a, b, c]): (u32, &[Vec3; 3])| {
            Leaf::new(Rectangle::from_corners(a.min(*b).min(*c).into(), a.max(*b).max(*c).into()), number)
        };
        let bounds = enclosing(triangles.as_flattened().iter().copied());

        let mut sets = Sets::new(positions.len())?;
        // For each edge, how often it is used going up and going down.
        let mut uses: FxHashMap<(u32, u32), [u32; 2]> = FxHashMap::default();
        for (from, to) in corners.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            sets.join(from, to);
            uses.entry((from.min(to), from.max(to))).or_default()[usize::from(from > to)] += 1;
        }
        let shells: Vec<u32> = corners.iter().map(|triangle| sets.root(triangle[0])).collect();
        let mut volumes = vec![0.0; positions.len()];
        for (&shell, triangle) in shells.iter().zip(&triangles) {
            let [a, b, c] = triangle.map(|at| (at - positions[shell as usize]).as_dvec3());
            volumes[shell as usize] += a.dot(b.cross(c)) / 6.0;
        }
        for (&(vertex, _), _) in uses.iter().filter(|(_, [up, down])| up != down) {
            volumes[sets.root(vertex) as usize] = 0.0;
        }
        let speck = f64::from((bounds[1] - bounds[0]).max_element()).powi(3) * 1e-7;
        let is_twisted = uses.values().any(|&count| count == [2, 0] || count == [0, 2])
            || volumes.iter().any(|&volume| volume < -speck);
        Ok(Self {
            tree: RTree::bulk_load((0..).zip(&triangles).map(leaf).collect()),
            triangles,
            bounds,
            shells,
            is_twisted,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.triangles.is_empty() || self.bounds[0] == self.bounds[1]
    }

    /// The model with a fit applied.
    pub(super) fn fitted(&self, fit: &Fit) -> Piece<'_> {
        let matrix = fit.matrix();
        let corner = |index: u32| {
            Vec3::select(
                glam::BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0),
                self.bounds[1],
                self.bounds[0],
            )
        };
        let [low, high] = match fit.turn.iter().all(|degrees| degrees % 90.0 == 0.0) {
            true => enclosing((0..8).map(|index| matrix.transform_point3(corner(index)))),
            false => enclosing(self.triangles.as_flattened().iter().map(|&at| matrix.transform_point3(at))),
        };
        Piece { model: self, inverse: matrix.inverse(), low, high }
    }
}

fn enclosing(points: impl Iterator<Item = Vec3>) -> [Vec3; 2] {
    points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
}

/// A model as it stands in its slot.
pub(super) struct Piece<'a> {
    pub model: &'a Model,
    inverse: Affine3A,
    pub low: Vec3,
    pub high: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub distance: f32,
    pub from_behind: bool,
    pub shell: u32,
}

#[derive(Clone, Copy)]
struct Ray {
    from: Vec3,
    toward: Vec3,
}

impl SelectionFunction<Leaf> for Ray {
    fn should_unpack_parent(&self, envelope: &AABB<[f32; 3]>) -> bool {
        let [a, b] =
            [envelope.lower(), envelope.upper()].map(|corner| (Vec3::from(corner) - self.from) / self.toward);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element() * 1.0001
    }
}

impl Piece<'_> {
    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }

    /// The first face along a ray, whose direction has length 1.
    pub fn cast(&self, from: Vec3, toward: Vec3) -> Option<Hit> {
        // Slightly askew, so that it runs along no face and through no seam of a model that is built on a grid.
        let toward = toward + Vec3::new(1.3e-4, 0.7e-4, 1.1e-4).reject_from_normalized(toward);
        let ray =
            Ray { from: self.inverse.transform_point3(from), toward: self.inverse.transform_vector3(toward) };
        let hit = |leaf: &Leaf| {
            let [a, b, c] = self.model.triangles[leaf.data as usize].map(|at| at.as_dvec3());
            let (toward, offset, normal) =
                (ray.toward.as_dvec3(), ray.from.as_dvec3() - a, (b - a).cross(c - a));
            let (facing, twist) = (-toward.dot(normal), offset.cross(toward));
            let [u, v, distance] =
                [(c - a).dot(twist), (a - b).dot(twist), offset.dot(normal)].map(|part| part / facing);
            let shell = self.model.shells[leaf.data as usize];
            (u >= -1e-6 && v >= -1e-6 && u + v <= 1.000_001 && distance > 0.0).then_some(Hit {
                distance: distance as f32,
                from_behind: facing < 0.0,
                shell,
            })
        };
        // Of two faces in one place, the eye sees the one that faces it.
        let depth = |hit: &Hit| hit.distance * if hit.from_behind { 1.001 } else { 1.0 };
        self.model
            .tree
            .locate_with_selection_function(ray)
            .filter_map(hit)
            .min_by(|a, b| depth(a).total_cmp(&depth(b)))
    }

    /// How far a ray goes, or infinity.
    pub fn reach(&self, from: Vec3, toward: Vec3) -> f32 {
        self.cast(from, toward).map_or(f32::INFINITY, |hit| hit.distance)
    }

    /// The height of the first face below a point.
    pub fn height_under(&self, from: Vec3) -> Option<f32> {
        self.cast(from, Vec3::NEG_Z).map(|hit| from.z - hit.distance)
    }
}

/// The middle one of some numbers, if there are any.
pub(super) fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().filter(|value| value.is_finite()).collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
