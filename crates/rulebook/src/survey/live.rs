//! The rules that can come into play with these options.

use std::collections::BTreeSet;

use scn_ir::{EnumId, FieldId, KindId, RuleId};

#[derive(Clone, Default, PartialEq)]
pub struct Live {
    pub rules: BTreeSet<RuleId>,
    /// The units that can be created, and the terrain on the maps.
    pub kinds: BTreeSet<KindId>,
    /// Those of them that are more than the masks of others.
    pub named: BTreeSet<KindId>,
    /// The fields that the rule which creates a unit of some kind goes on to set.
    pub set_at_creation: BTreeSet<(KindId, FieldId)>,
    /// The fields that some rule sets.
    pub changed: BTreeSet<FieldId>,
    /// The fields that can be anything but zero, false, none or empty.
    pub varied: BTreeSet<FieldId>,
    /// The author's types that some rule or starting value has a value of.
    pub types: BTreeSet<EnumId>,
    /// The procedures, handlers and phases in which some statement that can run does something.
    pub(super) acting: BTreeSet<RuleId>,
    /// Whether a side can pass from one seat to another.
    pub hands_over: bool,
}
