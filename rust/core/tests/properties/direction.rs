//! Pins, aims and the order of carving, beside every other option.

use mazesmith::{Layout, Look, MazeRecipe, Method, Progress, UNREACHED, WallEdit, grid::Place};
use proptest::{collection::vec, prelude::*};

use crate::recipes::{any_maze, seeded};

fn reached(layout: &Layout) -> usize {
    layout.distances(layout.start()).unwrap().iter().filter(|&&own| own != UNREACHED).count()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn carving_opens_each_passage_once((_, layout) in any_maze(10)) {
        let mut carved = Vec::from_iter(layout.carving(Progress::IGNORED)?.into_iter().map(|[a, b]| [a.min(b), a.max(b)]));
        carved.extend(layout.links().iter().map(|link| link.ends.map(|end| end.0)).map(|[a, b]| [a.min(b), a.max(b)]));
        let mut passages = layout.passages()?;
        [&mut carved, &mut passages].into_iter().for_each(|own| own.sort_unstable());
        prop_assert_eq!(carved, passages);
        let pieces = layout.wall_pieces(&Look::default(), Progress::IGNORED)?;
        prop_assert!(pieces.rotations.iter().chain(&pieces.sizes).all(|own| own.is_finite()));
        if let Ok(walk) = layout.walk(&Look::default(), Method::Shortest, 3.0) {
            prop_assert!(walk.positions.len() > 1 && walk.rotations.as_flattened().iter().all(|own| own.is_finite()));
        }
    }

    #[test]
    fn an_aim_cuts_nothing_off((recipe, plain) in any_maze(8), length in 0..60_u32, share in 0.0..1.0) {
        let aimed = MazeRecipe { route_length: length * (length % 2), difficulty: share * f64::from(1 - length % 2), ..recipe };
        if aimed.check().is_ok() && aimed.sparseness == 0.0 {
            let layout = aimed.generate(Progress::IGNORED)?;
            prop_assert_eq!(&Layout::from_bytes(&layout.to_bytes()?)?, &layout);
            // A plain maze is carved otherwise, but has as many passages.
            prop_assert_eq!((reached(&layout), layout.passages()?.len()), (reached(&plain), plain.passages()?.len()));
        }
    }

    #[test]
    fn pinned_walls_hold_and_leave_a_sound_layout(
        (recipe, plain) in any_maze(10),
        walls in vec((any::<u32>(), 0..4_u8, any::<bool>(), any::<bool>()), 1..12),
    ) {
        let wall = |&(cell, side, open, _): &(u32, _, _, _)| {
            WallEdit { cell: Place::Cell(cell % plain.cell_count() as u32), level: 0, to: None, side: Some(side), open }
        };
        let [pins, edits] = [true, false].map(|is_pin| Vec::from_iter(walls.iter().filter(|own| own.3 == is_pin).map(wall)));
        if let Ok(layout) = (MazeRecipe { pins: pins.clone(), edits: edits.clone(), ..recipe }).generate(Progress::IGNORED) {
            prop_assert_eq!(&Layout::from_bytes(&layout.to_bytes()?)?, &layout);
            layout.mesh(&Look::default(), Progress::IGNORED)?;
            let last = pins.iter().chain(&edits).next_back().expect("there is one");
            prop_assert!(layout.edited(&[*last]).is_ok_and(|again| again == layout) || !layout.warnings().is_empty());
        }
    }
}
