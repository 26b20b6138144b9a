//! Collects the mistakes that are found.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use scn_diagnostic::{Code, Diagnostic, Span, plural};
use scn_ir::Edition;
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
    edition: Edition,
}

impl Errors {
    pub fn new(broken_words: HashSet<String>, edition: Edition) -> Self {
        Self { found: RefCell::default(), broken_words, edition }
    }

    pub fn report(&self, diagnostic: Diagnostic) -> Reported {
        if !self.is_full() {
            self.found.borrow_mut().push(diagnostic);
        }
        Reported
    }

    /// Reports what the first edition accepted. Sources stored in that edition are spared, so the
    /// caller must go on as if nothing were wrong.
    pub fn report_new(&self, diagnostic: Diagnostic) {
        if self.edition > Edition::FIRST {
            self.report(diagnostic);
        }
    }

    /// Reports each of these things that has been said before.
    pub fn report_repeats<'n>(&self, said: impl IntoIterator<Item = (&'n str, Span)>) {
        let mut seen = HashMap::new();
        for (what, span) in said {
            if let Some(first) = seen.insert(what, span) {
                let error =
                    Diagnostic::error(Code::DuplicateName, format!("`{what}` is given twice"));
                let error = error.label(span, "again here").label(first, "first here");
                self.report_new(error.hint("keep the one that you mean"));
            }
        }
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

    pub fn is_empty(&self) -> bool {
        self.found.borrow().is_empty()
    }

    /// Runs `check`, and gives what it reports in place of keeping it.
    pub fn set_aside<T>(&self, check: impl FnOnce() -> T) -> (T, Vec<Diagnostic>) {
        let before = self.found.borrow().len();
        let result = check();
        (result, self.found.borrow_mut().split_off(before))
    }

    pub fn take(&self) -> Vec<Diagnostic> {
        self.found.take()
    }

    fn is_full(&self) -> bool {
        self.found.borrow().len() >= MAX_ERRORS
    }
}
