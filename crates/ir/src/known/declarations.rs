//! Removes the names, words and starting values that a reader may not know.

use scn_diagnostic::Span;

use super::code::Censor;
use crate::*;

/// Makes the words from what is left of the program, so that they can hold nothing secret.
pub(super) fn fill_in_words(
    copy: &mut Program,
    options: &[i64],
    clearance: &Clearance,
    vocabulary: Option<Vocabulary<'_>>,
) {
    let wordings = std::mem::take(&mut copy.wordings);
    let settler = Settler::new(copy, options, vocabulary).for_words();
    let is_on_seen_card = |wording: &Wording| {
        let mut rules = clearance.seen_cards.iter().map(|&card| copy[card].rule);
        rules.any(|rule| wording.about == Worded::Rule(rule) && wording.secret == copy[rule].secret)
    };
    let known = wordings.iter().filter(|it| clearance.admits(it.secret) || is_on_seen_card(it));
    copy.set_words(known.map(|it| (it.about, it.filled_in(&settler))).collect());
}

/// Leaves the starting values of variables, sides, kinds and places that the reader knows.
pub(super) fn censor_values(copy: &mut Program, censor: &Censor<'_>) {
    let (whole, clearance, vocabulary) = (censor.whole, censor.clearance, censor.vocabulary);
    let knows = |field: &Field, value: &Expr, is_owner: bool| {
        vocabulary.has_rule(field.rule)
            && (is_owner || field.secret_to.as_ref().is_none_or(|to| clearance.is_among(to)))
            && !censor.hides(value.span)
            && vocabulary.has_all(value)
    };
    for (field, whole) in copy.fields.iter_mut().zip(&whole.fields) {
        let is_owner = field.owner == Owner::Side && !clearance.sides.is_empty();
        field.default.take_if(|value| !knows(whole, value, is_owner));
        field.track.take_if(|_| !vocabulary.has_rule(whole.rule));
    }
    for (index, side) in copy.sides.iter_mut().enumerate() {
        let is_owner = clearance.sides.contains(&SideId::new(index));
        side.values.retain(|(field, value)| knows(&whole[*field], value, is_owner));
    }
    inherit_known_parts(copy, censor);
    for (index, kind) in copy.kinds.iter_mut().enumerate() {
        let is_owner = clearance.own_kinds.contains(&KindId::new(index));
        let is_seen_card = clearance.seen_cards.contains(&KindId::new(index));
        kind.values.retain(|(field, value)| match is_seen_card {
            true => vocabulary.has_rule(whole[*field].rule) && vocabulary.has_all(value),
            false => knows(&whole[*field], value, is_owner),
        });
    }
    for card in
        copy.cards.iter_mut().filter(|card| !clearance.admits(whole[whole[card.kind].rule].secret))
    {
        card.copies = Expr::blank(Type::Int, Span::default());
    }
    for map in &mut copy.maps {
        if !vocabulary.has_rule(map.rule) {
            clear(map);
        }
        for entry in &mut map.legend {
            entry.values.retain(|(field, value)| knows(&whole[*field], value, false));
            entry.unit.take_if(|(kind, side)| {
                let is_concealed = whole[*kind].is_concealed() && !clearance.sides.contains(side);
                is_concealed || !vocabulary.has_rule(whole[*kind].rule)
            });
        }
    }
}

/// Makes each kind what it would be if the parts that the reader does not know were not written.
fn inherit_known_parts(copy: &mut Program, censor: &Censor<'_>) {
    for kind in &mut copy.kinds {
        let (is_known, own) =
            (censor.vocabulary.has_rule(kind.rule), censor.whole[kind.rule].secret);
        kind.parts.retain(|part| {
            is_known && (part.secret == own || censor.clearance.admits(part.secret))
        });
    }
    for id in (0..copy.kinds.len()).map(KindId::new) {
        // A lineage lists parents before their heirs, so going backwards meets heirs first.
        let mut reached = vec![id];
        for &ancestor in censor.whole[id].lineage.iter().rev() {
            if reached.contains(&ancestor) {
                reached.extend(copy[ancestor].parts.iter().flat_map(|part| &part.parents));
            }
        }
        let is_known = |kind: KindId| censor.vocabulary.has_rule(censor.whole[kind].rule);
        let lineage = &mut copy.kinds[id.index()].lineage;
        lineage.retain(|&it| it == id || (reached.contains(&it) && is_known(it)));
    }
    copy.inherit();
    for kind in &mut copy.kinds {
        kind.parts.clear();
        copy.rules[kind.rule.index()].title.clone_from(&kind.title);
    }
}

