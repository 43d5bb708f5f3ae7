//! A panic that reaches the host aborts it, with the user's unsaved work.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs `work`, and gives a message for the user in place of a panic.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no details");
        format!("Spume met a fault of its own ({text})")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        assert_eq!(contain(|| 1), Ok(1));
        assert!(contain(|| panic!("plain")).unwrap_err().contains("(plain)"));
        assert!(contain(|| Vec::<u8>::new()[3]).unwrap_err().contains("the index is 3"));
    }
}
