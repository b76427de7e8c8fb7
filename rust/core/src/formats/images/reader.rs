//! Chooses between the readings of an image: an aligned lattice, a fitted lattice, a block map or a pixel map.

use super::{
    Picture,
    aligned::{AlignedBlocks, ThresholdedImage, fill_holes},
    binarize::binarize_drawing,
    color::Polarity,
    deskew::project_image,
    fitted::{FittedMaze, fit_maze},
    maze_count::{Interpretation, check_maze_count},
    pixel_map::{PixelMap, extract_pixel_map},
};
use crate::{
    Error, Layout, Result, Warning,
    formats::blocks::{Block, Blocks},
    layout::Notes,
    memory,
};

/// Above this fraction of the pitch, walls are wider than corridors.
const THICK_WALL_FRACTION: f64 = 0.62;
/// Below this fraction of the pitch, walls are narrower than corridors.
const THIN_WALL_FRACTION: f64 = 0.38;

/// An image with more brightness levels is antialiased or noisy, so its pixels are not deliberate blocks.
const MAX_MAP_LEVELS: usize = 32;

const MAX_MAP_MARKS: usize = 8;

fn add_pixel_map_warning(layout: Layout) -> Layout {
    let goals = Some(layout.goals()).filter(|goals| goals.len() > 1).unwrap_or_default();
    let is_blocks = layout.is_blocks();
    layout.noted(Notes { goals, is_blocks, warnings: vec![Warning::NoLattice], ..Notes::default() })
}

/// Whether a closed outer wall has an empty corridor all along it, as a frame on the lattice does.
fn has_frame(blocks: &Blocks) -> bool {
    let (width, height) = (blocks.width, blocks.height());
    let iterate_ring = |inset: usize| {
        let rows = (inset..width - inset).flat_map(move |x| [[x, inset], [x, height - 1 - inset]]);
        let columns = (inset..height - inset).flat_map(move |y| [[inset, y], [width - 1 - inset, y]]);
        rows.chain(columns).map(|[x, y]| blocks.blocks[x + y * width])
    };
    // An arrow may cross the corridor, if it is long enough for that to be unlike a maze.
    let max_obstacle_count = usize::from(width.min(height) > 11);
    width.min(height) >= 9
        && iterate_ring(0).all(|block| block == Block::Wall)
        && iterate_ring(1).filter(|&block| block != Block::Open).count() <= max_obstacle_count
}

/// Whether most posts are missing, as when the pixels of a line drawing are taken for blocks.
fn is_mostly_open(blocks: &Blocks) -> bool {
    let posts = blocks.rows().step_by(2).flat_map(|row| row.iter().step_by(2));
    16 * posts.filter(|&&block| block != Block::Wall).count() > blocks.blocks.len()
}

fn count_blocks(blocks: &Blocks, block: Block) -> usize {
    blocks.blocks.iter().filter(|&&other| other == block).count()
}

fn has_uniform_walls(map: &AlignedBlocks) -> bool {
    map.uncertain_count == 0 || 50 * map.uncertain_count <= count_blocks(&map.blocks, Block::Wall)
}

fn make_polarity_error() -> Error {
    Error::Parse(crate::message!("the image is a maze both with dark walls and with light walls; set `invert` if the walls are light, \
         or mark the start cell green if they are dark").into())
}

fn check_polarity(maze: Option<FittedMaze>) -> Result<Option<FittedMaze>> {
    if maze.as_ref().is_some_and(FittedMaze::may_be_inverted) { Err(make_polarity_error()) } else { Ok(maze) }
}

