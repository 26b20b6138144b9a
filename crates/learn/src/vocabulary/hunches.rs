//! The weights that a doctrine starts with. They are what a newcomer would guess of any game, and
//! are soon unlearned where they are wrong. Each is a natural logarithm of odds.

use scn_bytecode::Rules;
use scn_bytecode::instr::topic_index;
use scn_ir::*;

use super::Aim;
use super::burden::Burden;
use super::errands::errand;
use super::mining::mine;
use super::setting::Setting;

/// For a blow at a unit that is within a move.
pub const IN_REACH: f32 = 3.0;

/// For a full move toward an aim.
pub fn pull(aim: &Aim) -> f32 {
    0.7 * (aim.priority - 2.5).max(0.0)
}

/// For a topic, and what is added while the unit carries something. What is seldom allowed, or can
/// bring a roll or points, is usually there to be done, unless it calls up foes or gives
/// its unit to another side.
pub fn eagerness(setting: &Setting<'_>, topic: Topic, is_journey: bool) -> (f32, f32) {
    let id = match topic {
        Topic::Pass => return (-0.5, 0.0),
        Topic::Action(id) if !is_journey => id,
        Topic::Action(_) | Topic::Answer(_) => return (0.0, 0.0),
    };
    let (program, action) = (setting.program, &setting.program[id]);
    let most = setting.seen.iter().map(|other| other.decisions).max().unwrap_or(0);
    let is_seldom = setting.seen[topic_index(program, topic)].decisions * 4 < most;
    let (errand, is_eventful) = (errand(setting, action), is_eventful(setting.rules, id));
    let is_delivery = errand
        .as_ref()
        .is_some_and(|it| it.conditions.is_empty() && *it.goal.item() == Type::Place);
    match setting.burden {
        _ if brings_foes(setting, action) || mine(setting, action, "$").is_given_up => (-2.5, 0.0),
        Some(_) if is_delivery && !setting.is_own(action.rule) => (-1.0, 4.0),
        Some(Burden::Carried(burden))
            if errand.is_none() && !is_eventful && needs(program, action, burden) =>
        {
            (-2.5, 0.0)
        }
        _ => (1.5 * f32::from(is_seldom) + 2.0 * f32::from(is_eventful), 0.0),
    }
}

/// Whether an action, or a procedure that it calls, is known to create units for a foe.
fn brings_foes(setting: &Setting<'_>, action: &Action) -> bool {
    let (program, mut brings) = (setting.program, false);
    let foes = Vec::from_iter(setting.others().filter(|side| !setting.sides.contains(side)));
    let mut look = |node: Node<'_>| {
        if let Node::Expr(Expr { op: Op::Create(parts), span, .. }) = node {
            let [_, owner, _] = &**parts;
            let owner = program.constant(owner, &setting.rules.options);
            brings |= setting.knows_at(*span) && foes.iter().any(|foe| owner == Some(foe.0.into()));
        }
    };
    action.body.iter().for_each(|stmt| stmt.walk(&mut look));
    for (link, _) in setting.rules.analysis.links(program, &action.body) {
        if let Link::Calls(function) = link {
            program[function].walk(&mut look);
        }
    }
    brings
}

/// Whether an action requires that a field is not none.
fn needs(program: &Program, action: &Action, field: &str) -> bool {
    action.offer.iter().any(|clause| {
        let Clause::Requires { condition, .. } = clause else { return false };
        program.source_words(condition.span).ends_with(&format!(".{field} is not none"))
    })
}

/// Whether an action can throw dice or give points, itself or through the events that it raises.
pub fn is_eventful(rules: &Rules, action: ActionId) -> bool {
    let (program, analysis) = (&*rules.program, &rules.analysis);
    let (mut blocks, mut events) = (vec![&program[action].body], Vec::new());
    while let Some(block) = blocks.pop() {
        let mut is_found = false;
        for stmt in block {
            stmt.walk(&mut |node| {
                is_found |= analysis.of_node(program, node).contains(Effects::THROWS_DICE)
                    || matches!(node, Node::Stmt(Stmt { act: Act::Award { .. }, .. }));
            });
        }
        if is_found {
            return true;
        }
        for (link, _) in analysis.links(program, block) {
            if let Link::Raises(event) = link
                && Happening::of(event).is_none()
                && !events.contains(&event)
            {
                events.push(event);
                blocks.push(&program[event].body);
            }
        }
    }
    let scores = |handler: &Handler| matches!(handler.reaction, Reaction::Points { .. });
    program.handlers.iter().any(|handler| scores(handler) && events.contains(&handler.event))
}
