//! A match or a tournament: games in colour-swapped pairs, written and counted as they finish.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use shakmaty::ByColor;
use tabiya_files::Shard;
use tabiya_files::{Appender, Output};
use tabiya_rules::notation::fen;

use super::Error;
use super::adjudication::Adjudication;
use super::book::{Format, Openings};
use super::player::{Entrant, Judge};
use super::referee::{Referee, Terms};
use super::run::{Run, Stream, pause, rng, run_jobs};
use super::run_file::{EntryWriter, Kind, RunFile, RunTag};
use super::schedule::Schedule;
use super::scoreboard::{Progress, Scoreboard};
use super::scoresheet::{Files, Scoresheet, read_result};
use super::stats::{Sprt, Tally};

/// Engines that vary may still play a few starts as they did before.
const FEWEST_REPEATED_STARTS: u64 = 10;

/// A match or tournament as the user describes it.
pub struct Contest {
    /// By seat.
    pub entrants: Vec<Entrant>,
    /// Who plays whom.
    pub schedule: Schedule,
    /// A match has two entrants, the first of which has White in every other game from the first.
    pub is_match: bool,
    /// Whether the random plies leave fixed armies as they are.
    pub spares_armies: bool,
    /// With a judge, games stop after the last drop.
    pub judge: Option<Judge>,
    /// When a game is cut short.
    pub adjudication: Adjudication,
    /// The test that may end a match early.
    pub sprt: Option<Sprt>,
    /// Where the games go.
    pub files: Files,
    /// Between two games of one referee.
    pub pause: Duration,
    /// The seed, the shard and the threads.
    pub run: Run,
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
        let inputs = openings.checksum(&self.entrants);
        let run_file = RunFile { kind, run, format: Format::Pgn, event: &self.files.event, inputs };
        let (mut tally, mut finished) = (Tally::new(self.is_match), HashSet::new());
        let pgn = self.files.pgn.as_ref();
        let id = run_file.resume(pgn.map(Output::path), |RunTag { index, .. }, entry| {
            if finished.insert(index) {
                tally.add(index, &read_result(entry)?);
            }
            Ok(())
        })?;
        (tally.overall.seed, tally.sprt) = (Some(id.seed), self.sprt);
        openings.deal(id.seed);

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
        let mut writer = EntryWriter::append(pgn, &run_file)?;
        let mut epd = self.files.epd.as_ref().map(|it| Appender::open(it.path())).transpose()?;
        tally.enter(&names);
        *scoreboard.progress() = Progress { planned: tally.games() + games_left as u64, tally };
        report(&scoreboard.progress(), None);

        let play = |worker: &mut Worker, index| {
            let run_tag = RunTag { run: id, index, total: run.total };
            self.game(worker, &openings, &names, run_tag, scoreboard)
        };
        let worker = |(place, referee)| Worker { referee, place, pause: Duration::ZERO };
        let workers = referees.into_iter().enumerate().map(worker).collect();
        run_jobs(workers, left(), &run.stop, play, |index, sheet| {
            writer.write(&sheet.record.to_string())?;
            if let Some(epd) = &mut epd {
                epd.append((fen(sheet.record.game.position()) + "\n").as_bytes())?;
            }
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
                tally.overall.distinct_games
            );
        }
        Ok(())
    }

    fn game(
        &self,
        worker: &mut Worker,
        openings: &Openings,
        names: &[String],
        run_tag: RunTag,
        scoreboard: &Scoreboard,
    ) -> Result<Scoresheet, Error> {
        pause(&self.run.stop, std::mem::replace(&mut worker.pause, self.pause))?;
        let (seed, number, place) = (run_tag.run.seed, run_tag.index + 1, worker.place);
        let fixture = self.schedule.fixture(run_tag.index);
        let entrants = fixture.seats.map(|seat| &self.entrants[seat]);
        let names = fixture.seats.map(|seat| names[seat].as_str());
        let armies =
            if self.spares_armies { entrants.map(Entrant::army) } else { ByColor::default() };
        let start =
            openings.start(fixture.start, armies, &mut rng(seed, Stream::Start, fixture.start));

        let mut rng = rng(seed, Stream::Players, run_tag.index);
        let played = worker.referee.play(start, fixture.seats, &mut rng, |turn| {
            scoreboard.show_turn(place, number, names, turn);
        })?;
        let sheet = Scoresheet::new(played, entrants, names, run_tag, fixture.pair, &self.files);
        scoreboard.show_ending(place, number, &sheet);
        Ok(sheet)
    }
}
