//! What can tell one option from another.

mod code;
mod list;
mod occasion;
mod picks;
mod proposals;
mod sites;

use scn_ir::{Topic, Type};

use self::list::TermList;
use self::occasion::Occasion;
use super::setting::Setting;
use super::{Aim, Gauge, Proposal, Reading, Term, best, hunches};
use crate::topics;

/// For one topic, before a trial has shown which say anything.
const MOST_TERMS: usize = 80;
/// For a topic that never came up at random.
const MOST_UNSEEN: usize = 30;

pub fn propose(
    setting: &Setting<'_>,
    aims: &[Aim],
    gauges: &[Gauge],
) -> (Vec<Term>, Vec<Proposal>) {
    let (mut terms, mut proposals) = (Vec::new(), Vec::new());
    for (topic, seen) in topics::all(setting.program).zip(&setting.seen) {
        if !setting.could_come_up(topic) {
            continue;
        }
        let on = Occasion::new(setting, aims, topic, seen);
        let mut list = TermList::new(setting.program, topic);
        find(&on, &mut list, gauges);
        proposals.extend(proposals::of(&on));
        let most = if seen.decisions == 0 { MOST_UNSEEN } else { MOST_TERMS };
        terms.extend(best(list.terms, most, |term| (term.priority, &term.words)));
    }
    (terms, proposals)
}

fn find(on: &Occasion<'_>, list: &mut TermList<'_>, gauges: &[Gauge]) {
    list.push(None, None, String::new(), f32::MAX);
    for slot in &on.slots {
        let first = list.terms.len();
        picks::pick(on, list, slot, 1.0);
        // A design has few games to go by, so each of its figures has a line from the start.
        let is_design = on.seen.in_set_up == on.seen.decisions && slot.values.len() > 1;
        if is_design && matches!(slot.ty, Type::Int | Type::Length | Type::Bool) {
            list.terms[first..].iter_mut().take(1).for_each(|term| term.hunch = Some(0.0));
        }
        if slot.ty == Type::Int && slot.values.len() > 3 {
            picks::amount(on, list, slot, gauges);
        }
    }
    let is_journey = list.terms.iter().any(|term| term.hunch.is_some() && term.stride.is_some());
    let (eagerness, if_laden) = hunches::eagerness(on.setting, on.topic, is_journey);
    list.terms[0].hunch = Some(eagerness);
    code::definitions(on, list);
    if let Topic::Action(action) = on.topic {
        code::mined(on, list, action);
    }
    if let Some(burden) = on.setting.burden.filter(|_| on.has_subject && on.topic != Topic::Pass) {
        list.add(burden.reading(), 5.0);
        list.starts_at(Some(if_laden));
    }
    if !on.has_picks {
        let has_subject = on.has_subject;
        let fits = |gauge: &&Gauge| gauge.aim.is_none() && (has_subject || !gauge.needs_subject);
        let numbers =
            gauges.iter().filter(fits).filter(|it| matches!(it.reading, Reading::Number { .. }));
        // Passing is what the others are weighed against.
        for gauge in numbers.take(if on.topic == Topic::Pass { 0 } else { 7 }) {
            list.add(gauge.reading.clone(), gauge.priority);
        }
    }
}
