//! A match game as PGN, and back to what the statistics need of it.

use shakmaty::{ByColor, Color, KnownOutcome, Position as _};

use super::host::{Evaluation, Fault, play_phase};
use super::ledger::{Entry, Stamp};
use super::player::{Choice, Player};
use super::referee::{Ending, Played};
use super::stats::{GameResult, WIN, expected_score};
use crate::notation::pgn::{Annotation, Reader, Record};
use crate::notation::{fen, names};

const TERMINATION: &str = "Termination";
/// White's share of the point in a judged game.
const WHITE_POINTS: &str = "WhitePoints";
const ADJUDICATION: &str = "adjudication";

/// Everything that is kept of a game.
pub(super) fn record(played: Played, players: ByColor<&Player>, stamp: Stamp) -> Record {
    let Played { game, book_plies, choices, ending } = played;
    let mut record = Record::new(game);
    let book = std::iter::repeat_n(Some("book".to_owned()), book_plies);
    let annotation = |comment| Annotation { comment, ..Annotation::default() };
    record.annotations = book.chain(choices.iter().map(comment)).map(annotation).collect();

    record.set_date_to_today();
    record.set_tag("Round", (stamp.index + 1).to_string());
    let times = players.map(|player| player.entrant.limits.time);
    for (color, player) in players.zip_color() {
        record.set_tag(names::side(color), &player.name);
        let side = if times.white == times.black { "" } else { names::side(color) };
        record.set_tag(&format!("{side}TimeControl"), times[color].to_string());
    }
    record.set_tag("PlyCount", record.game.moves().len().to_string());
    if record.game.start().is_drop_phase() && !record.game.position().is_drop_phase() {
        record.set_tag("PlayFEN", fen(&play_phase(&record.game).0));
    }
    record.set_tag(Stamp::TAG, stamp.to_string());
    conclude(&mut record, &ending);
    record
}

fn comment(choice: &Choice) -> Option<String> {
    match choice {
        Choice::Searched(_, answer) => {
            let score = answer.evaluation.map(|score| format!("{score}/{} ", answer.depth));
            Some(format!("{}{:.3}s", score.unwrap_or_default(), answer.elapsed.as_secs_f64()))
        }
        Choice::Habitual(_) => None,
        Choice::Substituted(_) => Some("at random: the placer found no drop".to_owned()),
    }
}

fn conclude(record: &mut Record, ending: &Ending) {
    let chess = record.game.position().chess();
    let cannot_mate = |side| chess.is_some_and(|chess| chess.has_insufficient_material(side));
    let (result, reason, termination) = match *ending {
        Ending::Rules(outcome) => (Some(outcome.result()), outcome.to_string(), "normal"),
        Ending::Adjudicated(result, reason) => (Some(result), reason.to_owned(), ADJUDICATION),
        Ending::Forfeit(culprit, Fault::Overstep) if cannot_mate(!culprit) => (
            Some(KnownOutcome::Draw),
            format!(
                "Draw: {} oversteps, but {} cannot mate",
                names::side(culprit),
                names::side(!culprit)
            ),
            termination(&Fault::Overstep),
        ),
        Ending::Forfeit(culprit, ref fault) => (
            Some(KnownOutcome::Decisive { winner: !culprit }),
            format!("{} {fault}", names::side(culprit)),
            termination(fault),
        ),
        Ending::Placed(None) => (None, "The drops are over".to_owned(), "unterminated"),
        Ending::Placed(Some(score)) => {
            record.set_tag(WHITE_POINTS, format!("{:.3}", judged_points(score)));
            (None, format!("The judge gives White {score}"), ADJUDICATION)
        }
    };
    (record.result, record.ending) = (result, Some(reason));
    record.set_tag(TERMINATION, termination);
}

fn judged_points(score: Evaluation) -> f64 {
    expected_score(score.centipawns().into())
}

/// In cutechess-cli's words, where it has any.
fn termination(fault: &Fault) -> &'static str {
    match fault {
        Fault::Crash | Fault::Interrupted => "abandoned",
        Fault::Hang(_) => "stalled connection",
        Fault::Flood => "output flood",
        Fault::Overstep => "time forfeit",
        Fault::Illegal(_) => "illegal move",
    }
}

/// Read from the record, so that a game counts the same when it is played, resumed or merged.
pub(super) fn result(record: &Record) -> Result<GameResult, String> {
    let judged = record.tag(WHITE_POINTS).and_then(|points| points.parse::<f64>().ok());
    let white_points = match record.result {
        Some(KnownOutcome::Decisive { winner }) => winner.fold_wb(WIN, 0),
        Some(KnownOutcome::Draw) => WIN / 2,
        None => {
            let share = judged.filter(|share| (0.0..=1.0).contains(share));
            (share.ok_or("it has no result")? * f64::from(WIN)).round() as u32
        }
    };
    let forfeit = record.tag(TERMINATION).filter(|it| !["normal", ADJUDICATION].contains(it));
    let loser = record.result.and_then(KnownOutcome::winner).map(Color::other);
    let culprit = loser.unwrap_or(record.game.position().turn());
    Ok(GameResult {
        names: Color::ALL.map(|color| record.tag(names::side(color)).unwrap_or("?").to_owned()),
        white_points,
        is_judged: record.result.is_none(),
        forfeit: forfeit.map(|how| (culprit, names::excerpt(how))),
        plies: record.game.moves().len(),
    })
}

/// The result of a game in a file.
pub(super) fn read_result(entry: &Entry, index: u64) -> Result<GameResult, String> {
    let record = Reader::new(entry.text.as_bytes(), None).next().ok_or("a game is empty")?;
    let result = record.map_err(|error| error.fault.to_string()).and_then(|it| result(&it));
    result.map_err(|cause| format!("round {}: {cause}", index + 1))
}
