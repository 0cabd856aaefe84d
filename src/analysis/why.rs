//! Why one drop or move is worse than another.

use serde::Serialize;
use shakmaty::{CastlingMode, Move};
use tabiya_rules::Game;
use tabiya_rules::notation::{MoveError, names, parse_uci, san, uci};

use super::continuation::continued;
use super::facts::{self, Kind, Threat};
use super::words::turn_noun;
use super::{
    Analyst, Candidate, Cause, Continuation, Evaluation, Fact, Finish, Judgement, Verdict,
};

/// A line that reaches play is followed for at least so many moves of it, to see what they win.
const PLIES_OF_PLAY: usize = 8;
const LONGEST_MATE: usize = 60;
/// A review finishes a line for each of its errors, so each gets few tries.
const FINISH_NODES: u64 = 100_000;

/// Why one drop or move is worse than another.
#[derive(Clone, Debug, Serialize)]
pub struct Why {
    /// The one that is explained.
    pub chosen: Candidate,
    /// It may be the chosen one too.
    pub best: Candidate,
    /// That to which both were searched.
    pub depth: u32,
    /// On the chosen one.
    pub verdict: Option<Verdict>,
    /// The opponent's best reply to the chosen one.
    pub answer: Option<String>,
    /// What the chosen one did wrong, if an experiment shows it.
    pub cause: Option<Cause>,
    /// The cost and the answer, as sentences. They hold no signed score.
    pub summary: String,
    /// What speaks against the chosen one or, if that is the best, against the next best.
    pub facts: Vec<Fact>,
    /// Where the chosen drop's line leads.
    pub finish: Option<Finish>,
}

impl Analyst<'_> {
    /// Explains a judgement that was made against those in `among`.
    pub fn explain(&mut self, game: &Game, judgement: &Judgement, among: &[Move]) -> Option<Why> {
        let Judgement { played: chosen, best, depth, verdict } = judgement.clone();
        let line = self.followed(game, &chosen).line;
        let (answer, after) = (line.names().nth(1), line.after(1));
        let sequel = match (after.outcome(), &answer) {
            (Some(outcome), _) => format!(" It ends the game: {outcome}."),
            (_, Some(next)) if after.turn() == game.position().turn() => {
                format!(" {} goes on with {next}.", names::side(after.turn()))
            }
            (_, Some(answer)) => {
                format!(" {}'s best answer is {answer}.", names::side(after.turn()))
            }
            _ => String::new(),
        };
        let (summary, facts, cause) = if chosen.mv == best.mv {
            let (rivalry, facts) = self.rivalry(game, best.mv, among);
            (format!("{}{sequel}{rivalry}", praise(game, &best, depth)), facts, None)
        } else if chosen.tied {
            let tie = comparison(game, &chosen, &best, depth);
            (format!("{tie}{sequel} The difference is too small to name."), Vec::new(), None)
        } else {
            let (worse, better) =
                (Candidate { line, ..chosen.clone() }, self.followed(game, &best));
            let facts = self.contrast(game, [&worse, &better]);
            let cause = self.cause(game, [&worse, &better], &facts);
            let remark = match (&cause, worse.cost.cp) {
                (Some(_), _) => "",
                (None, None) => " The mate lies beyond the line that the search can show.",
                (None, _) => " No experiment isolates a cause: it is too diffuse to name.",
            };
            (format!("{}{sequel}{remark}", comparison(game, &chosen, &best, depth)), facts, cause)
        };
        let finish = self.finish(game, &chosen, FINISH_NODES);
        let why = Why { chosen, best, depth, verdict, answer, cause, summary, facts, finish };
        (!self.control.is_stopped()).then_some(why)
    }

    /// How the best compares with the next best.
    fn rivalry(&mut self, game: &Game, best: Move, among: &[Move]) -> (String, Vec<Fact>) {
        let Some(pair) = self.challenge(game, best, among) else { return Default::default() };
        let [first, second] = &pair.candidates[..] else { return Default::default() };
        if first.mv != best || second.tied {
            let rival = if first.mv == best { second } else { first };
            return (format!(" {} is at least about as good.", rival.name()), Vec::new());
        }
        let [worse, better] = [second, first].map(|candidate| self.followed(game, candidate));
        let facts = self.contrast(game, [&worse, &better]);
        (format!(" Next best: {}", comparison(game, second, first, pair.depth)), facts)
    }

    /// The facts against the worse one. A man that hung already is blamed only if saving it helps.
    fn contrast(&mut self, game: &Game, pair @ [worse, better]: [&Candidate; 2]) -> Vec<Fact> {
        let mut facts = facts::against(&worse.line, &better.line, worse.cost);
        facts.retain(|fact| match (fact.kind, &fact.arrows[..]) {
            (Kind::Hangs, &[(_, victim)]) => {
                Threat::against(game.position().board(), victim).is_none()
                    || self.rescue_mends(game, pair, victim)
            }
            _ => true,
        });
        facts.extend(self.same_reply(game, worse, better));
        facts
    }

    /// The candidate with its line lengthened until it has a reply, some play if it reaches play, and the
    /// mate that its score promises.
    fn followed(&mut self, game: &Game, candidate: &Candidate) -> Candidate {
        let mut line = candidate.line.clone();
        loop {
            let reached = continued(game, line.moves());
            let wanted = match candidate.score.score.mate_in() {
                Some(_) => LONGEST_MATE,
                None if reached.position().is_drop_phase() => 2,
                None => line.drops() + PLIES_OF_PLAY,
            };
            let goes_on = line.moves().len() < wanted && reached.outcome().is_none();
            let Some(Some(next)) =
                goes_on.then(|| self.best(&reached, &[], self.effort.glances(4)))
            else {
                return Candidate { line, ..candidate.clone() };
            };
            line = Continuation::new(game.position(), &[line.moves(), &next.moves[..1]].concat());
        }
    }
}

