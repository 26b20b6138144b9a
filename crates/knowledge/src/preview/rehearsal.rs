//! Carries an order out on a copy of the world, from one fork to the next.

use std::hash::{DefaultHasher, Hash as _, Hasher as _};
use std::sync::Arc;

use scn_bytecode::Rules;
use scn_bytecode::fault::Fault;
use scn_bytecode::instr::{Instr, SINK};
use scn_bytecode::sides::Mask;
use scn_ir::*;
use scn_machine::state::{
    Asked, Chance, Context, Frame, Lists, Namer, Observer, Pending, Preview, Thread, Viewpoint,
    World,
};
use scn_machine::{Attendants, Event, Inspector, Listener, Luck, Runtime, Stream};

use super::witness::{Doubts, Trail, Witness};
use crate::gate::{KnownDecision, KnownState};

/// What copying or comparing a world costs, besides so much for each unit that the seat sees.
const WORLD_WORK: u64 = 120;
const UNIT_WORK: u64 = 6;
const DEAL_WORK: u64 = 2000;

/// A game to rehearse orders in. It is worth keeping for what it remembers of the map.
#[derive(Debug)]
pub struct Rehearsal {
    pub(super) game: Runtime,
    pub(super) witness: Witness,
    pub(super) order: Order,
    /// What it has taken for granted about the decisions inside the order, each as a clause.
    pub(super) assumptions: Vec<String>,
    /// The questions inside the order, which it answers at random.
    pub(super) questions: Vec<String>,
    /// What the seat would be told before anything is left to chance.
    pub(super) said: Vec<String>,
    /// Whether a mistake, in the rules or in a guess, has stopped some branch.
    pub(super) has_failed: bool,
    is_at_start: bool,
    thread_at_start: Thread,
}

/// The order that is being rehearsed.
#[derive(Debug, Default)]
pub struct Order {
    pub seat: Viewpoint,
    pub side: i64,
    pub action: Option<ActionId>,
    /// The unit of another side that it picks.
    pub target: Option<i64>,
    /// The seat's copy of the world before it.
    pub world: World,
    /// An ending that stand-ins make seem to have come already.
    false_ending: Option<EndingId>,
}

/// A rehearsal part of the way through. Two that are equal have the same future.
#[derive(Debug, PartialEq)]
pub struct Branch {
    world: World,
    thread: Thread,
    trail: Trail,
}

/// Where a rehearsal has come to.
#[derive(Clone, Debug)]
pub enum Fork {
    /// The total of some dice.
    Throw {
        pool: Pool,
        count: usize,
        threshold: i64,
    },
    /// One of these outcomes, each with its chance.
    Among(Vec<(i64, f64)>),
    /// The roll with this index, if the rehearsal stops at rolls.
    Roll(u32),
    End,
}

impl Branch {
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.thread.stack, self.thread.context.pc, &self.trail).hash(&mut hasher);
        let cells = self.world.store.cells.iter().copied();
        let all = cells.chain(self.world.units.iter().map(|unit| unit.at ^ unit.life as i64));
        all.fold(0_i64, |sum, it| sum.wrapping_mul(31).wrapping_add(it)).hash(&mut hasher);
        hasher.finish()
    }
}

/// A thread that carries out the action of an option, and nothing after it.
fn action_thread(asked: Asked<'_>, option: usize, viewpoint: Viewpoint) -> Option<Thread> {
    let options = &asked.context.options;
    let (Topic::Action(action), values) = options.get(option)? else { return None };
    let head = [asked.question.side.into(), asked.question.subject];
    let (mut thread, entries) = (Thread::default(), &asked.rules.code.as_written);
    let arguments = head.iter().chain(values).copied();
    thread.enter(entries.actions[action.index()].perform, arguments, viewpoint);
    thread.context.lists.clone_from(&options.lists);
    thread.context.options.occasion.clone_from(&options.occasion);
    thread.context.manner = asked.context.manner;
    // `end turn` leaves the action, and `simultaneously` takes its rounds in turn.
    (thread.context.turn_frame, thread.context.rounds) = (Some(0), 1);
    Some(thread)
}

