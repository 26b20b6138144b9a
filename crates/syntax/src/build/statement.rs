use scn_grammar::Rule;

use super::{Builder, Parts};
use crate::ast::*;
use crate::tree::Node;

impl Builder {
    pub(super) fn block(&mut self, parts: &mut Parts<'_>) -> Block {
        let Some(mut parts) = parts.take(Rule::block).map(Parts::of) else { return Vec::new() };
        self.recovering(&mut parts, Rule::lone_statement, |this, node| Some(this.statement(node)))
    }

    pub(super) fn statement(&mut self, node: Node<'_>) -> Stmt {
        let span = node.span();
        let kind = Parts::of(node).next().map_or(StmtKind::Error, |inner| self.stmt_kind(inner));
        Stmt { kind, span }
    }

    fn stmt_kind(&mut self, node: Node<'_>) -> StmtKind {
        let rule = node.rule();
        let parts = &mut Parts::of(node);
        if rule == Rule::plain {
            return self.plain(parts);
        }
        let keyword = parts.next().map(|keyword| keyword.rule());
        match (rule, keyword) {
            (Rule::transfer, _) => StmtKind::Transfer(super::cards::transfer(self, node)),
            (Rule::binding, _) => StmtKind::Let {
                name: parts.name(),
                ty: parts.annotation(),
                value: self.expr(parts.skip()),
            },
            (Rule::branch, _) => self.branch(parts),
            (Rule::each, _) => StmtKind::For {
                over: self.expr(parts),
                chosen_by: parts.has(Rule::k_chosen).then(|| self.expr(parts.skip())),
                simultaneously: parts.has(Rule::k_simultaneously),
                body: self.block(parts),
            },
            (Rule::repeat, _) => {
                StmtKind::Repeat { times: self.expr(parts), body: self.block(parts.skip()) }
            }
            (Rule::repeat_while, _) => {
                StmtKind::While { condition: self.expr(parts), body: self.block(parts) }
            }
            (Rule::timer, _) => StmtKind::After {
                turns: self.expr(parts),
                owner: self.after(parts.skip(), Rule::k_for),
                name: parts.has(Rule::k_as).then(|| parts.name()),
                body: self.block(parts),
            },
            (_, Some(Rule::k_quietly)) => StmtKind::Quietly(self.block(parts)),
            (Rule::manner, _) => StmtKind::Secretly {
                to: self.values_after(parts, Rule::k_to),
                body: self.block(parts),
            },
            (Rule::pick, _) => self.pick(parts),
            (Rule::requires, _) => StmtKind::Requires {
                condition: self.expr(parts),
                reason: parts.take(Rule::k_else).and_then(|_| self.next_text(parts)),
            },
            (Rule::say, _) => {
                let to = self.values_after(parts, Rule::k_to);
                self.next_text(parts).map_or(StmtKind::Error, |text| StmtKind::Say { to, text })
            }
            (Rule::raise, _) => {
                self.invocations(parts).pop().map_or(StmtKind::Error, StmtKind::Raise)
            }
            (Rule::cancel, _) => StmtKind::Cancel(parts.optional_name(Rule::name)),
            (Rule::remove, _) => StmtKind::Remove(self.expr(parts)),
            (Rule::travel, _) => StmtKind::Move {
                unit: self.expr(parts),
                to: self.expr(parts.skip()),
                by: parts.has(Rule::k_by).then(|| parts.name()),
                allowance: parts.has(Rule::k_up).then(|| self.expr(parts.skip())),
            },
            (Rule::reveal, _) => StmtKind::Reveal {
                what: self.expr(parts),
                to: self.values_after(parts, Rule::k_to),
            },
            (_, Some(Rule::k_hide)) => StmtKind::Hide(self.expr(parts)),
            (_, Some(Rule::k_mask)) => StmtKind::Mask(self.expr(parts)),
            (Rule::shuffle, _) => StmtKind::Shuffle(self.expr(parts)),
            (Rule::award, _) => StmtKind::Award {
                points: self.expr(parts),
                to: self.expr(parts.skip()),
                reason: parts.skip().name(),
            },
            (Rule::end, _) if parts.has(Rule::k_turn) => StmtKind::EndTurn,
            (Rule::end, _) => StmtKind::End(parts.name()),
            (Rule::play, _) if parts.peek() == Some(Rule::block) => {
                StmtKind::Test(TestStep::PlayBlock(self.block(parts)))
            }
            (Rule::play, _) => StmtKind::Play(self.invocations(parts)),
            (Rule::use_map, _) => StmtKind::UseMap(self.expr(parts.skip())),
            (_, Some(Rule::k_return)) => StmtKind::Return(parts.next().map(|v| self.expr_of(v))),
            (_, Some(Rule::k_stop)) => StmtKind::Stop,
            (_, Some(Rule::k_nothing)) => StmtKind::Nothing,
            (_, Some(Rule::k_autoplay)) => StmtKind::Test(TestStep::Autoplay),
            (Rule::dice_line, _) if parts.has(Rule::k_random) => {
                StmtKind::Test(TestStep::RandomDice)
            }
            (Rule::dice_line, _) => StmtKind::Test(TestStep::Dice(self.exprs(parts.next()))),
            (Rule::expectation, _) => StmtKind::Test(self.expectation(parts)),
            _ => StmtKind::Error,
        }
    }

