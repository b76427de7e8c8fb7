//! Reading and writing whole files, with errors that name them.

mod tile_sheet;
mod transaction;

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

pub(crate) use tile_sheet::SheetNamer;
pub(crate) use transaction::write_in_directory;
pub use transaction::write_together;

use crate::{Error, Progress, Result, error::require};

fn failed(verb: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::from_io(verb, path, &error)
}

/// A file's bytes, unless it has more than `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path).map_err(failed("read", path))?, Vec::new());
    let size = file.metadata().map_err(failed("read", path))?.len();
    if size <= limit {
        file.take(limit + 1).read_to_end(&mut bytes).map_err(failed("read", path))?;
    }
    require!(
        size.max(bytes.len() as u64) <= limit,
        Limit,
        "{} is over the limit of {} MB",
        path.display(),
        limit >> 20
    );
    Ok(bytes)
}

/// The text in some bytes, without any byte-order mark.
pub fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Replaces a file in one step, so that a failure leaves what was there.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_together(&[(path, bytes)], Progress::IGNORED)
}
