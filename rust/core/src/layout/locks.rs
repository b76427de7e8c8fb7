//! Moves the keys of a dungeon, and checks that its locks can still be opened.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Layout, Notes, Ways, dungeon::Lock, with_ways};
use crate::{
    Result,
    error::require,
    grid::{Cell, Grid, Place},
    memory,
};

impl Layout {
    /// The same dungeon with the key of each lock in the corresponding one of `key_cells`.
    pub fn with_keys(&self, key_cells: &[Cell]) -> Result<Self> {
        let mut notes = Notes::clone(&self.notes);
        let locks = notes.dungeon.as_mut().map_or(&mut [][..], |dungeon| &mut dungeon.locks);
        require!(
            key_cells.len() == locks.len(),
            InvalidParameter,
            "The layout has {} locks, but cells has {} items.",
            locks.len(),
            key_cells.len()
        );
        for (lock, &cell) in locks.iter_mut().zip(key_cells) {
            lock.key = self.find("key", Place::Cell(cell))?;
            require!(
                !self.is_filled(cell),
                InvalidParameter,
                "A key must lie in an open cell, but cell {cell} is solid wall."
            );
        }
        Ok(self.clone().noted(notes))
    }

    /// Returns the indices of the `locks` whose keys a player at the start can never reach.
    ///
    /// `locks` replaces the layout's own. A passage that is listed more than once opens with any of its keys.
    pub fn find_blocked_locks(&self, locks: &[Lock]) -> Result<Vec<usize>> {
        for cell in locks.iter().flat_map(|lock| [lock.passage[0], lock.passage[1], lock.key]) {
            self.find("A lock's cell", Place::Cell(cell))?;
        }
        let is_reachable = self.find_reachable_cells(locks)?;
        let opened: FxHashSet<[Cell; 2]> = locks
            .iter()
            .filter(|lock| is_reachable[lock.key as usize])
            .map(|lock| sort_passage(lock.passage))
            .collect();
        Ok((0..locks.len()).filter(|&index| !opened.contains(&sort_passage(locks[index].passage))).collect())
    }

    /// Returns whether a player reaches each cell from the start, passing each of `locks` only with its key.
    pub(super) fn find_reachable_cells(&self, locks: &[Lock]) -> Result<Vec<bool>> {
        with_ways!(self, ways => flood_fill(ways, self.start(), locks))
    }
}

fn sort_passage([a, b]: [Cell; 2]) -> [Cell; 2] {
    [a.min(b), a.max(b)]
}

/// Marks the cells that `start` leads to, opening each locked passage when one of its keys is reached.
fn flood_fill<G: Grid>(ways: &Ways<G>, start: Cell, locks: &[Lock]) -> Result<Vec<bool>> {
    let mut closed: FxHashSet<[Cell; 2]> = locks.iter().map(|lock| sort_passage(lock.passage)).collect();
    let mut passages_by_key: FxHashMap<Cell, Vec<[Cell; 2]>> = FxHashMap::default();
    for lock in locks {
        passages_by_key.entry(lock.key).or_default().push(sort_passage(lock.passage));
    }
    let mut is_reached: Vec<bool> = memory::zeroed(ways.open.len())?;
    let mut stack = vec![start];
    while let Some(cell) = stack.pop() {
        if std::mem::replace(&mut is_reached[cell as usize], true) {
            continue;
        }
        for passage in passages_by_key.remove(&cell).unwrap_or_default() {
            closed.remove(&passage);
            // The fill may have stopped at this passage earlier.
            if passage.iter().any(|&end| is_reached[end as usize]) {
                stack.extend(passage);
            }
        }
        ways.around(cell, |neighbor, is_open| {
            if is_open && !closed.contains(&sort_passage([cell, neighbor])) {
                stack.push(neighbor);
            }
        });
    }
    Ok(is_reached)
}
