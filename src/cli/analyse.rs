//! `tabiya analyse`.

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, value_parser};
use shakmaty::{Move, Role};
use tabiya_analysis::{Analysis, Analyst, Effort, STOPPED};
use tabiya_engine::{Control, Engine};
use tabiya_files::rule_file::name_or_file;
use tabiya_files::{LoadedRules, Policy};
use tabiya_report as report;
use tabiya_rules::notation::{ScoreError, chosen_drops, names, parse_move, score_words};
use tabiya_rules::{Game, Position};

use crate::args::{PositionArgs, SearchArgs};
use crate::output::OutputArgs;

/// Ranks the drops or moves of one position, with a heat map for each piece in hand
#[derive(Args)]
#[command(
    alias = "analyze",
    after_help = "The ranking takes 200,000 nodes unless a limit is given. --why judges as \
`tabiya review` does.

Examples:
  tabiya analyse --variant equinox --moves \"1. d4 Nc6 2. e3\" --why Na8
  tabiya analyse --variant randomopening --piece knight --out knight.svg"
)]
pub struct AnalyseArgs {
    /// randomopening, equinox, equinox-g1, placement, chess or a rule file; needed unless the position shows it
    #[arg(long, required_unless_present_any = ["fen", "moves"], value_parser = name_or_file)]
    variant: Option<LoadedRules>,
    #[command(flatten)]
    position: PositionArgs,
    /// Rank only these pieces, by letter or name
    #[arg(long, value_delimiter = ',', value_parser = parse_role)]
    piece: Vec<Role>,
    /// Rank only these drops or moves, as in "Nf3 e4"
    #[arg(long, value_name = "DROPS")]
    only: Option<String>,
    /// Judge and explain this drop or move
    #[arg(long, value_name = "DROP")]
    why: Option<String>,
    /// How many to list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..))]
    top: u16,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
    Html,
}

impl AnalyseArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let game = self.position.game(self.variant.as_ref().map(|game| game.rules))?;
        if let Some(outcome) = game.outcome() {
            bail!("the game is over: {outcome}");
        }
        let chosen = self.why.as_deref().map(|token| parse_turn(game.position(), token.trim()));
        let chosen = chosen.transpose()?;
        let among = self.narrowed(game.position(), chosen)?;
        // An old Windows console takes colours, but would print their escapes as text.
        let is_coloured = self.output.out.is_none()
            && anstream::stdout().current_choice() == anstream::ColorChoice::AlwaysAnsi;
        policy.reads_rules(&self.variant);
        let out = self.output.open(policy)?;
        let analysis = self.analyse(&game, &among, chosen)?;
        let document = || report::analysis(&analysis, self.top.into(), is_coloured);
        let text = match out.format {
            Format::Text => document().text,
            Format::Json => report::json(&analysis)?,
            Format::Svg => report::poster(&analysis, self.top.into()).0,
            Format::Html => document().page(&analysis.title()),
        };
        out.finish(&text)
    }

    fn analyse(&self, game: &Game, among: &[Move], chosen: Option<Move>) -> Result<Analysis> {
        let engine = &mut Engine::with_options(self.search.engine.options(&self.variant))?;
        let (effort, control) = (&self.search.effort(Effort::RANKING_NODES), &Control::new());
        let analysis = Analyst { engine, effort, control }.analyse(game, among, |_| {});
        let mut analysis = analysis.context(STOPPED)?;
        if let Some(chosen) = chosen {
            let mut pool = self.search.pool(self.variant.as_ref())?;
            let mut analyst = pool.analyst();
            let judgement = analyst.compare_with_best(game, chosen, among).context(STOPPED)?;
            analysis.why = analyst.explain(game, &judgement, among);
        }
        Ok(analysis)
    }

    /// What `--piece` and `--only` name, with the one to explain. Empty means all.
    fn narrowed(&self, position: &Position, chosen: Option<Move>) -> Result<Vec<Move>> {
        let words = score_words(self.only.as_deref().unwrap_or_default())?;
        let mut named: Vec<Move> =
            words.iter().map(|word| parse_turn(position, word)).collect::<Result<_>>()?;
        if named.is_empty() && self.piece.is_empty() {
            return Ok(named);
        }
        named.extend(chosen);
        let (choices, lack) = if position.is_drop_phase() {
            (chosen_drops(position, &self.piece, &named)?, "square")
        } else {
            let is_chosen = |mv: &Move| self.piece.contains(&mv.role()) || named.contains(mv);
            (position.legal_moves().into_iter().filter(is_chosen).collect(), "move")
        };
        if let Some(&role) =
            self.piece.iter().find(|&&role| choices.iter().all(|mv| mv.role() != role))
        {
            let (side, piece) = (names::side(position.turn()), names::role(role));
            bail!("{side} has no legal {lack} for a {piece}");
        }
        Ok(choices)
    }
}

fn parse_turn(position: &Position, token: &str) -> Result<Move> {
    parse_move(position, token).map_err(|cause| {
        let code = cause.code();
        anyhow!("{} ({code})", ScoreError::new(position, token, cause))
    })
}

fn parse_role(text: &str) -> Result<Role, &'static str> {
    names::parse_role(text)
        .ok_or("choose king, queen, rook, bishop, knight or pawn, or one of KQRBNP")
}