impl Why {
    /// The cause, or without one the facts.
    pub fn reasons(&self) -> Vec<String> {
        match &self.cause {
            Some(cause) => vec![cause.text.clone()],
            None => self.facts.iter().map(|fact| fact.text.clone()).collect(),
        }
    }

    /// As in `Why not N@a8?`.
    pub fn title(&self) -> String {
        format!("Why {}{}?", if self.chosen.tied { "" } else { "not " }, self.chosen.name())
    }
}

fn praise(game: &Game, best: &Candidate, depth: u32) -> String {
    format!(
        "{} is the best {} at depth {depth}: {}'s winning chances are {:.0}%.",
        best.name(),
        turn_noun(game.position()),
        names::side(game.position().turn()),
        best.score.chances()
    )
}

fn comparison(game: &Game, worse: &Candidate, better: &Candidate, depth: u32) -> String {
    let (name, better_name) = (worse.name(), better.name());
    let cost = match worse.cost.cp {
        _ if worse.tied => return format!("{name} ties with {better_name} at depth {depth}."),
        Some(cp) => format!("costs {cp} cp"),
        None if worse.score.score.mate_in().is_some() => "loses by force".to_owned(),
        None => "misses a forced win".to_owned(),
    };
    format!(
        "{name} {cost} at depth {depth}: {}'s winning chances are {:.0}%, against {:.0}% after \
         {better_name}.",
        names::side(game.position().turn()),
        worse.score.chances(),
        better.score.chances()
    )
}

/// The points of winning chances by which a reply must fall short of the best, to be said to fail.
const FAILURE: f64 = 2.0;

impl Analyst<'_> {
    /// Why the reply in the worse one's line fails against the better, if it does.
    fn same_reply(&mut self, game: &Game, worse: &Candidate, better: &Candidate) -> Option<Fact> {
        let line = &worse.line;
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
