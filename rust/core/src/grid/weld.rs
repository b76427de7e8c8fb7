//! Makes a [`Surface`] of loose faces: pairs their edges, turns them alike, and picks their sides.

use std::ops::Range;

use glam::Vec3;

use super::surface::{HalfEdge, NO_TWIN, Polygons, Surface, area};
use crate::{Result, error::require, memory, sets::Sets};

impl Surface {
    /// A cell for each face, in the same order. `face_starts` gives each face's first index into
    /// `corner_verts`.
    ///
    /// An edge with three or more faces is a border. A closed piece faces outward, and an open one
    /// the way that most of its faces do. A one-sided piece gets a second cell on the back of each
    /// face, after all the others.
    pub fn new(positions: &[Vec3], face_starts: &[u32], corner_verts: &[u32]) -> Result<Self> {
        weld(positions, face_starts, corner_verts, None)
    }
}

/// With `narrowest`, the faces lie in the plane, and a shorter edge is a side only if its cell has no longer.
pub(super) fn weld(
    positions: &[Vec3],
    face_starts: &[u32],
    corner_verts: &[u32],
    narrowest: Option<f32>,
) -> Result<Surface> {
    let mut faces = Faces::cleaned(positions, face_starts, corner_verts)?;
    faces.pair_edges(positions.len())?;
    let (mut polygons, vertices) = faces.oriented(positions)?;
    polygons.flat = narrowest.is_some();
    number_corners(&mut polygons, &vertices, positions)?;
    pick_sides(&mut polygons, narrowest.unwrap_or(0.0))?;
    polygons.try_into()
}

struct Faces {
    starts: Vec<u32>,
    /// For each edge: the vertex at which it starts, its face, and its twin.
    vertices: Vec<u32>,
    owners: Vec<u32>,
    twins: Vec<u32>,
}

fn range(starts: &[u32], face: usize) -> Range<usize> {
    starts[face] as usize..starts[face + 1] as usize
}

fn following(range: Range<usize>, edge: usize) -> usize {
    if edge + 1 == range.end { range.start } else { edge + 1 }
}

impl Faces {
    /// Checks the faces, and takes out edges that have no length.
    fn cleaned(positions: &[Vec3], face_starts: &[u32], corner_verts: &[u32]) -> Result<Self> {
        let (count, most) = (face_starts.len(), Surface::MAX_FACES);
        require!(count > 0, InvalidParameter, "the mesh has no faces to make a maze on");
        require!(
            !positions.is_empty(),
            InvalidParameter,
            "the mesh has faces, but positions has no vertices"
        );
        require!(
            count <= most && corner_verts.len() <= 8 * most,
            Limit,
            "the mesh must have from 1 to {most} faces, not {count}"
        );
        let mut bounds = memory::reserved(count + 1)?;
        bounds.extend(face_starts.iter().copied().chain([corner_verts.len() as u32]));
        require!(bounds.is_sorted(), InvalidParameter, "face_starts must rise, and stay within the corners");

        let mut same = Sets::new(positions.len())?;
        for face in 0..count {
            let corners = &corner_verts[range(&bounds, face)];
            for &vertex in corners {
                let last = positions.len() as i64 - 1;
                require!(
                    i64::from(vertex) <= last,
                    InvalidParameter,
                    "face {face} must use vertices from 0 to {last}, not {}",
                    vertex as i32
                );
                require!(
                    positions[vertex as usize].abs().max_element() < 1e15
                        && positions[vertex as usize].is_finite(),
                    InvalidParameter,
                    "vertex {vertex} must have a finite position"
                );
            }
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                if positions[from as usize] == positions[to as usize] {
                    same.join(from, to);
                }
            }
        }

