//! The `mazesmith` command.

mod commands;
mod flags;
mod generate;
mod streams;
mod tilemap;
mod transform;

use std::process::ExitCode;

use mazesmith::{Error, ErrorCode, Message};

/// Why the command failed.
pub enum Failure {
    /// An input file is at fault, whatever the error's code.
    Input(Error),
    /// The error's code decides the exit code.
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

const EXIT_FILE_ERROR: u8 = 1;
const EXIT_USAGE_ERROR: u8 = 2;
const EXIT_NO_ROUTE: u8 = 3;

impl Failure {
    fn error(&self) -> &Error {
        let (Self::Input(error) | Self::Other(error)) = self;
        error
    }

    fn exit_code(&self) -> u8 {
        match (self, self.error().code()) {
            (_, ErrorCode::NoRoute) => EXIT_NO_ROUTE,
            (Self::Input(_), _) | (_, ErrorCode::Parse | ErrorCode::Io | ErrorCode::OutOfMemory) => {
                EXIT_FILE_ERROR
            }
            _ => EXIT_USAGE_ERROR,
        }
    }
}

/// A result with the command's [`Failure`].
pub type Result<T> = std::result::Result<T, Failure>;

fn usage(text: impl Into<Message>) -> Failure {
    Error::InvalidParameter(text.into()).into()
}

fn main() -> ExitCode {
    let matches = commands::all().get_matches();
    let result = match matches.subcommand() {
        Some(("maze", given)) => generate::maze(given),
        Some(("dungeon", given)) => generate::dungeon(given),
        Some(("tilemap", given)) => tilemap::make(given),
        Some(("tiles", given)) => tilemap::test(given),
        Some(("book", given)) => generate::book(given),
        Some(("marble", given)) => generate::marble(given),
        Some(("stats", given)) => transform::stats(given),
        Some(("animate", given)) => transform::animate(given),
        Some(("solve", given)) => transform::solve(given),
        Some(("draw", given)) => transform::draw(given),
        Some(("convert", given)) => transform::convert(given),
        _ => unreachable!("a known command is required"),
    };
    let Err(failure) = result else { return ExitCode::SUCCESS };
    streams::note(format_args!("error: {}", failure.error()));
    ExitCode::from(failure.exit_code())
}
