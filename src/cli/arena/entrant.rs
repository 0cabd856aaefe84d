//! Reads the words of `--engine`, `--each` and `--judge`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tabiya_engine::Limits;
use tabiya_referee::host::{Program, Protocol};
use tabiya_referee::limits::{LONGEST_TIME, parse_seconds, parse_time_control};
use tabiya_referee::placer::{Habit, load_army};
use tabiya_referee::player::{Entrant, Judge, Placer};

use super::words::{Words, usage};
use crate::Fallible;

/// `usual` are its limits where it has none of its own. `plays_on` says whether games go past the
/// last drop.
pub(super) fn entrant(mut words: Words, usual: &Limits, plays_on: bool) -> Fallible<Entrant> {
    let (mut for_placer, mut for_drops) = (words.section("placer."), words.section("drop."));
    let entrant = Entrant {
        name: words.text("name"),
        limits: limits(&mut words, usual)?,
        drop_limits: limits(&mut for_drops, &Limits::default())?,
        placer: words.text("placer").map(|name| placer(&name, &mut for_placer)).transpose()?,
        // Read even without a `cmd`, since `--each` may have been meant for the other side.
        engine: Some(program(words.text("cmd").unwrap_or_default(), &mut words)?)
            .filter(|program| !program.command.is_empty()),
    };
    [&words, &for_placer, &for_drops].into_iter().try_for_each(Words::finish)?;

    if entrant.engine.is_none() && (plays_on || entrant.placer.is_none()) {
        return Err(words.missing("cmd").into());
    }
    if entrant.drop_limits.clock.is_some() {
        return Err(words.error("the drops have no clock of their own: use drop.st=").into());
    }
    let is_limited_apart =
        entrant.drop_limits.is_bounded() || matches!(entrant.placer, Some(Placer::Habit(_)));
    if !entrant.limits.is_bounded() && (plays_on || !is_limited_apart) {
        return Err(words
            .error("nothing ends its searches: give tc=, st=, nodes= or depth=")
            .into());
    }
    let for_drops =
        Some(&entrant.drop_limits).filter(|it| it.is_bounded()).unwrap_or(&entrant.limits);
    if let Some(Placer::Program(placer)) = &entrant.placer {
        check_limits(placer, for_drops, &words)?;
    }
    if let Some(engine) = &entrant.engine {
        let duties = [(plays_on, &entrant.limits), (entrant.placer.is_none(), for_drops)];
        duties.iter().filter(|it| it.0).try_for_each(|it| check_limits(engine, it.1, &words))?;
    }
    Ok(entrant)
}

pub(super) fn check_limits(
    program: &Program,
    limits: &Limits,
    words: &Words,
) -> Result<(), clap::Error> {
    if program.protocol == Protocol::XBoard
        && !(Limits { nodes: None, ..limits.clone() }).is_bounded()
    {
        return Err(words.error("proto=xboard has no node limit: give tc=, st= or depth="));
    }
    Ok(())
}

pub(super) fn judge(words: &mut Words) -> Result<Judge, clap::Error> {
    let command = words.text("cmd").ok_or_else(|| words.missing("cmd"))?;
    let judge =
        Judge { limits: limits(words, &Limits::default())?, program: program(command, words)? };
    if !judge.limits.is_bounded() || judge.limits.clock.is_some() {
        return Err(words.error("give st=, nodes= or depth=, and no tc="));
    }
    check_limits(&judge.program, &judge.limits, words).map(|()| judge)
}

fn placer(name: &str, words: &mut Words) -> Fallible<Placer> {
    Ok(match (Habit::named(name), name.strip_prefix("fixed:")) {
        (Some(habit), _) => Placer::Habit(habit),
        (_, Some(path)) => Placer::Habit(Habit::Fixed(load_army(Path::new(path))?)),
        _ => Placer::Program(Box::new(program(name.to_owned(), words)?)),
    })
}

pub(super) fn limits(words: &mut Words, usual: &Limits) -> Result<Limits, clap::Error> {
    if usual.movetime.is_some_and(|time| time > LONGEST_TIME) {
        return Err(usage("--movetime must be a year at most"));
    }
    let (mut clock, mut movetime) = (usual.clock, usual.movetime);
    for (key, value) in words.all(&["tc", "st"]) {
        let refusal = |expected| words.refusal(&key, &value, expected);
        (clock, movetime) = match (key.as_str(), value.as_str()) {
            ("tc", "inf") => (None, None),
            ("tc", _) => (Some(parse_time_control(&value).ok_or_else(|| refusal(CLOCK))?), None),
            _ => (None, Some(seconds(&value).ok_or_else(|| refusal(SECONDS))?)),
        };
    }
    let (nodes, depth) =
        (words.count("nodes")?.or(usual.nodes), words.count("depth")?.or(usual.depth));
    Ok(Limits { depth, nodes, movetime, clock, ..Limits::default() })
}

const CLOCK: &str = "[MOVES/][MINUTES:]SECONDS[+INCREMENT], as in 10+0.1, each a year at most";
const SECONDS: &str = "a time in seconds, above 0 and up to 31536000 (a year)";

fn seconds(text: &str) -> Option<Duration> {
    parse_seconds(text).filter(|time| !time.is_zero())
}

pub(super) fn program(command: String, words: &mut Words) -> Result<Program, clap::Error> {
    let protocols = [("uci", Protocol::Uci), ("xboard", Protocol::XBoard)];
    let protocol = words.choice("proto", &protocols)?.unwrap_or_default();
    let gets_legal_drops = words.optional_switch("searchmoves")?;
    if protocol == Protocol::XBoard && gets_legal_drops == Some(true) {
        return Err(words.error("proto=xboard has no searchmoves"));
    }
    if !words.all(&["book", "bookdepth"]).is_empty() {
        return Err(words.error("Polyglot books are not read: use --openings"));
    }
    // The referee checks every claim, whether or not the engine is trusted.
    words.switch("trust")?;
    let margin = words.number::<u32>("timemargin", "a time in milliseconds", ..)?;
    let restarts = words.choice("restart", &[("on", true), ("off", false), ("auto", false)])?;
    Ok(Program {
        command,
        arguments: words.all(&["arg"]).into_iter().map(|(_, argument)| argument).collect(),
        folder: words.text("dir").map(PathBuf::from),
        stderr: words.text("stderr").map(PathBuf::from),
        protocol,
        greeting: words.text("initstr").map(|text| text.replace(r"\n", "\n")),
        options: options(words)?,
        rule_file: None,
        timeout: words.value("timeout", SECONDS, seconds)?,
        timeout_scale: words.number("tscale", "from 0.1 to 86400", 0.1..=86400.0)?,
        gets_legal_drops,
        time_margin: margin.map(|milliseconds| Duration::from_millis(milliseconds.into())),
        restarts_each_game: restarts.unwrap_or(false),
        ponders: words.switch("ponder")?,
        scores_for_white: words.switch("whitepov")?,
        debugs: words.switch("debug")?,
        is_traced: false,
    })
}

fn options(words: &mut Words) -> Result<Vec<(String, String)>, clap::Error> {
    let options = words.section("option.").into_pairs();
    for (name, value) in &options {
        if ["UCI_Variant", "UCI_Chess960"].iter().any(|own| own.eq_ignore_ascii_case(name)) {
            return Err(words.error(format!("the referee sets {name}: use --variant")));
        }
        if value.contains(char::is_control) {
            return Err(words.refusal("an option's value", value, "one line of text"));
        }
    }
    Ok(options)
}
