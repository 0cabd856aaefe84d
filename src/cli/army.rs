//! `tabiya army`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::{Args, Subcommand, ValueEnum, value_parser};
use fastrand::Rng;
use shakmaty::Color;
use tabiya_analysis::{STOPPED, army};
use tabiya_files::rule_file::name_or_file;
use tabiya_files::{LoadedRules, Policy, Progress};
use tabiya_referee::load_army;
use tabiya_report as report;
use tabiya_rules::FixedSetup;

use crate::args::SearchArgs;
use crate::output::{OutputArgs, Plain};

const EXAMPLES: &str = "\
An army's file lists White's drops in order. Black's are their reflection.

Examples:
  echo Kg1 Qd1 Rf1 Rc1 Bd2 Be2 Nc3 Nf3 a2 b2 c4 d4 e3 f2 g2 h2 > mine.txt
  tabiya army weaknesses mine.txt --variant randomopening --out weak.html
  tabiya army counter mine.txt --variant equinox --out counter.txt
  tabiya army versus mine.txt counter.txt --variant equinox";

/// Studies an army: a file of drops, as `placer=fixed:` reads
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ArmyArgs {
    #[command(subcommand)]
    question: Question,
}

#[derive(Subcommand)]
enum Question {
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
    /// The army's file
    army: PathBuf,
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
        let (Question::Versus { subject, .. }
        | Question::Counter { subject, .. }
        | Question::Weaknesses { subject, .. }) = &self.question;
        let (army, variant) = (&subject.load(&subject.army, policy)?, subject.variant.rules);
        policy.reads_rules([&subject.variant]);
        let mut pool = subject.search.pool(Some(&subject.variant))?;
        let rng = &mut if subject.seed == 0 { Rng::new() } else { Rng::with_seed(subject.seed) };
        match self.question {
            Question::Versus { ref against, pairs, .. } => {
                let armies = [army, &subject.load(against, policy)?];
                let out = subject.output.open(policy)?;
                let found = pool.versus(variant, armies, pairs.into(), rng, progress("playing"));
                let found = found.context(STOPPED)?;
                let title = format!("{} against {}", found.army, found.against);
                out.write(&title, &found, report::army::versus(&found))
            }
            Question::Counter { side, rounds, .. } => {
                // The text is an army's file.
                let out = subject.output.open_with_data("text", policy)?;
                let one = side.map(|side| vec![Color::from_white(matches!(side, Side::White))]);
                let (sides, tell) = (one.unwrap_or(Color::ALL.into()), progress("searching"));
                let found = pool.counter(variant, army, &sides, rounds.into(), rng, tell);
                let found = found.context(STOPPED)?;
                out.write(&format!("Against {}", army.name), &found, report::army::counter(&found))
            }
            Question::Weaknesses { pairs, .. } => {
                let out = subject.output.open(policy)?;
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

impl Subject {
    fn load(&self, path: &Path, policy: &mut Policy) -> Result<FixedSetup> {
        policy.reads("the army", [path]);
        let army = load_army(path)?;
        army.check(self.variant.rules).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        Ok(army)
    }
}
