//! Books of distinct finished setups.
//!
//! The setup of each index is made on its own. Repeats are then left out, in the order of the
//! indices, and further indices make up for them.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use shakmaty::ByColor;
use tabiya_files::Output;
use tabiya_files::Shard;
use tabiya_rules::notation::pgn::Record;
use tabiya_rules::notation::{fen, names, san};
use tabiya_rules::{Game, Variant};

use super::Error;
use super::book::{Format, Openings};
use super::player::{Entrant, Judge};
use super::referee::{Ending, Played, Referee, Terms};
use super::run::{Run, Stream, pause, rng, run_jobs};
use super::run_file::{Entry, EntryWriter, Kind, RunFile, RunTag};

/// So many unusable setups in a row, or so many repeats, mean that there are no more to find.
const PATIENCE: u32 = 1000;

/// Keeps the setups that a judge scores within so many centipawns of level.
pub struct Balance {
    pub judge: Judge,
    pub window: i32,
}

/// A book as the user describes it.
pub struct Setups {
    /// It places both armies.
    pub placer: Entrant,
    pub balance: Option<Balance>,
    pub format: Format,
    /// `None` for stdout.
    pub out: Option<Output>,
    pub run: Run,
}

/// The book so far.
#[derive(Default)]
struct Book {
    boards: HashSet<String>,
    repeats: u32,
}

impl Setups {
    /// Writes the book. `report` hears how many setups it has, and how many it is to have.
    pub fn write(
        &self,
        openings: &Openings,
        mut report: impl FnMut(u64, u64),
    ) -> Result<(), Error> {
        let run = &self.run;
        let (mut book, earlier) = (Book::default(), self.out.as_ref().and_then(Output::resumed));
        let event = format!("{} setup", openings.rules());
        let inputs = openings.checksum(std::slice::from_ref(&self.placer));
        let run_file =
            RunFile { kind: Kind::Setups, run, format: self.format, event: &event, inputs };
        let (mut count, mut first) = (0, 0);
        let id = run_file.resume(earlier.as_deref(), |run_tag, entry| {
            book.boards.insert(entry.board().to_owned());
            (count, first) = (count + 1, run_tag.index + 1);
            Ok(())
        })?;

        // A shard keeps to its indices and keeps its repeats, so that merging can see that it is whole.
        let is_whole = run.shard == Shard::WHOLE;
        let planned = (0..run.total).filter(|&index| run.shard.holds(index)).count() as u64;
        let end = if is_whole { u64::MAX } else { run.total };
        let left = || (first..end).filter(|&index| run.shard.holds(index));

        let judge = self.balance.as_ref().map(|balance| &balance.judge);
        let terms = Terms { openings, judge, play_phase: None, stop: &run.stop };
        let workers = (count..planned).take(run.concurrency).count();
        let (referees, _) = terms.referees(&[&self.placer; 2], workers)?;
        let mut writer = EntryWriter::book(self.out.as_ref(), &run_file)?;
        report(count, planned);

        let (mut order, mut waiting) = (left().peekable(), BTreeMap::new());
        let make = |referee: &mut Referee, index| {
            self.entry(referee, openings, &event, RunTag { run: id, index, total: run.total })
        };
        run_jobs(referees, left(), &run.stop, make, |index, entry| {
            waiting.insert(index, entry);
            while let Some(entry) = order.peek().and_then(|next| waiting.remove(next)) {
                order.next();
                if !is_whole || book.admit(&entry)? {
                    writer.write(&entry.text)?;
                    count += 1;
                    report(count, planned);
                }
                if count == planned {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(self.out.as_ref().map_or(Ok(()), Output::finish_part)?)
    }

    /// Places until a setup is playable and balanced.
    fn entry(
        &self,
        referee: &mut Referee,
        openings: &Openings,
        event: &str,
        run_tag: RunTag,
    ) -> Result<Entry, Error> {
        let mut rng = rng(run_tag.run.seed, Stream::Setup, run_tag.index);
        let window = self.balance.as_ref().map_or(0, |balance| balance.window);
        for _ in 0..PATIENCE {
            pause(&self.run.stop, Duration::ZERO)?;
            let start = openings.start(run_tag.index, ByColor::default(), &mut rng);
            let seats = ByColor { white: 0, black: 1 };
            let Played { game, ending, .. } = referee.play(start, seats, &mut rng, |_| {})?;
            match ending {
                Ending::Forfeit(side, fault) => {
                    return Err(Error::Run(format!("{}'s placer {fault}", names::side(side))));
                }
                Ending::Placed(score)
                    if score.is_none_or(|it| it.centipawns().abs() <= window)
                        && suits_others(&game) =>
                {
                    return Ok(Entry {
                        text: self.text(&game, event, run_tag),
                        format: self.format,
                    });
                }
                _ => {}
            }
        }
        Err(Error::Unplayable(PATIENCE))
    }

    fn text(&self, game: &Game, event: &str, run_tag: RunTag) -> String {
        let position = game.position();
        if self.format == Format::Epd {
            let fields: Vec<String> = fen(position).split(' ').take(4).map(str::to_owned).collect();
            return format!(
                "{} hmvc 0; fmvn {}; id \"{run_tag}\";\n",
                fields.join(" "),
                position.move_number()
            );
        }
        // Other programs would stumble over drops, so the game is plain chess and they are a tag.
        let mut record = Record::new(Game::from_position(Variant::Chess, position.clone()));
        let drops: Vec<String> = game.plies().map(|(at, drop)| san(&at, drop)).collect();
        record.set_tag("Drops", drops.join(" "));
        record.set_tag("Event", event);
        record.set_tag("Round", (run_tag.index + 1).to_string());
        record.set_tag(RunTag::NAME, run_tag.to_string());
        record.to_string()
    }
}

/// The last drops can leave White in a check that no move could give, which chess programs refuse.
fn suits_others(game: &Game) -> bool {
    !game.position().is_check()
}

impl Book {
    /// Whether the setup is new.
    fn admit(&mut self, entry: &Entry) -> Result<bool, Error> {
        let is_new = self.boards.insert(entry.board().to_owned());
        self.repeats = if is_new { 0 } else { self.repeats + 1 };
        if self.repeats < PATIENCE {
            Ok(is_new)
        } else {
            Err(Error::OnlyRepeats(self.boards.len()))
        }
    }
}
