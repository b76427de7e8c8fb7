//! Files, standard input and standard output.

use std::{
    io::{ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
use mazesmith::{
    Error, Layout, Look, Progress, Warning, files,
    formats::{Format, MOST_BYTES, Writing},
};

use crate::{Failure, Result, flags, usage};

pub fn path<'a>(given: &'a ArgMatches, flag: &str) -> Option<&'a Path> {
    given.try_get_one::<PathBuf>(flag).ok()?.map(PathBuf::as_path)
}

pub fn format(given: &ArgMatches, flag: &str) -> Result<Option<Format>> {
    Ok(given.get_one::<String>(flag).map(|name| Format::named(name)).transpose()?)
}

pub fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A line on standard error. If that is closed, there is nobody to tell.
pub fn note(text: std::fmt::Arguments) {
    _ = writeln!(std::io::stderr(), "{text}");
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    if !is_stream(path) {
        return files::read(path, MOST_BYTES).map_err(Failure::Input);
    }
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(MOST_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|error| Failure::Input(Error::from_io("read", Path::new("standard input"), &error)))?;
    Ok(bytes)
}

/// Without a path it goes to standard output, whose reader may stop early.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<()> {
    if let Some(path) = path.filter(|path| !is_stream(path)) {
        return files::write(path, bytes).map_err(Failure::Input);
    }
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Input(Error::from_io("write", Path::new("standard output"), &error)))
        }
        _ => Ok(()),
    }
}

pub fn load(given: &ArgMatches, format_flag: &str) -> Result<Layout> {
    let (path, format, reading) =
        (path(given, "file").expect("it is required"), format(given, format_flag)?, flags::read(given)?);
    if is_stream(path) {
        Layout::decode(&read(path)?, format, &reading)
    } else {
        Layout::load(path, format, &reading)
    }
    .inspect(print_reader_warnings)
    .map_err(Failure::Input)
}

/// Prints a warning as a note on standard error.
pub fn print_warning(warning: &Warning) {
    note(format_args!("note: {warning}"));
}

pub fn print_reader_warnings(layout: &Layout) {
    layout.iter_reader_warnings().for_each(|warning| print_warning(&warning));
}

/// Refuses to write bytes that are not text to a terminal.
pub fn spare_terminal(format: Option<Format>) -> Result<()> {
    if format.is_some_and(|format| !format.is_text()) && std::io::IsTerminal::is_terminal(&std::io::stdout())
    {
        return Err(usage("this format is not text; give a file with -o, or send the output on"));
    }
    Ok(())
}

/// Where and how a command writes its maze.
pub struct Target<'a> {
    path: Option<&'a Path>,
    /// Without one, the maze is drawn for the terminal.
    format: Option<Format>,
    pub writing: Writing,
    pub look: Look,
}

impl<'a> Target<'a> {
    pub fn new(given: &'a ArgMatches, format: Option<Format>) -> Result<Self> {
        let path = path(given, "output").filter(|path| !is_stream(path));
        let format = format.map(Ok).or(path.map(Format::of_path)).transpose()?;
        if path.is_none() {
            spare_terminal(format)?;
        }
        Ok(Self { path, format, writing: flags::read(given)?, look: flags::read(given)? })
    }

    pub fn write(&self, layout: &Layout) -> Result<()> {
        if let (Some(path), Some(format)) = (self.path, self.format) {
            let outputs = layout.files(path, format, &self.writing, &self.look, Progress::IGNORED)?;
            return files::write_together(&outputs, Progress::IGNORED).map_err(Failure::Input);
        }
        let bytes = match self.format {
            Some(format) => layout.encode(format, &self.writing, &self.look, Progress::IGNORED)?,
            None => layout.sketch(&self.writing)?.into_bytes(),
        };
        write(self.path, &bytes)
    }
}

/// Runs work behind a progress bar, which shows only on a terminal.
pub fn with_bar<T>(steps: u32, work: impl FnOnce(Progress) -> T) -> T {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left").expect("the template is valid");
    let bar = ProgressBar::new(steps.into()).with_style(style);
    let result = work(Progress::new(&|share| {
        bar.set_position((share * steps as f32).round() as u64);
        true
    }));
    bar.finish_and_clear();
    result
}
