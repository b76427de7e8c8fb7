//! What is ruled out before any choice is made: by pins, the border, ground and sky, or a maze to follow.

use super::{Pin, Pose, TileMapRecipe, Wishes, field::OUTSIDE, options::Options, wave::Wave};
use crate::{
    Result,
    error::require,
    grid::Sides,
    memory,
    parameter::listed,
    tiles::{AIR, MapGrid},
};

impl<const W: usize> Wave<'_, W> {
    /// Leaves a cell only what a rule allows.
    fn limit(&mut self, cell: u32, allowed: Options<W>, rule: impl FnOnce() -> String) -> Result<()> {
        let own = self.cells[cell as usize];
        require!(
            !(own & allowed).is_empty(),
            Unsatisfiable,
            "no map is possible: no tile left for {} ({}) {}",
            self.field.name(cell),
            self.rules.names(own.iter()),
            rule()
        );
        self.cells[cell as usize] = own & allowed;
        Ok(())
    }

    /// For each side, the variants that have a label there.
    pub fn showing(&self, label: &str) -> [Options<W>; 6] {
        std::array::from_fn(|side| {
            self.those(|variant| self.rules.faces[variant][side].label() == Some(label))
        })
    }

    /// `is_used` tells the variants that have a weight, and `kept` the cells that hold a variant already.
    pub fn apply_limits(
        &mut self,
        recipe: &TileMapRecipe,
        wishes: &Wishes,
        is_used: &[bool],
        kept: &[Option<u16>],
    ) -> Result<()> {
        let mut used = self.those(|variant| is_used[variant]);
        let pins = wishes.fixed.iter().map(|pin| self.pinned(pin)).collect::<Result<Vec<_>>>()?;
        // The other cells of a large tile come with the one that is pinned.
        let pinned = pins.iter().fold(Options::<W>::NONE, |all, pin| all | pin.1);
        for anchor in pinned.iter() {
            let own = self.rules.variants[anchor];
            used = used
                | self.those(|other| {
                    self.rules.variants[other].tile == own.tile && !self.rules.variants[other].is_anchor()
                });
        }
        require!(!used.is_empty(), Unsatisfiable, "every tile has a weight of 0");
        self.cells.fill(used);
        pins.iter().for_each(|&(cell, _)| self.cells[cell as usize] = used | pinned);
        for (pin, &(cell, allowed)) in wishes.fixed.iter().zip(&pins) {
            self.limit(cell, allowed, || format!("is {}, which is fixed there too", pin.tile))?;
        }
        for (own, kept) in self.cells.iter_mut().zip(kept) {
            *own = kept.map_or(*own, |variant| Options::only(variant.into()));
        }
        let mut open = Vec::new();
        if let Some(maze) = &wishes.follow {
            open = memory::zeroed::<Sides>(maze.size().into_iter().flatten().product::<u32>() as usize)?;
            for (cell, &sides) in (0..).zip(maze.open_sides()) {
                let [x, y, _] = maze.place_of(cell).expect("it has rows");
                open[self.field.cell([x, y, 0]) as usize] = sides;
            }
        }
        self.limit_edges(recipe, &open)?;
        let (path, sides) = (self.showing(&recipe.path), &self.field.grid.sides()[..self.field.grid.turns()]);
        for (cell, open) in (0..).zip(open) {
            let allowed = (0..)
                .zip(&path[..sides.len()])
                .fold(!Options::NONE, |all, (side, &has)| all & if open.contains(side) { has } else { !has });
            self.limit(cell, allowed, || {
                let names = listed(open.iter().map(|side| sides[usize::from(side)]));
                format!(
                    "has {} on just these sides, as the maze needs: {}",
                    recipe.path,
                    if names.is_empty() { "none" } else { &names }
                )
            })?;
        }
        self.settle()
    }

    fn pinned(&self, Pin { cell, tile, pose }: &Pin) -> Result<(u32, Options<W>)> {
        let (size, grid) = (self.field.size, self.field.grid);
        require!(
            (2..=3).contains(&cell.len()) && cell.iter().zip(size).all(|(&at, size)| at < size),
            InvalidParameter,
            "the fixed cell {cell:?} is not in a map of {:?} cells",
            &size[..if grid == MapGrid::Blocks { 3 } else { 2 }]
        );
        let is_named = self.rules.named(tile)?;
        let is_posed = |variant: usize, number: u8| {
            usize::from(number) < 2 * grid.turns()
                && self.rules.variants[variant].pose.looks_like(
                    Pose::numbered(number, grid),
                    self.rules.tile_of(variant),
                    grid,
                )
        };
        let allowed = self.those(|variant| {
            is_named(variant)
                && self.rules.variants[variant].is_anchor()
                && pose.is_none_or(|number| is_posed(variant, number))
        });
        require!(
            !allowed.is_empty(),
            InvalidParameter,
            "{tile:?} may not take pose {}",
            pose.unwrap_or_default()
        );
        Ok((self.field.cell([cell[0], cell[1], cell.get(2).copied().unwrap_or(0)]), allowed))
    }

    /// `gaps` are the open sides of a maze to follow, whose entrance and exit overrule the border.
    fn limit_edges(&mut self, recipe: &TileMapRecipe, gaps: &[Sides]) -> Result<()> {
        let (grid, rules) = (self.field.grid, self.rules);
        let ground = if recipe.ground == TileMapRecipe::default().ground
            && self.showing(&recipe.ground)[5].is_empty()
        {
            ""
        } else {
            &recipe.ground
        };
        let (mut needs, borders) = (Vec::new(), Vec::from_iter(recipe.border.split_whitespace()));
        require!(
            borders.len() < 2 || borders.len() == grid.turns(),
            InvalidParameter,
            "`border` must be one label, or one for each of {}, not {:?}",
            listed(grid.sides()[..grid.turns()].iter().copied()),
            recipe.border
        );
        for side in 0..grid.sides().len() {
            let (parameter, label) = match side.checked_sub(grid.turns()) {
                None => ("border", borders.iter().cycle().nth(side).copied().unwrap_or_default()),
                Some(0) => ("sky", recipe.sky.as_str()),
                Some(_) => ("ground", ground),
            };
            if ["", "*"].contains(&label) {
                needs.push((self.those(|variant| !rules.faces[variant][side].is_inner()), "ends at".into()));
            } else {
                rules.check_label(&format!("the {parameter}"), label)?;
                // Above the ground, a border of lawn is one of air.
                let is_raised = grid == MapGrid::Blocks && side < grid.turns();
                let air = if is_raised { self.showing(AIR)[side] } else { Options::NONE };
                needs
                    .push((self.showing(label)[side] | air, format!("has the {parameter} label {label} on")));
            }
        }
        for cell in 0..self.cells.len() as u32 {
            for (side, (allowed, need)) in needs.iter().enumerate() {
                if self.around(cell)[side] == OUTSIDE
                    && !gaps.get(cell as usize).is_some_and(|own| own.contains(side as u8))
                {
                    self.limit(cell, *allowed, || format!("{need} its {} side", grid.sides()[side]))?;
                }
            }
        }
        Ok(())
    }
}
