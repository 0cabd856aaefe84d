//! Reads the words of `--engine`, `--each` and `--judge`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::words::Words;
use crate::arena::host::Program;
use crate::arena::judge::JudgeSpec;
use crate::arena::limits::{Limits, Time, parse_seconds};
use crate::arena::placer::{FixedSetup, Habit};
use crate::arena::player::{Entrant, Placer};
use crate::cli::Failure;
use crate::cli::args::LimitArgs;

/// The limit flags as words, to go before those of `--each`.
pub(super) fn limit_words(limits: &LimitArgs) -> Vec<String> {
    let time = limits.movetime.map(|milliseconds| format!("st={}", milliseconds as f64 / 1000.0));
    let nodes = limits.nodes.map(|nodes| format!("nodes={nodes}"));
    let depth = limits.depth.map(|depth| format!("depth={depth}"));
    [time, nodes, depth].into_iter().flatten().collect()
}

/// `plays_on` says whether games go past the last drop.
pub(super) fn entrant(mut words: Words, plays_on: bool) -> Result<Entrant, Failure> {
    let (mut for_placer, mut for_drops) = (words.section("placer."), words.section("drop."));
    let entrant = Entrant {
        name: words.text("name"),
        limits: limits(&mut words)?,
        drop_limits: limits(&mut for_drops)?,
        placer: words.text("placer").map(|name| placer(&name, &mut for_placer)).transpose()?,
        // Read even without a `cmd`, since `--each` may have been meant for the other side.
        engine: Some(program(words.text("cmd").unwrap_or_default(), &mut words)?)
            .filter(|program| !program.command.is_empty()),
    };
    [&words, &for_placer, &for_drops].into_iter().try_for_each(Words::finish)?;

    if entrant.engine.is_none() && (plays_on || entrant.placer.is_none()) {
        return Err(words.missing("cmd").into());
    }
    if matches!(entrant.drop_limits.time, Time::Clock(_)) {
        return Err(words.error("the drops have no clock of their own: use drop.st=").into());
    }
    let is_limited_apart =
        entrant.drop_limits.is_set() || matches!(entrant.placer, Some(Placer::Habit(_)));
    if !entrant.limits.is_set() && (plays_on || !is_limited_apart) {
        return Err(words
            .error("nothing ends its searches: give tc=, st=, nodes= or depth=")
            .into());
    }
    Ok(entrant)
}

pub(super) fn judge(words: &mut Words) -> Result<JudgeSpec, clap::Error> {
    let command = words.text("cmd").ok_or_else(|| words.missing("cmd"))?;
    let judge = JudgeSpec { limits: limits(words)?, program: program(command, words)? };
    if !judge.limits.is_set() || matches!(judge.limits.time, Time::Clock(_)) {
        return Err(words.error("give st=, nodes= or depth=, and no tc="));
    }
    Ok(judge)
}

fn placer(name: &str, words: &mut Words) -> Result<Placer, Failure> {
    Ok(match (Habit::named(name), name.strip_prefix("fixed:")) {
        (Some(habit), _) => Placer::Habit(habit),
        (_, Some(path)) => Placer::Habit(Habit::Fixed(FixedSetup::load(Path::new(path))?)),
        _ => Placer::Program(program(name.to_owned(), words)?),
    })
}

fn limits(words: &mut Words) -> Result<Limits, clap::Error> {
    let mut time = Time::Unlimited;
    for (key, value) in words.all(&["tc", "st"]) {
        time = match (key.as_str(), value.as_str()) {
            ("tc", "inf") => Time::Unlimited,
            ("tc", _) => Time::Clock(value.parse().map_err(|()| {
                words.refusal("tc", &value, "[MOVES/][MINUTES:]SECONDS[+INCREMENT], as in 10+0.1")
            })?),
            _ => {
                Time::PerMove(seconds(&value).ok_or_else(|| words.refusal("st", &value, SECONDS))?)
            }
        };
    }
    Ok(Limits { time, nodes: words.count("nodes")?, depth: words.count("depth")? })
}

const SECONDS: &str = "a time in seconds, above 0";

fn seconds(text: &str) -> Option<Duration> {
    parse_seconds(text).filter(|time| !time.is_zero())
}

fn program(command: String, words: &mut Words) -> Result<Program, clap::Error> {
    words.value("proto", "uci", |name| (name == "uci").then_some(()))?;
    let margin = words.number::<u32>("timemargin", "a time in milliseconds", ..)?;
    let restarts = words.value("restart", "on, off or auto", |mode| {
        ["on", "off", "auto"].contains(&mode).then_some(mode == "on")
    })?;
    Ok(Program {
        command,
        arguments: words.all(&["arg"]).into_iter().map(|(_, argument)| argument).collect(),
        folder: words.text("dir").map(PathBuf::from),
        stderr: words.text("stderr").map(PathBuf::from),
        greeting: words.text("initstr").map(|text| text.replace(r"\n", "\n")),
        options: options(words)?,
        timeout: words.value("timeout", SECONDS, seconds)?,
        time_margin: margin.map(|milliseconds| Duration::from_millis(milliseconds.into())),
        restarts_each_game: restarts.unwrap_or(false),
        ponders: words.switch("ponder")?,
        scores_for_white: words.switch("whitepov")?,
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
