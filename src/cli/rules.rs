//! `tabiya rules`.

use std::io::{self, Write};

use clap::{Args, ValueEnum};
use tabiya_files::LoadedRules;
use tabiya_rules::notation::rule_file;

use super::{Fallible, args};

const LINE_WIDTH: usize = 79;

/// Print a game's rules, as a whole rule file to change or as sentences
#[derive(Args)]
#[command(after_help = "Examples:
  tabiya rules equinox > mine.toml    # then change its name
  tabiya rules mine.toml --format text")]
pub(super) struct RulesArgs {
    /// randomopening, equinox, equinox-g1, placement or a rule file
    #[arg(value_parser = args::variant)]
    variant: LoadedRules,
    #[arg(long, default_value = "toml", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Toml,
    Text,
}

impl RulesArgs {
    pub(super) fn run(&self) -> Fallible {
        let rules = &self.variant.rules;
        let text = match self.format {
            Format::Toml if !rules.has_drops() => {
                return Err(format!("{rules} has no drops, and so no rule file").into());
            }
            Format::Toml => rule_file::text(rules),
            Format::Text => {
                let layout =
                    textwrap::Options::new(LINE_WIDTH).initial_indent("- ").subsequent_indent("  ");
                let sentences = rule_file::sentences(rules).into_iter();
                let items: Vec<_> = sentences.map(|it| textwrap::fill(&it, &layout)).collect();
                format!("{rules}\n\n{}\n", items.join("\n"))
            }
        };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}
