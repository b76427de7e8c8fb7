use mazesmith::{
    Entrance, Error, ErrorCode, Layout, Look, MazeRecipe, Progress,
    formats::{Format, Reading, Writing},
    grid::{Outline, Shape},
    parameter::Parameters,
};
use proptest::{prelude::*, sample::select};

use crate::recipes::{any_maze, any_options, generate, seeded};

fn encode(layout: &Layout, format: Format, writing: &Writing) -> mazesmith::Result<Vec<u8>> {
    layout.encode(format, writing, &Look::default(), Progress::IGNORED)
}

fn read_formats() -> Vec<Format> {
    Format::ALL.iter().copied().filter(|&format| format.is_read() && format != Format::Dungeon).collect()
}

/// The passages that share a side, by the places of their cells.
fn passages(layout: &Layout) -> Vec<[[u32; 3]; 2]> {
    let tunnels: Vec<_> = layout.links().iter().map(|link| link.ends.map(|end| end.0)).collect();
    let mut passages = layout.passages().unwrap();
    for [a, b] in tunnels {
        passages.remove(passages.iter().position(|&pair| pair == [a.min(b), a.max(b)]).unwrap());
    }
    passages.into_iter().map(|pair| pair.map(|cell| layout.place_of(cell).unwrap())).collect()
}

fn any_square() -> impl Strategy<Value = (MazeRecipe, Layout)> {
    let square = |recipe| MazeRecipe {
        shape: Shape::Square,
        levels: 1,
        weave: 0.0,
        wrap: mazesmith::Wrap::None,
        tunnels: 0,
        outline: Outline::Rectangle,
        mask: None,
        ..recipe
    };
    any_options(12).prop_map(square).prop_filter_map("refused", |recipe| {
        recipe.generate(Progress::IGNORED).ok().map(|layout| (recipe, layout))
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn json_loses_nothing((recipe, layout) in any_maze(9)) {
        let read = Layout::decode(&encode(&layout, Format::Json, &Writing::default()).unwrap(), None, &Reading::default()).unwrap();
        prop_assert_eq!(&read, &layout);
        prop_assert_eq!(MazeRecipe::from_values(read.recipe().unwrap().clone()).unwrap(), recipe);
    }

    #[test]
    fn every_format_that_is_read_survives_a_round_trip(
        (_, layout) in any_square(), format in select(read_formats()), route: bool, blocks: bool, pixels in 8..20_u32, line_width in 0.1..=0.5,
    ) {
        let [width, height] = layout.size().unwrap();
        // With no wall inside it, a drawing does not show how large a cell is.
        let is_drawn = matches!(format, Format::Png | Format::Jpeg | Format::WebP) && !blocks;
        prop_assume!(!is_drawn || (1..layout.cell_count() + 3).contains(&layout.passages().unwrap().len()) && layout.links().is_empty());
        let bytes = encode(&layout, format, &Writing { route, blocks, pixels, line_width, ..Writing::default() }).unwrap();
        let read = Layout::decode(&bytes, None, &Reading { width: 2 * width - 1, ..Reading::default() });
        // A text drawing with gaps away from the start and the goal may also be that of another maze.
        if format == Format::Drawing && let Err(error) = &read {
            prop_assert_eq!(error.code(), ErrorCode::Parse);
            return Ok(());
        }
        let read = read.unwrap();
        prop_assert_eq!(read.size(), Some([width, height]));
        prop_assert_eq!(passages(&read), passages(&layout));
        if format != Format::Bits && layout.size() == Some([width, height]) && layout.cell_count() == read.cell_count() {
            prop_assert_eq!(read.open_sides(), layout.open_sides());
        }
        if !matches!(format, Format::Bits | Format::Cells | Format::MovingAi | Format::Num) && layout.start() != layout.goal() {
            let ends = |layout: &Layout| [layout.start(), layout.goal()].map(|cell| layout.place_of(cell));
            prop_assert_eq!(ends(&read), ends(&layout));
        }
    }

    #[test]
    fn every_format_writes_a_maze_or_refuses_it_by_name((_, layout) in any_maze(6), format in select(Format::ALL), route: bool) {
        match encode(&layout, format, &Writing { route, pixels: 6, ..Writing::default() }) {
            Ok(bytes) => prop_assert!(!bytes.is_empty() && (!format.is_text() || str::from_utf8(&bytes).is_ok())),
            Err(error) => prop_assert_eq!(error.code(), ErrorCode::ParameterConflict),
        }
        prop_assert!(!layout.sketch(&Writing::default()).unwrap().trim().is_empty());
    }

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_layout_that_works(
        (_, layout) in any_square(), format in select(read_formats()), changes in proptest::collection::vec((any::<prop::sample::Index>(), 0..3, select(&b"# .0123456789SEGxy=o-|\n\xff"[..])), 1..5),
    ) {
        let mut bytes = encode(&layout, format, &Writing { pixels: 4, ..Writing::default() }).unwrap();
        for (index, kind, byte) in changes {
            let at = index.index(bytes.len());
            match kind {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => bytes.truncate(at + 1),
            }
        }
        if let Ok(read) = Layout::decode(&bytes, Some(format), &Reading::default()) {
            prop_assert_eq!(&Layout::from_bytes(&read.to_bytes().unwrap()).unwrap(), &read);
            let is_solved = matches!(read.solve(read.start(), read.goal(), mazesmith::Method::Shortest), Ok(_) | Err(Error::NoRoute { .. }));
            prop_assert!(is_solved);
            if read.cell_count() < 1000 {
                crate::solids::assert_closed(&crate::solids::build(&read, &Look::default()));
            }
        }
    }
}

#[test]
fn a_maze_that_is_no_rectangle_is_read_back_without_the_paper_round_it() {
    for format in [Format::Png, Format::Blocks, Format::Cells, Format::Micromouse] {
        let layout = generate(&MazeRecipe {
            width: 15,
            height: 15,
            outline: Outline::Circle,
            entrance: Entrance::Center,
            ..MazeRecipe::default()
        });
        let read =
            Layout::decode(&encode(&layout, format, &Writing::default()).unwrap(), None, &Reading::default())
                .unwrap();
        assert_eq!(passages(&read), passages(&layout), "{format:?}");
    }
}
