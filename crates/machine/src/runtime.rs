//! A game in progress, without its log. It is always at a decision, at a chance, or over.

use std::sync::Arc;

use scn_bytecode::Rules;
use scn_bytecode::fault::{Fault, illegal};
use scn_bytecode::instr::{FRAME, Instr, Pc, RulingKind, SINK};
use scn_bytecode::sides::{REFEREE, Reader};
use scn_ir::*;

use crate::events::{Inspector, Listener};
use crate::interpreter::{Acceleration, Caches, Log, Machine, locate, no_action};
use crate::outcome::Outcome;
use crate::random::Luck;
use crate::state::*;

#[derive(Debug)]
pub struct Runtime {
    pub rules: Arc<Rules>,
    pub state: State,
    /// Copied at the start of each game.
    start: World,
    pub(crate) caches: Caches,
    pub acceleration: Option<Acceleration>,
    /// By rule: how often it has taken effect, in all the games played with this value.
    fired: Vec<u64>,
}

type FindOrders = fn(&mut Runtime) -> Result<(), Fault>;

/// Who takes part in a stretch of play, besides the rules.
#[derive(Default)]
pub struct Attendants<'a> {
    pub listener: Option<&'a mut (dyn Listener + 'static)>,
    pub inspector: Option<&'a mut (dyn Inspector + 'static)>,
    pub luck: Luck<'a>,
    /// Is called when a side must act, and only an open pick could be legal.
    pub find_orders: Option<FindOrders>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// `seat` must pick one of `options` for `side`.
    Decision {
        seat: SideId,
        side: SideId,
        options: usize,
    },
    /// One of `outcomes` happens, each as likely as the others. A die with a face twice has two.
    Chance {
        outcomes: usize,
    },
    Over,
}

impl Step {
    /// How many ways the game can go on from here.
    #[inline]
    pub fn branches(self) -> usize {
        match self {
            Step::Decision { options: count, .. } | Step::Chance { outcomes: count } => count,
            Step::Over => 0,
        }
    }
}

impl Runtime {
    /// A game before its set-up, with nothing running.
    pub fn new(rules: Arc<Rules>) -> Self {
        let start = World::new(&rules);
        let state = State { world: start.clone(), ..State::default() };
        Self {
            fired: vec![0; rules.program.rules.len()],
            rules,
            state,
            start,
            caches: Caches::default(),
            acceleration: None,
        }
    }

    /// Makes ready to run a new game, in this value's memory.
    #[inline]
    pub fn enter_game(&mut self) {
        // A game starts with no points, and copying an empty map would give up the ledger's memory.
        let mut ledger = std::mem::take(&mut self.state.world.ledger);
        ledger.clear();
        self.state.world.clone_from(&self.start);
        self.state.world.ledger = ledger;
        self.enter(self.rules.code.entries.game, &[]);
    }

    /// Makes ready to run a routine in the world as it is, in place of whatever was running.
    pub fn enter(&mut self, routine: Pc, arguments: &[i64]) {
        self.caches.forget_world();
        self.state.thread.reset();
        self.state.rounds = Rounds::default();
        self.state.thread.enter(routine, arguments.iter().copied(), Viewpoint::default());
    }

    /// Makes ready to run a ruling while a decision is waiting. That is then put again.
    pub fn enter_ruling(&mut self, kind: RulingKind, arguments: [i64; 3]) {
        self.state.order_rounds_by_side();
        let Thread { stack, context } = &mut self.state.thread;
        let (base, list_mark) = (context.base + FRAME as u32, context.lists.items.len() as u32);
        context.frames.push(Frame { pc: context.pc, base: context.base, result: SINK, list_mark });
        (context.pc, context.base) = (self.rules.code.entries.rulings[kind as usize], base);
        stack.truncate(base as usize);
        stack.extend(arguments);
    }

    /// Makes ready to go on with the option or outcome that has this index.
    #[inline]
    pub fn answer(&mut self, index: usize) -> Result<(), Fault> {
        match self.step() {
            Step::Over => return Err(illegal("the game is over")),
            step if index < step.branches() => {}
            Step::Decision { options: 0, .. } => return Err(self.dead_end()),
            _ => return Err(illegal(format!("there is no option {index} now"))),
        }
        self.state.thread.context.answer = Some(index as i64);
        Ok(())
    }

