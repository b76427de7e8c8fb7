//! From a recipe to a maze.
//!
//! A plain maze is one run of its algorithm. Rooms, stairs, bridges, tunnels and symmetry force some
//! passages first, on a [`Site`], which then takes in as much of the algorithm's maze as fits.

mod algorithms;
mod carving;
mod checks;
mod endless;
mod entrance;
mod footprint;
mod labyrinth;
mod pieces;
mod pins;
mod recipe;
mod rooms;
mod route;
mod site;
mod stairs;
mod symmetry;
mod texture;
mod tuning;
mod wrap;

pub use algorithms::Corner;
use entrance::Ends;
pub use entrance::Entrance;
use pieces::Pieces;
pub use recipe::{Algorithm, MazeRecipe};
use site::{Site, Use, Wall};
pub use symmetry::Symmetry;
use wrap::Seam;
pub use wrap::Wrap;

use crate::{
    Layout, Progress, Result, Warning,
    grid::{AnyGrid, Cell, Grid, Landmarks, Mask, Outline, Shape, Sides, Stack, Surface},
    layout::Ways,
    layout::{Contents, Links, Notes},
    memory,
    parameter::Parameters,
    random::{Bias, Random},
    with_grid,
};

/// Where the passages are noted in the order of their carving, if they are.
type Log<'a> = Option<&'a mut Vec<Wall>>;

/// What a maze that is not plain is built round.
struct Forced {
    seams: Vec<Vec<Seam>>,
    route: Vec<Cell>,
}

impl MazeRecipe {
    /// Makes the maze.
    pub fn generate(&self, progress: Progress) -> Result<Layout> {
        self.fill(self.grid()?, progress)
    }

    /// Makes the maze on the faces of a mesh, whatever the recipe's shape and size.
    pub fn generate_on(&self, surface: Surface, progress: Progress) -> Result<Layout> {
        let recipe = Self { shape: Shape::Mesh, ..self.clone() };
        recipe.check()?;
        recipe.check_cells(surface.cell_count())?;
        recipe.fill(AnyGrid::Surface(surface), progress)
    }

    /// The same with a seed. Edits belong to the maze of their own seed, and any other is built round them.
    pub fn reseeded(&self, seed: u64) -> Self {
        let mut recipe = Self { seed, ..self.clone() };
        if seed != self.seed {
            recipe.pins.append(&mut recipe.edits);
        }
        recipe
    }

    /// Takes a mask, and its proportions for the width or height where that is not `given`.
    pub fn set_mask(&mut self, mask: Mask, given: [bool; 2]) {
        let [columns, _] = mask.size();
        if !given[0] {
            let share = if given[1] {
                f64::from(self.height) / f64::from(mask.height_for(self.shape, columns))
            } else {
                1.0
            };
            self.width = ((f64::from(columns) * share).round() as u32).max(1);
        }
        if !given[1] {
            self.height = mask.height_for(self.shape, self.width);
        }
        self.mask = Some(mask);
    }

    /// The start and goal, where the recipe names them.
    fn given(&self, grid: &AnyGrid) -> Result<[Option<Cell>; 2]> {
        let find = |name, place: Option<_>, level| {
            place.map(|place| grid.find(name, place, self.levels, level)).transpose()
        };
        Ok([find("start", self.start, 0)?, find("goal", self.goal, self.levels - 1)?])
    }

    fn fill(&self, grid: AnyGrid, progress: Progress) -> Result<Layout> {
        let mut warnings = Vec::new();
        let contents = self.contents(&grid, None, &mut warnings, progress)?;
        let mut layout = Layout::new(grid, contents);
        self.apply_edits(&mut layout, &mut warnings)?;
        Ok(layout.noted(Notes { recipe: Some(self.to_values()), warnings, ..Notes::default() }))
    }

    fn contents(
        &self,
        grid: &AnyGrid,
        log: Log,
        warnings: &mut Vec<Warning>,
        progress: Progress,
    ) -> Result<Contents> {
        if self.endless {
            return self.join_chunks(grid, log, progress);
        }
        let pieces = match grid {
            // A built-in outline leaves one piece.
            AnyGrid::Masked(grid) if self.mask.is_some() || self.symmetry != Symmetry::None => {
                Pieces::find(grid, |_| true)?
            }
            AnyGrid::Surface(grid) => Pieces::find(grid, |_| true)?,
            AnyGrid::Triangle(grid) if !grid.is_connected() => Pieces::find(grid, |_| true)?,
            _ => Pieces::one(grid.cell_count()),
        };
        with_grid!(grid, floor => self.fill_floors(grid, floor, &pieces, (log, warnings), progress))
    }

