//! Which fields the rules set, and on what.

use std::collections::{BTreeMap, BTreeSet};

use scn_engine::Rules;
use scn_ir::*;
use scn_rulebook::Live;

use crate::code;

#[derive(Default)]
pub struct Changes {
    /// The fields that are set other than on a unit that has just been made.
    pub in_play: BTreeSet<FieldId>,
    /// The values that a new unit is given in place of its kind's.
    pub on_creation: BTreeSet<(KindId, FieldId)>,
    /// Those that are given to a new unit whose kind is not written out.
    pub given: BTreeSet<FieldId>,
    /// The fields that the set-up can set, so that their declared values may not be their first.
    pub in_set_up: BTreeSet<FieldId>,
    /// For a field of places: the named place that each of its changes is made to, if to one.
    targets: BTreeMap<FieldId, BTreeSet<Option<PlaceNameId>>>,
}

impl Changes {
    pub fn of(rules: &Rules, live: &Live) -> Self {
        let (program, options) = (&*rules.program, &rules.options);
        let (mut changes, mut newcomer) = (Self::default(), None);
        for act in acts(code::in_game(program, options, live)) {
            match (act, newcomer) {
                (Act::Let(local, Expr { op: Op::Create(parts), .. }), _) => {
                    newcomer = Some((*local, code::written_kind(&parts[0])));
                }
                (Act::Set(Slot { field, of: Some(unit) }, _), Some((local, kind)))
                    if unit.op == Op::Local(local) =>
                {
                    match kind {
                        Some(kind) => changes.on_creation.extend([(kind, *field)]),
                        None => changes.given.extend([*field]),
                    }
                }
                (Act::Set(Slot { field, of }, _), _) => {
                    let name = match of.as_deref() {
                        Some(Expr { op: Op::NamedPlace(name), .. }) => Some(*name),
                        _ => None,
                    };
                    changes.in_play.insert(*field);
                    changes.targets.entry(*field).or_default().insert(name);
                }
                (Act::If { .. }, _) => {}
                _ => newcomer = None,
            }
        }
        for act in acts(code::in_set_up(program, options, live)) {
            if let Act::Set(slot, _) = act {
                changes.in_set_up.insert(slot.field);
            }
        }
        changes
    }

    /// Whether a rule can set a field of the place that has this name, or none.
    pub fn reaches(&self, field: FieldId, name: Option<PlaceNameId>) -> bool {
        self.targets.get(&field).is_some_and(|it| it.contains(&None) || it.contains(&name))
    }
}

fn acts(nodes: Vec<Node<'_>>) -> impl Iterator<Item = &Act> {
    nodes
        .into_iter()
        .filter_map(|node| if let Node::Stmt(it) = node { Some(&it.act) } else { None })
}
