//! Plays one game, and decides how it ends.

use fastrand::Rng;
use shakmaty::{ByColor, Color, KnownOutcome};

use super::Error;
use super::adjudication::{Adjudication, Adjudicator};
use super::book::Openings;
use super::host::{Evaluation, Fault};
use super::judge::{Judge, JudgeSpec};
use super::limits::{Allowance, Clock};
use super::player::{Choice, Entrant, Player};
use super::run::Stop;
use crate::rules::{Game, Outcome};

/// Why a game ended.
#[derive(Debug)]
pub(super) enum Ending {
    Rules(Outcome),
    Adjudicated(KnownOutcome, &'static str),
    Forfeit(Color, Fault),
    /// It was to stop after the last drop. A judge's score is from White's side.
    Placed(Option<Evaluation>),
}

/// A game that is over.
pub(super) struct Played {
    pub game: Game,
    /// The plies that the players were given to start from.
    pub book_plies: usize,
    /// How each later ply was found.
    pub choices: Vec<Choice>,
    pub ending: Ending,
}

/// Two players, and the judge if there is one.
pub(super) struct Table<'a> {
    pub players: [Player<'a>; 2],
    judge: Option<Judge>,
    play_phase: Option<Adjudication>,
    stop: Stop,
}

impl<'a> Table<'a> {
    /// Starts every program. Without rules for a play phase, games stop after the last drop.
    pub(super) fn start(
        entrants: [&'a Entrant; 2],
        judge: Option<&JudgeSpec>,
        play_phase: Option<Adjudication>,
        openings: &Openings,
        stop: &Stop,
    ) -> Result<Self, Error> {
        let seat = |entrant| Player::start(entrant, openings, play_phase.is_some(), stop);
        let mut players = [seat(entrants[0])?, seat(entrants[1])?];
        if players[0].name == players[1].name {
            players[0].name += " (1)";
            players[1].name += " (2)";
        }
        let judge = judge.map(|judge| Judge::start(judge, openings, stop)).transpose()?;
        Ok(Self { players, judge, play_phase, stop: stop.clone() })
    }

    /// Plays on from `start`, with the player of index `white` as White.
    pub(super) fn play(
        &mut self,
        start: Game,
        white: usize,
        rng: &mut Rng,
    ) -> Result<Played, Error> {
        self.players.iter_mut().try_for_each(|player| self.stop.persist(|| player.revive()))?;
        let [first, second] = &mut self.players;
        let mut players = ByColor { white: first, black: second };
        if white == 1 {
            players.swap();
        }
        let book_plies = start.moves().len();
        let mut referee = Referee {
            game: start,
            choices: Vec::new(),
            clocks: players.as_ref().map(|player| Clock::start(&player.entrant.limits)),
            adjudicator: self.play_phase.map(Adjudicator::new),
            players,
        };
        let mut ending = referee.conduct(rng);
        match ending {
            Ending::Forfeit(_, Fault::Interrupted) => return Err(Error::Interrupted),
            Ending::Forfeit(culprit, _) => referee.players[culprit].kill(),
            _ => {}
        }
        let Referee { game, choices, players, .. } = referee;
        players.into_iter().for_each(Player::end_game);
        if let (Ending::Placed(score), Some(judge)) = (&mut ending, &mut self.judge) {
            *score = Some(judge.score(&game)?);
        }
        Ok(Played { game, book_plies, choices, ending })
    }
}

struct Referee<'t, 'a> {
    game: Game,
    choices: Vec<Choice>,
    players: ByColor<&'t mut Player<'a>>,
    clocks: ByColor<Option<Clock>>,
    adjudicator: Option<Adjudicator>,
}

impl Referee<'_, '_> {
    fn conduct(&mut self, rng: &mut Rng) -> Ending {
        for color in Color::ALL {
            if let Err(fault) = self.players[color].new_game(rng.u64(..)) {
                return Ending::Forfeit(color, fault);
            }
        }
        loop {
            if let Some(ending) = self.ending() {
                return ending;
            }
            let mover = self.game.position().turn();
            if let Err(fault) = self.take_turn(mover) {
                return Ending::Forfeit(mover, fault);
            }
        }
    }

    fn ending(&self) -> Option<Ending> {
        self.game.outcome().map(Ending::Rules).or_else(|| match &self.adjudicator {
            Some(adjudicator) => {
                adjudicator.verdict().map(|(result, reason)| Ending::Adjudicated(result, reason))
            }
            None => (!self.game.position().is_drop_phase()).then_some(Ending::Placed(None)),
        })
    }

    fn allowance(&self, mover: Color) -> Allowance {
        let limits = self.players[mover].entrant.limits_in(self.game.position());
        Allowance { limits, clocks: self.clocks, mover }
    }

    fn take_turn(&mut self, mover: Color) -> Result<(), Fault> {
        let allowance = self.allowance(mover);
        let choice = self.players[mover].choose(&self.game, &allowance)?;
        let (Choice::Searched(mv, _) | Choice::Habitual(mv) | Choice::Substituted(mv)) = choice;
        self.game.play(mv).map_err(|illegal| Fault::Illegal(illegal.to_string()))?;

        if let Choice::Searched(_, answer) = &choice {
            if let Some(mut clock) = allowance.running_clock() {
                clock.charge(answer.elapsed);
                self.clocks[mover] = Some(clock);
            }
            if let Some(adjudicator) = self.adjudicator.as_mut().filter(|_| !mv.is_put()) {
                adjudicator.note(mover, answer.evaluation, mv.is_zeroing());
            }
            if let Some(reply) = &answer.ponder {
                self.offer_ponder(mover, reply);
            }
        }
        self.choices.push(choice);
        Ok(())
    }

    fn offer_ponder(&mut self, mover: Color, reply: &str) {
        // If the reply is the last drop, the next search may have other limits than this phase's.
        let position = self.game.position();
        let changes_phase = position.setup().is_some_and(|setup| setup.drops_left() == 1);
        if !changes_phase {
            let allowance = self.allowance(mover);
            self.players[mover].ponder(&self.game, reply, &allowance);
        }
    }
}
