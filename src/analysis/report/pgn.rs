//! A review as notes in the game's own PGN.

use crate::analysis::Review;
use crate::analysis::continuation::drop_name;
use crate::analysis::review::JudgedDrop;
use crate::notation::pgn::{Annotation, Record, Variation};

const ANNOTATOR: &str = "Tabiya";
/// What our words in a comment open and close with, so that a second review can replace them.
const SIGNATURE: &str = "Tabiya:";
const CLOSING: &str = " was best.";

/// The record with its own comments and variations kept, and any earlier scores replaced.
pub(super) fn annotated(record: &Record, review: &Review) -> Record {
    let mut record = record.clone();
    if record.tag("Annotator").is_none() {
        record.set_tag("Annotator", ANNOTATOR);
    }
    for (tag, tally) in [("WhiteAccuracy", review.white), ("BlackAccuracy", review.black)] {
        if let Some(percent) = tally.accuracy {
            record.set_tag(tag, format!("{percent:.1}"));
        }
    }
    record.annotations.resize_with(record.game.moves().len(), Annotation::default);
    for (annotation, drop) in record.annotations.iter_mut().zip(&review.drops) {
        annotate(annotation, drop);
    }
    record
}

fn annotate(annotation: &mut Annotation, drop: &JudgedDrop) {
    let earlier = annotation.comment.take().unwrap_or_default();
    let users = without_verdict(&earlier, annotation);
    let score = drop.white_score.to_string();
    let mut comment = format!("[%eval {}] {}", score.trim_start_matches('+'), without_eval(&users));
    if let Some(verdict) = drop.verdict {
        let (name, best) = (verdict.name(), drop_name(drop.best.drop));
        comment = format!("{comment} {SIGNATURE} {name}. {best}{CLOSING}");
        annotation.glyphs.insert(0, verdict.glyph());
        annotation.variations.insert(0, Variation::of(drop.best.line.moves()));
    }
    annotation.comment = Some(comment);
}

/// The comment without an earlier verdict, whose glyph and variation go with it.
fn without_verdict(comment: &str, annotation: &mut Annotation) -> String {
    let Some((before, rest)) = comment.rsplit_once(SIGNATURE) else { return comment.to_owned() };
    let Some((verdict, after)) = rest.split_once(CLOSING) else { return comment.to_owned() };
    let best = verdict.rsplit(' ').next().unwrap_or_default();
    let is_ours = |line: &Variation| line.moves.first().is_some_and(|&it| drop_name(it) == best);
    if annotation.variations.first().is_some_and(is_ours) {
        annotation.variations.remove(0);
    }
    annotation.glyphs.drain(..annotation.glyphs.len().min(1));
    format!("{before}{after}")
}

fn without_eval(comment: &str) -> String {
    let around = |(before, rest): (&str, &str)| Some(before.to_owned() + rest.split_once(']')?.1);
    comment.split_once("[%eval ").and_then(around).unwrap_or_else(|| comment.to_owned())
}
