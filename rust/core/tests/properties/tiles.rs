use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles};
use mazesmith::{
    Hull, Layout, Look, MazeRecipe, Progress,
    grid::Shape,
    tiles::{Dressing, Placements, Scheme, Slot, Tile, TileSet},
};
use proptest::{prelude::*, sample::select};

use crate::recipes::{any_maze, generate, seeded};

fn place(layout: &Layout, set: &TileSet, dressing: &Dressing) -> Placements {
    layout.place(set, dressing, &Look::default(), Progress::IGNORED).unwrap()
}

/// Every block of a maze that is dressed in plain pieces, the infill's included.
pub fn blocks(set: &TileSet, placed: &Placements) -> Vec<Hull> {
    let mut all = Vec::new();
    for (index, &tile) in placed.tiles.iter().enumerate() {
        let (turn, position) = (Vec2::from_angle(placed.rotations[index]), placed.positions[index]);
        let scale = placed.scales[index] * Vec3::ONE.with_x(if placed.mirrored[index] { -1.0 } else { 1.0 });
        for Hull { top, bottom, part } in set.plain(set.tiles[tile as usize].slot) {
            let top = top.iter().map(|at| at * scale).map(|at| turn.rotate(at.xy()).extend(at.z) + position);
            all.push(Hull { top: top.collect(), bottom: bottom * scale.z + position.z, part });
        }
    }
    // Each block of the infill has its top as its first face, and two faces more than corners.
    let (mesh, mut face) = (&placed.infill, 0);
    while face < mesh.face_starts.len() {
        let corners =
            &mesh.corner_verts[mesh.face_starts[face] as usize..=mesh.face_starts[face + 1] as usize];
        let (top, under) = corners.split_at(corners.len() - 1);
        let top: Vec<Vec3> = top.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();
        face += top.len() + 2;
        all.push(Hull { top, bottom: mesh.positions[under[0] as usize].z, part: mazesmith::Part::Floor });
    }
    all
}

fn is_solid(hulls: &[Hull], at: Vec3) -> bool {
    hulls.iter().any(|Hull { top, bottom, .. }| {
        let sides =
            || top.iter().zip(top.iter().cycle().skip(1)).map(|(a, b)| (b - a).xy().perp_dot((at - a).xy()));
        (*bottom..=top.iter().map(|at| at.z).fold(f32::MIN, f32::max)).contains(&at.z)
            && (sides().all(|side| side >= -1e-3) || sides().all(|side| side <= 1e-3))
    })
}

