//! Progress reports and cancellation.

use crate::{Error, Result};

/// Where long work reports how far it is, and learns whether to go on.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    watcher: &'a (dyn Fn(f32) -> bool + Sync),
    from: f32,
    to: f32,
}

impl<'a> Progress<'a> {
    /// Nobody watches, and nothing cancels.
    pub const IGNORED: Progress<'static> = Progress::new(&|_| true);

    /// `watcher` gets the share done, from 0 to 1, and returns `false` to cancel.
    pub const fn new(watcher: &'a (dyn Fn(f32) -> bool + Sync)) -> Self {
        Self { watcher, from: 0.0, to: 1.0 }
    }

    /// The progress of one stage, which takes the whole from `from` to `to`.
    #[must_use]
    pub fn stage(self, from: f32, to: f32) -> Self {
        Self { from: self.overall(from), to: self.overall(to), ..self }
    }

    #[cold]
    pub(crate) fn report(self, share: f32) -> Result<()> {
        if (self.watcher)(self.overall(share)) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// Reports on one in every 65,536 values of `done`, so a hot loop can call it each time round.
    #[inline(always)]
    pub(crate) fn tick(self, done: usize, total: usize) -> Result<()> {
        self.tick_at(done, done, total)
    }

    /// Like [`tick`](Self::tick), for a loop in which not every step gets something done.
    #[inline(always)]
    pub(crate) fn tick_at(self, step: usize, done: usize, total: usize) -> Result<()> {
        if step & 0xFFFF == 0xFFFF { self.report(done as f32 / total as f32) } else { Ok(()) }
    }

    /// Like [`tick`](Self::tick), for a loop that does a whole row each time round.
    #[inline(always)]
    pub(crate) fn tick_row(self, row: u32, rows: u32) -> Result<()> {
        self.tick_at((row as usize) << 8 | 0xFF, row as usize, rows as usize)
    }

    fn overall(self, share: f32) -> f32 {
        self.from + (self.to - self.from) * share.min(1.0)
    }
}
