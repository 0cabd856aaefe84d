//! Tabiya against itself, to measure a game and not a player.

mod sample;
mod series;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use shakmaty::ByColor;
use tabiya_files::Output;
use tabiya_rules::Game;
use tabiya_rules::notation::pgn::Record;

use super::Error;
use super::book::Format;
use super::player::Entrant;
use super::referee::{Referee, Terms};
use super::run::{Run, Stream, reserve_open_files, rng, run_jobs};
use super::run_file::{EntryWriter, Kind, RunFile, RunId, RunTag};
use super::scoresheet::{Files, Scoresheet};

pub use sample::{Sample, Samples};
pub use series::{Series, Thinking, Unit};

const EVENT: &str = "Fairness";
const NAME: &str = "Tabiya";

/// Hears how many steps are done, how many are planned, and how things stand.
pub type Listener<'a> = &'a mut dyn FnMut(u64, u64, String);

/// Where a run's games start. Only those from the variant's start say whether it is fair.
#[derive(Clone, Copy)]
pub enum Starts {
    Usual,
    Chosen,
}

/// A run of games, and those that it has so far.
pub struct SelfPlay<'a> {
    pub run: &'a Run,
    id: RunId,
    writer: EntryWriter,
    games: BTreeMap<u64, Sample>,
}

impl<'a> SelfPlay<'a> {
    /// Games are added to `pgn`, from which a resumed run also takes those that it has played.
    pub fn open(run: &'a Run, starts: Starts, pgn: Option<&Output>) -> Result<Self, Error> {
        let kind = match starts {
            Starts::Usual => Kind::Fairness,
            Starts::Chosen => Kind::EvenOpenings,
        };
        let run_file = RunFile { kind, run, format: Format::Pgn, event: EVENT, inputs: 0 };
        let mut games = BTreeMap::new();
        let id = run_file.resume(pgn.map(Output::path), |run_tag, entry| {
            games.insert(run_tag.index, Sample::read(entry)?);
            Ok(())
        })?;
        Ok(Self { run, id, writer: EntryWriter::append(pgn, &run_file)?, games })
    }

    pub fn seed(&self) -> u64 {
        self.id.seed
    }

    /// Plays the games of these indices that it lacks. Game `i` belongs to series `i % series.len()`.
    /// Engines are started anew with each change of series.
    pub fn play(
        &mut self,
        series: &[Series],
        indices: impl Iterator<Item = u64>,
        start: impl Fn(&Series, u64) -> Game + Sync,
        listener: Listener,
    ) -> Result<(), Error> {
        let Self { run, id, writer, games } = self;
        let place = |index: u64| (index % series.len() as u64) as usize;
        let (played, left): (Vec<u64>, Vec<u64>) = indices.partition(|it| games.contains_key(it));
        // White's points in each series, and its games.
        let mut scores = vec![(0.0, 0); series.len()];
        let mut count = |index, game: &Sample| {
            let (points, games) = &mut scores[place(index)];
            (*points, *games) = (*points + game.white_points(), *games + 1);
            let score = 100.0 * *points / f64::from(*games);
            format!("{} at {}: White has {score:.1}% of {games}", game.rules, game.thinking)
        };
        for index in &played {
            count(*index, &games[index]);
        }
        let (mut done, planned) = (played.len() as u64, (played.len() + left.len()) as u64);
        listener(done, planned, String::new());

        let conditions: Vec<_> = series.iter().map(Series::conditions).collect();
        // Each worker is a referee, and the series that its programs are set up for.
        let workers: Vec<_> = left.iter().take(run.concurrency).map(|_| None).collect();
        reserve_open_files(2 * workers.len())?;
        let play = |worker: &mut Option<(usize, _)>, index| {
            let (series, (entrant, openings, rules)) =
                (&series[place(index)], &conditions[place(index)]);
            let terms = Terms { openings, judge: None, play_phase: Some(rules), stop: &run.stop };
            worker.take_if(|(held, _)| *held != place(index));
            let (_, referee) =
                worker.get_or_insert_with(|| (place(index), terms.referee(&[entrant; 2])));
            let run_tag = RunTag { run: *id, index, total: run.total };
            let mut record = play_game(referee, entrant, start(series, index), run_tag)?;
            Sample::label(&mut record, series);
            Ok(record)
        };
        run_jobs(workers, left.into_iter(), &run.stop, play, |index, record| {
            writer.write(&record.to_string())?;
            let sample = Sample::of(&record).expect("it has its tags and a result");
            done += 1;
            listener(done, planned, count(index, &sample));
            games.insert(index, sample);
            Ok(ControlFlow::Continue(()))
        })
    }

    pub fn game(&self, index: u64) -> &Sample {
        &self.games[&index]
    }

    pub fn add_to(self, samples: &mut Samples) {
        for (index, sample) in self.games {
            samples.add(RunTag { run: self.id, index, total: self.run.total }, sample);
        }
    }
}

/// A forfeit would say nothing about the rules, so it ends the run.
fn play_game(
    referee: &mut Referee,
    who: &Entrant,
    start: Game,
    run_tag: RunTag,
) -> Result<Record, Error> {
    let mut rng = rng(run_tag.run.seed, Stream::Players, run_tag.index);
    let played = referee.play(start, ByColor { white: 0, black: 1 }, &mut rng, |_| {})?;
    let (event, site) = (EVENT.to_owned(), "?".to_owned());
    let files = Files { pgn: None, has_comments: false, event, site, epd: None };
    let (entrants, names) = (ByColor::new_with(|_| who), ByColor::new_with(|_| NAME));
    let sheet = Scoresheet::new(played, entrants, names, run_tag, run_tag.index, &files);
    sheet.forfeit().map_or(Ok(sheet.record), |forfeit| Err(Error::Run(forfeit)))
}
