//! A match or a tournament: games in colour-swapped pairs, written and counted as they finish.

use std::collections::HashSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use shakmaty::ByColor;
use tabiya_files as output;
use tabiya_files::shard::Shard;
use tabiya_rules::notation::fen;

use super::adjudication::Adjudication;
use super::book::{Format, Openings};
use super::ledger::{Kind, Ledger, Origin, RunId, Stamp};
use super::player::{Entrant, Judge};
use super::referee::{Referee, Terms};
use super::run::{Run, Stream, fresh_seed, rng};
use super::schedule::Schedule;
use super::scoreboard::{Progress, Scoreboard};
use super::scoresheet::{Scoresheet, read_result};
use super::stats::{Sprt, Tally};
use super::{Error, pool};

/// Engines that vary may still play a few starts as they did before.
const FEWEST_REPEATED_STARTS: u64 = 10;

/// A match or tournament as the user describes it.
pub struct Contest {
    pub entrants: Vec<Entrant>,
    pub schedule: Schedule,
    /// A match has two entrants, the first of which has White in every other game from the first.
    pub is_match: bool,
    /// Whether the random plies leave fixed armies as they are.
    pub spares_armies: bool,
    /// With a judge, games stop after the last drop.
    pub judge: Option<Judge>,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
    pub files: Files,
    /// Between two games of one referee.
    pub pause: Duration,
    pub run: Run,
}

/// What is kept of the games.
pub struct Files {
    pub pgn: Option<PathBuf>,
    pub has_comments: bool,
    pub event: String,
    pub site: String,
    /// For each game's last position.
    pub epd: Option<PathBuf>,
}

struct Worker<'a> {
    referee: Referee<'a>,
    /// On the scoreboard.
    place: usize,
    /// Before its next game.
    pause: Duration,
}

impl Contest {
    /// Plays the games. `report` hears how things stand at the start and after each, which it is
    /// also given. What the scoreboard has at the end stands, even after an error.
    pub fn play(
        &self,
        mut openings: Openings,
        scoreboard: &Scoreboard,
        mut report: impl FnMut(&Progress, Option<&Scoresheet>),
    ) -> Result<(), Error> {
        let run = &self.run;
        let kind = if self.is_match { Kind::Match } else { Kind::Tournament };
        let origin = Origin { kind, run, format: Format::Pgn, event: &self.files.event };
        let (mut tally, mut finished) = (Tally::new(self.is_match), HashSet::new());
        let resumed = self.resume(&origin, &mut tally, &mut finished)?;
        let seed = resumed.or(run.seed).unwrap_or_else(fresh_seed);
        let id = RunId { kind, settings: run.settings, seed };
        (tally.seed, tally.sprt) = (Some(seed), self.sprt);
        openings.deal(seed);

        let cycle = self.schedule.cycle(openings.book_size().max(FEWEST_REPEATED_STARTS));
        // A shard plays on, since shards merge only when they are whole.
        let only_repeats = |tally: &Tally| run.shard == Shard::WHOLE && tally.only_repeats(cycle);
        let is_over = |tally: &Tally| tally.is_decided() || only_repeats(tally);
        let left = || self.schedule.order(run.shard).filter(|index| !finished.contains(index));
        let games_left = if is_over(&tally) { 0 } else { left().count() };
        let play_phase = self.judge.is_none().then_some(&self.adjudication);
        let terms =
            Terms { openings: &openings, judge: self.judge.as_ref(), play_phase, stop: &run.stop };
        let entrants: Vec<&Entrant> = self.entrants.iter().collect();
        let (referees, names) = terms.referees(&entrants, run.concurrency.min(games_left))?;
        let open = |path| Ledger::append(path, &origin);
        let mut ledger = self.files.pgn.as_deref().map_or(Ok(Ledger::Nowhere), open)?;
        self.note_last_position("")?;
        tally.enter(&names);
        *scoreboard.progress() = Progress { planned: tally.games() + games_left as u64, tally };
        report(&scoreboard.progress(), None);

        let play = |worker: &mut Worker, index| {
            let stamp = Stamp { run: id, index, total: run.total };
            self.game(worker, &openings, &names, stamp, scoreboard)
        };
        let worker = |(place, referee)| Worker { referee, place, pause: Duration::ZERO };
        let workers = referees.into_iter().enumerate().map(worker).collect();
        pool::run(workers, left(), &run.stop, play, |index, sheet| {
            ledger.write(&sheet.record.to_string())?;
            self.note_last_position(&(fen(sheet.record.game.position()) + "\n"))?;
            let mut progress = scoreboard.progress();
            progress.tally.add(index, &sheet.result);
            report(&progress, Some(&sheet));
            Ok(if is_over(&progress.tally) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        let tally = &scoreboard.progress().tally;
        if only_repeats(tally) && tally.games() < run.total {
            log::warn!(
                "stopped after {} games: the run only repeats its {} distinct games. A larger book \
                 or more --random-plies gives new ones",
                tally.games(),
                tally.distinct_games()
            );
        }
        Ok(())
    }

    /// Counts the games that the PGN file already has, and gives their seed.
    fn resume(
        &self,
        origin: &Origin,
        tally: &mut Tally,
        finished: &mut HashSet<u64>,
    ) -> Result<Option<u64>, Error> {
        let Some(path) = self.files.pgn.as_ref().filter(|_| self.run.resumes) else {
            return Ok(None);
        };
        origin.recall(path, |Stamp { index, .. }, entry| {
            if finished.insert(index) {
                let refuse = |cause| Error::content(path, format!("round {}: {cause}", index + 1));
                tally.add(index, &read_result(entry).map_err(refuse)?);
            }
            Ok(())
        })
    }

    fn game(
        &self,
        worker: &mut Worker,
        openings: &Openings,
        names: &[String],
        stamp: Stamp,
        scoreboard: &Scoreboard,
    ) -> Result<Scoresheet, Error> {
        pool::pause(&self.run.stop, std::mem::replace(&mut worker.pause, self.pause))?;
        let (seed, number, place) = (stamp.run.seed, stamp.index + 1, worker.place);
        let fixture = self.schedule.fixture(stamp.index);
        let entrants = fixture.seats.map(|seat| &self.entrants[seat]);
        let names = fixture.seats.map(|seat| names[seat].as_str());
        let armies =
            if self.spares_armies { entrants.map(Entrant::army) } else { ByColor::default() };
        let start =
            openings.start(fixture.start, armies, &mut rng(seed, Stream::Start, fixture.start));

        let mut rng = rng(seed, Stream::Players, stamp.index);
        let played = worker.referee.play(start, fixture.seats, &mut rng, |turn| {
            scoreboard.show_turn(place, number, names, turn);
        })?;
        let sheet = Scoresheet::new(played, entrants, names, stamp, fixture.pair, &self.files);
        scoreboard.show_ending(place, number, sheet.record.result, sheet.reason());
        Ok(sheet)
    }

    fn note_last_position(&self, line: &str) -> Result<(), Error> {
        let Some(path) = &self.files.epd else { return Ok(()) };
        let file = output::open_to_append(path);
        file.and_then(|mut file| file.write_all(line.as_bytes())).map_err(Error::file(path))
    }
}
