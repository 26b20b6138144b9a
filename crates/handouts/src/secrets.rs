//! What is secret and from whom, and whether that calls for an umpire.

use maud::{Markup, html};
use scn_diagnostic::join_and;
use scn_ir::*;

use crate::layout::{in_mid_sentence, section, table};
use crate::maps::unnamed_places;
use crate::sheet::Sheet;

/// For the referee. Secret rules say for themselves who knows them.
pub fn who_knows_what(sheet: Sheet<'_>) -> Markup {
    let program = sheet.program;
    let row = |name: &str, what: &str, knowers: &str| {
        html! { td { b { (name) } " " span.faint { (what) } } td { (knowers) } }
    };
    let values = program.fields.iter().filter(|it| sheet.lists(it.rule) && it.pile.is_none());
    let values = values.filter_map(|field| {
        let others = field.secret_to.as_ref()?;
        let (what, has_owner) = match field.owner {
            Owner::Side => ("of each side", true),
            Owner::Unit => ("of each unit", true),
            Owner::Place => ("of each place", false),
            Owner::Game | Owner::Doctrine | Owner::Record => ("", false),
        };
        let knowers = match (has_owner, others.is_empty()) {
            (true, true) => "Its owner".to_owned(),
            (true, false) => format!("Its owner, and {}", sheet.names(others)),
            (false, _) => sheet.names(others),
        };
        Some(row(program.title_of(field.rule), what, &knowers))
    });
    let units = [(true, "Hidden units"), (false, "Masked units")].map(|(hidden, heading)| {
        let kinds = sheet.live.kinds.iter().filter(|&&id| match hidden {
            true => program[id].starts_hidden,
            false => program[id].mask.is_some_and(|mask| mask != id),
        });
        let names = kinds.map(|&id| program[id].title.as_str()).collect::<Vec<_>>().join(", ");
        (!names.is_empty()).then(|| row(heading, &names, "Their owner"))
    });
    let rows = values.chain(units.into_iter().flatten());
    section("Who knows what", table(&["Secret", "Known at first to"], rows))
}

/// The secret starting values of places with no name that its reader knows.
pub fn places(sheet: Sheet<'_>) -> Markup {
    html! {
        @for (_, map) in sheet.maps() {
            (section(&format!("Secrets of {}", map.title), unnamed_places(sheet, map)))
        }
    }
}

/// What only someone who is not playing can do, given the referee's sheet. Players can keep hands,
/// written orders and the faces of blocks from one another by themselves.
pub fn why_an_umpire(sheet: Sheet<'_>) -> Option<String> {
    let (program, code) = (sheet.program, sheet.code());
    let is_hiding = |node: &Node<'_>| {
        matches!(node, Node::Stmt(Stmt { act: Act::Hide(Secreted::Unit(_)), .. }))
    };
    let has_hidden_units =
        sheet.live.kinds.iter().any(|&id| program[id].starts_hidden) || code.iter().any(is_hiding);
    let is_for_nobody = |node: &Node<'_>| match node {
        Node::Stmt(Stmt { act: Act::Secretly { to, body }, .. }) => {
            !body.is_empty() && sheet.folder().is_empty(to)
        }
        _ => false,
    };
    let is_unknown = |rule: RuleId| sheet.is_live(rule) && !sheet.common().program.knows(rule);
    let has_secret_rules = (0..program.rules.len()).map(RuleId::new).any(|rule| {
        is_unknown(rule)
            && (program[rule].secret.is_some() || program[rule].class == RuleClass::PointsRow)
    });
    let mut unplayed: Vec<SideId> = sheet.sides().collect();
    unplayed.retain(|&side| program[side].role == SideRole::Unplayed);
    let duties = [
        (!unplayed.is_empty()).then(|| format!("run {}", in_mid_sentence(&sheet.names(&unplayed)))),
        has_hidden_units.then(|| "keep track of hidden units".to_owned()),
        (has_secret_rules || code.iter().any(is_for_nobody))
            .then(|| "apply the rules that not everyone is told of".to_owned()),
    ];
    let duties: Vec<String> = duties.into_iter().flatten().collect();
    (!duties.is_empty()).then(|| join_and(duties))
}