    fn fill_floors<G: Landmarks>(
        &self,
        grid: &AnyGrid,
        floor: &G,
        pieces: &Pieces,
        (log, warnings): (Log, &mut Vec<Warning>),
        progress: Progress,
    ) -> Result<Contents> {
        let floors = Stack::new(floor, self.levels);
        let forced = Forced { seams: self.wrap.seams(floor)?, route: self.route(grid)? };
        let drawn = [forced.route.first().copied(), forced.route.last().copied()];
        let given = if self.has_route() { drawn } else { self.given(grid)? };
        let mut ends = Ends::new(&floors, pieces, self.entrance, given, &forced.seams.concat())?;
        let mut random = Random::new(self.seed);

        let (open, links) = if self.is_plain(grid) || self.labyrinth {
            let mut open = memory::zeroed(floors.cell_count())?;
            if self.labyrinth {
                self.wind(floor, &mut ends, &mut open, &mut random, progress)?;
            } else {
                algorithms::carve(self, (grid, pieces), None, (&mut open, log), &mut random, progress)?;
                if self.entrance == Entrance::Farthest {
                    ends.spread(&Ways { floors: &floors, open: &open, links: &Links::default() }, |_| true)?;
                }
            }
            ends.open_gaps(&mut open);
            (open, Links::default())
        } else {
            let mut site = Site::new(Stack::new(floor, self.levels), self.symmetry.images(floor)?, random)?;
            let share = if self.aim().is_some() { 0.1 } else { 0.9 };
            let links = self.construct(
                &mut site,
                (grid, pieces),
                &mut ends,
                forced,
                log,
                progress.stage(0.0, share),
            )?;
            if let Some(aim) = self.aim() {
                warnings.extend(site.tune(aim, ends.route(), &links, progress.stage(share, 0.9))?);
            }
            if self.sparseness > 0.0 {
                site.thin_out(self.sparseness, progress.stage(0.9, 1.0))?;
            }
            ends.open_gaps(&mut site.open);
            (site.open, links)
        };
        let [start, goal] = ends.route();
        let pieces = pieces.count_components(self.levels, &links.all)?;
        Ok(Contents { levels: self.levels, pieces, start, goal, links, open })
    }

    /// Whether the algorithm's rows are cut by a mask, which leaves them in parts.
    fn cuts_rows(&self, grid: &AnyGrid) -> bool {
        self.algorithm.needs_rows() && matches!(grid, AnyGrid::Masked(_))
    }

    /// Whether the algorithm alone gives the finished maze.
    fn is_plain(&self, grid: &AnyGrid) -> bool {
        (self.levels, self.symmetry, self.wrap) == (1, Symmetry::None, Wrap::None)
            && [self.center_room, self.rooms, self.loops] == [0; 3]
            && [self.braid, self.sparseness, self.weave] == [0.0; 3]
            && !(self.cuts_rows(grid) || self.has_route() || self.aim().is_some())
            && self.pins.is_empty()
    }

