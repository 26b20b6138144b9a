//! Statements as instructions.

use scn_ir::*;

use super::{Words, capitalised, local_words};

const IN_SECRET: &str = "The referee deals with this in secret";

const SHORTEST_CHART: usize = 5;

#[derive(PartialEq)]
pub struct Step {
    pub text: String,
    pub inner: Vec<Step>,
}

impl Step {
    pub fn plain(text: String) -> Self {
        Self { text: capitalised(&text), inner: Vec::new() }
    }

    /// Steps under a heading, on its line if there is only one. With none there is nothing to say.
    fn under(heading: String, inner: Vec<Step>) -> Option<Self> {
        match &inner[..] {
            [] => None,
            [only] if only.inner.is_empty() => {
                let keeps_capital =
                    only.text.split(' ').nth(1).is_some_and(|it| it == "may" || it == "must");
                let mut text = only.text.clone();
                if let Some(first) = text.get_mut(..1).filter(|_| !keeps_capital) {
                    first.make_ascii_lowercase();
                }
                Some(Self::plain(format!("{heading}: {text}")))
            }
            _ => Some(Self { text: capitalised(&heading) + ":", inner }),
        }
    }
}

impl Words<'_> {
    /// What a block does. Narration is left out, unless `with_speech`.
    pub fn steps(&self, block: &[Stmt], with_speech: bool) -> Vec<Step> {
        if let Some(chart) = self.chart(block) {
            return vec![chart];
        }
        let mut steps: Vec<Step> = Vec::new();
        let mut words = self.clone();
        for (index, stmt) in block.iter().enumerate() {
            if let Act::Let(local, value) = &stmt.act
                && let Some(name) = self.written_name(*local, &block[index..])
            {
                words.names.entry(*local).or_insert_with(|| local_words(&name, &value.ty));
            }
            steps.extend(words.step(stmt, with_speech));
        }
        steps
    }

    /// A long block that only calls one procedure is a list of data.
    fn chart(&self, block: &[Stmt]) -> Option<Step> {
        let calls = block.iter().map(|stmt| match &stmt.act {
            Act::Evaluate(Expr { op: Op::Call(id, values), .. }) => Some((*id, values)),
            _ => None,
        });
        let calls: Vec<_> = calls.collect::<Option<_>>()?;
        let (id, _) = *calls.get(SHORTEST_CHART - 1)?;
        let line = |(_, values): &(FunctionId, &Vec<Expr>)| {
            Step::plain(values.iter().map(|it| self.value(it)).collect::<Vec<_>>().join(", "))
        };
        calls.iter().all(|(other, values)| *other == id && !values.is_empty()).then(|| Step {
            text: format!("Do {} for each of these in turn:", self.term(self.program[id].rule)),
            inner: calls.iter().map(line).collect(),
        })
    }

    fn step(&self, stmt: &Stmt, speech: bool) -> Vec<Step> {
        let under = |heading: String, body: &Block| Step::under(heading, self.steps(body, speech));
        let step = match &stmt.act {
            _ if stmt.is_withheld() => Some(Step::plain(IN_SECRET.to_owned())),
            Act::If { branches, otherwise } => return self.branches(branches, otherwise, speech),
            Act::Quietly(body) => return self.steps(body, speech),
            Act::For { list, .. } if self.sheet.folder().is_empty(list) => None,
            Act::For { binder, list, order, body } => {
                let noun = self.noun(list);
                let item = match self.written_name(*binder, body) {
                    Some(name) if name.len() > 2 && name.starts_with(char::is_lowercase) => {
                        local_words(&name, list.ty.element().unwrap_or(&list.ty))
                    }
                    _ => format!("that {}", noun.head),
                };
                let mut heading = match self.one_of(list).strip_prefix("from 1 to ") {
                    Some(times) if self.written_name(*binder, body).is_none() => {
                        format!("{times} times")
                    }
                    _ if item.ends_with(&noun.head) => format!("for each {}", noun.one()),
                    _ => format!("for each {} ({item})", noun.one()),
                };
                if let Some((_, side)) = order {
                    heading += &format!(", in the order that {} likes", self.value(side));
                }
                Step::under(heading, self.naming(*binder, item).steps(body, speech))
            }
            Act::Simultaneously { sides, body, .. } => {
                under(format!("at once and in secret, each of {}", self.value(sides)), body)
            }
            Act::While { condition, body } => under(format!("while {}", self.of(condition)), body),
            Act::Secretly { to, body } if self.sheet.folder().is_empty(to) => {
                Step::under("telling nobody".to_owned(), self.steps(body, true))
            }
            Act::Secretly { to, body } => {
                Step::under(format!("telling only {}", self.value(to)), self.steps(body, true))
            }
            Act::After { timer, turns, owner } => {
                let mut heading = format!("at the end of the turn {} from now", self.value(turns));
                heading
                    .extend(owner.iter().map(|it| format!(", if {} is in play", self.value(it))));
                under(heading, &self.program[*timer].closure.body)
            }
            Act::Say { to: None, .. } if !speech => None,
            Act::Let(local, value) => match (self.names.get(local), self.value(value)) {
                (Some(name), value) if *name == value => None,
                (Some(name), value) => Some(Step::plain(format!("take {name} to be {value}"))),
                (None, value) => Some(Step::plain(format!("work out {value}"))),
            },
            act => self.instruction(act).map(Step::plain),
        };
        step.into_iter().collect()
    }

    fn branches(&self, branches: &[(Expr, Block)], otherwise: &Block, speech: bool) -> Vec<Step> {
        let (mut cases, mut last) = (Vec::new(), otherwise);
        for (condition, body) in branches {
            match self.fold(condition) {
                Some(0) => {}
                Some(_) => {
                    last = body;
                    break;
                }
                None => {
                    cases.push((format!("if {}", self.of(condition)), self.steps(body, speech)))
                }
            }
        }
        if cases.is_empty() {
            return self.steps(last, speech);
        }
        cases.iter_mut().skip(1).for_each(|(heading, _)| heading.insert_str(0, "otherwise, "));
        cases.push(("otherwise".to_owned(), self.steps(last, speech)));
        while cases.pop_if(|(_, steps)| steps.is_empty()).is_some() {}
        let step = |(heading, steps): (String, Vec<Step>)| match steps.is_empty() {
            true => Some(Step::plain(format!("{heading}: nothing happens"))),
            false => Step::under(heading, steps),
        };
        cases.into_iter().filter_map(step).collect()
    }

    /// The IR keeps no names for locals, but the source has one wherever a local is read.
    pub(super) fn written_name(&self, local: LocalId, block: &[Stmt]) -> Option<String> {
        let mut span = None;
        let mut visit = |node: Node<'_>| match node {
            Node::Expr(expr) if expr.op == Op::Local(local) => span = span.or(Some(expr.span)),
            _ => {}
        };
        block.iter().for_each(|stmt| stmt.walk(&mut visit));
        let name = self.program.source_words(span?);
        let is_name = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        Some(if is_name { name } else { "it".to_owned() })
    }
}