/// Fits a lattice with light walls if `invert` is set, and otherwise with the more plausible polarity.
fn fit_best_polarity(picture: &Picture, invert: bool) -> Result<Option<FittedMaze>> {
    if invert {
        return fit_maze(picture, &project_image(picture, Polarity::LightWalls)?, Polarity::LightWalls);
    }
    let mut projections = project_image(picture, Polarity::DarkWalls)?;
    let dark = fit_maze(picture, &projections, Polarity::DarkWalls)?;
    if dark.as_ref().is_some_and(|maze| maze.is_conclusive() && maze.wall_fraction < THIN_WALL_FRACTION) {
        return Ok(dark);
    }
    if picture.pixels.iter().any(|pixel| pixel[3] < 255) {
        projections = project_image(picture, Polarity::LightWalls)?;
    }
    let light = fit_maze(picture, &projections, Polarity::LightWalls)?;
    // The wrong polarity reads the walls as corridors, which are seldom connected.
    let is_plausible = |maze: &FittedMaze| {
        maze.component_count == 1
            || maze.wall_fraction < THICK_WALL_FRACTION && maze.evidence.gap_count <= 2 * maze.component_count
    };
    let (dark, light) = match (dark.filter(is_plausible), light.filter(is_plausible)) {
        (Some(dark), Some(light)) => (dark, light),
        (dark, light) => return check_polarity(dark.or(light)),
    };
    let compute_rank = |maze: &FittedMaze, other: &FittedMaze| {
        let is_fragment = 4 * maze.score() < other.score();
        let region_count = maze.component_count + usize::from(maze.has_hole);
        let has_thick_walls = maze.wall_fraction > THICK_WALL_FRACTION;
        (is_fragment, region_count, !maze.has_marks, has_thick_walls, maze.ambiguity.is_some())
    };
    match compute_rank(&dark, &light).cmp(&compute_rank(&light, &dark)) {
        std::cmp::Ordering::Greater => check_polarity(Some(light)),
        std::cmp::Ordering::Equal if dark.evidence.gap_count == 0 && dark.evidence.has_solid_margin => {
            Err(make_polarity_error())
        }
        _ => check_polarity(Some(dark)),
    }
}

/// Whether `map` explains the image better than `maze`, which was fitted at `block_size` pixels per block.
/// Small parts of a map fit a lattice by chance.
fn prefers_map(map: &AlignedBlocks, maze: &FittedMaze, block_size: usize) -> bool {
    let evidence = &maze.evidence;
    // A solution in the color of a mark is no part of a map.
    if map.mark_count > MAX_MAP_MARKS {
        return false;
    }
    let blocks_per_cell = maze.pitch / block_size as f64;
    if blocks_per_cell > 4.5 {
        let has_few_defects = 20 * evidence.ambiguous_count <= evidence.cell_count.max(20);
        return !has_few_defects || evidence.inner_wall_count < 8 && maze.clutter_count > evidence.cell_count;
    }
    let is_dungeon = evidence.has_solid_margin
        && (map.pitch == 2 && blocks_per_cell < 2.5
            || evidence.open_node_count > 0
            || maze.component_count > 1);
    let is_inverted_map =
        maze.polarity == Polarity::LightWalls && (maze.component_count > 1 || evidence.gap_count > 2);
    maze.ambiguity.is_some()
        || is_dungeon
        || is_inverted_map
        || evidence.inner_wall_count < (maze.clutter_count / 2).max(4)
}

/// Tests a map of large blocks for a lattice at a reduced size, which is much faster than fitting the image.
fn may_contain_maze(map: &AlignedBlocks) -> Result<bool> {
    const BLOCK_SIZE: usize = 2;
    if map.pitch <= 2 * BLOCK_SIZE || map.uncertain_count > 0 || map.mark_count > MAX_MAP_MARKS {
        return Ok(true);
    }
    let get_pixel =
        |&block: &Block| [if block == Block::Wall { [0, 0, 0, 255] } else { [255; 4] }; BLOCK_SIZE];
    let rows = map.blocks.rows().flat_map(|row| [row; BLOCK_SIZE]);
    let pixels = memory::gather(rows.flatten().flat_map(get_pixel))?;
    let reduced =
        Picture { width: BLOCK_SIZE * map.blocks.width, height: BLOCK_SIZE * map.blocks.height(), pixels };
    match fit_best_polarity(&reduced, false) {
        Ok(maze) => Ok(maze.is_some_and(|maze| !prefers_map(map, &maze, BLOCK_SIZE))),
        Err(error) if error.is_rejection() => Ok(true),
        Err(error) => Err(error),
    }
}

