//! Makes the page's `protocol.d.ts` from the types that the server sends.

use std::collections::BTreeMap;

use scn_engine::NextPick;
use scn_umpire::{LogUpdate, MessageUpdate, Preview, Scene};
use ts_rs::{TS, TypeVisitor};

use crate::Listing;
use crate::description::Description;
use crate::feed::LinkState;
use crate::links::PublishedLinks;

/// By name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only the types that have a name of their own have a path.
        if T::output_path().is_some() && !self.0.contains_key(&T::ident()) {
            self.0.insert(T::ident(), T::docs().unwrap_or_default() + &T::decl());
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_types_are_current() {
    let mut all = Declarations::default();
    all.visit::<Scene>();
    all.visit::<scn_render::svg::Board>();
    all.visit::<LinkState>();
    all.visit::<LogUpdate>();
    all.visit::<MessageUpdate<'static>>();
    all.visit::<NextPick>();
    all.visit::<Preview>();
    all.visit::<Listing>();
    all.visit::<Description>();
    all.visit::<PublishedLinks>();
    let heading =
        "// What the server sends. It is made from the Rust types by `UPDATE_DOCS=1 cargo test`.";
    let parts: Vec<String> = [heading.to_owned()].into_iter().chain(all.0.into_values()).collect();
    // No 64-bit number that is sent is too large for JavaScript's own.
    let text = parts.join("\n\n").replace(": bigint", ": number").replace("<bigint>", "<number>");
    // A key that a map has is never undefined.
    let text = text.replace("[key in string]?:", "[key: string]:");
    let lines = text.lines().map(|line| format!("{}\n", line.trim_end()));
    scn_testing::assert_generated("crates/server/page/protocol.d.ts", &lines.collect::<String>());
}
