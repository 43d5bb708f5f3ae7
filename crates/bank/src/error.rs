//! The one error of every reader and writer.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Not a format that this reader knows. Another reader may.
    Unrecognised,
    /// A known format, but damaged or cut off.
    Malformed,
    /// Sound as far as we can tell, but not something that Spume does.
    Unsupported,
    OverLimit,
    /// Saved whole by a later release of Spume.
    Newer,
    Io,
}

/// Shown as one line: `file: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    file: Option<String>,
    cause: String,
}

impl Error {
    pub fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, file: None, cause: one_line(cause) }
    }

    pub fn unrecognised(cause: impl Display) -> Self {
        Self::new(ErrorKind::Unrecognised, cause)
    }

    pub fn malformed(cause: impl Display) -> Self {
        Self::new(ErrorKind::Malformed, cause)
    }

    pub fn unsupported(cause: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub fn over_limit(cause: impl Display) -> Self {
        Self::new(ErrorKind::OverLimit, cause)
    }

    /// Names the file at fault, unless a reader further in has named one already.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| one_line(file.as_ref().display()));
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{file}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io, error)
    }
}

/// [`Error::in_file`] for results, those of `std::io` too.
pub trait InFile<T> {
    fn in_file(self, file: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, file: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| error.into().in_file(file))
    }
}

/// `text` with a space for each control character, since names come from files.
pub fn one_line(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}
