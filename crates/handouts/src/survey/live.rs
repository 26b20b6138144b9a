//! The rules that can come into play with these options.

use std::collections::BTreeSet;

use scn_ir::{FieldId, KindId, RuleId};

#[derive(Clone, Default, PartialEq)]
pub struct Live {
    pub rules: BTreeSet<RuleId>,
    /// The units that can be created, and the terrain on the maps.
    pub kinds: BTreeSet<KindId>,
    /// The fields that some rule sets.
    pub changed: BTreeSet<FieldId>,
    /// The fields that can be anything but zero, false, none or empty.
    pub varied: BTreeSet<FieldId>,
    /// Whether a side can pass from one seat to another.
    pub hands_over: bool,
}
