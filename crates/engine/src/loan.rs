//! How the audio thread holds things without ever being the one to free them.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

/// A reference that may be cloned and dropped anywhere, because its [`Lender`] keeps another.
/// The outer count is this loan's alone, however many others share the value.
#[expect(clippy::redundant_allocation)]
pub(crate) struct Loan<T>(Arc<Arc<T>>);

impl<T> Clone for Loan<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Loan<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Default)]
pub(crate) struct Lender {
    lent: Vec<Arc<dyn Any + Send + Sync>>,
}

impl Lender {
    pub fn lend<T: Send + Sync + 'static>(&mut self, value: Arc<T>) -> Loan<T> {
        let loan = Arc::new(value);
        self.lent.push(loan.clone());
        Loan(loan)
    }

    /// Lets go of whatever has come back.
    pub fn collect(&mut self) {
        self.lent.retain(|loan| Arc::strong_count(loan) > 1);
    }
}