/// Walls stand where the layout has them and nowhere else, and every cell has its floor.
pub fn assert_follows(layout: &Layout, look: &Look, hulls: &[Hull]) {
    let storey = (look.wall_height + look.floor_thickness) as f32;
    let scaled = |at: Vec3, height: f32| (at.xy() * look.cell_size as f32).extend(at.z * storey + height);
    let linked: BTreeSet<i32> =
        layout.links().iter().flat_map(|link| link.ends).map(|end| end.0 as i32).collect();
    let centers = layout.centers().unwrap();
    for (cell, &center) in (0..).zip(&centers).filter(|(cell, _)| !linked.contains(cell)) {
        let is_filled = layout.is_filled(cell as u32);
        assert!(is_filled || is_solid(hulls, scaled(center, -0.1)), "cell {cell} has no floor");
        let is_sealed = layout.open_sides()[cell as usize].is_empty();
        assert!(is_sealed && !is_filled || is_solid(hulls, scaled(center, 2.8)) == is_filled, "cell {cell}");
    }
    if layout.grid().shape() != Shape::Circle {
        let walls = layout.walls().unwrap();
        for ([a, b], cells) in walls.ends.iter().zip(&walls.cells) {
            let is_long = a.distance(*b) > 0.02;
            assert!(
                !is_long
                    || is_solid(hulls, scaled(a.midpoint(*b), 2.8))
                    || cells.iter().any(|cell| linked.contains(cell)),
                "{cells:?}"
            );
        }
    }
    if matches!(layout.grid().shape(), Shape::Square | Shape::Hex | Shape::Triangle) {
        for [a, b] in layout.passages().unwrap() {
            let middle = centers[a as usize].midpoint(centers[b as usize]);
            let is_clear = !is_solid(hulls, scaled(middle, 1.5)) && is_solid(hulls, scaled(middle, -0.1));
            assert!(is_clear || [a, b].iter().any(|&cell| linked.contains(&(cell as i32))), "{a} to {b}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn tiles_and_collision_follow_the_layout_whichever_slots_are_empty(
        (_, layout) in any_maze(8), scheme in select(Scheme::FOR_MAZES.as_slice()), kept in prop_oneof![Just(u32::MAX), any::<u32>()], seed: u64,
    ) {
        let mut set = TileSet::starter(if layout.grid().shape() == Shape::Square { scheme } else { Scheme::Walls });
        set.tiles.retain(|tile| kept >> tile.slot as u32 & 1 == 1);
        set.tiles.iter_mut().for_each(|tile| (tile.spin, tile.mirror) = (true, true));
        let look = set.look(&Look::default(), false);
        assert_follows(&layout, &look, &blocks(&set, &place(&layout, &set, &Dressing { seed, ..Dressing::default() })));
        assert_follows(&layout, &look, &layout.collision(&look, Some(set.scheme)).unwrap());
    }
}

#[test]
fn the_exhibits_use_every_variant_in_every_turn() {
    for &scheme in Scheme::FOR_MAZES.as_slice() {
        let mut set = TileSet::starter(scheme);
        let first = set.tiles.clone();
        set.tiles.extend(first.iter().chain(&first[..2]).map(|tile| Tile { weight: 1e-6, ..tile.clone() }));
        let mut used = BTreeSet::new();
        for exhibit in set.exhibits().unwrap() {
            assert_eq!(Layout::from_bytes(&exhibit.layout.to_bytes().unwrap()).unwrap(), exhibit.layout);
            let (dressing, look) = (
                Dressing { in_turn: true, ..Dressing::default() },
                Look { ceiling: exhibit.ceiling, ..Look::default() },
            );
            let placed = exhibit.layout.place(&set, &dressing, &look, Progress::IGNORED).unwrap();
            used.extend(
                placed
                    .tiles
                    .iter()
                    .zip(&placed.rotations)
                    .map(|(&tile, turn)| (tile, turn.to_degrees().round() as u32)),
            );
        }
        let wanted = (0..set.tiles.len() as u32).flat_map(|tile| [0, 90, 180, 270].map(|turn| (tile, turn)));
        assert_eq!(used, wanted.collect(), "{scheme:?}");
    }
}

#[test]
fn variants_come_as_often_as_their_weights_say() {
    let mut set = TileSet::starter(Scheme::Walls);
    set.tiles = [1.0, 3.0, 0.0, 4.0]
        .map(|weight| Tile { weight, spin: weight == 3.0, ..Tile::new("", Slot::Floor) })
        .into();
    let layout = generate(&MazeRecipe { width: 100, height: 80, ..MazeRecipe::default() });
    let placed = place(&layout, &set, &Dressing::default());
    for (tile, expected) in (0..).zip([1000, 3000, 0, 4000]) {
        let turns: Vec<f32> = placed
            .tiles
            .iter()
            .zip(&placed.rotations)
            .filter(|pair| *pair.0 == tile)
            .map(|pair| *pair.1)
            .collect();
        assert!(turns.len().abs_diff(expected) <= expected / 12, "{tile}: {}", turns.len());
        assert_eq!(turns.iter().any(|&turn| turn != 0.0), tile == 1);
    }
    assert!(!placed.mirrored.contains(&true));
    assert_ne!(placed.tiles, place(&layout, &set, &Dressing { seed: 2, ..Dressing::default() }).tiles);
}
