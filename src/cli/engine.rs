//! `tabiya selfplay` and `tabiya bench`, which run the engine by itself.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use tabiya_engine::eval::kernels::Kernel;
use tabiya_engine::{Control, Engine, Limits, Options, bench};
use tabiya_files::LoadedRules;
use tabiya_files::rule_file::name_or_file;
use tabiya_referee::Evaluation;
use tabiya_rules::Game;
use tabiya_rules::notation::pgn::{Annotation, Record};
use tabiya_rules::notation::{self, diagram, move_label};

use crate::args::{EngineArgs, LimitArgs};

const USUAL_TIME: Duration = Duration::from_millis(100);

/// Play one whole game against itself: boards on stderr, PGN on stdout
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya selfplay --variant equinox --movetime 500 > game.pgn")]
pub struct SelfplayArgs {
    /// chess, randomopening, equinox, equinox-g1, placement or a rule file
    #[arg(long, default_value = "randomopening", value_parser = name_or_file)]
    variant: LoadedRules,
    /// Choose among the drops within this many centipawns of the best
    #[arg(long, value_name = "CP", default_value_t = 10, value_parser = value_parser!(u32).range(..=1000))]
    variety: u32,
    /// Repeats the choices; with 0 they differ from run to run
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl SelfplayArgs {
    pub fn run(self) -> Result<()> {
        let mut engine = Engine::with_options(Options {
            variety: self.variety,
            seed: self.seed,
            ..self.engine.options([&self.variant])
        })?;
        let limits = self.limits.or(Limits::movetime(USUAL_TIME));
        let (mut game, mut annotations) = (Game::new(self.variant.rules), Vec::new());
        game.play_on(|game| {
            let report = engine.search(game, &limits, &Control::new(), |_| {});
            let (line, at) = (report.lines.first()?, game.position());
            let (mv, note) =
                (line.moves[0], format!("{}/{}", Evaluation::from(line.score), line.depth));
            let heading = format!("{} {}  {note}", move_label(at), notation::san(at, mv));
            // The game goes on for its PGN even if nobody watches.
            let _ = writeln!(io::stderr(), "{heading}\n{}\n", diagram(&at.after(mv)));
            annotations.push(Annotation { comment: Some(note), ..Annotation::default() });
            Some(mv)
        })?;

        let mut record = Record { annotations, ..Record::new(game) };
        record.set_date_to_today();
        for (name, value) in [("Event", "Self-play"), ("White", "Tabiya"), ("Black", "Tabiya")] {
            record.set_tag(name, value);
        }
        let _ = writeln!(io::stderr(), "{}\n", record.ending.as_deref().unwrap_or_default());
        Ok(write!(io::stdout(), "{record}")?)
    }
}

/// Run fixed searches over both phases. The last line is `N nodes N nps`
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya bench --kernel portable")]
pub struct BenchArgs {
    /// Search every position to this depth, not to the usual ones
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// The vector path to use: portable, avx2, avx512 or neon [default: the fastest here]
    #[arg(long, value_name = "NAME", value_parser = supported_kernel)]
    kernel: Option<Kernel>,
}

fn supported_kernel(name: &str) -> Result<Kernel> {
    Kernel::supported().find(|kernel| kernel.name() == name).with_context(|| {
        let names: Vec<_> = Kernel::supported().map(Kernel::name).collect();
        format!("this processor has {}", names.join(", "))
    })
}

impl BenchArgs {
    pub fn run(self) -> Result<()> {
        let kernel = self.kernel.unwrap_or_else(Kernel::fastest);
        // If stdout has failed, writing the total will say so.
        let total = bench::run(self.depth, kernel, &Control::new(), |line| {
            drop(writeln!(io::stdout(), "{line}"));
        });
        Ok(writeln!(io::stdout(), "{total}")?)
    }
}
