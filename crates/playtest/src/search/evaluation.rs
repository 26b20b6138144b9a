//! What the end of a playout is worth to a seat, from 0 to 1.

use scn_engine::Game;
use scn_ir::SideId;

pub struct Evaluator {
    /// Each seat, and how many units it had when the playout began.
    forces: Vec<(SideId, usize)>,
    /// The same at the horizon, if the playout was stopped there.
    survivors: Option<Vec<usize>>,
}

impl Evaluator {
    pub fn new(game: &Game) -> Self {
        let forces = game.rules().seats().map(|seat| (seat, game.fortunes(seat).1)).collect();
        Self { forces, survivors: None }
    }

    pub fn stop_early(&mut self, game: &Game) {
        self.survivors = Some(self.forces.iter().map(|&(seat, _)| game.fortunes(seat).1).collect());
    }

    /// At a true end it is nearly all the result. At a horizon, the result as if time had run out
    /// counts for less, beside the points and the losses.
    pub fn worth(&self, game: &Game, seat: SideId) -> f64 {
        let (result, points) = (result(game, seat), lead_in_points(game, seat));
        match &self.survivors {
            None => 0.9 * result + 0.1 * points,
            Some(survivors) => {
                0.4 * result + 0.3 * points + 0.3 * self.lead_in_losses(survivors, seat)
            }
        }
    }

    fn lead_in_losses(&self, survivors: &[usize], seat: SideId) -> f64 {
        let share_left = |is_own: bool| {
            let forces = self.forces.iter().zip(survivors);
            let chosen = forces.filter(|((other, _), _)| (*other == seat) == is_own);
            let (had, has) =
                chosen.fold((1, 1), |(had, has), ((_, then), now)| (had + then, has + now));
            has as f64 / had as f64
        };
        (0.5 + (share_left(true) - share_left(false)) / 2.0).clamp(0.0, 1.0)
    }
}

fn result(game: &Game, seat: SideId) -> f64 {
    match game.outcome() {
        Some(outcome) if outcome.has_won(seat) => 1.0,
        Some(outcome) if game.rules().players().any(|other| outcome.has_won(other)) => 0.0,
        _ => 0.5,
    }
}

fn lead_in_points(game: &Game, seat: SideId) -> f64 {
    /// Keeps a point or two from looking like a rout.
    const FEW_POINTS: f64 = 10.0;
    let score = |seat| {
        let (numerator, denominator) = game.fortunes(seat).0.parts();
        numerator as f64 / denominator as f64
    };
    let rivals = game.rules().players().filter(|&other| other != seat);
    let (own, best_rival) = (score(seat), rivals.map(score).reduce(f64::max).unwrap_or(0.0));
    0.5 + (own - best_rival) / (own.abs() + best_rival.abs() + FEW_POINTS) / 2.0
}
