//! Feeds every reader. The first byte picks one, and whatever it accepts must work as a layout.
#![no_main]

use mazesmith::{
    Layout, Look, Method, Progress,
    formats::{Format, Picture, Reading, Writing},
    tilemap::TileMapRecipe,
    tiles::TileSet,
};

fn use_set(set: TileSet) {
    let recipe = TileMapRecipe { width: 3, height: 2, layers: 2, ..TileMapRecipe::default() };
    _ = (set.exhibits(), set.mismatches(&recipe));
    _ = recipe.generate(set.into(), Default::default(), Progress::IGNORED).map(|map| map.placements());
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, bytes)) = data.split_first() else { return };
    let formats: Vec<Format> = Format::ALL.iter().copied().filter(|format| format.is_read()).collect();
    let (reading, width) =
        (Reading { width: u32::from(choice >> 5), height: 0, invert: false }, usize::from(choice >> 4) + 1);
    let layout = match choice % 16 {
        13 => return TileSet::from_json(&String::from_utf8_lossy(bytes)).into_iter().for_each(use_set),
        14 => Layout::from_bytes(bytes),
        // Compression hides most changes from the scanner, so it gets bare pixels too.
        15 => {
            let colors = [[0, 0, 0, 255], [255; 4], [0, 255, 0, 255], [255, 0, 0, 255]];
            let pixels =
                bytes.chunks_exact(width).flatten().map(|&byte| colors[usize::from(byte % 4)]).collect();
            Picture { width, height: bytes.len() / width, pixels }.layout(&reading)
        }
        index => Layout::decode(bytes, formats.get(usize::from(index)).copied(), &reading),
    };
    if let Some(layout) = layout.ok().filter(|layout| layout.cell_count() < 500) {
        assert_eq!(Layout::from_bytes(&layout.to_bytes().unwrap()).unwrap(), layout);
        _ = layout.solve(layout.start(), layout.goal(), Method::Shortest);
        let format = Format::ALL[bytes.len() % Format::ALL.len()];
        _ = layout.encode(
            format,
            &Writing { route: true, pixels: 2, ..Writing::default() },
            &Look::default(),
            Progress::IGNORED,
        );
    }
});
