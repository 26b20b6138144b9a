//! Terms from where an option goes.

use scn_ir::*;

use super::list::TermList;
use super::occasion::{Occasion, Slot};
use crate::vocabulary::hunches::{self, is_eventful};
use crate::vocabulary::setting::Setting;
use crate::vocabulary::{Aim, readings};

/// Where a unit, a place or a point is: from the unit that acts, and from each aim.
pub fn site(
    on: &Occasion<'_>,
    list: &mut TermList<'_>,
    Slot { text, words, ty, .. }: &Slot,
    share: f32,
) {
    let (setting, mover) = (on.setting, on.mover.clone());
    let is_length = setting.is_on_table();
    if let Some(from) = mover.as_ref().map(|it| it.0.as_str()).or(on.has_subject.then_some("$")) {
        let way = format!("distance({from}, {text})");
        let capped = if is_length { format!("min({way}, 36in)") } else { way.clone() };
        list.add(
            readings::number(&capped, is_length, &format!("the distance to {words}")),
            4.0 * share,
        );
        if let Some((_, stride)) = mover.as_ref().filter(|_| is_length) {
            let within = format!("{way} <= {stride}in");
            list.push(None, Some(within), format!("{words} is within a move"), 4.4 * share);
            let is_blow = *ty == Type::Unit
                && matches!(on.topic, Topic::Action(id) if is_eventful(setting.rules, id));
            list.starts_at(is_blow.then_some(hunches::IN_REACH));
        }
    }
    // Where an option goes matters most if it is a move, and one that could be to anywhere.
    let is_open = matches!(on.topic, Topic::Action(id) if setting.program[id].picks().any(|it| it.valid.is_some() && it.parameter.name == *text));
    let is_journey = mover.is_some()
        && on.is_destination(text)
        && (is_open || on.is_turn || *ty != Type::Unit && !on.seen.steps.is_empty());
    let most = if is_journey {
        usize::MAX
    } else if *ty == Type::Unit {
        3
    } else {
        8
    };
    for (index, aim) in on.aims.iter().enumerate().take(most) {
        let from = mover.as_ref().map_or(text, |(mover, _)| mover);
        let spot = if on.has_subject { aim.name.clone() } else { aim.spot.replace('$', from) };
        if !on.has_subject
            && mover.is_none()
            && *ty != Type::Unit
            && aim.thing.matches('$').count() > usize::from(aim.thing.ends_with(", $)"))
        {
            continue;
        }
        let (first, gap) = (list.terms.len(), format!("{}({text}, {spot})", setting.helpers.gap));
        let priority = share * (1.2 + aim.priority);
        match &mover {
            Some((mover, stride)) if is_journey || *ty != Type::Unit => {
                let nearer = match is_length {
                    true => {
                        format!("{}({mover}, {text}, {spot}, {stride}in)", setting.helpers.nearer)
                    }
                    false => format!("{}({mover}, {text}, {spot})", way_of_measuring(on, aim)),
                };
                list.push(Some((nearer, is_length)), None, aim.words.clone(), priority);
                list.terms[first].stride = Some(*stride);
                list.terms[first].hunch = is_journey.then(|| hunches::pull(aim));
            }
            _ => {
                let capped = format!("min({gap}, {})", if is_length { "36in" } else { "12" });
                list.push(
                    Some((capped, is_length)),
                    None,
                    format!("the distance from {words} to {}", aim.words),
                    0.6 * priority,
                );
            }
        }
        if !is_length && *ty == Type::Place {
            let (reach, said) = if aim.ty == Type::Unit { (1, "next to") } else { (0, "at") };
            let words = format!("{words} is {said} {}", aim.words);
            list.push(None, Some(format!("{gap} <= {reach}")), words, 0.75 * priority);
        }
        if on.has_subject {
            list.terms[first..].iter_mut().for_each(|term| term.aim = Some(index));
        }
    }
}

/// On a grid, a way to a place that stays put goes round the terrain, if that is quick to find.
fn way_of_measuring<'a>(on: &Occasion<'a>, aim: &Aim) -> &'a str {
    let Setting { program, rules, helpers, .. } = on.setting;
    let mut used = None;
    if let Topic::Action(action) = on.topic {
        for pick in program[action].picks() {
            pick.candidates.walk(&mut |node| {
                if let Node::Expr(Expr { op: Op::Builtin(Builtin::Reach(movement), _), .. }) = node
                {
                    used = Some(*movement);
                }
            });
        }
    }
    let is_quick = |id: &MovementId| rules.code.entries.movements[id.index()].has_fixed_travel;
    let used = used.filter(is_quick).filter(|_| aim.ty == Type::Place);
    used.map_or(&helpers.nearer, |movement| &helpers.shorter[movement.index()])
}