    /// Runs to the next step. After a fault the game is over, with no outcome.
    #[inline]
    pub fn run(&mut self, mut attendants: Attendants<'_>) -> Result<(), Fault> {
        let turn = self.turn();
        loop {
            let State { world, thread: Thread { stack, context }, rounds } = &mut self.state;
            if attendants.luck.ends_with_turn && world.turn != turn {
                attendants.luck = Luck::default();
            }
            context.pending = Pending::Nothing;
            Machine {
                log: Log { listener: attendants.listener.as_deref_mut(), fired: &mut self.fired },
                luck: attendants.luck.reborrow(),
                inspector: attendants.inspector.as_deref_mut(),
                ..Machine::new(&self.rules, world, context, &mut self.caches, &self.acceleration)
            }
            .run(stack)?;
            let has_rounds = rounds.are_running() || matches!(context.pending, Pending::Round(_));
            if context.options.entries.is_empty()
                && let (Pending::Decision(_), Some(find_orders)) =
                    (context.pending, attendants.find_orders)
            {
                find_orders(self)
                    .inspect_err(|_| self.state.thread.context.pending = Pending::Nothing)?;
            }
            if !has_rounds || !self.state.schedule() {
                return Ok(());
            }
        }
    }

    /// The fault of a side that must act, and for which no legal order has been found.
    #[cold]
    pub fn dead_end(&self) -> Fault {
        let context = &self.state.thread.context;
        let fault = no_action(&self.rules, self.asked().map_or(0, |asked| asked.question.side));
        let fault = fault.hint("if an open pick has a legal value, have `suggest` name one");
        locate(&self.rules, context, fault.into(), context.pc as usize + 1)
    }

    /// Runs another thread against this game's world, unheard and uncounted.
    #[inline]
    pub fn run_aside(&mut self, thread: &mut Thread) -> Result<Option<i64>, Fault> {
        self.run_inspected(thread, None)
    }

