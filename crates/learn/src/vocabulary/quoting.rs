//! Takes an expression out of a rule, as its source with other names put in for its locals.

use std::collections::BTreeMap;

use scn_ir::*;

use super::setting::{Setting, only_reads};

/// Stands for the side that acts, so that its rival can be put there too.
pub const ACTOR_MARK: char = '@';

#[derive(Clone)]
pub struct Quote {
    pub text: String,
    /// Whether it depends on the option.
    pub varies: bool,
}

impl Quote {
    pub fn fixed(text: &str) -> Self {
        Self { text: text.to_owned(), varies: false }
    }
}

pub type Names = BTreeMap<LocalId, Quote>;

/// Those that an action starts with.
pub fn names_in(action: &Action) -> Names {
    let subject = action.subject.as_ref().map(|_| (SUBJECT, Quote::fixed("$")));
    subject.into_iter().chain([(ACTOR, Quote::fixed(&ACTOR_MARK.to_string()))]).collect()
}

/// Those inside a function or an event that is given these values.
pub fn names_given(setting: &Setting<'_>, values: &[Expr], names: &Names) -> Names {
    let given = (0..).map(LocalId).zip(values);
    given.filter_map(|(local, value)| Some((local, quote(setting, value, names)?))).collect()
}

/// None if a doctrine could not work it out.
pub fn quote(setting: &Setting<'_>, expr: &Expr, names: &Names) -> Option<Quote> {
    let Setting { program, rules, .. } = setting;
    if !setting.knows_at(expr.span) || !only_reads(rules.analysis.of_expr(program, expr)) {
        return None;
    }
    let (mut binders, mut uses) = (Vec::new(), BTreeMap::new());
    expr.walk(&mut |node| match node {
        Node::Expr(Expr { op: Op::Select(selection), .. }) => binders.push(selection.binder),
        Node::Expr(Expr { op: Op::Local(local), span, .. }) => uses.extend([(*span, *local)]),
        _ => {}
    });
    let source = &program.sources.get(expr.span.file as usize)?.text;
    let (mut text, mut from, mut varies) = (String::new(), expr.span.start as usize, false);
    for (span, local) in uses.into_iter().filter(|(_, local)| !binders.contains(local)) {
        let name = names.get(&local)?;
        text += source.get(from..span.start as usize)?;
        text += &name.text;
        (from, varies) = (span.end as usize, varies | name.varies);
    }
    text += source.get(from..expr.span.end as usize)?;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_whole = !text.contains(' ') || matches!(expr.op, Op::Local(_) | Op::Call(..));
    let text = if is_whole { text } else { format!("({text})") };
    let parses = || scn_syntax::parse_expression(&text.replace(['$', ACTOR_MARK], "x"), 0).is_ok();
    (!text.contains("//") && !text.contains('"') && parses()).then_some(Quote { text, varies })
}
