//! Why the reply that punishes one drop or move fails against a better one.

use shakmaty::{CastlingMode, Move};
use tabiya_rules::Game;
use tabiya_rules::notation::{MoveError, names, parse_uci, san, uci};

use super::{Fact, Kind};
use crate::continuation::{Continuation, continued};
use crate::{Analyst, Candidate, Evaluation};

/// The points of winning chances by which a reply must fall short of the best, to be said to fail.
const FAILURE: f64 = 2.0;

impl Analyst<'_> {
    /// `None` if the reply in the worse one's `line` does well against the better too.
    pub(crate) fn same_reply(
        &mut self,
        game: &Game,
        worse: &Candidate,
        better: &Candidate,
        line: &Continuation,
    ) -> Option<Fact> {
        // That a man cannot be taken where it has not gone needs no saying.
        let reply = *line.moves().get(1).filter(|reply| reply.to() != worse.mv.to())?;
        let (instead, name) = (continued(game, &[better.mv]), san(&line.after(1), reply));
        let is_a_reply = instead.position().turn() != game.position().turn();
        (is_a_reply && instead.outcome().is_none()).then_some(())?;
        let (failure, parry) =
            match parse_uci(instead.position(), &uci(reply, CastlingMode::Chess960)) {
                Ok(same) if same.is_capture() == reply.is_capture() => {
                    self.parry(&instead, same, worse, better)?
                }
                Err(MoveError::Refused(_, reason)) => (format!("is refused: {reason}"), Vec::new()),
                _ => (format!("is not possible{}", hindrance(reply, better.mv)), Vec::new()),
            };
        // It need not check or mate there too.
        let name = name.trim_end_matches(['+', '#']);
        let text = format!("After {}, the reply {name} {failure}.", better.name());
        let shown = Continuation::new(game.position(), &[&[better.mv], &parry[..]].concat());
        Some(Fact::new(Kind::Reply, text, shown, line.shortened(2)).showing_move(parry.len()))
    }

    /// The reply and its answer, if it is no longer among the best once the better one is made.
    fn parry(
        &mut self,
        instead: &Game,
        reply: Move,
        worse: &Candidate,
        better: &Candidate,
    ) -> Option<(String, Vec<Move>)> {
        let tried = self.best(instead, &[reply], self.effort.times(1.0))?;
        let [works, best] = [worse, better].map(|candidate| 100.0 - candidate.score.chances());
        let fails = Evaluation::of(&tried).chances();
        (fails <= best - FAILURE).then_some(())?;
        let parry = Continuation::new(instead.position(), &tried.moves).names().nth(1)?;
        let side = names::side(instead.position().turn());
        let text =
            format!("is met by {parry}, and {side}'s chances are {fails:.0}%, not {works:.0}%");
        Some((text, tried.moves[..2].to_vec()))
    }
}

/// How a move has made a reply impossible, where that is plain to see.
fn hindrance(reply: Move, mv: Move) -> String {
    if reply.from() == Some(mv.to()) {
        format!(": the {} on {} has been taken", names::role(reply.role()), mv.to())
    } else if mv.from() == Some(reply.to()) {
        format!(": the {} has left {}", names::role(mv.role()), reply.to())
    } else {
        String::new()
    }
}
