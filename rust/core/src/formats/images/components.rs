//! Connected components of pixels, stored as horizontal runs.

use std::ops::Range;

use super::outer_wall::BoundingBox;
use crate::{Result, memory, sets::Sets};

pub struct Component {
    /// The pixel indices of each run, in ascending order.
    pub runs: Vec<Range<usize>>,
    pub bounds: BoundingBox,
    pub area: usize,
}

impl Component {
    pub fn iterate_pixels(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().flat_map(Range::clone)
    }

    /// The pixel that is nearest to the center of the bounding box.
    pub fn find_center(&self, width: usize) -> usize {
        let [x, y] = [0, 1].map(|axis| self.bounds.min[axis].midpoint(self.bounds.max[axis]));
        let compute_distance = |index: &usize| (index % width).abs_diff(x) + (index / width).abs_diff(y);
        self.iterate_pixels().min_by_key(compute_distance).unwrap_or(x + y * width)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connectivity {
    Four,
    Eight,
}

/// The components of the pixels that satisfy `is_set`, in the order of their first pixels.
pub fn label_components(
    [width, height]: [usize; 2],
    connectivity: Connectivity,
    is_set: impl Fn(usize) -> bool,
) -> Result<Vec<Component>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for row_start in (0..height).map(|y| y * width) {
        for index in (row_start..row_start + width).filter(|&index| is_set(index)) {
            match runs.last_mut() {
                Some(run) if run.end == index && index > row_start => run.end += 1,
                _ => memory::push(&mut runs, index..index + 1)?,
            }
        }
    }
    let diagonal = usize::from(connectivity == Connectivity::Eight);
    let mut sets = Sets::new(runs.len())?;
    let mut first_candidate = 0;
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.start >= width) {
        // The pixels of the previous row that touch this run.
        let previous_row = (run.start / width - 1) * width;
        let start = (run.start - width).saturating_sub(diagonal).max(previous_row);
        let end = (run.end - width + diagonal).min(previous_row + width);
        while runs[first_candidate].end <= start {
            first_candidate += 1;
        }
        for other in (first_candidate..index).take_while(|&other| runs[other].start < end) {
            sets.join(index as u32, other as u32);
        }
    }
    let mut labels: Vec<u32> = memory::zeroed(runs.len())?;
    let mut groups: Vec<Vec<Range<usize>>> = Vec::new();
    for (index, run) in runs.into_iter().enumerate() {
        // The root of a set is its lowest member.
        let root = sets.root(index as u32) as usize;
        if root == index {
            labels[root] = groups.len() as u32;
            memory::push(&mut groups, Vec::new())?;
        }
        memory::push(&mut groups[labels[root] as usize], run)?;
    }
    memory::collect(groups.into_iter().map(|runs| Component {
        bounds: BoundingBox::new(width, runs.iter().flat_map(|run| [run.start, run.end - 1])),
        area: runs.iter().map(Range::len).sum(),
        runs,
    }))
}
