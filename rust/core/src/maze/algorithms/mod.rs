//! The algorithms. Each has a [`Family`], and a line in [`grow`], [`carve_any`] or [`carve_rows`] to match.

mod backtracker;
mod binary_tree;
mod blobby_division;
mod carver;
mod division;
mod growing_tree;
mod hunt_and_kill;
mod kruskal;
mod sidewinder;
mod strips;
mod walks;

pub use binary_tree::Corner;
use carver::Carver;
pub use walks::LONGEST_SIDE;

use super::{
    Algorithm, Log, MazeRecipe,
    pieces::{self, Pieces},
};
use crate::{
    Progress, Result,
    grid::{AnyGrid, Cell, Grid, Masked, Rows, Sides},
    memory,
    random::{Bias, Random},
    with_grid,
};

/// What every algorithm needs besides its grid.
struct Dice<'a> {
    random: Random,
    bias: Bias,
    progress: Progress<'a>,
}

/// What an algorithm asks of its grid.
#[derive(PartialEq)]
enum Family {
    /// It grows from one cell into those that are not carved, and looks at no others.
    Growing,
    /// It needs every cell of a connected grid.
    Whole,
    /// It works row by row.
    Rows,
}

impl Algorithm {
    fn family(self) -> Family {
        match self {
            Self::Backtracker | Self::BreadthFirst | Self::Prim | Self::GrowingTree => Family::Growing,
            Self::Kruskal | Self::HuntAndKill | Self::Wilson | Self::AldousBroder | Self::BlobbyDivision => {
                Family::Whole
            }
            Self::Division | Self::Eller | Self::BinaryTree | Self::Sidewinder | Self::Dube => Family::Rows,
        }
    }

    pub(super) fn needs_rows(self) -> bool {
        self.family() == Family::Rows
    }
}

/// Carves one floor, or just the cells `within`. Each piece of those gets a spanning tree, unless the
/// algorithm needs rows: it then carves the whole grid, and what falls inside is kept.
pub fn carve(
    recipe: &MazeRecipe,
    floor: (&AnyGrid, &Pieces),
    within: Option<&[bool]>,
    sink: (&mut [Sides], Log),
    random: &mut Random,
    progress: Progress,
) -> Result<()> {
    let carve = if sink.1.is_some() { carve_floor::<true> } else { carve_floor::<false> };
    carve(recipe, floor, within, sink, random, progress)
}

