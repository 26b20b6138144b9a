//! Collects the mistakes that are found.

use std::cell::RefCell;
use std::collections::HashSet;

use scn_diagnostic::{Code, Diagnostic, Span, plural};
use scn_syntax::ast::Name;

/// An error has been reported; whatever depends on this part stays silent.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T> = Result<T, Reported>;

/// Past this many, further errors are dropped: finding their hints would only take time.
const MAX_ERRORS: usize = 100;

/// Every part of the compiler reports here, through a shared reference.
pub struct Errors {
    found: RefCell<Vec<Diagnostic>>,
    /// The words of the declarations that could not be parsed.
    broken_words: HashSet<String>,
}

impl Errors {
    pub fn new(broken_words: HashSet<String>) -> Self {
        Self { found: RefCell::default(), broken_words }
    }

    pub fn report(&self, diagnostic: Diagnostic) -> Reported {
        if !self.is_full() {
            self.found.borrow_mut().push(diagnostic);
        }
        Reported
    }

    pub fn error(&self, code: Code, span: Span, message: &str, hint: &str) -> Reported {
        self.report(Diagnostic::error(code, message).at(span).hint(hint))
    }

    /// Reports an error, and gives up on the part that is being checked.
    pub fn refuse<T>(&self, code: Code, span: Span, message: &str, hint: &str) -> Checked<T> {
        Err(self.error(code, span, message, hint))
    }

    pub fn misplaced(&self, span: Span, message: &str, hint: &str) -> Reported {
        self.error(Code::Misplaced, span, message, hint)
    }

    pub fn wrong_count(&self, name: &Name, parameters: &[&str], given: usize) -> Reported {
        let (Name { text, span }, values) = (name, plural(parameters.len(), "value"));
        let message = format!("`{text}` takes {values}, but is given {given}");
        let hint = format!("write `{text}({})`", parameters.join(", "));
        self.error(Code::WrongArguments, *span, &message, &hint)
    }

    /// Whether `name` may have been declared in a part that had an error.
    pub fn was_broken(&self, name: &str) -> bool {
        self.is_full() || self.broken_words.contains(name)
    }

    /// Whether every declaration could be parsed.
    pub fn is_all_read(&self) -> bool {
        self.broken_words.is_empty()
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        self.found.take()
    }

    fn is_full(&self) -> bool {
        self.found.borrow().len() >= MAX_ERRORS
    }
}
