//! What statistics need of a game that Tabiya played against itself.

use std::collections::BTreeMap;
use std::path::PathBuf;

use shakmaty::{Board, Color};
use tabiya_rules::notation::pgn::{Record, read_one};
use tabiya_rules::{Outcome, RuleSet};

use super::series::{LEARNED, Series, Thinking};
use crate::error::{Error, Uncountable};
use crate::run_file::{Entry, Kind, RunTag, entries};

const THINKING: &str = "Thinking";
const METHOD: &str = "Method";

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub rules: RuleSet,
    pub thinking: Thinking,
    pub method: String,
    /// The men that were dropped, where they were dropped.
    pub setup: Board,
    pub plies_of_play: usize,
    pub winner: Option<Color>,
    /// `None` if it was adjudicated.
    pub outcome: Option<Outcome>,
}

impl Sample {
    /// Adds the tags from which a game can be counted without the command that played it.
    pub(super) fn label(record: &mut Record, series: &Series) {
        record.set_tag(THINKING, series.thinking.to_string());
        record.set_tag(METHOD, series.method());
    }

    pub(super) fn of(record: &Record) -> Result<Self, Uncountable> {
        let game = &record.game;
        // Another kind of space must not part a game from its fellows.
        let tag = |name| Some(record.tag(name)?.split_whitespace().collect::<Vec<_>>().join(" "));
        let drops = || game.plies().take_while(|(_, mv)| mv.is_put());
        Ok(Self {
            rules: game.rules(),
            thinking: tag(THINKING)
                .as_deref()
                .and_then(Thinking::parse)
                .ok_or(Uncountable::Tag(THINKING))?,
            method: tag(METHOD).ok_or(Uncountable::Tag(METHOD))?,
            setup: drops().map(|(at, drop)| (drop.to(), drop.role().of(at.turn()))).collect(),
            plies_of_play: game.moves().len() - drops().count(),
            winner: record.result.ok_or(Uncountable::NoResult)?.winner(),
            outcome: game.outcome(),
        })
    }

    pub(crate) fn read(entry: &Entry) -> Result<Self, Uncountable> {
        Self::of(&read_one(None, &entry.text, None)?.ok_or(Uncountable::Empty)?)
    }

    /// Whether its drops were chosen by a network that was not trained for these rules.
    pub(crate) fn has_borrowed_network(&self) -> bool {
        self.rules.built_in_twin().is_none() && !self.method.contains(LEARNED)
    }

    pub(crate) fn white_points(&self) -> f64 {
        self.winner.map_or(0.5, |winner| winner.fold_wb(1.0, 0.0))
    }
}

/// Games by run and index, so that one which is met twice counts once.
#[derive(Default)]
pub struct Samples {
    runs: Vec<(u32, u64)>,
    games: BTreeMap<(usize, u64), Sample>,
}

impl Samples {
    /// The games that were played from the variant's start, out of any number of runs.
    pub fn read(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut samples = Self::default();
        for path in paths {
            let (mut found, mut others) = (0, 0);
            for entry in entries(path)? {
                let entry = entry?;
                match entry.run_tag().filter(|it| it.run.kind == Kind::Fairness && entry.is_whole())
                {
                    Some(run_tag) => {
                        let sample =
                            Sample::read(&entry).map_err(Error::round(path, run_tag.index))?;
                        samples.add(run_tag, sample);
                        found += 1;
                    }
                    None => others += u64::from(entry.text.starts_with('[')),
                }
            }
            if found == 0 {
                let cause = "it holds no game that `tabiya fairness` played from a variant's start";
                return Err(Error::content(path, cause));
            }
            if others > 0 {
                let path = path.display();
                log::warn!("{path}: {others} left out, as cut short or made by another command");
            }
        }
        Ok(samples)
    }

    pub fn add(&mut self, run_tag: RunTag, sample: Sample) {
        // A run with another level or variant repeats games, if it has the same seed.
        let has_it = |(place, &(_, seed))| {
            seed == run_tag.run.seed && self.games.get(&(place, run_tag.index)) == Some(&sample)
        };
        if self.runs.iter().enumerate().any(has_it) {
            return;
        }
        let run = (run_tag.run.settings, run_tag.run.seed);
        if !self.runs.contains(&run) {
            self.runs.push(run);
        }
        let place = self.runs.iter().take_while(|&&known| known != run).count();
        self.games.insert((place, run_tag.index), sample);
    }

    /// Run after run, each in the order of its indices.
    pub fn iter(&self) -> impl Iterator<Item = &Sample> {
        self.games.values()
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }
}