    fn construct<G: Landmarks>(
        &self,
        site: &mut Site<G>,
        (grid, pieces): (&AnyGrid, &Pieces),
        ends: &mut Ends<G>,
        Forced { seams, route }: Forced,
        mut log: Log,
        progress: Progress,
    ) -> Result<Links> {
        let clear_ends = |site: &mut Site<G>, ends: &Ends<G>| {
            ends.of_piece.as_flattened().iter().for_each(|&cell| site.keep_clear(cell))
        };
        clear_ends(site, ends);
        site.pin(&self.pinned(grid)?)?;
        site.open_route(&route);
        if self.center_room > 0 {
            let round = self.shape == Shape::Circle && self.outline == Outline::Rectangle;
            site.center_room(self.center_room, if round { Outline::Circle } else { self.outline })?;
        }
        if self.rooms > 0 {
            site.random_rooms(self.rooms, self.room_size)?;
        }
        let mut all_seams = seams.concat();
        all_seams.sort_unstable();
        for seams in seams {
            site.tunnels(&seams, &all_seams, self.tunnels)?;
        }
        if self.levels > 1 {
            site.stairs(self.stairs, pieces, ends.main())?;
        }
        if self.weave > 0.0 {
            site.bridges(self.weave, progress.stage(0.0, 0.1))?;
        }

        if let Some(log) = &mut log {
            log.extend(route.windows(2).filter_map(|pair| site.wall_between(pair[0], pair[1])));
            log.extend(
                (0..).zip(&site.open).flat_map(|(cell, sides)| sides.iter().map(move |side| (cell, side))),
            );
        }

        // With symmetry the algorithm carves one part, and the site copies it to the others.
        let on_floor = grid.cell_count();
        let is_first = |cell: Cell| site.orbit(cell).iter().all(|&image| image >= cell);
        let part = (!site.images.is_empty())
            .then(|| memory::collect((0..on_floor as Cell).map(is_first)))
            .transpose()?;
        let mut draft = memory::zeroed(site.open.len())?;
        for (level, draft) in draft.chunks_mut(on_floor).enumerate() {
            let [from, to] = [level, level + 1].map(|level| 0.1 + 0.5 * level as f32 / self.levels as f32);
            let mut carved = log.is_some().then(Vec::new);
            algorithms::carve(
                self,
                (grid, pieces),
                part.as_deref(),
                (draft, carved.as_mut()),
                &mut site.random,
                progress.stage(from, to),
            )?;
            if let Some((log, carved)) = log.as_mut().zip(carved) {
                let orbits = carved
                    .into_iter()
                    .flat_map(|(cell, side)| site.wall_orbit((cell + (level * on_floor) as Cell, side)));
                log.extend(orbits.map(|(cells, side)| (cells[0], side)));
            }
        }
        if site.is_untouched() && !self.cuts_rows(grid) {
            site.open = draft;
        } else {
            site.join(&draft, !self.cuts_rows(grid), progress.stage(0.6, 0.8))?;
        }

        if self.braid > 0.0 {
            site.braid(self.braid, progress.stage(0.8, 0.85))?;
        }
        if self.loops > 0 {
            site.loops(self.loops, progress.stage(0.85, 0.9))?;
        }
        let links = Links::new(std::mem::take(&mut site.links), site.open.len())?;
        if self.entrance == Entrance::Farthest {
            ends.of_piece.as_flattened().iter().for_each(|&cell| site.release(cell));
            ends.spread(&Ways { floors: &site.floors, open: &site.open, links: &links }, |cell| {
                site.used(cell) != Use::Stair
            })?;
            clear_ends(site, ends);
        }
        Ok(links)
    }

    /// Opens one path through each piece, and moves its goal to where the path ends.
    fn wind<G: Landmarks>(
        &self,
        floor: &G,
        ends: &mut Ends<G>,
        open: &mut [Sides],
        random: &mut Random,
        progress: Progress,
    ) -> Result<()> {
        let mut piece = 0;
        pieces::each(floor, |_| true, &mut |cells, table| {
            let own = ends.of_piece[piece]
                .map(|end| cells.iter().position(|&cell| cell == end).unwrap_or(0) as Cell);
            let center = |cell: Cell| floor.center(floor.at(cells[cell as usize]));
            let distance = |a, b| center(a).distance(center(b)) / floor.style().unit;
            let may_end = |cell: Cell| ends.suits_goal(cells[cell as usize]);
            let path = labyrinth::path(
                table,
                own,
                distance,
                may_end,
                (Bias::new(self.bias, 0.0), random),
                progress,
            )?;
            for pair in path.windows(2) {
                let spot = table.at(pair[0]);
                let side = table.sides_toward(spot, |next| next == pair[1]).pick(0);
                open[cells[pair[0] as usize] as usize] |= Sides::only(side);
                open[cells[pair[1] as usize] as usize] |= Sides::only(table.back(spot, side));
            }
            ends.end_at(piece, cells[path[path.len() - 1] as usize]);
            piece += 1;
            Ok(())
        })
    }
}
