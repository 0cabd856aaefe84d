//! Plays one game after another, and decides how each ends.

use std::time::Duration;

use fastrand::Rng;
use shakmaty::{ByColor, Color, KnownOutcome};
use tabiya_engine::{Clock, Control};
use tabiya_rules::{Game, Outcome};

use super::Error;
use super::adjudication::{Adjudication, Adjudicator};
use super::book::Openings;
use super::host::{Duties, Evaluation, Fault, HostedEngine};
use super::limits::Allowance;
use super::player::{Choice, Entrant, Judge, Player};
use super::pool::retry;
use super::run::reserve_open_files;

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
    /// How each ply was found, after those that the players were given to start from.
    pub choices: Vec<Choice>,
    pub ending: Ending,
}

impl Played {
    pub(super) fn book_plies(&self) -> usize {
        self.game.moves().len() - self.choices.len()
    }

    pub(super) fn result(&self) -> Option<KnownOutcome> {
        match self.ending {
            Ending::Rules(outcome) => Some(outcome.result()),
            Ending::Adjudicated(result, _) => Some(result),
            Ending::Forfeit(_, Fault::Overstep) => Some(self.game.position().flag_fall()),
            Ending::Forfeit(culprit, _) => Some(KnownOutcome::Decisive { winner: !culprit }),
            Ending::Placed(_) => None,
        }
    }
}

/// What holds for every game of a run.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub openings: &'a Openings,
    pub judge: Option<&'a Judge>,
    /// Without rules for a play phase, games stop after the last drop.
    pub play_phase: Option<&'a Adjudication>,
    pub stop: &'a Control,
}

impl<'a> Terms<'a> {
    /// So many referees, and the entrants' names, once every army and program has been tried.
    pub(super) fn referees(
        self,
        entrants: &[&'a Entrant],
        count: usize,
    ) -> Result<(Vec<Referee<'a>>, Vec<String>), Error> {
        for army in entrants.iter().filter_map(|entrant| entrant.army()) {
            if self.openings.have_drops() {
                let refuse = |cause| Error::Run(format!("the army {}: {cause}", army.name));
                army.check(self.openings.rules()).map_err(refuse)?;
            }
        }
        let mut referees: Vec<_> = (0..count).map(|_| self.referee(entrants)).collect();
        let Some(first) = referees.first_mut() else { return Ok((referees, Vec::new())) };
        reserve_open_files(count * first.most_programs())?;
        let programs = first.players.iter_mut().flat_map(Player::programs);
        programs.chain(&mut first.judge).try_for_each(HostedEngine::try_options)?;
        let names = first.call_roll()?;
        // Where the programs will stay, none need start while another's clock runs.
        for referee in referees.iter_mut().filter(|_| entrants.len() == 2) {
            referee.call_roll()?;
        }
        Ok((referees, names))
    }

    pub(super) fn referee(self, entrants: &[&'a Entrant]) -> Referee<'a> {
        let Self { openings, stop, .. } = self;
        let player = |&entrant| Player::new(entrant, openings, self.play_phase.is_some(), stop);
        let duties = Duties { places: None, plays_chess960: openings.need_chess960() };
        let judge = self.judge.map(|judge| HostedEngine::new(&judge.program, duties, stop));
        Referee { players: entrants.iter().map(player).collect(), judge, terms: self }
    }
}

/// It has a player for each entrant. Only the two of its present game have programs running.
pub(super) struct Referee<'a> {
    players: Vec<Player<'a>>,
    judge: Option<HostedEngine<'a>>,
    terms: Terms<'a>,
}

impl Referee<'_> {
    fn most_programs(&mut self) -> usize {
        let mut counts: Vec<_> = self.players.iter_mut().map(|it| it.programs().count()).collect();
        counts.sort_unstable();
        counts.iter().rev().take(2).sum::<usize>() + usize::from(self.judge.is_some())
    }

    /// Starts each program in turn, and gives the players' names. Namesakes get their numbers.
    fn call_roll(&mut self) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        // Backwards, so that no more than two run at once, and the first two are left running.
        for (seat, player) in self.players.iter_mut().enumerate().rev() {
            player.start()?;
            names.insert(0, player.name());
            player.programs().filter(|_| seat > 1).for_each(HostedEngine::quit);
        }
        self.judge.iter_mut().try_for_each(HostedEngine::start)?;
        loop {
            let given = names.clone();
            for (seat, name) in names.iter_mut().enumerate() {
                if given.iter().filter(|&other| other == name).count() > 1 {
                    *name = format!("{name} ({})", seat + 1);
                }
            }
            if names == given {
                return Ok(names);
            }
        }
    }