/// Reads an image that no lattice fits. `map` is its reading as equal blocks, and `is_exact` tells whether
/// that reading is free of intermediate colors.
fn read_without_lattice(
    picture: &Picture,
    invert: bool,
    map: Option<&AlignedBlocks>,
    is_exact: bool,
) -> Result<Layout> {
    let has_large_blocks = map.is_some_and(|map| map.pitch > 2);
    let is_accepted = |drawing: &PixelMap| drawing.is_maze_like && (drawing.has_ends || !is_exact);
    let polarity = if invert { Polarity::LightWalls } else { Polarity::DarkWalls };
    let mut drawing = match map {
        Some(map) if has_large_blocks || is_exact && map.mark_count == 0 => extract_pixel_map(&map.blocks)?,
        _ => extract_pixel_map(&binarize_drawing(picture, polarity)?)?,
    };
    // Light lines cover a small part of an image.
    let is_mostly_light =
        |map: &AlignedBlocks| 3 * count_blocks(&map.blocks, Block::Wall) < 2 * map.blocks.blocks.len();
    if !invert
        && !has_large_blocks
        && !drawing.as_ref().is_some_and(is_accepted)
        && !map.is_some_and(is_mostly_light)
    {
        let light_drawing = extract_pixel_map(&binarize_drawing(picture, Polarity::LightWalls)?)?;
        let is_plausible = |light: &PixelMap| is_accepted(light) || !is_exact && drawing.is_none();
        drawing = light_drawing.filter(is_plausible).or(drawing);
    }
    let is_block_map = is_exact || has_large_blocks;
    match (drawing.filter(|drawing| is_accepted(drawing) || !is_block_map), map) {
        (Some(drawing), _) => drawing.blocks.layout([1, 0]).map(add_pixel_map_warning),
        (None, Some(map)) if is_block_map => map.blocks.layout([1, 0]),
        (None, Some(map)) => map.blocks.layout([1, 0]).map(add_pixel_map_warning),
        (None, None) => Err(Error::Parse("the image has no walls that contrast with its floor".into())),
    }
}

/// Describes `blocks` as a maze of `component_count` parts at `pitch` pixels per cell.
fn describe_lattice(blocks: &Blocks, pitch: f64, component_count: usize) -> Interpretation {
    let size = [blocks.width, blocks.height()].map(|count| count.div_ceil(2) as f64 * pitch);
    Interpretation::Lattice { size, component_count }
}

fn finish_maze(maze: FittedMaze) -> (Result<Layout>, Interpretation) {
    let interpretation = describe_lattice(&maze.blocks, maze.pitch, maze.component_count);
    (maze.ambiguity.or(maze.mark_ambiguity).map_or_else(|| maze.blocks.layout([1, 0]), Err), interpretation)
}

fn finish_map(map: Layout) -> (Result<Layout>, Interpretation) {
    let interpretation =
        if map.warnings().is_empty() { Interpretation::BlockMap } else { Interpretation::Other };
    (Ok(map), interpretation)
}

fn finish_aligned(layout: Layout, aligned: &AlignedBlocks) -> (Result<Layout>, Interpretation) {
    let interpretation =
        describe_lattice(&aligned.blocks, aligned.pitch as f64, layout.piece_count() as usize);
    (Ok(layout), interpretation)
}

/// Returns the maze of equal blocks with light walls that `picture` shows, if it is connected.
fn read_connected_light_walls(picture: &Picture) -> Result<Option<Layout>> {
    let thresholded = ThresholdedImage::new(picture, Polarity::LightWalls)?;
    let aligned = thresholded.as_ref().and_then(ThresholdedImage::read_lattice);
    let blocks = aligned.filter(|aligned| !aligned.has_thin_walls && aligned.uncertain_count == 0);
    let layout = blocks.map(|aligned| aligned.blocks.layout([1, 0])).transpose()?;
    Ok(layout.filter(|layout| layout.piece_count() == 1))
}

