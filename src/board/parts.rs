//! A review or a ranking of drops in parts, for boards that share no memory, as a browser's Workers
//! don't. Each part is a request of its own, and any board can join their answers.

use serde::{Deserialize, Serialize};
use tabiya_analysis::{Analysis, Candidate, Judgement, Review, Turn, Verdict};
use tabiya_engine::{Bound, Limits, Line, Report, Score, Wdl};
use tabiya_rules::notation::parse_uci;
use tabiya_rules::{Game, Position};

use crate::analysis::{Judged, Judging, Ranking, ReviewEvent, conclude};
use crate::engines::{Job, LONGEST_SEARCH};
use crate::error::Error;
use crate::view::{GameMoves, uci};

/// A searched line, with nothing rounded.
#[derive(Serialize, Deserialize)]
struct Scored {
    moves: Vec<String>,
    value: i16,
    wdl: [u16; 3],
}

impl Scored {
    fn new(start: &Position, moves: &[shakmaty::Move], score: Score, wdl: Wdl) -> Self {
        Self {
            moves: start.plies(moves).map(|(position, mv)| uci(&position, mv)).collect(),
            value: score.0 as i16,
            wdl: [wdl.win, wdl.draw, wdl.loss].map(|share| share as u16),
        }
    }

    fn line(&self, start: &Position, depth: u32) -> Result<Line, Error> {
        let (mut position, mut moves) = (start.clone(), Vec::new());
        for token in &self.moves {
            let mv = parse_uci(&position, token).map_err(|_| no_line(token))?;
            position = position.after(mv);
            moves.push(mv);
        }
        if moves.is_empty() {
            return Err(no_line(""));
        }
        let [win, draw, loss] = self.wdl.map(u32::from);
        let (score, wdl) = (Score(self.value.into()), Wdl { win, draw, loss });
        Ok(Line { moves, score, bound: Bound::Exact, wdl, depth, selective_depth: depth })
    }
}

fn no_line(text: &str) -> Error {
    Error::Syntax { text: text.to_owned(), what: "searched line" }
}

#[derive(Deserialize)]
pub struct TurnPart {
    #[serde(flatten)]
    review: Judging,
    /// From 0.
    part: usize,
}

/// All that the rest of a review needs to know of a turn.
#[derive(Serialize, Deserialize)]
struct Finding {
    best: Scored,
    played: Scored,
    depth: u32,
}

#[derive(Serialize)]
pub struct JudgedPart {
    judged: Judged,
    finding: Finding,
}

pub fn judge(job: &Job, request: &TurnPart) -> Result<JudgedPart, Error> {
    let (game, _) = request.review.record()?;
    if request.part >= game.moves().len() {
        return Err(Error::NothingToJudge);
    }
    let turn = job.analysts(request.review.effort)?.review_turn(&game, request.part);
    let turn = turn.ok_or(Error::Stopped)?;
    let [best, played] = [&turn.judgement.best, &turn.judgement.played]
        .map(|it| Scored::new(&turn.position, &[it.mv], it.score.score, it.score.wdl));
    let finding = Finding { best, played, depth: turn.judgement.depth };
    Ok(JudgedPart { judged: Judged::new(&turn), finding })
}

#[derive(Deserialize)]
pub struct Turns {
    #[serde(flatten)]
    review: Judging,
    /// In the game's order.
    findings: Vec<Finding>,
}

/// Its turns lack their lines and reasons, which the asker has already.
pub fn join_review(request: &Turns) -> Result<ReviewEvent, Error> {
    let (game, result) = request.review.record()?;
    let (mut before, mut turns) = (game.clone(), Vec::new());
    before.truncate(0);
    for (&mv, &Finding { ref best, ref played, depth }) in
        game.moves().iter().zip(&request.findings)
    {
        let lines = [best.line(before.position(), depth)?, played.line(before.position(), depth)?];
        let [best, played] =
            Candidate::all(&before, &lines, 0).try_into().expect("one for each line");
        let verdict = Verdict::of(played.cost);
        turns.push(Turn::new(&before, Judgement { played, best, depth, verdict }, None));
        before.play(mv).expect("the game was replayed");
    }
    conclude(&Review::new(&game, result, turns))
}

#[derive(Deserialize)]
pub struct RankingPart {
    game: GameMoves,
    /// From 0.
    part: usize,
    parts: std::num::NonZeroUsize,
}

#[derive(Serialize)]
struct Ranked {
    depth: u32,
    nodes: u64,
    lines: Vec<Scored>,
}

