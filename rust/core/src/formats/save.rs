//! Saves a layout together with the files that it references.

use std::path::{Path, PathBuf};

use super::{Format, Writing, tabletop};
use crate::{
    Layout, Look, Progress, Result,
    files::{self, SheetNamer},
    parameter::Parameters,
};

impl Layout {
    /// Writes a file and the files that it references, all or none. Without `format`, the extension selects it.
    pub fn save(
        &self,
        path: &Path,
        format: Option<Format>,
        writing: &Writing,
        look: &Look,
        progress: Progress,
    ) -> Result<()> {
        let format = format.map_or_else(|| Format::of_path(path), Ok)?;
        files::write_together(&self.files(path, format, writing, look, progress)?, progress.stage(1.0, 1.0))
    }

    /// The files that saving writes, for [`files::write_together`]: `path`, and before it any that it references.
    pub fn files(
        &self,
        path: &Path,
        format: Format,
        writing: &Writing,
        look: &Look,
        progress: Progress,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        self.encode_files(path, format, writing, look, &SheetNamer::default(), progress)
    }

    /// Like [`files`](Self::files), with a `sheet_namer` that the files of one directory share.
    pub(super) fn encode_files(
        &self,
        path: &Path,
        format: Format,
        writing: &Writing,
        look: &Look,
        sheet_namer: &SheetNamer,
        progress: Progress,
    ) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        if format != Format::Tiled {
            return Ok(vec![(path.into(), self.encode(format, writing, look, progress)?)]);
        }
        writing.check_ranges()?;
        let sheet_bytes = tabletop::tiled_picture()?;
        let sheet_name = sheet_namer.choose_name(path, &sheet_bytes);
        let map_bytes = tabletop::tiled(self, writing, &sheet_name)?;
        Ok(vec![(path.with_file_name(sheet_name), sheet_bytes), (path.into(), map_bytes)])
    }
}