        let mut faces = Self {
            starts: memory::reserved(count + 1)?,
            vertices: memory::reserved(corner_verts.len())?,
            owners: memory::reserved(corner_verts.len())?,
            twins: Vec::new(),
        };
        for face in 0..count {
            let (first, corners) = (faces.vertices.len(), &corner_verts[range(&bounds, face)]);
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let long = edges.filter(|&(&from, &to)| positions[from as usize] != positions[to as usize]);
            faces.vertices.extend(long.map(|(&from, _)| same.root(from)));
            faces.owners.resize(faces.vertices.len(), face as u32);
            faces.starts.push(first as u32);
            let size =
                area(faces.vertices[first..].iter().map(|&vertex| positions[vertex as usize])).length();
            require!(
                size > 0.0,
                InvalidParameter,
                "face {face} has no area; delete it, or use Mesh > Clean Up > Degenerate Dissolve"
            );
        }
        faces.starts.push(faces.vertices.len() as u32);
        Ok(faces)
    }

    fn ends(&self, edge: usize) -> [u32; 2] {
        [edge, following(range(&self.starts, self.owners[edge] as usize), edge)]
            .map(|edge| self.vertices[edge])
    }

    /// Sorts edges into a bucket for their lower vertex, so the time is linear however faces are ordered.
    fn pair_edges(&mut self, vertex_count: usize) -> Result<()> {
        let count = self.vertices.len();
        let keys =
            memory::collect((0..count).map(|edge| self.ends(edge)).map(|[a, b]| [a.min(b), a.max(b)]))?;
        let mut ends: Vec<u32> = memory::zeroed(vertex_count + 1)?;
        keys.iter().for_each(|key| ends[key[0] as usize + 1] += 1);
        (1..ends.len()).for_each(|vertex| ends[vertex] += ends[vertex - 1]);
        let mut sorted: Vec<[u32; 2]> = memory::zeroed(count)?;
        for (edge, [low, high]) in (0..).zip(keys) {
            sorted[ends[low as usize] as usize] = [high, edge];
            ends[low as usize] += 1;
        }
        self.twins = memory::collect(std::iter::repeat_n(NO_TWIN, count))?;
        let mut start = 0;
        for end in ends {
            let bucket = &mut sorted[std::mem::replace(&mut start, end as usize)..end as usize];
            bucket.sort_unstable();
            for shared in bucket.chunk_by(|a, b| a[0] == b[0]) {
                if let &[[_, a], [_, b]] = shared
                    && self.owners[a as usize] != self.owners[b as usize]
                {
                    (self.twins[a as usize], self.twins[b as usize]) = (b, a);
                }
            }
        }
        Ok(())
    }

    /// Whether an edge runs the same way as its twin, so that their faces disagree.
    fn clashes(&self, edge: usize) -> bool {
        self.vertices[edge] == self.vertices[self.twins[edge] as usize]
    }

    /// For each face: whether it is to be turned over, and whether its piece is one-sided.
    fn turns(&self, positions: &[Vec3]) -> Result<(Vec<bool>, Vec<bool>)> {
        let count = self.starts.len() - 1;
        let [mut seen, mut turned, mut one_sided]: [Vec<bool>; 3] =
            [memory::zeroed(count)?, memory::zeroed(count)?, memory::zeroed(count)?];
        let mut piece: Vec<usize> = memory::reserved(count)?;
        for first in 0..count {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            piece.clear();
            piece.push(first);
            let (mut closed, mut twisted, mut volume, mut votes, mut next) = (true, false, 0.0, 0.0, 0);
            let origin = positions[self.vertices[self.starts[first] as usize] as usize];
            while let Some(&face) = piece.get(next) {
                next += 1;
                let corners =
                    || range(&self.starts, face).map(|edge| positions[self.vertices[edge] as usize]);
                let sign = if turned[face] { -1.0 } else { 1.0 };
                volume +=
                    sign * area(corners()).dot((corners().next().unwrap_or(origin) - origin).as_dvec3());
                votes += sign;
                for edge in range(&self.starts, face) {
                    let Some(&other) = self.owners.get(self.twins[edge] as usize) else {
                        closed = false;
                        continue;
                    };
                    let (other, wanted) = (other as usize, turned[face] != self.clashes(edge));
                    if std::mem::replace(&mut seen[other], true) {
                        twisted |= turned[other] != wanted;
                    } else {
                        turned[other] = wanted;
                        piece.push(other);
                    }
                }
            }
            let inside_out = if closed { volume < 0.0 } else { votes < 0.0 };
            for &face in &piece {
                (turned[face], one_sided[face]) = (!twisted && turned[face] != inside_out, twisted);
            }
        }
        Ok((turned, one_sided))
    }

    /// The cells with their twins, and the vertex at which each of their edges starts.
    fn oriented(&self, positions: &[Vec3]) -> Result<(Polygons, Vec<u32>)> {
        let (turned, one_sided) = self.turns(positions)?;
        let count = turned.len();
        let backs = || (0..count).filter(|&face| one_sided[face]).map(|face| (face, true));
        let cells = || turned.iter().copied().enumerate().chain(backs());
        let mut starts = memory::reserved(count + backs().count() + 1)?;
        // For each face: the first edge of its cell as given, and of its cell turned over.
        let mut firsts: Vec<[u32; 2]> = memory::zeroed(count)?;
        let mut total = 0;
        for (face, turned) in cells() {
            starts.push(total);
            firsts[face][usize::from(turned)] = total;
            total += range(&self.starts, face).len() as u32;
        }
        starts.push(total);
        let renumbered = |edge: usize, turned: bool| {
            let face = self.owners[edge] as usize;
            let range = range(&self.starts, face);
            firsts[face][usize::from(turned)] as usize
                + if turned { range.end - 1 - edge } else { edge - range.start }
        };

        let mut edges: Vec<HalfEdge> = memory::zeroed(total as usize)?;
        let mut vertices: Vec<u32> = memory::zeroed(total as usize)?;
        for (face, turned) in cells() {
            for edge in range(&self.starts, face) {
                let twin = match self.twins[edge] {
                    NO_TWIN => NO_TWIN,
                    twin => renumbered(twin as usize, turned != self.clashes(edge)) as u32,
                };
                edges[renumbered(edge, turned)] = HalfEdge { corner: u32::MAX, twin };
                vertices[renumbered(edge, turned)] = self.ends(edge)[usize::from(turned)];
            }
        }
        let mut backed = memory::reserved(starts.len())?;
        backed.extend(cells().map(|(face, _)| u8::from(one_sided[face])));
        Ok((
            Polygons { flat: false, corners: Vec::new(), starts, edges, sides: Vec::new(), backed },
            vertices,
        ))
    }
}

