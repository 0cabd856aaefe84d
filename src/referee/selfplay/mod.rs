//! Tabiya against itself, to measure a game and not a player.

mod sample;
mod series;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use shakmaty::{ByColor, CastlingMode};
use tabiya_files::Output;
use tabiya_rules::Game;
use tabiya_rules::notation::pgn::Record;

use super::adjudication::Adjudication;
use super::book::{Format, Openings};
use super::player::Entrant;
use super::referee::{Referee, Terms};
use super::run::{Run, Stream, reserve_open_files, rng};
use super::run_file::{EntryWriter, Kind, RunFile, RunId, RunTag};
use super::scoresheet::{Files, Scoresheet};
use super::{Error, pool};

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

/// What a referee needs to hold a series.
struct Venue {
    series: Series,
    entrant: Entrant,
    openings: Openings,
    adjudication: Adjudication,
}

/// A referee, and the series that its programs are set up for.
type Worker<'a> = Option<(usize, Referee<'a>)>;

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
            games.insert(run_tag.index, Sample::read(entry, run_tag)?);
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
        let mut scores = vec![RunningScore::default(); series.len()];
        for &index in &played {
            scores[place(index)].add(&games[&index]);
        }
        let (mut done, planned) = (played.len() as u64, (played.len() + left.len()) as u64);
        listener(done, planned, String::new());

        let venues: Vec<Venue> = series.iter().map(Venue::new).collect();
        let workers: Vec<Worker> = left.iter().take(run.concurrency).map(|_| None).collect();
        reserve_open_files(2 * workers.len())?;
        let play = |worker: &mut _, index| {
            let (venue, run_tag) =
                (&venues[place(index)], RunTag { run: *id, index, total: run.total });
            let worker: &mut Worker = worker;
            worker.take_if(|(held, _)| *held != place(index));
            let (_, referee) = worker.get_or_insert_with(|| (place(index), venue.referee(run)));
            venue.game(referee, start(&venue.series, index), run_tag)
        };
        pool::run(workers, left.into_iter(), &run.stop, play, |index, record| {
            writer.write(&record.to_string())?;
            let sample = Sample::of(&record).map_err(Error::Run)?;
            let score = &mut scores[place(index)];
            score.add(&sample);
            done += 1;
            listener(done, planned, score.standing(&sample));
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

impl Venue {
    fn new(series: &Series) -> Self {
        Self {
            series: series.clone(),
            entrant: series.entrant(),
            openings: Openings::new(series.game.rules, CastlingMode::Standard, 0),
            adjudication: series.adjudication(),
        }
    }

    fn referee<'a>(&'a self, run: &'a Run) -> Referee<'a> {
        let (openings, play_phase) = (&self.openings, Some(&self.adjudication));
        Terms { openings, judge: None, play_phase, stop: &run.stop }.referee(&[&self.entrant; 2])
    }

    /// A forfeit would say nothing about the rules, so it ends the run.
    fn game(&self, referee: &mut Referee, start: Game, run_tag: RunTag) -> Result<Record, Error> {
        let mut rng = rng(run_tag.run.seed, Stream::Players, run_tag.index);
        let played = referee.play(start, ByColor { white: 0, black: 1 }, &mut rng, |_| {})?;
        let (event, site) = (EVENT.to_owned(), "?".to_owned());
        let files = Files { pgn: None, has_comments: false, event, site, epd: None };
        let (entrants, names) = (ByColor::new_with(|_| &self.entrant), ByColor::new_with(|_| NAME));
        let mut sheet = Scoresheet::new(played, entrants, names, run_tag, run_tag.index, &files);
        Sample::label(&mut sheet.record, &self.series);
        sheet.forfeit().map_or(Ok(sheet.record), |forfeit| Err(Error::Run(forfeit)))
    }
}

#[derive(Clone, Default)]
struct RunningScore {
    points: f64,
    games: u32,
}

impl RunningScore {
    fn add(&mut self, game: &Sample) {
        self.points += game.white_points();
        self.games += 1;
    }

    fn standing(&self, Sample { rules, thinking, .. }: &Sample) -> String {
        let score = 100.0 * self.points / f64::from(self.games);
        format!("{rules} at {thinking}: White has {score:.1}% of {}", self.games)
    }
}
