//! Who plays each side in a game of practice. One that only ever met itself could settle on play that
//! works against nobody else, so some sides are earlier selves, play at random or do nothing.

use scn_engine::{Stream, derive_seed};
use scn_ir::SideId;

use crate::policy::Policy;
use crate::repertoire::Prospect;
use crate::round::Round;
use crate::weighing::uniform;

/// The shares of earlier selves that are sure, and that play a gambit.
const SURE_VETERANS: f32 = 0.75;
const VETERAN_GAMBITS: f32 = 0.4;
/// In this share of the games with partners, allies do not play alike.
const STRANGERS: f32 = 0.7;
/// In this share of the others, teammates who compete for points have whims of their own.
const APART: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// Nothing is learned from any other.
    Pupil,
    /// The pupil as it was at the end of a stage. One that `is_sure` tries nothing for the sake of it,
    /// like the finished bot: a plan that beats only a hesitant rival is of no use.
    Veteran {
        stage: usize,
        is_sure: bool,
    },
    Random,
    /// It passes when it can, which lets a side that never wins find out how it could.
    Idle,
}

/// How often sides are not pupils.
#[derive(Clone, Copy)]
pub struct Partners {
    /// The share of games that have any.
    pub games: f32,
    /// The shares of those that are not earlier selves.
    pub random: f32,
    pub idle: f32,
    /// What the weights of the finished bot will have been multiplied by.
    pub surer: f32,
}

/// How one side plays a game.
pub struct Player {
    pub side: SideId,
    pub school: usize,
    pub manner: Manner,
    /// With its whims and its gambit in it.
    pub policy: Policy,
    pub whims: Vec<f32>,
    pub gambit: Option<Prospect>,
    /// How many sides' results with this gambit are as good as one trial of it.
    pub sharers: f32,
}

/// In a game that `is_thorough`, pupils work out every term.
pub fn players(round: &Round<'_>, seed: u64, is_thorough: bool) -> Vec<Player> {
    let books = round.probe.books.iter().enumerate();
    let sides = books.flat_map(|(school, book)| book.sides.iter().map(move |&side| (school, side)));
    let sides = Vec::from_iter(sides);
    let (mut stream, team_seed) = (Stream::new(derive_seed(seed, 0)), derive_seed(seed, u64::MAX));
    let has_partners = uniform(&mut stream) < round.partners.games;
    let are_strangers = has_partners && uniform(&mut stream) < STRANGERS;
    let are_apart = are_strangers || uniform(&mut stream) < APART;
    // Allies take the same whims, since a plan that needs them all would not pay for one alone.
    let band = |school: usize, side| match &round.probe.books[school] {
        book if book.are_allies && !are_strangers => book.sides.clone(),
        book if book.are_teammates && !are_apart => book.sides.clone(),
        _ => vec![side],
    };
    let stream_of = |&(school, side): &(usize, SideId)| {
        Stream::new(derive_seed(seed, 1 + u64::from(band(school, side)[0].0)))
    };
    // A side that never wins is the likelier to be a pupil.
    let despair = |side: SideId| round.rewards.despair[side.index()];
    let mut streams = Vec::from_iter(sides.iter().map(stream_of));
    let lots = streams.iter_mut().zip(&sides).map(|(it, side)| uniform(it) + 0.5 * despair(side.1));
    let lots = Vec::from_iter(lots);
    let middle = lots.iter().sum::<f32>() / lots.len() as f32 - 1e-4;
    let player = |((&(school, side), lot), stream): ((&(usize, SideId), f32), &mut Stream)| {
        let manner =
            if has_partners && lot < middle { partner(round, stream) } else { Manner::Pupil };
        let (book, mut team) = (&round.probe.books[school], Stream::new(team_seed));
        // A team tries a gambit together, as it would adopt it. One that leaves the common task to the
        // rest would pay for any of them, and ruin all.
        let (gambit, sharers) = if book.are_rivals() && manner == Manner::Pupil {
            (gambit(round, school, manner, &mut team), (book.sides.len() as f32).sqrt())
        } else {
            (gambit(round, school, manner, stream), band(school, side).len() as f32)
        };
        let (policy, whims) = style(round, school, manner, gambit, is_thorough, stream);
        Player { side, school, manner, policy, whims, gambit, sharers }
    };
    sides.iter().zip(lots).zip(&mut streams).map(player).collect()
}

fn partner(round: &Round<'_>, stream: &mut Stream) -> Manner {
    match uniform(stream) - round.partners.random {
        ..0.0 => Manner::Random,
        lot if lot < round.partners.idle => Manner::Idle,
        _ => {
            let [one, other] = [(); 2].map(|()| stream.below(round.earlier.len()));
            Manner::Veteran { stage: one.max(other), is_sure: uniform(stream) < SURE_VETERANS }
        }
    }
}

fn gambit(
    round: &Round<'_>,
    school: usize,
    manner: Manner,
    stream: &mut Stream,
) -> Option<Prospect> {
    let (repertoire, lot) = (&round.coaches[school].repertoire, uniform(stream));
    match manner {
        Manner::Pupil => repertoire.promising(stream).filter(|_| lot < round.gambits),
        Manner::Veteran { .. } => repertoire.any(stream).filter(|_| lot < VETERAN_GAMBITS),
        Manner::Random | Manner::Idle => None,
    }
}

/// The policy that a side plays by in one game, and its whims.
fn style(
    round: &Round<'_>,
    school: usize,
    manner: Manner,
    gambit: Option<Prospect>,
    is_thorough: bool,
    stream: &mut Stream,
) -> (Policy, Vec<f32>) {
    let coach = &round.coaches[school];
    let (policy, whims, strength) = match manner {
        Manner::Pupil => (&coach.policy, &coach.whims, round.whims),
        Manner::Veteran { stage, .. } => {
            let (policy, whims) = &round.earlier[stage][school];
            (policy, whims, 0.5)
        }
        Manner::Random | Manner::Idle => return Default::default(),
    };
    let mut policy = policy.clone();
    let whims = whims.indulge(&mut policy, strength, stream);
    if let Some(prospect) = gambit {
        prospect.gambit.apply(coach.book, &mut policy, &coach.usage);
    }
    if matches!(manner, Manner::Veteran { is_sure: true, .. }) {
        policy.scale(round.partners.surer);
    }
    if !is_thorough || manner != Manner::Pupil {
        policy.lighten(&coach.is_lightened);
        policy.tidy(coach.book, false);
    }
    policy.commit(coach.book);
    (policy, whims)
}