/// Reads `picture` on the assumption that it has one maze. The inner error is an ambiguity on a known lattice.
fn read_single_maze(picture: &Picture, invert: bool) -> Result<(Result<Layout>, Interpretation)> {
    let polarity = if invert { Polarity::LightWalls } else { Polarity::DarkWalls };
    let thresholded = ThresholdedImage::new(picture, polarity)?;
    let mut aligned_layout = None;
    if let Some(aligned) = thresholded.as_ref().and_then(ThresholdedImage::read_lattice) {
        let layout = aligned.blocks.layout([1, 0])?;
        let is_marked = aligned.mark_count > 0;
        // A soft brush leaves intermediate colors in an image of one pixel per block.
        let is_exact = aligned.uncertain_count == 0 || aligned.pitch == 2 && is_marked;
        let is_plain = is_marked && !aligned.has_thin_walls
            || layout.piece_count() == 1 && (is_marked || !is_mostly_open(&aligned.blocks));
        if is_exact && is_plain && !aligned.has_irregular_exterior && !has_frame(&aligned.blocks) {
            if layout.piece_count() == 1 {
                return Ok((Ok(layout), Interpretation::WholeImage));
            }
            return Ok(finish_aligned(layout, &aligned));
        }
        aligned_layout = Some((layout, aligned, is_exact, is_marked));
    }

    if let Some((layout, mut aligned, is_exact, is_marked)) = aligned_layout {
        let Some(maze) = fit_best_polarity(picture, invert)? else {
            if aligned.has_thin_walls && layout.piece_count() > 1 {
                fill_holes(&mut aligned.blocks)?;
                return Ok(finish_aligned(aligned.blocks.layout([1, 0])?, &aligned));
            }
            return Ok(finish_aligned(layout, &aligned));
        };
        if is_exact && (is_marked && !maze.has_marks || maze.ambiguity.is_some() && maze.pitch < 4.5) {
            return Ok(finish_aligned(layout, &aligned));
        }
        if is_exact
            && maze.polarity != polarity
            && layout.piece_count() == 1
            && !maze.has_marks
            && maze.wall_fraction > THIN_WALL_FRACTION
        {
            return Err(make_polarity_error());
        }
        return Ok(finish_maze(maze));
    }
    let map = thresholded.as_ref().map(ThresholdedImage::read_map).transpose()?;
    let has_few_levels = thresholded.is_some_and(|image| image.level_count <= MAX_MAP_LEVELS);
    let exact_map = map.as_ref().filter(|map| (map.pitch > 2 || has_few_levels) && has_uniform_walls(map));
    let is_exact = exact_map.is_some();
    // A cropped light margin may be the outer wall of a maze with light walls.
    let is_uncropped =
        |map: &AlignedBlocks| map.blocks.blocks.len() * (map.pitch / 2).pow(2) == picture.pixels.len();
    if let Some(map) = exact_map.filter(|map| is_uncropped(map))
        && !may_contain_maze(map)?
    {
        return read_without_lattice(picture, invert, Some(map), true).map(finish_map);
    }
    match fit_best_polarity(picture, invert)? {
        Some(maze) if !exact_map.is_some_and(|map| prefers_map(map, &maze, map.pitch / 2)) => {
            Ok(finish_maze(maze))
        }
        _ => read_without_lattice(picture, invert, map.as_ref(), is_exact).map(finish_map),
    }
}

/// Reads the maze in `picture`. `invert` forces light walls.
pub fn read_layout(picture: &Picture, invert: bool) -> Result<Layout> {
    let (result, interpretation) = match read_single_maze(picture, invert) {
        Err(error @ Error::OutOfMemory { .. }) => return Err(error),
        reading => reading.unwrap_or_else(|error| (Err(error), Interpretation::Other)),
    };
    // Light walls with no margin also read as the corridors of a maze that has no outer wall, but that one
    // falls apart along the solution, and is a cell larger each way.
    if let Ok(dark) = &result
        && !invert
        && dark.piece_count() > 1
        && !dark.is_blocks()
        && let Some(light) = read_connected_light_walls(picture)?
        && light.size().map(|size| size.map(|count| count + 1)) == dark.size()
    {
        return Ok(light);
    }
    check_maze_count(picture, invert, interpretation)?;
    result
}
