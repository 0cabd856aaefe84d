//! A match: games in colour-swapped pairs, written and counted as they finish.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use shakmaty::ByColor;

use super::adjudication::Adjudication;
use super::book::Openings;
use super::judge::JudgeSpec;
use super::ledger::{Kind, Ledger, RunId, Stamp};
use super::player::Entrant;
use super::referee::Table;
use super::run::{Run, Stream, fresh_seed, rng};
use super::stats::{Sprt, Summary, Tally};
use super::{Error, pool, scoresheet};
use crate::notation::pgn::Record;

/// A match as the user describes it.
pub(crate) struct Match {
    pub entrants: [Entrant; 2],
    /// With a judge, games stop after the last drop.
    pub judge: Option<JudgeSpec>,
    pub adjudication: Adjudication,
    pub sprt: Option<Sprt>,
    pub pgn: Option<PathBuf>,
    /// More tags for every game.
    pub tags: Vec<(&'static str, String)>,
    pub run: Run,
}

/// How far a match has come.
pub(crate) struct Progress<'a> {
    pub summary: &'a Summary,
    /// The games of this shard, unless an SPRT ends it sooner.
    pub planned: u64,
    /// The game that has just finished, if it ended in a forfeit.
    pub forfeit: Option<&'a Record>,
}

impl Match {
    /// Plays the match. The last summary that `report` gets stands, even if an error follows.
    pub(crate) fn play(
        &self,
        mut openings: Openings,
        mut report: impl FnMut(Progress),
    ) -> Result<(), Error> {
        let run = &self.run;
        let (mut tally, mut finished) = (Tally::default(), HashSet::new());
        let seed = self.resume(&mut tally, &mut finished)?.or(run.seed).unwrap_or_else(fresh_seed);
        let id = RunId { kind: Kind::Match, settings: run.settings, seed };
        openings.deal(seed);

        let left = || (0..run.total).filter(|it| run.shard.holds(it / 2) && !finished.contains(it));
        let summary = Summary::new(&tally, seed, self.sprt);
        let games_left = if summary.is_decided() { 0 } else { left().count() };
        let planned = summary.games() + games_left as u64;
        let tables = (0..run.concurrency.min(games_left)).map(|_| self.table(&openings));
        let tables = tables.collect::<Result<_, _>>()?;
        let mut ledger = self.pgn.as_deref().map_or(Ok(Ledger::Nowhere), Ledger::append)?;
        report(Progress { summary: &summary, planned, forfeit: None });

        let play = |table: &mut Table, index| {
            self.game(table, &openings, Stamp { run: id, index, total: run.total })
        };
        pool::run(tables, left(), &run.stop, play, |index, record| {
            ledger.write(&record.to_string())?;
            let result = scoresheet::result(&record).map_err(Error::Run)?;
            let forfeit = result.forfeit.is_some().then_some(&record);
            tally.add(index, result);
            let summary = Summary::new(&tally, seed, self.sprt);
            report(Progress { summary: &summary, planned, forfeit });
            Ok(if summary.is_decided() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })
    }

    /// Counts the games that the PGN file already has, and gives their seed.
    fn resume(&self, tally: &mut Tally, finished: &mut HashSet<u64>) -> Result<Option<u64>, Error> {
        let Some(path) = self.pgn.as_ref().filter(|_| self.run.resumes) else { return Ok(None) };
        Ledger::recall(path, Kind::Match, &self.run, |stamp, entry| {
            if finished.insert(stamp.index) {
                let result = scoresheet::read_result(entry, stamp.index);
                tally.add(stamp.index, result.map_err(|cause| Error::content(path, cause))?);
            }
            Ok(())
        })
    }

    fn table(&self, openings: &Openings) -> Result<Table<'_>, Error> {
        let play_phase = self.judge.is_none().then_some(self.adjudication);
        let entrants = self.entrants.each_ref();
        Table::start(entrants, self.judge.as_ref(), play_phase, openings, &self.run.stop)
    }

    fn game(&self, table: &mut Table, openings: &Openings, stamp: Stamp) -> Result<Record, Error> {
        let (seed, pair, white) = (stamp.run.seed, stamp.index / 2, (stamp.index % 2) as usize);
        let start = openings.start(pair, &mut rng(seed, Stream::Start, pair));
        let played = table.play(start, white, &mut rng(seed, Stream::Players, stamp.index))?;
        let players = ByColor { white: &table.players[white], black: &table.players[1 - white] };
        let mut record = scoresheet::record(played, players, stamp);
        for (name, value) in &self.tags {
            record.set_tag(name, value);
        }
        Ok(record)
    }
}