    /// Plays on from `start`, between the players in these seats. `watch` sees each turn begin.
    pub(super) fn play(
        &mut self,
        start: Game,
        seats: ByColor<usize>,
        rng: &mut Rng,
        watch: impl FnMut(&Turn),
    ) -> Result<Played, Error> {
        if let Some(ending) = self.seat(seats)? {
            return Ok(Played { game: start, choices: Vec::new(), ending });
        }
        let seated = self.players.get_disjoint_mut([seats.white, seats.black]);
        let [white, black] = seated.expect("nobody plays itself");
        let players = ByColor { white, black };
        let mut in_play = GameInPlay {
            game: start,
            choices: Vec::new(),
            clocks: players.as_ref().map(|player| player.entrant.limits.clock),
            adjudicator: self.terms.play_phase.map(Adjudicator::new),
            players,
        };
        let ending = in_play.conduct(rng, watch);
        let GameInPlay { game, choices, mut players, .. } = in_play;
        match ending {
            Ending::Forfeit(_, Fault::Interrupted) => return Err(Error::Interrupted),
            Ending::Forfeit(culprit, _) => players[culprit].programs().for_each(HostedEngine::kill),
            _ => {}
        }
        let mut played = Played { game, choices, ending };
        players.into_iter().for_each(|player| player.end_game(played.result()));
        if let Ending::Placed(score) = &mut played.ending {
            *score = self.score_setup(&played.game)?;
        }
        Ok(played)
    }

    /// The judge's score from White's side. It owes nothing to the setups judged before.
    fn score_setup(&mut self, game: &Game) -> Result<Option<Evaluation>, Error> {
        let Some((Judge { program, limits }, engine)) = self.terms.judge.zip(self.judge.as_mut())
        else {
            return Ok(None);
        };
        let mover = game.position().turn();
        let allowance = Allowance { limits, clocks: ByColor::default(), mover };
        let answer = retry(self.terms.stop, || {
            engine.start()?;
            let answer = engine.new_game(game, 0).and_then(|()| engine.search(game, &allowance));
            answer.inspect_err(|_| engine.kill()).map_err(|fault| program.error(fault))
        })?;
        engine.end_game(None);
        let silence = || program.error(Fault::Unfit("the judge gave no exact score".to_owned()));
        answer.evaluation.map(|score| Some(mover.fold_wb(score, -score))).ok_or_else(silence)
    }

    /// Sends the others away, and starts these two. One that no longer starts ends a match, but
    /// among more entrants it only forfeits, so that the rest can go on.
    fn seat(&mut self, seats: ByColor<usize>) -> Result<Option<Ending>, Error> {
        for (seat, player) in self.players.iter_mut().enumerate() {
            if seat != seats.white && seat != seats.black {
                player.programs().for_each(HostedEngine::quit);
            }
        }
        for (color, seat) in seats.zip_color() {
            match retry(self.terms.stop, || self.players[seat].start()) {
                Err(Error::Program { cause, .. }) if self.players.len() > 2 => {
                    return Ok(Some(Ending::Forfeit(color, Fault::Unfit(cause))));
                }
                started => started?,
            }
        }
        Ok(None)
    }
}

/// A game as a side starts to think.
pub(super) struct Turn<'t> {
    pub game: &'t Game,
    pub last_choice: Option<&'t Choice>,
    pub times_left: ByColor<Option<Duration>>,
    pub is_on_the_clock: bool,
}

struct GameInPlay<'t, 'a> {
    game: Game,
    choices: Vec<Choice>,
    players: ByColor<&'t mut Player<'a>>,
    clocks: ByColor<Option<Clock>>,
    adjudicator: Option<Adjudicator<'a>>,
}

impl<'a> GameInPlay<'_, 'a> {
    fn conduct(&mut self, rng: &mut Rng, mut watch: impl FnMut(&Turn)) -> Ending {
        for color in Color::ALL {
            if let Err(fault) = self.players[color].new_game(&self.game, rng.u64(..)) {
                return Ending::Forfeit(color, fault);
            }
        }
        loop {
            let allowance = self.allowance(self.game.position().turn());
            watch(&Turn {
                game: &self.game,
                last_choice: self.choices.last(),
                times_left: self.clocks.map(|clock| Some(clock?.remaining)),
                is_on_the_clock: allowance.running_clock().is_some(),
            });
            if let Some(ending) = self.ending() {
                return ending;
            }
            if let Err(fault) = self.take_turn(&allowance) {
                return Ending::Forfeit(allowance.mover, fault);
            }
        }
    }

    fn ending(&self) -> Option<Ending> {
        let position = self.game.position();
        self.game.outcome().map(Ending::Rules).or_else(|| match &self.adjudicator {
            Some(adjudicator) => {
                let (result, reason) = adjudicator.verdict(position)?;
                Some(Ending::Adjudicated(result, reason))
            }
            None => (!position.is_drop_phase()).then_some(Ending::Placed(None)),
        })
    }

    fn allowance(&self, mover: Color) -> Allowance<'a> {
        let limits = self.players[mover].entrant.limits_in(self.game.position());
        Allowance { limits, clocks: self.clocks, mover }
    }

    fn take_turn(&mut self, allowance: &Allowance) -> Result<(), Fault> {
        let mover = allowance.mover;
        let choice = self.players[mover].choose(&self.game, allowance)?;
        let (Choice::Searched(mv, _) | Choice::Habitual(mv) | Choice::Substituted(mv)) = choice;
        self.game.play(mv).map_err(|illegal| Fault::Illegal(illegal.to_string()))?;

        if let Choice::Searched(_, answer) = &choice {
            self.clocks = allowance.clocks_after(answer.elapsed);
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
        if !changes_phase && position.turn() != mover {
            let allowance = self.allowance(mover);
            self.players[mover].ponder(&self.game, reply, &allowance);
        }
    }
}