/// A thread that carries out the action of an option in truth, and then tests the endings.
pub fn performance(asked: Asked<'_>, option: usize) -> Option<Thread> {
    let mut thread = action_thread(asked, option, Viewpoint::default())?;
    let pc = asked.rules.code.as_written.check_endings;
    thread.context.frames.push(Frame { pc, base: 0, result: SINK, list_mark: 0 });
    thread.context.turn_frame = Some(1);
    Some(thread)
}

impl Rehearsal {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self {
            game: Runtime::new(rules),
            witness: Witness::default(),
            order: Order::default(),
            assumptions: Vec::new(),
            questions: Vec::new(),
            said: Vec::new(),
            has_failed: false,
            is_at_start: true,
            thread_at_start: Thread::default(),
        }
    }

    /// Takes up an option of the waiting decision. Gives false unless it is an action.
    pub fn take_up(&mut self, real: &Runtime, option: usize) -> bool {
        let Some(asked) = real.asked() else { return false };
        let (seat, side) = (asked.viewpoint(), i64::from(asked.question.side));
        let Some(thread) = action_thread(asked, option, seat) else { return false };
        let is_foreign = |&(ty, id): &(&Type, i64)| {
            *ty == Type::Unit && asked.world.unit(id).is_ok_and(|unit| i64::from(unit.side) != side)
        };
        let target = asked.values(option).find(is_foreign).map(|(_, id)| id);
        let mut world = std::mem::take(&mut self.order.world);
        KnownDecision::own(asked).state.copy_into(&mut world);
        deal(asked.rules, &mut world, seat.mask, &[]);
        let action = real.action_of(option);
        self.order = Order { seat, side, action, target, world, false_ending: None };
        self.thread_at_start = thread;

        self.start(Preview::Whole);
        self.enter_endings();
        self.run_thread(None).ok();
        let has_secrets = real.rules.analysis.has_secrets();
        self.order.false_ending = self.game.state.world.ending.filter(|_| has_secrets);
        true
    }

    /// Goes back to just before the order, and forgets what it has met.
    pub fn start_whole(&mut self) {
        self.start(Preview::Whole);
    }

    pub(super) fn start(&mut self, manner: Preview) {
        self.game.edit_world().clone_from(&self.order.world);
        self.game.state.thread.clone_from(&self.thread_at_start);
        self.game.state.thread.context.preview = manner;
        let (rules, world) = (&*self.game.rules, &self.order.world);
        self.witness = Witness::of(Observer { rules, world, viewpoint: self.order.seat });
        for list in [&mut self.assumptions, &mut self.questions, &mut self.said] {
            list.clear();
        }
        (self.has_failed, self.is_at_start) = (false, true);
    }

    /// The work done since the start, which is the same on any machine and whatever is hidden.
    pub fn work(&self) -> u64 {
        self.witness.work
    }

    /// The least that going down one more branch costs.
    pub fn branch_work(&self) -> u64 {
        let world = &self.order.world;
        let units = world.numbering(self.order.seat).roster.len() as u64;
        WORLD_WORK + UNIT_WORK * units + self.game.rules.layout.places.count as u64 / 4
    }

    /// The game and the inspector that a roll goes on in.
    pub fn stage(&mut self) -> (&mut Runtime, &mut (dyn Inspector + 'static)) {
        (&mut self.game, &mut self.witness)
    }

    /// What has been read that the seat does not know, in words.
    pub fn secrets(&self) -> &[String] {
        &self.witness.secrets
    }

    pub(super) fn known<'a>(&'a self, world: &'a World, lists: &'a Lists) -> KnownState<'a> {
        KnownState::new(&self.game.rules, world, self.order.seat, lists)
    }

    /// The world as the branch leaves it, or as it was when it met a secret.
    pub fn world(&self) -> &World {
        self.witness.cut.as_deref().unwrap_or(&self.game.state.world)
    }

    /// The branch as it stands at a fork.
    pub fn save(&mut self) -> Branch {
        self.witness.work += 2 * self.branch_work();
        let (state, trail) = (&self.game.state, self.witness.trail.clone());
        Branch { world: state.world.clone(), thread: state.thread.clone(), trail }
    }

    /// Like [`Rehearsal::save`], without what can no longer matter, so that more branches are equal.
    /// It can go on only by [`Rehearsal::take`].
    pub fn save_to_merge(&mut self) -> Branch {
        let mut branch = self.save();
        branch.thread.forget_the_dead(&self.game.rules);
        branch
    }

    pub fn restore(&mut self, branch: &Branch) {
        self.witness.work += self.branch_work();
        self.game.edit_world().clone_from(&branch.world);
        self.game.state.thread.clone_from(&branch.thread);
        self.witness.trail.clone_from(&branch.trail);
        self.witness.cut = None;
    }

    /// Makes ready to go on with an outcome of the fork that it is at.
    pub fn take(&mut self, mut outcome: i64) {
        let rules = self.game.rules.clone();
        if let Pending::Chance(Chance::Card { pile, .. }) = self.game.state.thread.context.pending {
            let (pile, card, world) =
                (pile as usize, KindId(outcome as u32), self.game.edit_world());
            deal(&rules, world, self.order.seat.mask, &[(pile, card)]);
            let stack = &world.piles.stacks[pile];
            let found = stack.cards[stack.top()].iter().position(|it| it.kind == card);
            outcome = found.unwrap_or(0) as i64;
            self.witness.work += DEAL_WORK;
        }
        self.game.state.thread.settle(&rules, outcome);
    }

    /// Runs to the next fork. With some dice, it throws those and draws its own lots.
    pub fn run(&mut self, mut dice: Option<&mut Stream>) -> Fork {
        let fork = loop {
            let is_faulty = self.run_thread(dice.as_deref_mut()).is_err();
            if is_faulty && self.witness.cut.is_none() {
                self.give_up();
            }
            if self.witness.cut.is_some() {
                break Fork::End;
            }
            if let Some(fork) = self.fork() {
                break fork;
            }
        };
        if self.is_at_start
            && (self.witness.cut.is_some() || self.witness.doubts != Doubts::default())
        {
            self.said.clear();
        }
        self.is_at_start = false;
        fork
    }

    /// Ends the branch where it stands.
    pub fn give_up(&mut self) {
        self.has_failed = true;
        self.witness.cut = Some(Box::new(self.game.state.world.clone()));
    }

    fn run_thread(&mut self, dice: Option<&mut Stream>) -> Result<(), Fault> {
        let mut hearer = Hearer { seat: self.order.seat, said: std::mem::take(&mut self.said) };
        let result = self.game.run(Attendants {
            listener: self.is_at_start.then_some(&mut hearer as _),
            inspector: Some(&mut self.witness),
            luck: Luck { dice, ..Luck::default() },
            find_orders: None,
        });
        self.said = hearer.said;
        result
    }

    /// What the thread is waiting for, unless that has been settled here and it can go on.
    fn fork(&mut self) -> Option<Fork> {
        let (rules, state) = (self.game.rules.clone(), &self.game.state);
        let (world, context) = (&state.world, &state.thread.context);
        let instr = rules.code.packets[context.pc as usize].instr;
        Some(match context.pending {
            Pending::Roll(index) => Fork::Roll(index),
            Pending::Chance(Chance::Die { pool }) if matches!(instr, Instr::Throw { .. }) => {
                let (pool, threshold) =
                    rules.code.pools[pool as usize].settled(context.throw.threshold);
                Fork::Throw { pool, count: context.throw.count, threshold }
            }
            Pending::Chance(Chance::Card { pile, .. }) => {
                let odds = world.draw_odds(&rules, self.order.seat, pile as usize);
                self.witness.trail.has_chance = true;
                Fork::Among(
                    odds.into_iter().map(|(card, it)| (card.0.into(), as_number(it))).collect(),
                )
            }
            Pending::Chance(chance) => evenly(self.game.outcomes(chance)),
            Pending::Decision(_) => return self.decide(),
            Pending::UnseenCards(pile) => {
                let lists = &Lists::default();
                let pile = self.known(world, lists).namer().pile(pile as usize);
                self.witness.meet_secret(format!("the cards in {pile}"), &self.game.state.world);
                Fork::End
            }
            _ if context.preview == Preview::Whole && !self.witness.trail.leads_to_orders => {
                return self.test_endings();
            }
            _ => Fork::End,
        })
    }

    /// Lets an interrupt pass, takes units in their order, and leaves any other answer to chance.
    fn decide(&mut self) -> Option<Fork> {
        let Some(asked) = self.game.asked() else { return Some(Fork::End) };
        let (program, count) = (&asked.rules.program, asked.context.options.entries.len());
        let (assumption, answer) = match (asked.context.options.interrupt, asked.question.asked) {
            (_, Some(_)) if self.game.is_choosing_order() => {
                ("units are taken in the order of their numbers".to_owned(), 0)
            }
            (_, Some(question)) => {
                note(&mut self.questions, format!("\"{}\"", program[question].prompt));
                return Some(evenly(count));
            }
            (Some(action), None) => {
                let title = program.title_of(program[action].rule);
                (format!("nobody interrupts with \"{title}\""), count.saturating_sub(1))
            }
            (None, None) => return Some(Fork::End),
        };
        note(&mut self.assumptions, assumption);
        self.game.state.thread.context.answer = Some(answer as i64);
        None
    }

    fn enter_endings(&mut self) {
        let entry = self.game.rules.code.as_written.check_endings;
        self.game.state.thread.enter(entry, [], self.order.seat);
    }

    /// The order is done. An ending counts only if the seat can tell that it has come.
    fn test_endings(&mut self) -> Option<Fork> {
        if let Some(ending) = self.game.state.world.ending {
            if self.order.false_ending == Some(ending) {
                self.game.state.world.ending = None;
                self.witness
                    .meet_secret("whether the game ends".to_owned(), &self.game.state.world);
            }
            return Some(Fork::End);
        }
        let mut before = self.witness.clone();
        self.enter_endings();
        let is_sound = self.run_thread(None).is_ok() && self.witness.cut.is_none();
        let ending = self.game.state.world.ending;
        if is_sound && ending.is_some() && ending != self.order.false_ending {
            // What follows from an ending may have dice of its own.
            return self.fork();
        }
        before.work = self.witness.work;
        self.witness = before;
        self.game.state.world.ending = None;
        Some(Fork::End)
    }
}