fn clear(map: &mut Map) {
    (map.title, map.backdrop, map.legend) = Default::default();
    map.layout = match map.layout {
        Layout::Table(_) => Layout::Table(TableLayout { width: 0, depth: 0, pieces: Vec::new() }),
        Layout::Grid(_) => Layout::Grid(GridLayout::default()),
    };
}

/// Takes the name and words from each declaration that the reader does not know.
pub(super) fn blank_unknown(
    copy: &mut Program,
    options: &mut [i64],
    clearance: &Clearance,
    is_known: &[bool],
) {
    let is_unknown = |rule: RuleId| !is_known[rule.index()];
    for (rule, _) in copy.rules.iter_mut().zip(is_known).filter(|(_, is_known)| !**is_known) {
        (rule.doc, rule.span) = (String::new(), Span::default());
        // Everyone at the table sees who else is there.
        if rule.class != RuleClass::Side {
            (rule.name, rule.title, rule.section) = Default::default();
        }
    }
    for (option, value) in copy.options.iter_mut().zip(options).filter(|it| is_unknown(it.0.rule)) {
        (option.default, option.range, *value) = (option.ty.blank(), None, option.ty.blank());
    }
    for field in copy.fields.iter_mut().filter(|field| is_unknown(field.rule)) {
        field.secret_to = None;
    }
    copy.kinds.iter_mut().filter(|it| is_unknown(it.rule)).for_each(|it| it.title.clear());
    copy.phases.iter_mut().filter(|it| is_unknown(it.rule)).for_each(|it| it.title.clear());
    let parameters = (copy.functions.iter_mut().map(|it| (it.rule, &mut it.parameters)))
        .chain(copy.events.iter_mut().map(|it| (it.rule, &mut it.parameters)))
        .chain(copy.phases.iter_mut().map(|it| (it.rule, &mut it.parameters)));
    for parameter in parameters.filter(|(rule, _)| is_unknown(*rule)).flat_map(|(_, all)| all) {
        parameter.name.clear();
    }
    for unknown in copy.enums.iter_mut().filter(|it| !clearance.admits(it.secret)) {
        (unknown.name, unknown.variants) = Default::default();
    }
    for team in copy.teams.iter_mut().filter(|it| !clearance.admits(it.secret)) {
        (team.name, team.sides) = Default::default();
    }
    for doctrine in copy.doctrines.iter_mut().filter(|it| !clearance.admits(it.secret)) {
        (doctrine.name, doctrine.doc, doctrine.sides) = Default::default();
    }
    for (index, secret) in copy.secrets.iter_mut().enumerate() {
        if !clearance.admits(SecretId::new(index)) {
            (secret.name, secret.known_to, secret.blocks) = Default::default();
        }
    }
    let of_maps = copy.maps.iter().filter_map(|map| Some(map.backdrop?.picture));
    let shown: Vec<_> = copy.kinds.iter().filter_map(|kind| kind.picture).chain(of_maps).collect();
    for (index, picture) in copy.pictures.iter_mut().enumerate() {
        if !shown.contains(&PictureId::new(index)) {
            *picture = Picture::default();
        }
    }
    copy.sections.retain(|section| !is_unknown(section.rule));
    copy.briefs.retain(|brief| {
        clearance.admits(brief.secret) && brief.to.iter().all(|to| clearance.is_among(to))
    });
}
