//! Secrets that get out.

use scn_diagnostic::{Code, Diagnostic, join_and};
use scn_ir::*;

use crate::scenario::Scenario;
use crate::survey::{Confidence, Escape, Facts, Way};
use crate::values::Values;

pub fn check(
    scenario: &Scenario<'_>,
    facts: &Facts,
    first: &Facts,
    options: &[i64],
) -> Vec<Diagnostic> {
    let program = scenario.program;
    let finding = |Escape { secret, at, way }: &Escape| {
        let name = match program[secret.rule].class {
            RuleClass::Kind => format!("the secret of a `{}`", program.name(secret.rule)),
            _ => format!("the secret `{}`", program.name(secret.rule)),
        };
        let (code, message, hint) = match way {
            Way::Said => (
                Code::SecretSaid,
                format!("this tells everyone {name}"),
                "write `say to SIDE`, or `reveal` it first if all may know",
            ),
            Way::Copied(field) => (
                Code::SecretCopied,
                format!(
                    "{name} goes into `{}`, which everyone sees",
                    program.name(program[*field].rule)
                ),
                "declare that `secret` too, or `reveal` this first if all may know",
            ),
            Way::Scored => (
                Code::SecretCopied,
                format!("{name} goes into the score, which everyone sees"),
                "make the points secret, or `reveal` this first if all may know",
            ),
            Way::Required(action, actors) => {
                let is_as_declared = |(id, field): (usize, &Field)| {
                    let is_written = first.written.contains_key(&FieldId::new(id));
                    field.rule == secret.rule && field.owner == Owner::Game && !is_written
                };
                let asked = askers(scenario, facts, &program[*action]).and(actors);
                let strangers = strangers(scenario, facts, secret, &asked, options);
                if strangers.is_empty() || program.fields.iter().enumerate().any(is_as_declared) {
                    return None;
                }
                (
                    Code::SecretRequired,
                    format!("this is asked of {}, who cannot see {name}", join_and(strangers)),
                    "an offer reads an unknown value as it was declared; test it in the action's body",
                )
            }
        };
        let mut warning = Diagnostic::warning(code, message).at(*at);
        let is_inside =
            secret.read_at.file == at.file && (at.start..at.end).contains(&secret.read_at.start);
        if !is_inside {
            warning = warning.label(secret.read_at, "the secret is read here");
        }
        Some(warning.label(scenario.span(secret.rule), "declared secret here").hint(hint))
    };
    facts.escapes.iter().filter_map(finding).collect()
}

/// The sides that are known to be offered an action.
fn askers(scenario: &Scenario<'_>, facts: &Facts, action: &Action) -> Values {
    let program = scenario.program;
    let named = action.by.as_ref().and_then(|by| program.constant_list(by, &[]));
    let offers =
        facts.offers.iter().filter(|it| it.sides.is_exact && it.includes(action, scenario));
    let sides = named.map_or_else(
        || offers.fold(Values::default(), |all, offer| all.or(&offer.sides)),
        Values::from_iter,
    );
    match program[action.rule].secret {
        Some(secret) => sides.and(&program[secret].known_to.iter().map(|it| it.0.into()).collect()),
        None => sides,
    }
}

/// Those of some sides whose seats do not know a secret.
fn strangers<'a>(
    scenario: &Scenario<'a>,
    facts: &Facts,
    secret: &Confidence,
    sides: &Values,
    options: &[i64],
) -> Vec<&'a str> {
    let program = scenario.program;
    let knowers =
        || (0..program.sides.len()).filter(|it| secret.knowers >> it & 1 == 1).map(SideId::new);
    let may_share = |side: SideId, knower: SideId| {
        let may_move = |side: SideId| facts.handed_over.contains(side.0.into());
        scenario.seat_of(side, options) == scenario.seat_of(knower, options)
            || may_move(side) != may_move(knower)
    };
    let strangers = scenario.sides(sides).filter(|&side| !knowers().any(|it| may_share(side, it)));
    strangers.map(|side| program.side_name(side)).collect()
}
