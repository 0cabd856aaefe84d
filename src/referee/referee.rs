//! Plays one game after another, and decides how each ends.

use fastrand::Rng;
use shakmaty::{ByColor, Color, KnownOutcome};
use tabiya_engine::Control;
use tabiya_rules::{Game, Outcome};

use super::Error;
use super::adjudication::{Adjudication, Adjudicator};
use super::book::Openings;
use super::host::{Duties, Evaluation, Fault, HostedEngine};
use super::limits::Allowance;
use super::player::{Choice, Entrant, Judge, Player};
use super::run::{reserve_open_files, retry};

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
        for army in
            entrants.iter().filter_map(|it| it.army()).filter(|_| self.openings.have_drops())
        {
            army.check(self.openings.rules()).map_err(|it| Error::Army(army.name.clone(), it))?;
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
        watch: impl FnMut(Turn),
    ) -> Result<Played, Error> {
        if let Some(ending) = self.seat(seats)? {
            return Ok(Played { game: start, choices: Vec::new(), ending });
        }
        let seated = self.players.get_disjoint_mut([seats.white, seats.black]);
        let [white, black] = seated.expect("nobody plays itself");
        let (mut players, mut game, mut choices) = (ByColor { white, black }, start, Vec::new());
        let ending =
            conduct(&mut game, &mut choices, &mut players, self.terms.play_phase, rng, watch);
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

/// A game as a side starts to think, how the last move was found, and what the side is given.
pub(super) type Turn<'t> = (&'t Game, Option<&'t Choice>, Allowance<'t>);

/// Asks the players in turn, until the game ends.
fn conduct(
    game: &mut Game,
    choices: &mut Vec<Choice>,
    players: &mut ByColor<&mut Player>,
    play_phase: Option<&Adjudication>,
    rng: &mut Rng,
    mut watch: impl FnMut(Turn),
) -> Ending {
    for color in Color::ALL {
        if let Err(fault) = players[color].new_game(game, rng.u64(..)) {
            return Ending::Forfeit(color, fault);
        }
    }
    let mut clocks = players.as_ref().map(|player| player.entrant.limits.clock);
    let mut adjudicator = play_phase.map(Adjudicator::new);
    loop {
        let (position, mover) = (game.position(), game.position().turn());
        let player = &mut *players[mover];
        let allowance = Allowance { limits: player.entrant.limits_in(position), clocks, mover };
        watch((game, choices.last(), allowance));
        if let Some(outcome) = game.outcome() {
            return Ending::Rules(outcome);
        } else if let Some((result, why)) = adjudicator.as_ref().and_then(|it| it.verdict(position))
        {
            return Ending::Adjudicated(result, why);
        } else if play_phase.is_none() && !position.is_drop_phase() {
            return Ending::Placed(None);
        }
        let choice = match player.choose(game, &allowance) {
            Ok(choice) => choice,
            Err(fault) => return Ending::Forfeit(mover, fault),
        };
        let (Choice::Searched(mv, _) | Choice::Habitual(mv) | Choice::Substituted(mv)) = choice;
        game.play(mv).expect("a choice is legal");
        if let Choice::Searched(_, answer) = &choice {
            clocks = allowance.clocks_after(answer.elapsed);
            if let Some(adjudicator) = adjudicator.as_mut().filter(|_| !mv.is_put()) {
                adjudicator.note(mover, answer.evaluation, mv.is_zeroing());
            }
            let limits = player.entrant.limits_in(game.position());
            player.ponder(game, answer, &Allowance { limits, clocks, mover });
        }
        choices.push(choice);
    }
}