    fn next_text(&mut self, parts: &mut Parts<'_>) -> Option<Expr> {
        let text = parts.take(Rule::text)?;
        let span = text.span();
        Some(self.text(&mut Parts::of(text), span))
    }

    fn branch(&mut self, parts: &mut Parts<'_>) -> StmtKind {
        let mut branches = vec![(self.expr(parts), self.block(parts))];
        while parts.has(Rule::k_else) && parts.has(Rule::k_if) {
            branches.push((self.expr(parts), self.block(parts)));
        }
        StmtKind::If { branches, otherwise: self.block(parts) }
    }

    fn pick(&mut self, parts: &mut Parts<'_>) -> StmtKind {
        let is_up_to = parts.has(Rule::k_up) && parts.has(Rule::k_to);
        let several =
            parts.take(Rule::term).map(|it| Several { count: self.expr_of(it), is_up_to });
        let name = parts.name();
        match parts.annotation() {
            None => StmtKind::PickFrom { name, several, from: self.expr(parts.skip()) },
            Some(ty) => StmtKind::PickAny {
                name,
                ty,
                valid: self.after(parts, Rule::k_where),
                suggest: self.after(parts, Rule::k_suggest),
            },
        }
    }

    /// The statements that start with a value rather than a keyword.
    fn plain(&mut self, parts: &mut Parts<'_>) -> StmtKind {
        let first = self.expr(parts);
        if parts.peek() == Some(Rule::assigner) {
            let how = parts.assigner();
            return StmtKind::Assign { target: first, how, value: self.expr(parts) };
        }
        if let Some(mut acts) = parts.take(Rule::acts).map(Parts::of) {
            let how = if acts.has(Rule::k_acts) {
                Acting::Must
            } else if acts.skip().skip().has(Rule::k_repeatedly) {
                Acting::Repeatedly
            } else {
                Acting::May
            };
            let with = self.after(&mut acts, Rule::k_with);
            return StmtKind::Acts {
                side: first,
                how,
                with,
                regardless: acts.has(Rule::k_regardless),
            };
        }
        parts.has(Rule::k_does);
        match self.answer(parts) {
            Some(answer) => StmtKind::Test(TestStep::Answer { side: first, answer }),
            None => StmtKind::Evaluate(first),
        }
    }

    fn expectation(&mut self, parts: &mut Parts<'_>) -> TestStep {
        let first = self.expr(parts);
        let offered = parts.next().is_some_and(|word| word.rule() == Rule::k_can);
        match self.answer(parts) {
            Some(answer) => TestStep::ExpectOffered { side: first, answer, offered },
            None => TestStep::Expect(first),
        }
    }

    fn answer(&mut self, parts: &mut Parts<'_>) -> Option<Answer> {
        let first = parts.next()?;
        Some(match first.rule() {
            Rule::order => {
                let parts = &mut Parts::of(first);
                Answer::Does(parts.name(), self.arguments(parts))
            }
            Rule::k_pick | Rule::k_picks => Answer::Picks(self.expr(parts)),
            _ => Answer::Passes,
        })
    }
}
