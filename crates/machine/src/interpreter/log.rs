//! Passes on what happens to whoever is listening, and counts the rules that take effect.

use scn_bytecode::fault::Fault;
use scn_bytecode::sides::{EVERYONE, Mask};
use scn_ir::RuleId;

use super::env::Env;
use crate::events::{Event, Listener};
use crate::state::Question;

#[derive(Default)]
pub struct Log<'a> {
    pub listener: Option<&'a mut (dyn Listener + 'static)>,
    /// By rule. Empty where nothing is to be counted.
    pub fired: &'a mut [u64],
}

impl Log<'_> {
    #[inline(always)]
    pub(super) fn is_read(&self) -> bool {
        self.listener.is_some()
    }

    #[inline(always)]
    pub(super) fn count(&mut self, rule: RuleId) {
        if let Some(count) = self.fired.get_mut(rule.index()) {
            *count += 1;
        }
    }

    /// Where the rules are quiet, only what they `say` is told.
    #[inline(always)]
    pub(super) fn tell(&mut self, env: &mut Env<'_>, audience: Mask, event: Event<'_>) {
        if self.is_read() && (matches!(event, Event::Said { .. }) || !env.context.manner.quiet) {
            self.end_walk(env);
            self.pass_on(env, audience, &event);
        }
    }

    /// Tells everyone who sees a unit what has become of it.
    #[inline(always)]
    pub(super) fn tell_of_unit(
        &mut self,
        env: &mut Env<'_>,
        unit: i64,
        event: Event<'_>,
    ) -> Result<(), Fault> {
        env.spend_on_line()?;
        let seen = env.world.unit(unit)?.seen;
        self.tell(env, seen, event);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn note(&mut self, env: &Env<'_>, note: u32, value: i64) {
        if self.is_read() {
            self.pass_on(env, env.context.manner.audience, &Event::Noted { note, value });
        }
    }

    pub(super) fn tell_order(&mut self, env: &Env<'_>, question: Question, option: usize) {
        if !env.context.manner.quiet {
            self.pass_on(env, EVERYONE, &Event::Ordered { question, option });
        }
    }

    /// Tells the steps taken so far as one move.
    #[inline]
    pub(super) fn end_walk(&mut self, env: &mut Env<'_>) {
        if let Some((unit, from)) = env.context.walker {
            env.context.walker = None;
            let seen = env.world.unit(unit).map_or(0, |unit| unit.seen);
            self.pass_on(env, seen, &Event::Moved { unit, from });
        }
    }

    pub(super) fn disclose(&mut self, sides: Mask) {
        if let Some(listener) = &mut self.listener {
            listener.disclose(sides);
        }
    }

    #[inline]
    pub(super) fn before_turn(&mut self, env: &Env<'_>) {
        if let Some(listener) = &mut self.listener {
            listener.before_turn(env.rules, env.world);
        }
    }

    #[inline(never)]
    fn pass_on(&mut self, env: &Env<'_>, audience: Mask, event: &Event<'_>) {
        if let Some(listener) = &mut self.listener {
            listener.hear(env.rules, env.world, env.context, audience, event);
        }
    }
}