pub fn as_number(fraction: Fraction) -> f64 {
    let (numerator, denominator) = fraction.parts();
    numerator as f64 / denominator as f64
}

fn evenly(count: usize) -> Fork {
    Fork::Among((0..count as i64).map(|index| (index, 1.0 / count as f64)).collect())
}

fn note(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// Deals the cards that the seat does not see in some way that it could not rule out.
fn deal(rules: &Rules, world: &mut World, mask: Mask, wanted: &[(usize, KindId)]) {
    if !rules.layout.piles.is_empty() {
        let seen = world.piles.seen_by(&world.sight, mask);
        let table = (&rules.layout.piles[..], &world.sight[..], mask);
        world.piles.deal(table, &seen, wanted, &mut Stream::new(0));
    }
}

/// Keeps what the rules say to the seat.
struct Hearer {
    seat: Viewpoint,
    said: Vec<String>,
}

impl Listener for Hearer {
    fn hear(
        &mut self,
        rules: &Rules,
        world: &World,
        context: &Context,
        audience: Mask,
        event: &Event<'_>,
    ) {
        if let Event::Said { parts, values } = event
            && audience & self.seat.mask != 0
        {
            self.said.push(Namer::new(rules, world, self.seat, &context.lists).text(parts, values));
        }
    }

    fn disclose(&mut self, _: Mask) {}

    fn show_card(&mut self, _: SideId, _: usize, _: KindId) {}

    fn before_turn(&mut self, _: &Rules, _: &World) {}
}
