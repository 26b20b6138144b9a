//! Makes the page's `protocol.d.ts` from the types that the server sends.

use scn_engine::NextPick;
use scn_feed::{Description, LinkState};
use scn_testing::Declarations;
use scn_umpire::{LogUpdate, MessageUpdate, Preview, Scene};
use ts_rs::TypeVisitor as _;

use crate::Listing;
use crate::links::PublishedLinks;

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
    all.assert_generated("crates/server/page/protocol.d.ts", "What the server sends");
}