    /// Like [`Runtime::run_aside`], and shows each instruction to an inspector.
    #[inline]
    pub fn run_inspected(
        &mut self,
        Thread { stack, context }: &mut Thread,
        inspector: Option<&mut (dyn Inspector + 'static)>,
    ) -> Result<Option<i64>, Fault> {
        let machine = Machine::new(
            &self.rules,
            &mut self.state.world,
            context,
            &mut self.caches,
            &self.acceleration,
        );
        Machine { inspector, ..machine }.run(stack)
    }

    /// Runs a test's script against this game's world, as a part of the game.
    pub fn run_script(
        &mut self,
        Thread { stack, context }: &mut Thread,
        listener: Option<&mut (dyn Listener + 'static)>,
    ) -> Result<(), Fault> {
        let machine = Machine::new(
            &self.rules,
            &mut self.state.world,
            context,
            &mut self.caches,
            &self.acceleration,
        );
        Machine { log: Log { listener, fired: &mut self.fired }, ..machine }.run(stack).map(drop)
    }

    /// Goes back or forward to a state of a game with the same rules. Nothing fires.
    pub fn set_state(&mut self, state: &State) {
        self.caches.forget_world();
        self.state.clone_from(state);
    }

    /// For a change to the world that no rule makes.
    pub fn edit_world(&mut self) -> &mut World {
        self.caches.forget_world();
        &mut self.state.world
    }

    #[inline]
    pub fn step(&self) -> Step {
        let State { world, thread: Thread { context, .. }, .. } = &self.state;
        match context.pending {
            _ if world.is_over => Step::Over,
            Pending::Decision(question) => Step::Decision {
                seat: SideId(world.players[usize::from(question.side)].into()),
                side: SideId(question.side.into()),
                options: context.options.entries.len(),
            },
            Pending::Chance(chance) => Step::Chance { outcomes: self.outcomes(chance) },
            _ => Step::Over,
        }
    }

    #[inline]
    pub fn outcomes(&self, chance: Chance) -> usize {
        match chance {
            Chance::Die { pool } => self.rules.code.pools[pool as usize].die.sides(),
            Chance::Draw { list, .. } => Lists::range(list).len(),
            Chance::Shuffle { count } | Chance::Card { outcomes: count, .. } => count as usize,
        }
    }

    /// If a die is to be thrown, its name and the outcome that shows `face`, should it have one.
    pub fn die_showing(&self, face: i64) -> Option<(String, Option<usize>)> {
        self.die_pending(self.state.thread.context.pending, face)
    }

    /// The same, for what another thread is waiting for.
    pub fn die_pending(&self, pending: Pending, face: i64) -> Option<(String, Option<usize>)> {
        let Pending::Chance(Chance::Die { pool }) = pending else { return None };
        let die = &self.rules.code.pools[pool as usize].die;
        Some((die.to_string(), die.faces().position(|shown| shown == face)))
    }

    /// If a die is to be thrown, its faces and the named roll that it is for.
    pub fn waiting_die(&self) -> Option<(&Die, Option<&str>)> {
        let (code, context) = (&self.rules.code, &self.state.thread.context);
        let Pending::Chance(Chance::Die { pool }) = context.pending else { return None };
        let purpose = match code.packets[context.pc as usize].instr {
            Instr::Throw { purpose, .. } | Instr::ThrowOne { purpose, .. } => purpose,
            _ => None,
        };
        Some((&code.pools[pool as usize].die, purpose.map(|rule| self.rules.program.name(rule))))
    }

    pub fn outcome(&self) -> Option<Outcome<'_>> {
        Outcome::of(&self.rules, &self.state.world)
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn fired(&self) -> &[u64] {
        &self.fired
    }

    pub fn turn(&self) -> i64 {
        self.state.world.turn
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// What a seat is called: its side's name, unless it has changed sides in play.
    pub fn label(&self, seat: SideId) -> SideId {
        self.state.world.goes_by(seat)
    }

    /// The seat that goes by this name, or else plays the side of this name.
    pub fn reader_named(&self, name: &str) -> Result<Reader, Fault> {
        Ok(Reader::Seat(self.seat_of(self.rules.party_named(name)?)))
    }

    /// Whether a seat now decides for the side with exactly this name.
    pub fn plays(&self, seat: SideId, side: &str) -> bool {
        let mut players = (0..).map(SideId).zip(&self.state.world.players);
        players.any(|(id, &player)| {
            u32::from(player) == seat.0 && self.rules.program.side_name(id) == side
        })
    }

    /// The seat that had this side when play began, or else plays it.
    pub fn seat_of(&self, party: SideId) -> SideId {
        // Sides can change hands during set-up, and seats get their labels only when it ends.
        let labelled = self.rules.seats().find(|&seat| {
            self.turn() > 0 && u32::from(self.state.world.labels[seat.index()]) == party.0
        });
        labelled.unwrap_or(SideId(self.state.world.players[party.index()].into()))
    }

    pub fn asked(&self) -> Option<Asked<'_>> {
        let (world, context) = (&self.state.world, &self.state.thread.context);
        match context.pending {
            Pending::Decision(question) if !world.is_over => {
                Some(Asked { rules: &self.rules, world, context, question })
            }
            _ => None,
        }
    }

    /// Every decision that is waiting, and the phase that it is in. The first is the game's step.
    pub fn all_asked(&self) -> impl Iterator<Item = (Asked<'_>, i64)> {
        let others = self.state.rounds.waiting().filter_map(|(context, phase)| {
            let Pending::Decision(question) = context.pending else { return None };
            Some((Asked { context, question, ..self.asked()? }, phase))
        });
        self.asked().map(|asked| (asked, self.state.world.phase)).into_iter().chain(others)
    }

    /// The seat and the side of each decision that is waiting. There is more than one only while
    /// sides act simultaneously.
    pub fn waiting(&self) -> impl Iterator<Item = (SideId, SideId)> {
        self.all_asked().map(|(asked, _)| {
            let side = asked.question.side;
            (SideId(asked.world.players[usize::from(side)].into()), SideId(side.into()))
        })
    }

    /// Makes the first decision that waits for this side or seat the game's step, if there is one.
    pub fn attend(&mut self, party: SideId) -> bool {
        let by_side = self.waiting().position(|(_, side)| side == party);
        let found = by_side.or_else(|| self.waiting().position(|(seat, _)| seat == party));
        if let Some(index) = found.and_then(|index| index.checked_sub(1)) {
            self.state.take_up_round(index);
        }
        found.is_some()
    }

    /// The deciding seat's, or with no decision the referee's.
    pub fn deciding_viewpoint(&self) -> Viewpoint {
        self.asked().map_or_else(Viewpoint::default, Asked::viewpoint)
    }

    /// The action that an option of the pending decision takes, if it takes one.
    pub fn action_of(&self, option: usize) -> Option<ActionId> {
        match self.state.thread.context.options.get(option)? {
            (Topic::Action(action), _) => Some(action),
            _ => None,
        }
    }

    /// Whether the pending decision is only about which unit goes next.
    pub fn is_choosing_order(&self) -> bool {
        let question = self.asked().and_then(|asked| asked.question.asked);
        question.map(|id| &self.rules.program[id]).is_some_and(|question| {
            question.quiet && question.answer == Type::Unit && question.about.is_none()
        })
    }

    /// The name of the interrupt that the pending decision offers, if it is one.
    pub fn interrupt(&self) -> Option<&str> {
        let program = &self.rules.program;
        Some(program.name(program[self.asked()?.context.options.interrupt?].rule))
    }

    /// A seat's true score, and how many units its sides have in play.
    pub fn fortunes(&self, seat: SideId) -> (Fraction, usize) {
        let world = &self.state.world;
        let sides = world.numberings[0].roster.iter().map(|&id| world.units[id as usize].side);
        let is_own = |side: &i32| world.players.get(*side as usize) == Some(&(seat.0 as u8));
        (
            world.seat_score(seat.index(), REFEREE).unwrap_or(Fraction::ZERO),
            sides.filter(is_own).count(),
        )
    }
}
