//! Many mazes, a file each.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{Format, Writing};
use crate::{
    Error, Layout, Look, Progress, Result,
    error::require,
    files::{self, SheetNamer},
};

const MOST_FILES: u32 = 1_000_000;

/// Files that are numbered from 1.
#[derive(Debug, Clone)]
pub struct Batch {
    /// Where they go. It is made if it is missing.
    pub folder: PathBuf,
    /// What each name starts with, before `_1`.
    pub stem: String,
    /// What each name ends with, after the dot.
    pub extension: String,
    /// How many there are.
    pub count: u32,
    /// What they hold.
    pub format: Format,
}

impl Batch {
    /// The file of this number.
    pub fn path(&self, number: u32) -> PathBuf {
        self.folder.join(format!("{}_{number}.{}", self.stem, self.extension))
    }

    /// Writes them on all cores. `make` gets each one's index, from 0.
    pub fn write(
        &self,
        make: impl Fn(u32) -> Result<Layout> + Sync,
        writing: &Writing,
        look: &Look,
        progress: Progress,
    ) -> Result<()> {
        require!(
            (1..=MOST_FILES).contains(&self.count),
            InvalidParameter,
            "`count` must be from 1 to {MOST_FILES}, not {}",
            self.count
        );
        let done = AtomicU32::new(0);
        let sheet_namer = SheetNamer::default();
        let one = |index: u32| {
            let path = self.path(index + 1);
            let outputs = make(index)?.encode_files(
                &path,
                self.format,
                writing,
                look,
                &sheet_namer,
                Progress::IGNORED,
            )?;
            std::fs::create_dir_all(&self.folder)
                .map_err(|error| Error::from_io("create", &self.folder, &error))?;
            files::write_together(&outputs, Progress::IGNORED)?;
            progress.report((done.fetch_add(1, Relaxed) + 1) as f32 / self.count as f32)
        };
        // A thread that waits for the disk leaves its core to another.
        let threads = 2 * std::thread::available_parallelism().map_or(1, usize::from);
        crate::threads::pool(threads)?.install(|| (0..self.count).into_par_iter().try_for_each(one))
    }
}
