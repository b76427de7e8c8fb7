//! Errors and warnings. Callers branch on their variants or codes, never on their text.

mod message;
mod warning;

use std::{fmt, io, path::Path};

pub use message::Message;
pub use warning::{PinRejection, Warning};

use crate::message;

/// Why a call failed.
#[derive(Debug, Clone, PartialEq)]
pub enum Error {
    /// A value is out of range, unknown or of the wrong type.
    InvalidParameter(Message),
    /// Values that are valid on their own cannot be combined, such as a format and a layout that it cannot hold.
    ParameterConflict(Message),
    /// Input is malformed or ambiguous.
    Parse(ParseError),
    /// A file cannot be read or written.
    Io {
        /// The category that the operating system reported.
        kind: io::ErrorKind,
        /// The operation, the path and the cause.
        message: Message,
    },
    /// The job exceeds a documented limit of size or nesting.
    Limit(Message),
    /// No result satisfies the constraints.
    Unsatisfiable(Message),
    /// A drawn route crosses itself or leaves the maze.
    InvalidRoute {
        /// What is wrong, and where.
        message: Message,
        /// The position of the fault, in cell units.
        position: [f64; 3],
    },
    /// The search reached its step limit. Another seed may succeed.
    SearchExhausted(Message),
    /// No passages lead from one cell to the other.
    NoRoute {
        /// The cell searched from.
        start: u32,
        /// The cell that was not reached.
        goal: u32,
    },
    /// The system refused an allocation.
    OutOfMemory {
        /// The requested size.
        bytes: usize,
    },
    /// The system refused to start a thread, which it does when memory runs out.
    ThreadSpawn(Message),
    /// The caller's [`Progress`](crate::Progress) asked to stop.
    Cancelled,
}

/// The category of an [`Error`], which Python and C expose.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is documented on the variant of `Error` with its name")]
pub enum ErrorCode {
    InvalidParameter,
    ParameterConflict,
    Parse,
    Io,
    Limit,
    OutOfMemory,
    Unsatisfiable,
    SearchExhausted,
    NoRoute,
    Cancelled,
}

impl ErrorCode {
    /// The value of `error.code` in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidParameter => "invalid_parameter",
            Self::ParameterConflict => "parameter_conflict",
            Self::Parse => "parse",
            Self::Io => "io",
            Self::Limit => "limit",
            Self::OutOfMemory => "out_of_memory",
            Self::Unsatisfiable => "unsatisfiable",
            Self::SearchExhausted => "search_exhausted",
            Self::NoRoute => "no_route",
            Self::Cancelled => "cancelled",
        }
    }
}

/// A fault in a file or text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    /// The name of the file, followed by a separator, or an empty string.
    prefix: String,
    /// Where the fault is, if it has one position.
    pub location: Option<Location>,
    /// What is wrong.
    pub cause: Message,
}

/// A position in input, counted from 1 at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Location {
    /// What `line` counts: "line", "row" or "array row".
    pub unit: &'static str,
    /// The line or row.
    pub line: usize,
    /// The character or block within it.
    pub column: usize,
}

impl<T: Into<Message>> From<T> for ParseError {
    fn from(cause: T) -> Self {
        Self { prefix: String::new(), location: None, cause: cause.into() }
    }
}

impl Error {
    /// A parse error at a column of a line, or of a row if `unit` says so.
    pub(crate) fn parse_at(unit: &'static str, line: usize, column: usize, cause: impl fmt::Display) -> Self {
        let location = Some(Location { unit, line, column });
        Self::Parse(ParseError { location, ..cause.to_string().into() })
    }

    /// An error for a failed `operation`, such as "read", on `path`.
    pub fn from_io(operation: &str, path: &Path, error: &io::Error) -> Self {
        let message = format!("cannot {operation} {}: {error}", path.display()).into();
        Self::Io { kind: error.kind(), message }
    }

    /// The category of this error.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::InvalidParameter(_) => ErrorCode::InvalidParameter,
            Self::ParameterConflict(_) => ErrorCode::ParameterConflict,
            Self::Parse(_) => ErrorCode::Parse,
            Self::Io { .. } => ErrorCode::Io,
            Self::Limit(_) => ErrorCode::Limit,
            Self::Unsatisfiable(_) | Self::InvalidRoute { .. } => ErrorCode::Unsatisfiable,
            Self::SearchExhausted(_) => ErrorCode::SearchExhausted,
            Self::NoRoute { .. } => ErrorCode::NoRoute,
            Self::OutOfMemory { .. } | Self::ThreadSpawn(_) => ErrorCode::OutOfMemory,
            Self::Cancelled => ErrorCode::Cancelled,
        }
    }

    /// The text for the user.
    pub fn message(&self) -> Message {
        match self {
            Self::InvalidParameter(message)
            | Self::ParameterConflict(message)
            | Self::Io { message, .. }
            | Self::Limit(message)
            | Self::Unsatisfiable(message)
            | Self::InvalidRoute { message, .. }
            | Self::SearchExhausted(message) => message.clone(),
            Self::Parse(ParseError { prefix, location, cause }) => {
                let location = location
                    .map(|Location { unit, line, column }| format!("{unit} {line}, column {column}: "));
                Message::from(format!("{prefix}{}", location.unwrap_or_default())).concat(cause)
            }
            Self::NoRoute { start, goal } => {
                message!("the goal cannot be reached: no passages lead from cell {start} to cell {goal}")
            }
            Self::OutOfMemory { bytes } => {
                message!(
                    "out of memory: could not get another {} MB; try a smaller size",
                    bytes.div_ceil(1 << 20)
                )
            }
            Self::ThreadSpawn(cause) => Message::from("out of memory or threads: ").concat(cause),
            Self::Cancelled => "cancelled".into(),
        }
    }

    /// Whether the input caused this error, rather than the system or a cancellation. Other input may then succeed.
    pub(crate) fn is_rejection(&self) -> bool {
        !matches!(self.code(), ErrorCode::Io | ErrorCode::OutOfMemory | ErrorCode::Cancelled)
    }

    /// Puts the name of the input that was rejected, such as a path, before the message.
    pub fn with_source_name(mut self, name: impl fmt::Display) -> Self {
        match &mut self {
            Self::Parse(ParseError { prefix, .. }) => prefix.insert_str(0, &format!("{name}: ")),
            Self::InvalidParameter(message)
            | Self::ParameterConflict(message)
            | Self::Limit(message)
            | Self::Unsatisfiable(message) => *message = Message::from(format!("{name}: ")).concat(message),
            _ => {}
        }
        self
    }

    /// Reclassifies an invalid value that came from a file rather than from the caller.
    pub fn into_parse_error(self) -> Self {
        match self {
            Self::InvalidParameter(message) | Self::ParameterConflict(message) => {
                Self::Parse(message.to_string().into())
            }
            other => other,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

impl std::error::Error for Error {}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Unless the condition holds, returns the named variant of [`Error`] with a [`message!`].
macro_rules! require {
    ($condition:expr, $variant:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::$variant($crate::message!($($message)+).into()));
        }
    };
}
pub(crate) use require;
