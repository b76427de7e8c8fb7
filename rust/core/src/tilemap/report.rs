//! What is wrong with a set's sides.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::{TileMapRecipe, Wishes, rules::Rules};
use crate::{Result, sets::Sets, tiles::TileSet};

/// A side that nothing matches, or a tile that can never appear.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Mismatch {
    /// The name of the tile.
    pub tile: String,
    /// The side at fault, if it is one side.
    pub side: Option<&'static str>,
    /// What is wrong, as a sentence that names both.
    pub text: String,
}

/// A tile's pose, or one cell of it, as the solver sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Neighbors {
    /// How often it is picked, beside the others.
    pub weight: u32,
    /// For each side, the numbers of those that may lie there.
    pub beside: Vec<Vec<usize>>,
}

impl TileSet {
    /// The rules of a subset, in the form that other solvers take.
    #[doc(hidden)]
    pub fn neighbors(&self, subset: &str) -> Result<Vec<Neighbors>> {
        let rules = Rules::new(self, subset)?;
        let beside =
            |variant: usize| rules.beside.iter().map(|side| side[variant].ones().collect()).collect();
        let weights = Wishes::default().weigh(&rules)?.0.into_iter().enumerate();
        Ok(weights.map(|(variant, weight)| Neighbors { weight, beside: beside(variant) }).collect())
    }

    /// Each side that nothing matches, and each other tile that cannot lie inside a map with this recipe.
    pub fn mismatches(&self, recipe: &TileMapRecipe) -> Result<Vec<Mismatch>> {
        let rules = Rules::new(self, &recipe.subset)?;
        let (grid, count) = (rules.grid, rules.variants.len());
        let is_met = |variant: usize, side: usize, among: &FixedBitSet| {
            let outside =
                side.checked_sub(grid.turns()).map(|end| [&recipe.sky, &recipe.ground][end].as_str());
            !rules.beside[side][variant].is_disjoint(among)
                || outside.is_some() && rules.faces[variant][side].label() == outside
        };
        let all: FixedBitSet = (0..count).collect();
        let mut alive: FixedBitSet =
            (0..count).filter(|&variant| rules.tile_of(variant).weight > 0.0).collect();
        loop {
            let lost: Vec<usize> = alive
                .ones()
                .filter(|&own| (0..grid.sides().len()).any(|side| !is_met(own, side, &alive)))
                .collect();
            if lost.is_empty() {
                break;
            }
            lost.into_iter().for_each(|variant| alive.remove(variant));
        }

        let mut found = Vec::new();
        for (tile, own) in
            self.tiles.iter().zip(&rules.of_tile).filter(|(tile, own)| tile.weight > 0.0 && !own.is_empty())
        {
            let before = found.len();
            for (side, &name) in grid.sides().iter().enumerate() {
                let fits =
                    |&variant: &usize| is_met(variant, rules.variants[variant].pose.side(side, grid), &all);
                let parts = tile.edges.size().iter().product::<u32>() as usize;
                if (0..parts).any(|part| !own.clone().skip(part).step_by(parts).any(|variant| fits(&variant)))
                {
                    let label =
                        tile.edges.sides.get(side).map_or(String::new(), |label| format!(" ({label})"));
                    let text = format!("nothing matches the {name} side{label} of {}", tile.name);
                    found.push(Mismatch { tile: tile.name.clone(), side: Some(name), text });
                }
            }
            if found.len() == before && !own.clone().any(|variant| alive.contains(variant)) {
                let text = format!(
                    "{} can never lie inside a map, since the tiles that it needs beside it cannot",
                    tile.name
                );
                found.push(Mismatch { tile: tile.name.clone(), side: None, text });
            }
        }
        if found.is_empty() {
            found.extend(strangers(&rules)?);
        }
        Ok(found)
    }
}

/// Each group of tiles but the largest, if the groups never touch. A map then holds just one of them.
fn strangers(rules: &Rules) -> Result<Vec<Mismatch>> {
    let mut sets = Sets::new(rules.tiles.len())?;
    for (beside, own) in rules.beside.iter().flat_map(|side| side.iter().zip(&rules.variants)) {
        beside.ones().for_each(|other| _ = sets.join(own.tile, rules.variants[other].tile));
    }
    let mut groups = BTreeMap::<u32, Vec<usize>>::new();
    for own in rules.of_tile.iter().filter(|own| !own.is_empty() && rules.tile_of(own.start).weight > 0.0) {
        groups.entry(sets.root(rules.variants[own.start].tile)).or_default().push(own.start);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let mismatch = |group: &Vec<usize>| {
        let [own, others] = [group, &groups[0]].map(|group| rules.names(group.iter().copied()));
        let text = format!("no side of {own} fits any of {others}, so a map holds only the one or the other");
        Mismatch { tile: rules.tile_of(group[0]).name.clone(), side: None, text }
    };
    Ok(groups.iter().skip(1).map(mismatch).collect())
}