fn carve_floor<const LOGS: bool>(
    recipe: &MazeRecipe,
    (grid, pieces): (&AnyGrid, &Pieces),
    within: Option<&[bool]>,
    (open, mut log): (&mut [Sides], Log),
    random: &mut Random,
    progress: Progress,
) -> Result<()> {
    let bias = Bias::new(recipe.bias, recipe.straightness);
    let mut dice = |progress| Dice { random: Random::new(random.bits()), bias, progress };
    let inside = |cell| within.is_none_or(|within| within[cell as usize]);
    if recipe.algorithm.needs_rows() {
        let mut on_rows = |grid: &AnyGrid, open: &mut [Sides]| match grid {
            AnyGrid::Square(grid) => {
                carve_rows(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
            }
            AnyGrid::Hex(grid) => {
                carve_rows(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
            }
            AnyGrid::Circle(grid) => {
                carve_rows(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
            }
            _ => unreachable!("the recipe was checked"),
        };
        if let AnyGrid::Masked(masked) = grid {
            let mut whole = memory::zeroed(masked.whole().cell_count())?;
            on_rows(masked.whole(), &mut whole)?;
            open.iter_mut().zip(masked.cells()).for_each(|(open, &cell)| *open = whole[cell as usize]);
        } else {
            on_rows(grid, open)?;
        }
        if let Some((AnyGrid::Masked(masked), log)) = log.map(|log| (grid, log)) {
            log.iter_mut().for_each(|(cell, _)| *cell = masked.number(*cell));
            log.retain(|&(cell, side)| {
                cell < open.len() as u32 && masked.step(masked.at(cell), side).is_some()
            });
        }
        if within.is_some() || matches!(grid, AnyGrid::Masked(_)) {
            with_grid!(grid, grid => for (spot, open) in grid.spots().zip(open) {
                *open = *open & grid.sides_toward(spot, inside).when(inside(spot.cell));
            });
        }
        return Ok(());
    }

    let masked = if let AnyGrid::Masked(masked) = grid { Some(masked) } else { None };
    let lattice = masked.map_or(grid, Masked::whole);
    if recipe.algorithm.family() == Family::Growing
        && (masked.is_some() || within.is_some())
        && !matches!(lattice, AnyGrid::Surface(_))
    {
        // What is left out counts as carved, so the uncut lattice serves at its full speed.
        let parts = within.map(|_| with_grid!(grid, grid => Pieces::find(grid, inside))).transpose()?;
        let (pieces, whole) = (parts.as_ref().unwrap_or(pieces), |cell: Cell| {
            masked.map_or(cell, |own| own.cells()[cell as usize])
        });
        let mut cells = pieces.grouped(open.len(), inside)?;
        let mut carved = memory::collect(std::iter::repeat_n(!Sides::NONE, lattice.cell_count()))?;
        for cell in &mut cells {
            *cell = whole(*cell);
            carved[*cell as usize] = Sides::NONE;
        }
        let mut done = 0;
        for size in pieces.sizes.iter().map(|&size| size as usize).filter(|&size| size > 0) {
            let (own, dice) = (
                &cells[done..][..size],
                dice(
                    progress
                        .stage(done as f32 / cells.len() as f32, (done + size) as f32 / cells.len() as f32),
                ),
            );
            with_grid!(lattice, grid => grow(recipe, Carver::<_, LOGS>::new(grid, &mut carved, log.as_deref_mut()).within(own), dice)?, _ => unreachable!("masks do not nest"));
            done += size;
        }
        (0..).zip(open).for_each(|(cell, open)| *open = carved[whole(cell) as usize].when(inside(cell)));
        log.into_iter().flatten().for_each(|(cell, _)| *cell = masked.map_or(*cell, |own| own.number(*cell)));
        return Ok(());
    }

    let is_whole = pieces.sizes.len() == 1;
    match (grid, within) {
        (AnyGrid::Square(grid), None) => {
            carve_any(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
        }
        (AnyGrid::Hex(grid), None) => {
            carve_any(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
        }
        (AnyGrid::Circle(grid), None) => {
            carve_any(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
        }
        (AnyGrid::Octagon(grid), None) => {
            carve_any(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
        }
        (AnyGrid::Triangle(grid), None) if is_whole => {
            carve_any(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
        }
        // Hunt and kill needs the order of a piece's own numbers, or its hunts would grow long.
        (AnyGrid::Masked(grid), None) if is_whole && recipe.algorithm != Algorithm::HuntAndKill => {
            carve_any(recipe, Carver::<_, LOGS>::new(grid, open, log.as_deref_mut()), dice(progress))
        }
        _ => {
            let share = |cells: usize| cells as f32 / grid.cell_count() as f32;
            let (mut carved, mut done): (Vec<Sides>, _) = (memory::zeroed(open.len())?, 0);
            with_grid!(grid, grid => pieces::each(grid, inside, &mut |cells, table| {
                let (carved, stage) = (&mut carved[done..][..cells.len()], progress.stage(share(done), share(done + cells.len())));
                let logged = log.as_ref().map_or(0, |log| log.len());
                carve_any(recipe, Carver::<_, LOGS>::new(table, carved, log.as_deref_mut()), dice(stage))?;
                log.iter_mut().flat_map(|log| &mut log[logged..]).for_each(|(cell, _)| *cell = cells[*cell as usize]);
                cells.iter().zip(carved).for_each(|(&cell, carved)| open[cell as usize] = *carved);
                done += cells.len();
                Ok(())
            }))
        }
    }
}

/// For a connected grid.
fn carve_any<G: Grid, const LOGS: bool>(
    recipe: &MazeRecipe,
    maze: Carver<G, LOGS>,
    dice: Dice,
) -> Result<()> {
    match recipe.algorithm {
        Algorithm::Kruskal => kruskal::carve(maze, dice),
        Algorithm::HuntAndKill => hunt_and_kill::carve(maze, dice),
        Algorithm::Wilson => walks::wilson(maze, dice),
        Algorithm::AldousBroder => walks::aldous_broder(maze, dice),
        Algorithm::BlobbyDivision => blobby_division::carve(maze, dice),
        _ => grow(recipe, maze, dice),
    }
}

fn grow<G: Grid, const LOGS: bool>(recipe: &MazeRecipe, maze: Carver<G, LOGS>, dice: Dice) -> Result<()> {
    match recipe.algorithm {
        Algorithm::Backtracker => backtracker::carve(maze, dice),
        Algorithm::BreadthFirst => growing_tree::oldest(maze, dice),
        Algorithm::Prim => growing_tree::mixed(maze, dice, 0.0),
        Algorithm::GrowingTree => growing_tree::mixed(maze, dice, recipe.winding),
        _ => unreachable!("the others do not grow"),
    }
}

fn carve_rows<G: Rows, const LOGS: bool>(
    recipe: &MazeRecipe,
    maze: Carver<G, LOGS>,
    dice: Dice,
) -> Result<()> {
    match recipe.algorithm {
        Algorithm::Division => division::carve(maze, dice),
        Algorithm::Eller => strips::eller(maze, dice),
        Algorithm::BinaryTree => binary_tree::carve(maze, dice, recipe.corner),
        Algorithm::Sidewinder => sidewinder::carve(maze, dice),
        Algorithm::Dube => strips::dube(maze, dice),
        _ => unreachable!("the others need no rows"),
    }
}
