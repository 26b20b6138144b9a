//! The types of what a page is sent, as TypeScript.

use std::collections::BTreeMap;

use ts_rs::{TS, TypeVisitor};

/// By name.
#[derive(Default)]
pub struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only the types that have a name of their own have a path.
        if T::output_path().is_some() && !self.0.contains_key(&T::ident()) {
            self.0.insert(T::ident(), tidied(&(T::docs().unwrap_or_default() + &T::decl())));
            T::visit_dependencies(self);
        }
    }
}

fn tidied(declaration: &str) -> String {
    // No 64-bit number that is sent is too large for JavaScript's own.
    let text = declaration.replace(": bigint", ": number").replace("<bigint>", "<number>");
    // A key that a map has is never undefined.
    let text = text.replace("[key in string]?:", "[key: string]:");
    text.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

impl Declarations {
    /// Leaves out those that another file has, word for word.
    pub fn leave_out(&mut self, other: &str) {
        self.0.retain(|_, declaration| !other.contains(declaration.as_str()));
    }

    /// `what` starts the file's heading.
    #[track_caller]
    pub fn assert_generated(self, path: &str, what: &str) {
        let heading =
            format!("// {what}. It is made from the Rust types by `UPDATE_DOCS=1 cargo test`.\n");
        let parts: Vec<String> = [heading].into_iter().chain(self.0.into_values()).collect();
        crate::assert_generated(path, &parts.join("\n"));
    }
}
