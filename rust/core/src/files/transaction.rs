//! Replaces a group of files, all or none: stages each beside its destination, then renames them.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::{NamedTempFile, TempPath};

use super::failed;
use crate::{Error, Progress, Result};

/// Writes each `(path, bytes)` pair in order. After an error or a cancellation, every path holds what it held before.
/// A pipe or a device is written to instead of being replaced, which cannot be undone.
pub fn write_together(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)], progress: Progress) -> Result<()> {
    let mut staged_files = Vec::with_capacity(files.len());
    for (index, (path, bytes)) in files.iter().enumerate() {
        progress.report(index as f32 / files.len() as f32)?;
        let path = path.as_ref();
        staged_files.push((path, stage_file(path, bytes.as_ref()).map_err(failed("write", path))?));
    }

    let mut undo_log = Vec::new();
    for (index, (path, staged_file)) in staged_files.into_iter().enumerate() {
        // Nothing can fail after the last file, so one atomic rename replaces it.
        let needs_undo = index + 1 < files.len();
        if let Err(error) = staged_file.commit(needs_undo.then_some(&mut undo_log)) {
            return Err(roll_back(undo_log, failed("write", path)(error)));
        }
    }
    Ok(())
}

/// Creates `directory` and its ancestors, then calls `write_files`. On an error, removes the directories it created.
pub fn write_in_directory(directory: &Path, write_files: impl FnOnce() -> Result<()>) -> Result<()> {
    let missing_directories: Vec<&Path> = directory.ancestors().take_while(|path| !path.exists()).collect();
    let result =
        fs::create_dir_all(directory).map_err(failed("write", directory)).and_then(|()| write_files());
    if result.is_err() {
        // `remove_dir` leaves a directory that another process has written to.
        missing_directories.into_iter().for_each(|path| _ = fs::remove_dir(path));
    }
    result
}

enum StagedFile<'a> {
    Regular { destination: PathBuf, temporary: TempPath },
    Stream { destination: &'a Path, bytes: &'a [u8] },
}

/// How to undo the replacement of one file.
struct UndoEntry {
    destination: PathBuf,
    /// The previous file, or `None` if there was none. Dropping it deletes that file.
    backup: Option<TempPath>,
}

/// Unlike `NamedTempFile::new_in`, this gives the file the default permissions of a new file.
fn create_temporary_sibling(destination: &Path) -> io::Result<NamedTempFile> {
    let directory = destination.parent().unwrap_or(destination);
    tempfile::Builder::new().prefix(".mazesmith-").make_in(directory, |path| File::create_new(path))
}

fn stage_file<'a>(path: &'a Path, bytes: &'a [u8]) -> io::Result<StagedFile<'a>> {
    let metadata = path.metadata().ok();
    if metadata.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Ok(StagedFile::Stream { destination: path, bytes });
    }
    // A symbolic link stays, and its target is replaced.
    let destination = path.canonicalize().unwrap_or_else(|_| path.into());
    let (mut file, temporary) = create_temporary_sibling(&destination)?.into_parts();
    #[cfg(unix)]
    if let Some(metadata) = metadata {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only a privileged process may keep another user as the owner.
        _ = fchown(&file, Some(metadata.uid()), Some(metadata.gid()));
        file.set_permissions(metadata.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(StagedFile::Regular { destination, temporary })
}

impl StagedFile<'_> {
    fn commit(self, undo_log: Option<&mut Vec<UndoEntry>>) -> io::Result<()> {
        match self {
            Self::Stream { destination, bytes } => fs::write(destination, bytes),
            Self::Regular { destination, temporary } => {
                if let Some(undo_log) = undo_log {
                    let backup = destination.is_file().then(|| move_to_backup(&destination)).transpose()?;
                    undo_log.push(UndoEntry { destination: destination.clone(), backup });
                }
                temporary.persist(destination).map_err(|failure| failure.error)
            }
        }
    }
}

fn move_to_backup(destination: &Path) -> io::Result<TempPath> {
    let backup = create_temporary_sibling(destination)?.into_temp_path();
    fs::rename(destination, &backup)?;
    Ok(backup)
}

/// Restores the previous files and returns `cause`. A backup that cannot be restored is kept and named in the error.
fn roll_back(undo_log: Vec<UndoEntry>, mut cause: Error) -> Error {
    for UndoEntry { destination, backup } in undo_log.into_iter().rev() {
        let Some(backup) = backup else {
            _ = fs::remove_file(destination);
            continue;
        };
        if let Err(mut failure) = backup.persist(&destination) {
            failure.path.disable_cleanup(true);
            let message = format!(
                "{cause}; the previous {} is kept as {}",
                destination.display(),
                failure.path.display()
            );
            cause = Error::Io { kind: failure.error.kind(), message: message.into() };
        }
    }
    cause
}