/// Tells each depth as it is reached, and nothing if no drop is left for this part.
pub fn rank(job: &Job, request: &RankingPart) -> Result<(), Error> {
    let game = request.game.replay_unfinished()?;
    // Neighbours cost about the same, so the parts keep pace.
    let legal = game.position().legal_moves();
    let share = legal.iter().skip(request.part).step_by(request.parts.get());
    let limits =
        Limits { search_moves: share.copied().collect(), ..job.engines.limits(LONGEST_SEARCH) };
    if limits.search_moves.is_empty() {
        return Ok(());
    }
    let tell = |&Report { depth, nodes, ref lines, .. }: &Report| {
        let scored = |line: &Line| Scored::new(game.position(), &line.moves, line.score, line.wdl);
        job.tell(Ranked { depth, nodes, lines: lines.iter().map(scored).collect() });
    };
    let options = job.engines.options.clone();
    job.engines.lend(options, None, |engine| engine.rank(&game, &limits, job.control, tell))?;
    Ok(())
}

#[derive(Deserialize)]
pub struct Rankings {
    game: GameMoves,
    depth: u32,
    nodes: u64,
    /// Those of all the parts, in any order.
    lines: Vec<Scored>,
    /// Likewise, of the depth before.
    earlier: Vec<Scored>,
}

pub fn join_ranking(request: &Rankings) -> Result<Ranking, Error> {
    let (game, &Rankings { depth, nodes, .. }): (Game, _) =
        (request.game.replay_unfinished()?, request);
    let read = |all: &[Scored]| -> Result<Vec<Line>, Error> {
        all.iter().map(|it| it.line(game.position(), depth)).collect()
    };
    let mut lines = read(&request.lines)?;
    if lines.is_empty() {
        return Err(no_line(""));
    }
    lines.sort_by_key(|line| std::cmp::Reverse(line.score));
    let report = Report { depth, nodes, lines, ..Report::default() };
    Ok(Ranking::new(&Analysis::new(&game, &report, &read(&request.earlier)?)))
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use serde_json::{Value, json};
    use tabiya_engine::{Control, Limits, Options};

    use crate::{Board, Request};

    fn ask(route: &str, body: &Value) -> Vec<Value> {
        let (board, events) =
            (Board::new(Options::default(), Limits::depth(2), &[]), Mutex::new(Vec::new()));
        let request = Request::parse(route, body.to_string().as_bytes()).unwrap();
        board.answer(request, &Control::new(), |event| events.lock().unwrap().push(event)).unwrap();
        events.into_inner().unwrap()
    }

    #[test]
    fn the_parts_of_a_review_add_up_to_the_whole() {
        let game = json!({ "variant": "chess", "moves": ["f3", "e5", "g4", "Qh4"] });
        let mut whole = ask("review", &json!({ "game": game })).pop().unwrap();
        let parts = [0, 1, 2, 3]
            .map(|part| ask("review/part", &json!({ "game": game, "part": part })).remove(0));
        let findings = parts.each_ref().map(|part| &part["finding"]);
        let mut joined =
            ask("review/join", &json!({ "game": game, "findings": findings })).remove(0);

        assert_eq!(
            whole["review"]["moves"].take(),
            json!(parts.each_ref().map(|part| &part["judged"]))
        );
        assert_eq!(joined["review"]["moves"].take()[2]["judgement"], "blunder");
        assert_eq!(joined, whole);
    }

    #[test]
    fn the_parts_of_a_ranking_cover_each_drop_once() {
        let game = json!({ "variant": "placement", "moves": [] });
        let part = |part, parts| {
            ask("analysis/part", &json!({ "game": game, "part": part, "parts": parts }))
        };
        let joined = |lines: &Value, earlier: &Value, nodes: &Value| {
            let depth = json!({ "game": game, "depth": 2, "nodes": nodes, "lines": lines, "earlier": earlier });
            ask("analysis/join", &depth).remove(0)
        };
        let (alone, whole) = (part(0, 1), ask("analysis", &json!({ "game": game })).remove(1));
        assert_eq!(joined(&alone[1]["lines"], &alone[0]["lines"], &alone[1]["nodes"]), whole);

        let lines = (0..3).flat_map(|at| part(at, 3)[1]["lines"].as_array().unwrap().clone());
        let lines: Vec<Value> = lines.collect();
        let heat = joined(&json!(lines), &json!([]), &json!(0))["heat"].to_string();
        assert_eq!((lines.len(), heat.matches(r#""ranked""#).count()), (40, 40));
        assert!(part(40, 41).is_empty());
    }
}
