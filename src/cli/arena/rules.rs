//! Reads the words of `--openings`, `--draw`, `--resign` and `--sprt`.

use std::ops::Bound::Excluded;
use std::path::PathBuf;

use tabiya_referee::adjudication::{DrawRule, ResignRule};
use tabiya_referee::book::{BookSpec, Format};
use tabiya_referee::schedule::NewStart;
use tabiya_referee::stats::Sprt;

use super::words::{Words, usage};

/// Reads a flag's words, all of them, if the flag was given.
pub(super) fn read<T>(
    flag: &'static str,
    given: &[String],
    read: fn(&mut Words) -> Result<T, clap::Error>,
) -> Result<Option<T>, clap::Error> {
    if given.is_empty() {
        return Ok(None);
    }
    let mut words = Words::new(flag, given);
    let value = read(&mut words)?;
    words.finish().map(|()| Some(value))
}

/// The book, and when it moves on if not after `--repeat` games.
pub(super) fn book(words: &mut Words) -> Result<(BookSpec, Option<NewStart>), clap::Error> {
    let path = PathBuf::from(words.text("file").ok_or_else(|| words.missing("file"))?);
    let format = words.value("format", "epd or pgn", Format::named)?;
    let is_shuffled = words.choice("order", &[("random", true), ("sequential", false)])?;
    let policies = [
        ("default", None),
        ("encounter", Some(NewStart::EachEncounter)),
        ("round", Some(NewStart::EachRound)),
    ];
    let policy = words.choice("policy", &policies)?.flatten();
    let book = BookSpec {
        format: format.or(Format::of(&path)).unwrap_or(Format::Pgn),
        path,
        is_shuffled: is_shuffled.unwrap_or(false),
        skipped: words.count::<u64>("start")?.map_or(0, |start| start - 1),
        most_plies: words.count("plies")?.unwrap_or(usize::MAX),
    };
    Ok((book, policy))
}

pub(super) fn draw(words: &mut Words) -> Result<DrawRule, clap::Error> {
    let after_move = words.number("movenumber", "a whole number", ..)?.unwrap_or(0);
    let (moves, score) = streak(words)?;
    Ok(DrawRule { after_move, moves, score })
}

pub(super) fn resign(words: &mut Words) -> Result<ResignRule, clap::Error> {
    let (moves, score) = streak(words)?;
    Ok(ResignRule { moves, score, is_two_sided: words.switch("twosided")? })
}

fn streak(words: &mut Words) -> Result<(u32, i32), clap::Error> {
    let moves = words
        .number("movecount", "a whole number", ..)?
        .ok_or_else(|| words.missing("movecount"))?;
    let score = words.number("score", "centipawns, from 0", 0..)?;
    Ok((moves, score.ok_or_else(|| words.missing("score"))?))
}

pub(super) fn sprt(words: &mut Words) -> Result<Sprt, clap::Error> {
    let mut elo = |key| {
        words.number(key, "from -1000 to 1000", -1000.0..=1000.0)?.ok_or_else(|| words.missing(key))
    };
    let (elo0, elo1) = (elo("elo0")?, elo("elo1")?);
    if elo0 >= elo1 {
        return Err(words.error("elo0 must be less than elo1"));
    }
    words.choice("model", &[("logistic", ())])?;
    let mut chance = |key| {
        let chance = words.number(key, "between 0 and 0.5", (Excluded(0.0), Excluded(0.5)));
        chance.map(|given| given.unwrap_or(0.05))
    };
    Ok(Sprt { elo0, elo1, alpha: chance("alpha")?, beta: chance("beta")? })
}

pub(super) fn no_sprt() -> clap::Error {
    usage("--sprt needs a match of two engines, without --noswap or --reverse")
}
