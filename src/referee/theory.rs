//! The run behind a game's theory. Each setup is kept as PGN, with every ranking in a comment.

use std::collections::BTreeMap;
use std::iter::zip;
use std::ops::ControlFlow;

use tabiya_analysis::theory::{Evidence, Ranked, RankedSetup, Theory};
use tabiya_analysis::{AnalystPool, drop_name};
use tabiya_files::Output;
use tabiya_rules::notation::parse_uci;
use tabiya_rules::notation::pgn::{Annotation, Record, read_one};
use tabiya_rules::{Position, RuleSet};

use crate::book::Format;
use crate::error::{Error, Uncountable};
use crate::run::{Run, Stream, rng, run_jobs};
use crate::run_file::{Entry, EntryWriter, Kind, RunFile, RunTag};

const EVENT: &str = "Theory";
const COMMAND: &str = "ranking";

/// The evidence of a run, by index.
#[derive(Default)]
pub struct Survey {
    seed: u64,
    setups: BTreeMap<u64, Evidence>,
}

impl Survey {
    /// Makes the setups that `pgn` lacks, one at a time for each of the analysts, who must stop
    /// with the run. `report` hears how many there are, and how many there are to be.
    pub fn run(
        rules: RuleSet,
        run: &Run,
        mut analysts: Vec<AnalystPool>,
        pgn: Option<&Output>,
        mut report: impl FnMut(u64, u64),
    ) -> Result<Self, Error> {
        let run_file =
            RunFile { kind: Kind::Theory, run, format: Format::Pgn, event: EVENT, inputs: 0 };
        let mut survey = Self::default();
        let id = run_file.resume(pgn.map(Output::path), |tag, entry| survey.add(tag, entry))?;
        survey.seed = id.seed;
        let mut writer = EntryWriter::append(pgn, &run_file)?;
        let is_left = |index: &u64| run.shard.holds(*index) && !survey.setups.contains_key(index);
        let left: Vec<u64> = (0..run.total).filter(is_left).collect();
        let planned = (survey.setups.len() + left.len()) as u64;
        report(survey.setups.len() as u64, planned);

        let first = analysts[0].analyst().first_turn(rules).ok_or(Error::Interrupted)?;
        let place = |pool: &mut AnalystPool, index| {
            let setup =
                pool.analyst().ranked_setup(&first, &mut rng(id.seed, Stream::Setup, index));
            let setup = setup.ok_or(Error::Interrupted)?;
            Ok((written(&setup, RunTag { run: id, index, total: run.total }), Evidence::of(&setup)))
        };
        run_jobs(analysts, left.into_iter(), &run.stop, place, |index, (text, evidence)| {
            writer.write(&text)?;
            survey.setups.insert(index, evidence);
            report(survey.setups.len() as u64, planned);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(survey)
    }

    pub(crate) fn add(&mut self, tag: RunTag, entry: &Entry) -> Result<(), Uncountable> {
        let record = read_one(None, &entry.text, None)?.ok_or(Uncountable::Empty)?;
        let turns =
            zip(record.game.plies(), &record.annotations).map(|((at, _), it)| ranking(&at, it));
        let turns =
            turns.collect::<Option<Vec<_>>>().filter(|it| it.len() == record.game.moves().len());
        let turns = turns.ok_or(Uncountable::NoRanking)?;
        self.setups.insert(tag.index, Evidence::of(&RankedSetup { game: record.game, turns }));
        self.seed = tag.run.seed;
        Ok(())
    }

    /// `None` if there is no setup.
    pub fn theory(&self) -> Option<Theory> {
        Theory::of(&self.setups.values().collect::<Vec<_>>(), self.seed)
    }
}

fn written(setup: &RankedSetup, tag: RunTag) -> String {
    let mut record = Record::new(setup.game.clone());
    record.set_tag("Event", EVENT);
    record.set_tag("Round", (tag.index + 1).to_string());
    record.set_tag(RunTag::NAME, tag.to_string());
    for ranked in &setup.turns {
        let words: Vec<_> =
            ranked.iter().map(|&(drop, it)| format!("{} {it}", drop_name(drop))).collect();
        record.annotations.push(Annotation::commented(format!("[%{COMMAND} {}]", words.join(" "))));
    }
    record.to_string()
}

fn ranking(position: &Position, annotation: &Annotation) -> Option<Ranked> {
    let words: Vec<_> = annotation.command(COMMAND)?.split_whitespace().collect();
    let (pairs, []) = words.as_chunks() else { return None };
    let read = |[drop, chances]: &[&str; 2]| {
        let chances = chances.parse().ok().filter(|it| (0.0..=100.0).contains(it))?;
        Some((parse_uci(position, drop).ok().filter(|it| it.is_put())?, chances))
    };
    pairs.iter().map(read).collect()
}
