//! What the `place` commands do.

use tabiya_engine::{Limits, Line};
use tabiya_rules::notation::names::{self, quoted};
use tabiya_rules::notation::{self, MoveError};
use tabiya_rules::{Rule, RuleSet, Variant};

use super::Session;
use crate::output::send;
use crate::uci::command::go::Go;
use crate::uci::command::place::{Command, Refusal};
use crate::uci::info::Dialect;
use crate::uci::job::{Answer, Job};

const OK: &str = "placeok";

impl Session {
    pub(super) fn place(&mut self, parsed: Result<Command, Refusal>) -> Option<Job> {
        let outcome = parsed.and_then(|command| self.try_place(command));
        outcome.map_err(send).ok()?.or_else(|| {
            send(OK);
            None
        })
    }

    fn try_place(&mut self, command: Command) -> Result<Option<Job>, Refusal> {
        // `place go` is refused as `go` is, with a `bestmove`.
        let may_be_stale =
            matches!(command, Command::New(_) | Command::Fen | Command::Show | Command::Go(_));
        if self.is_stale && !may_be_stale {
            return Err(Refusal::new(
                "history",
                "the last position was refused: send another, or place new",
            ));
        }
        self.uses_place |= !command.only_looks();
        let position = self.game.position();
        match command {
            Command::New(name) => self.place_new(name.as_deref())?,
            Command::Drops(score) => self.place_drops(&score)?,
            Command::Undo(count) => self.place_undo(count)?,
            Command::List(role) => {
                let drops = position
                    .legal_moves()
                    .into_iter()
                    .filter(|mv| mv.is_put() && role.is_none_or(|role| mv.role() == role));
                let mut words: Vec<String> =
                    drops.map(|drop| format!(" {}", notation::san(position, drop))).collect();
                words.sort();
                send(format_args!("placelist{}", words.concat()));
            }
            Command::Fen => send(format_args!("placefen {}", notation::fen(position))),
            Command::Show => send(notation::diagram(position)),
            Command::Go(go) => {
                return Ok(Some(self.search(go.ticket.clone(), self.drop_limits(&go)?)));
            }
            Command::Auto(go) => return self.place_auto(*go).map(Some),
            Command::Rank(subjects, go) => return self.place_rank(&subjects, *go).map(Some),
        }
        Ok(None)
    }

    fn require_drop_phase(&self) -> Result<(), Refusal> {
        let sentence = match self.game.variant() {
            _ if self.game.position().is_drop_phase() => return Ok(()),
            Variant::Chess => "chess has no drops: start a game that has with place new",
            _ => "both hands are empty: go on with position and go",
        };
        Err(Refusal::new(Rule::Phase.code(), sentence))
    }

    fn drop_limits(&self, go: &Go) -> Result<Limits, Refusal> {
        self.require_drop_phase()?;
        go.limits_with_moves(self.game.position()).map_err(Refusal::of_token)
    }

    fn place_new(&mut self, name: Option<&str>) -> Result<(), Refusal> {
        let variant = name.map(|name| self.settings.game_named(name)).transpose();
        let variant = variant.map_err(|unknown| Refusal::new("variant", unknown))?;
        let current = Some(self.settings.variant).filter(RuleSet::has_drops);
        let variant = variant.or(current).unwrap_or(Variant::RandomOpening.into());
        if !variant.has_drops() {
            return Err(Refusal::new(
                "variant",
                format_args!("{variant} has no drops: set UCI_Variant to play it"),
            ));
        }
        self.settings.variant = variant;
        self.start_afresh();
        self.engine.lock().new_game();
        Ok(())
    }

    fn place_drops(&mut self, score: &str) -> Result<(), Refusal> {
        let plies = self.game.moves().len();
        notation::play_score_with(&mut self.game, score, notation::parse_drop).map_err(
            |error| {
                // The `place` commands have no codes of their own for how a score is written.
                let breaks_rule = matches!(error.cause(), MoveError::Refused(..));
                Refusal::new(if breaks_rule { error.cause().code() } else { "syntax" }, error)
            },
        )?;
        if self.game.moves().len() == plies {
            return Err(Refusal::new("syntax", format_args!("{} names no drop", quoted(score))));
        }
        Ok(())
    }

    fn place_undo(&mut self, count: usize) -> Result<(), Refusal> {
        let moves = self.game.moves();
        if moves.last().is_some_and(|last| !last.is_put()) {
            return Err(Refusal::new(
                "history",
                "moves have been played since the last drop: use position",
            ));
        }
        let kept = moves.len().checked_sub(count).ok_or_else(|| {
            Refusal::new(
                "history",
                format_args!(
                    "cannot take back {count}: the drops made so far number {}",
                    moves.len()
                ),
            )
        })?;
        self.game.truncate(kept);
        Ok(())
    }

    /// After `stop` the remaining drops are made at a glance, so the setup is still finished.
    fn place_auto(&self, go: Go) -> Result<Job, Refusal> {
        let mut limits = self.drop_limits(&go)?;
        let (engine, mut game) = (self.engine.clone(), self.game.clone());
        Ok(Job::new(go.ticket.clone(), move |control| {
            while game.position().is_drop_phase() {
                let hurried = Limits { depth: Some(1), ..limits.clone() };
                let chosen = if control.is_stopped() { &hurried } else { &limits };
                let best = engine.lock().search(&game, chosen, control, |_| {}).best_move();
                let Some(drop) = best.filter(|&drop| game.play(drop).is_ok()) else { break };
                send(format_args!(
                    "placed {}",
                    notation::uci(drop, shakmaty::CastlingMode::Standard)
                ));
                limits = go.limits(game.position());
            }
            game.outcome().inspect(|outcome| send(format_args!("info string {outcome}")));
            Answer { last_line: OK.to_owned(), game: Some(game) }
        }))
    }

    fn place_rank(&self, subjects: &[String], go: Go) -> Result<Job, Refusal> {
        let (mut limits, position) = (self.drop_limits(&go)?, self.game.position());
        let mut pieces = Vec::new();
        for subject in subjects {
            if let Some(role) = names::parse_role(subject) {
                pieces.push(role);
            } else {
                let drop = notation::parse_drop(position, subject);
                let drop = drop.map_err(|cause| Refusal::of_token((quoted(subject), cause)))?;
                limits.search_moves.push(drop);
            }
        }
        limits.search_moves = notation::chosen_drops(position, &pieces, &limits.search_moves)
            .map_err(|cause| Refusal::new(cause.code(), cause))?;
        let has_nothing_to_rank = limits.search_moves.is_empty() && !subjects.is_empty();

        let (engine, game, dialect) =
            (self.engine.clone(), self.game.clone(), Dialect::of(&self.settings));
        Ok(Job::new(go.ticket, move |control| {
            if has_nothing_to_rank {
                return OK.to_owned().into();
            }
            let ranking = engine.lock().rank(&game, &limits, control, |_| {});
            let row = |(index, Line { moves, score, wdl, depth, .. }): (usize, &Line)| {
                let (drop, pv) = (dialect.moves(&moves[..1]), dialect.moves(moves));
                format!(
                    "placerank {} {drop} score {score} wdl {wdl} depth {depth} pv {pv}\n",
                    index + 1
                )
            };
            (ranking.lines.iter().enumerate().map(row).collect::<String>() + OK).into()
        }))
    }
}
