//! A review as notes in the game's own PGN.

use tabiya_analysis::{Review, Turn, Verdict};
use tabiya_rules::Position;
use tabiya_rules::notation::pgn::{Annotation, Record, Variation};
use tabiya_rules::notation::san;

/// What our words in a comment open and close with, so that a second review can replace them.
const SIGNATURE: &str = "Tabiya:";
const CLOSING: &str = " was best.";
/// Tells a second review that the glyph is the user's.
const AGREEMENT: &str = "As marked. ";

/// The record with its own comments, glyphs and variations kept, and an earlier review's replaced.
pub(super) fn annotated(record: &Record, review: &Review) -> Record {
    let mut record = record.clone();
    if record.tag("Annotator").is_none() {
        record.set_tag("Annotator", "Tabiya");
    }
    for (phase, both) in [("", review.placing), ("Play", review.play)] {
        for (side, tally) in [("White", both.white), ("Black", both.black)] {
            if let Some(percent) = tally.accuracy {
                record.set_tag(&format!("{side}{phase}Accuracy"), format!("{percent:.1}"));
            }
        }
    }
    record.set_tag("Decided", &review.decided.text);
    record.annotations.resize_with(record.game.moves().len(), Annotation::default);
    for (annotation, turn) in record.annotations.iter_mut().zip(review.turns()) {
        remove_verdict(annotation, &turn.position);
        annotate(annotation, turn);
    }
    record
}

/// What a comment says, less its commands and any verdict of ours.
pub(super) fn users_words(annotation: &Annotation) -> Option<String> {
    let prose = annotation.prose()?;
    Some(split(&prose).map_or(prose.clone(), |(users, _)| users))
}

fn annotate(annotation: &mut Annotation, turn: &Turn) {
    let score = turn.white_score.to_string();
    let goes_on = turn.position.after(turn.judgement.played.mv).outcome().is_none();
    // The board keeps its own review in this command.
    annotation.set_command("review", None);
    annotation.set_command("eval", goes_on.then(|| score.trim_start_matches('+')));
    let (Some(verdict), Some(why)) = (turn.judgement.verdict, &turn.why) else { return };
    let is_marked = annotation.glyphs.contains(&verdict.glyph());
    let opening = if is_marked { AGREEMENT } else { "" };
    let mut words =
        vec![format!("{SIGNATURE} {opening}{} at depth {}.", verdict.name(), why.depth)];
    words.extend(why.reasons());
    words.push(why.best.name() + CLOSING);
    let comment = annotation.comment.take().into_iter().chain(words);
    annotation.comment = Some(comment.collect::<Vec<_>>().join(" "));
    if !is_marked {
        annotation.glyphs.push(verdict.glyph());
    }
    annotation.variations.insert(0, Variation::of(why.best.line.moves()));
}

/// An earlier verdict goes with its glyph, and with its variation unless the user has added to it.
fn remove_verdict(annotation: &mut Annotation, position: &Position) {
    let comment = annotation.comment.clone().unwrap_or_default();
    let Some((users, ours)) = split(&comment) else { return };
    annotation.comment = Some(users).filter(|users| !users.is_empty());
    let named = Verdict::ALL.into_iter().find(|verdict| ours.trim().starts_with(verdict.name()));
    annotation.glyphs.retain(|&glyph| Some(glyph) != named.map(Verdict::glyph));
    let is_ours = |line: &Variation| {
        let is_bare = line.preface.is_none()
            && line.unplayed.is_none()
            && line.annotations.iter().all(|notes| *notes == Annotation::default());
        is_bare && line.moves.first().is_some_and(|&best| ours.ends_with(&san(position, best)))
    };
    if annotation.variations.first().is_some_and(is_ours) {
        annotation.variations.remove(0);
    }
}

/// The user's part of a comment, and ours without its signature and closing.
fn split(comment: &str) -> Option<(String, &str)> {
    let (before, rest) = comment.rsplit_once(SIGNATURE)?;
    let (ours, after) = rest.split_once(CLOSING)?;
    Some((format!("{}{after}", before.trim_end()).trim().to_owned(), ours))
}
