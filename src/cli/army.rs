//! `tabiya army`.

use std::iter::zip;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, Subcommand, ValueEnum, value_parser};
use fastrand::Rng;
use shakmaty::Color;
use tabiya_analysis::{STOPPED, army};
use tabiya_files::rule_file::name_or_file;
use tabiya_files::{Content, Draft, LoadedRules, Policy, Progress};
use tabiya_referee::load_army;
use tabiya_report as report;

use crate::args::{SearchArgs, usage};
use crate::output::{OutputArgs, Plain};

const EXAMPLES: &str = "\
An army's file lists White's drops in order. Black's are their reflection.

Examples:
  echo Kg1 Qd1 Rf1 Rc1 Bd2 Be2 Nc3 Nf3 a2 b2 c4 d4 e3 f2 g2 h2 > mine.txt
  tabiya army weaknesses mine.txt --variant randomopening --out weak.html
  tabiya army counter mine.txt --variant equinox --out counter.txt
  tabiya army versus mine.txt counter.txt --variant equinox
  tabiya army suggest --variant equinox --count 2 --save best.txt second.txt";

/// Suggests and studies armies: files of drops, as `placer=fixed:` reads
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ArmyArgs {
    #[command(subcommand)]
    question: Question,
}

#[derive(Subcommand)]
enum Question {
    /// Finds strong armies that differ from each other, each with its plan
    #[command(after_help = EXAMPLES)]
    Suggest {
        #[command(flatten)]
        setting: Setting,
        /// How many to look for
        #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=20))]
        count: u8,
        /// Rounds of changes to try on each
        #[arg(long, value_name = "N", default_value_t = army::SUGGESTION_ROUNDS)]
        rounds: u16,
        /// Also write the armies to these files, one each, the best first
        #[arg(long, value_name = "FILE", num_args = 1..=20)]
        save: Vec<PathBuf>,
    },
    /// Plays the army against another, with both colours
    #[command(after_help = EXAMPLES)]
    Versus {
        #[command(flatten)]
        subject: Subject,
        /// The other army's file
        against: PathBuf,
        /// Games with each colour
        #[arg(long, value_name = "N", default_value_t = army::VERSUS_PAIRS, value_parser = value_parser!(u16).range(1..))]
        pairs: u16,
    },
    /// Looks for the best army against this one
    #[command(after_help = EXAMPLES)]
    Counter {
        #[command(flatten)]
        subject: Subject,
        /// The side that the new army will have [default: both]
        #[arg(long)]
        side: Option<Side>,
        /// Rounds of changes to try
        #[arg(long, value_name = "N", default_value_t = army::COUNTER_ROUNDS)]
        rounds: u16,
    },
    /// Finds the army's weakest points
    #[command(after_help = EXAMPLES)]
    Weaknesses {
        #[command(flatten)]
        subject: Subject,
        /// Setups that the engine makes against it, with each colour
        #[arg(long, value_name = "N", default_value_t = army::SPARRING_PAIRS, value_parser = value_parser!(u16).range(1..))]
        pairs: u16,
    },
}

#[derive(Args)]
struct Subject {
    /// The army's file, or a built-in army's name
    army: PathBuf,
    #[command(flatten)]
    setting: Setting,
}

#[derive(Args)]
struct Setting {
    /// randomopening, equinox, equinox-g1, placement or a rule file
    #[arg(long, value_parser = name_or_file)]
    variant: LoadedRules,
    /// Decides every random choice; 0 takes a fresh seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    output: OutputArgs<Plain>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
}

impl ArmyArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let (Question::Suggest { setting, .. }
        | Question::Versus { subject: Subject { setting, .. }, .. }
        | Question::Counter { subject: Subject { setting, .. }, .. }
        | Question::Weaknesses { subject: Subject { setting, .. }, .. }) = &self.question;
        let Setting { variant: loaded, seed, output, search } = setting;
        policy.reads_rules([loaded]);
        let (variant, mut pool) = (loaded.rules, search.pool(Some(loaded))?);
        let rng = &mut if *seed == 0 { Rng::new() } else { Rng::with_seed(*seed) };
        let mut load = |path: &Path| {
            policy.reads("the army", [path]);
            let army = load_army(path)?;
            army.check(variant).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
            anyhow::Ok(army)
        };
        match self.question {
            Question::Suggest { count, rounds, ref save, .. } => {
                if !variant.has_drops() {
                    return Err(usage(format!("{variant} has no drops, and so no armies")));
                }
                // The text is an army's file.
                let out = output.open_with_data("text", policy)?;
                let file = |path: &PathBuf| {
                    Ok(Draft::new(Some(policy.claim("--save", path, Content::Data)?))?)
                };
                let files: Vec<_> = save.iter().map(file).collect::<Result<_>>()?;
                let amounts = [files.len().max(count.into()), rounds.into()];
                let found = pool.suggest(variant, amounts, rng, progress("sparring"));
                let found = found.context(STOPPED)?;
                ensure!(
                    !found.armies.is_empty(),
                    "no army was found that both sides of {variant} can place"
                );
                for (file, army) in zip(files, &found.armies) {
                    file.finish(report::army::suggestion(&found, army).text)?;
                }
                out.write(
                    &format!("Armies for {variant}"),
                    &found,
                    report::army::suggestions(&found),
                )
            }
            Question::Versus { ref subject, ref against, pairs } => {
                let armies = [&load(&subject.army)?, &load(against)?];
                let out = output.open(policy)?;
                let found = pool.versus(variant, armies, pairs.into(), rng, progress("playing"));
                let found = found.context(STOPPED)?;
                let title = format!("{} against {}", found.army, found.against);
                out.write(&title, &found, report::army::versus(&found))
            }
            Question::Counter { ref subject, side, rounds } => {
                let army = &load(&subject.army)?;
                let out = output.open_with_data("text", policy)?;
                let one = side.map(|side| vec![Color::from_white(matches!(side, Side::White))]);
                let (sides, tell) = (one.unwrap_or(Color::ALL.into()), progress("searching"));
                let found = pool.counter(variant, army, &sides, rounds.into(), rng, tell);
                let found = found.context(STOPPED)?;
                out.write(&format!("Against {}", army.name), &found, report::army::counter(&found))
            }
            Question::Weaknesses { ref subject, pairs } => {
                let army = &load(&subject.army)?;
                let out = output.open(policy)?;
                let found = pool.weaknesses(variant, army, pairs.into(), rng, progress("sparring"));
                let (found, title) =
                    (found.context(STOPPED)?, format!("Weak points of {}", army.name));
                out.write(&title, &found, report::army::weaknesses(&found))
            }
        }
    }
}

/// Shows the share of a task that is done.
fn progress(task: &'static str) -> impl FnMut(f64) {
    let progress = Progress::new(task, 100);
    move |share| progress.show((100.0 * share) as u64, 100, task.to_owned())
}
