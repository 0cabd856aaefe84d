//! Reads the words that describe an engine, and `tabiya check-engine`, which tests one.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use tabiya_engine::Limits;
use tabiya_files::rule_file::name_or_file;
use tabiya_files::{LoadedRules, Policy};
use tabiya_referee::{
    Entrant, Finding, Habit, Inspection, Judge, LONGEST_TIME, Placer, Program, Protocol, load_army,
    parse_seconds, parse_time_control,
};

use crate::args::usage;
use crate::run::{declare_files, stop_on_signals};
use crate::words::Words;

/// `usual` are its limits where it has none of its own. `plays_on` says whether games go past the
/// last drop.
pub fn entrant(mut words: Words, usual: &Limits, plays_on: bool) -> Result<Entrant> {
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
        return Err(words.missing("cmd"));
    }
    if entrant.drop_limits.clock.is_some() {
        return Err(words.error("the drops have no clock of their own: use drop.st="));
    }
    let is_limited_apart =
        entrant.drop_limits.is_bounded() || matches!(entrant.placer, Some(Placer::Habit(_)));
    if !entrant.limits.is_bounded() && (plays_on || !is_limited_apart) {
        return Err(words.error("nothing ends its searches: give tc=, st=, nodes= or depth="));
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

fn check_limits(program: &Program, limits: &Limits, words: &Words) -> Result<()> {
    if program.protocol == Protocol::XBoard
        && !(Limits { nodes: None, ..limits.clone() }).is_bounded()
    {
        return Err(words.error("proto=xboard has no node limit: give tc=, st= or depth="));
    }
    Ok(())
}

pub fn judge(words: &mut Words) -> Result<Judge> {
    let command = words.text("cmd").ok_or_else(|| words.missing("cmd"))?;
    let judge =
        Judge { limits: limits(words, &Limits::default())?, program: program(command, words)? };
    if !judge.limits.is_bounded() || judge.limits.clock.is_some() {
        return Err(words.error("give st=, nodes= or depth=, and no tc="));
    }
    check_limits(&judge.program, &judge.limits, words).map(|()| judge)
}

fn placer(name: &str, words: &mut Words) -> Result<Placer> {
    Ok(match (Habit::named(name), name.strip_prefix("fixed:")) {
        (Some(habit), _) => Placer::Habit(habit),
        (_, Some(path)) => Placer::Habit(Habit::Fixed(load_army(Path::new(path))?)),
        _ => Placer::Program(Box::new(program(name.to_owned(), words)?)),
    })
}

fn limits(words: &mut Words, usual: &Limits) -> Result<Limits> {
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

fn program(command: String, words: &mut Words) -> Result<Program> {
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

fn options(words: &mut Words) -> Result<Vec<(String, String)>> {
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

const SEARCH_TIME: Duration = Duration::from_millis(20);

/// Test whether an engine can play these games, and say what to mend
#[derive(Args, Debug)]
#[command(after_help = "\
It tries the handshake, the variants, whole setups, `go perft`, a clock and `stop`.

Example:
  tabiya check-engine cmd=self --variant equinox")]
pub struct CheckArgs {
    /// The engine, in the keys of `match --engine`
    #[arg(value_name = "KEY=VALUE", required = true)]
    keys: Vec<String>,
    /// The one variant or rule file that it must play [default: each with drops that it offers]
    #[arg(long, value_name = "NAME", value_parser = name_or_file)]
    variant: Option<LoadedRules>,
}

impl CheckArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let mut words = Words::new("check-engine", &self.keys);
        let limits = Some(limits(&mut words, &Limits::default())?).filter(Limits::is_bounded);
        let limits = limits.unwrap_or(Limits::movetime(SEARCH_TIME));
        let command = words.text("cmd").ok_or_else(|| words.missing("cmd"))?;
        let mut program = program(command, &mut words)?;
        program.rule_file.clone_from(&self.variant);
        words.text("name");
        words.finish()?;
        check_limits(&program, &limits, &words)?;
        policy.reads_rules(&self.variant);
        declare_files(&self.keys, policy)?;

        let stop = stop_on_signals();
        let variant = self.variant.as_ref().map(|game| game.rules);
        let inspection = Inspection { program: &program, limits, variant, stop: &stop };
        let (mut failures, mut printed) = (0, Ok(()));
        inspection.run(|subject, finding| {
            let (verdict, text) = match finding {
                Finding::Passed(text) => ("ok", text),
                Finding::Skipped(text) => ("skipped", text),
                Finding::Failed(text) => ("FAILED", text),
            };
            failures += u32::from(matches!(finding, Finding::Failed(_)));
            let text = text.replace('\n', "\n         ");
            printed = writeln!(io::stdout(), "{verdict:<8} {subject}: {text}");
        })?;
        if failures > 0 {
            bail!("{failures} of the checks failed");
        }
        Ok(printed?)
    }
}
