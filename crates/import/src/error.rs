//! Why an import failed. The caller, who knows the file, names it.

use spume_bank::MAX_BANK_BYTES;

use crate::Cancelled;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read, or the result breaks a rule of banks.
    #[error("{}", .0.cause())]
    Bank(#[from] spume_bank::Error),
    #[error("cancelled")]
    Cancelled,
    /// The input is not what it should be.
    #[error("{0}")]
    Damaged(String),
    #[error("{0}")]
    Unsupported(String),
    /// The input holds nothing to play.
    #[error("{0}")]
    Empty(String),
    /// The input is past a stated limit.
    #[error("{0}")]
    TooLarge(String),
    /// A setting makes no sense for this input.
    #[error("{0}")]
    Setting(String),
}

impl Error {
    pub(crate) fn over_bank_limit(bytes: usize, remedy: &str) -> Self {
        let (needed, limit) = (bytes.div_ceil(1 << 20), MAX_BANK_BYTES >> 20);
        Self::TooLarge(format!("it needs {needed} MB and a bank holds {limit} MB; {remedy}"))
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<Error> for spume_bank::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Bank(error) => error,
            Error::Damaged(cause) | Error::Empty(cause) => Self::malformed(cause),
            Error::TooLarge(cause) => Self::over_limit(cause),
            Error::Unsupported(_) | Error::Setting(_) | Error::Cancelled => {
                Self::unsupported(error.to_string())
            }
        }
    }
}
