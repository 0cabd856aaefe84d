//! `tabiya selfplay`.

use std::io::{self, Write};

use clap::{Args, value_parser};
use tabiya_engine::{Control, Engine, Options};
use tabiya_files::LoadedRules;
use tabiya_referee::host::Evaluation;
use tabiya_rules::Game;
use tabiya_rules::notation::pgn::{Annotation, Record};
use tabiya_rules::notation::{self, diagram, move_label};

use super::Fallible;
use super::args::{EngineArgs, LimitArgs, variant};

const DEFAULT_MILLISECONDS: u64 = 100;

/// Play one whole game against itself: boards on stderr, PGN on stdout
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya selfplay --variant equinox --movetime 500 > game.pgn")]
pub(super) struct SelfplayArgs {
    /// chess, randomopening, equinox, equinox-g1, placement or a rule file
    #[arg(long, default_value = "randomopening", value_parser = variant)]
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
    pub(super) fn run(self) -> Fallible {
        let mut engine = Engine::with_options(Options {
            variety: self.variety,
            seed: self.seed,
            ..self.engine.options([&self.variant])
        })?;
        let limits = self.limits.or_movetime(DEFAULT_MILLISECONDS);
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