/// Gives a corner to each fan of cells round a vertex. A vertex where two sheets touch has several.
fn number_corners(polygons: &mut Polygons, vertices: &[u32], positions: &[Vec3]) -> Result<()> {
    let Polygons { corners, starts, edges, backed, .. } = polygons;
    let mut fans = Sets::new(edges.len())?;
    for cell in 0..backed.len() {
        for edge in range(starts, cell).filter(|&edge| edges[edge].twin != NO_TWIN) {
            fans.join(following(range(starts, cell), edge) as u32, edges[edge].twin);
        }
    }
    for edge in 0..edges.len() {
        let root = fans.root(edge as u32) as usize;
        if edges[root].corner == u32::MAX {
            edges[root].corner = corners.len() as u32;
            memory::push(corners, positions[vertices[edge] as usize])?;
        }
        edges[edge].corner = edges[root].corner;
    }
    Ok(())
}

/// Makes sides of up to eight edges of each cell: first those that keep the maze in one piece, then
/// one on the border for a gap, then others, spread round the outline.
fn pick_sides(polygons: &mut Polygons, narrowest: f32) -> Result<()> {
    let Polygons { corners, starts, edges, backed, sides, .. } = polygons;
    let count = backed.len();
    *sides = memory::zeroed(edges.len())?;
    let mut owners: Vec<u32> = memory::reserved(edges.len())?;
    (0..count).for_each(|cell| owners.resize(starts[cell + 1] as usize, cell as u32));
    let at = |edge: usize| corners[edges[edge].corner as usize];
    let length = |edge: usize| at(edge).distance(at(following(range(starts, owners[edge] as usize), edge)));
    // A cell's longest edge always counts, so that a small cell is not shut out.
    let is_longest =
        |edge: usize| range(starts, owners[edge] as usize).all(|other| length(other) <= length(edge));
    let is_wide = |edge: usize| {
        let twin = edges[edge].twin;
        narrowest == 0.0
            || length(edge) >= narrowest
            || is_longest(edge)
            || (twin != NO_TWIN && is_longest(twin as usize))
    };
    let is_crowded = |cell: u32| range(starts, cell as usize).len() > 8;
    let cells_of =
        |edge: usize| [owners[edge], owners.get(edges[edge].twin as usize).copied().unwrap_or(owners[edge])];

    let mut room = memory::collect(std::iter::repeat_n(8_u8, count))?;
    let mut joined = Sets::new(count)?;
    let mut take = |edge: usize, only_to_join: bool| {
        let [ours, theirs] = cells_of(edge);
        let wanted = sides[edge] == 0
            && room[ours as usize].min(room[theirs as usize]) > 0
            && (joined.join(ours, theirs) || !only_to_join);
        for edge in
            [edge, edges[edge].twin as usize].into_iter().filter(|&edge| wanted && edge != NO_TWIN as usize)
        {
            sides[edge] = 1;
            room[owners[edge] as usize] -= 1;
        }
    };
    let mut left = Vec::new();
    for edge in 0..edges.len() {
        match is_wide(edge) && !cells_of(edge).into_iter().any(is_crowded) {
            true => take(edge, false),
            false => memory::push(&mut left, edge)?,
        }
    }
    left.retain(|&edge| is_wide(edge));
    left.iter().for_each(|&edge| take(edge, true));
    for of_cell in left.chunk_by(|&a, &b| owners[a] == owners[b]) {
        let border = of_cell.iter().filter(|&&edge| edges[edge].twin == NO_TWIN).take(1);
        let spread =
            (0..8).map(|eighth: u8| &of_cell[usize::from(eighth.reverse_bits() >> 5) * of_cell.len() / 8]);
        border.chain(spread).for_each(|&edge| take(edge, false));
    }
    // A cell whose neighbours were all full still needs one side, so one of its edges becomes a border.
    for cell in (0..count).filter(|&cell| room[cell] == 8) {
        let edge = starts[cell] as usize;
        let twin = std::mem::replace(&mut edges[edge].twin, NO_TWIN);
        edges.get_mut(twin as usize).into_iter().for_each(|twin| twin.twin = NO_TWIN);
        sides[edge] = 1;
    }
    Ok(())
}
