//! What goes wrong in play.

use scn_diagnostic::{Code, Diagnostic};

/// A mistake in the rules that shows only in play, or a move that they do not allow.
pub type Fault = Box<Diagnostic>;

#[cold]
pub fn fault(code: Code, message: impl Into<String>, hint: &str) -> Fault {
    let diagnostic = Diagnostic::error(code, message);
    Box::new(if hint.is_empty() { diagnostic } else { diagnostic.hint(hint) })
}

#[cold]
pub fn nothing_there(what: &str) -> Fault {
    fault(
        Code::NothingThere,
        format!("this needs {what}, but there is none"),
        "test it with `is not none` first, or give a fallback with `otherwise`",
    )
}

#[cold]
pub fn overflow() -> Fault {
    let hint = "whole numbers have up to 18 digits, and each half of a fraction up to 9";
    fault(Code::Arithmetic, "the result of this is too big to keep", hint)
}

#[cold]
pub fn runaway(message: impl Into<String>) -> Fault {
    fault(Code::Runaway, message, "")
}

#[cold]
pub fn illegal(message: impl Into<String>) -> Fault {
    fault(Code::IllegalMove, message, "")
}
