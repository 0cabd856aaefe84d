//! Settles which variant a game is, and plays it.

use shakmaty::CastlingMode;

use super::Fault;
use super::error::Located;
use super::replay::{Failure, replay};
use super::transcript::Transcript;
use crate::notation::names;
use crate::rules::{Game, Setup, Variant};

/// Plays the game as its `Variant` tag says, or else as the fallback, or else as its moves show.
pub(super) fn play(transcript: &Transcript, fallback: Option<Variant>) -> Result<Game, Located> {
    let named =
        named_rules(transcript)?.or(fallback.map(|variant| (variant, CastlingMode::Standard)));
    match named {
        Some((variant, mode)) => replay(transcript, variant, mode).map_err(|failure| failure.fault),
        None => infer(transcript),
    }
}

fn named_rules(transcript: &Transcript) -> Result<Option<(Variant, CastlingMode)>, Located> {
    let Some(tag) = transcript.tag("Variant") else { return Ok(None) };
    let letters = names::letters(&tag.value);
    if letters.is_empty()
        || ["fromposition", "unknown"].contains(&&*letters.replacen("chess", "", 1))
    {
        return Ok(None);
    }
    let rules = names::parse_rules(&tag.value);
    rules.map(Some).map_err(|unknown| (tag.line, Fault::UnknownVariant(unknown)))
}

/// Keeps the variants under which the game gets furthest, and answers only if they agree.
fn infer(transcript: &Transcript) -> Result<Game, Located> {
    let attempt = |&variant| (variant, replay(transcript, variant, CastlingMode::Standard));
    let reach = |attempt: &Result<Game, Failure>| {
        attempt.as_ref().map_or_else(|failure| failure.plies, |_| Some(usize::MAX))
    };
    let mut attempts: Vec<_> = Variant::ALL.iter().map(attempt).collect();
    let furthest = attempts.iter().map(|(_, attempt)| reach(attempt)).max().flatten();
    attempts.retain(|(_, attempt)| reach(attempt) == furthest);

    let mut candidates: Vec<Variant> = attempts.iter().map(|&(variant, _)| variant).collect();
    if candidates.contains(&Variant::Equinox) {
        candidates.retain(|&variant| variant != Variant::EquinoxG1);
    } else if candidates == [Variant::RandomOpening]
        && attempts[0].1.as_ref().is_ok_and(keeps_to_equinox_zones)
    {
        // An Equinox game with one drop over a quota is usually legal Random Opening.
        return Err((
            transcript.first_line,
            Fault::MissingVariant(vec![Variant::RandomOpening, Variant::Equinox]),
        ));
    }
    // In PGN proper, no `Variant` tag means chess.
    let is_chess =
        candidates[0] == Variant::Chess && !transcript.tags.is_empty() && furthest.is_some();
    let complaint = |attempt: &Result<Game, Failure>| {
        attempt.as_ref().err().map(|failure| failure.fault.1.code())
    };
    let (_, first) = attempts.swap_remove(0);
    let fail_alike =
        first.is_err() && attempts.iter().all(|(_, other)| complaint(other) == complaint(&first));
    if candidates.len() == 1 || is_chess || fail_alike {
        first.map_err(|failure| failure.fault)
    } else {
        Err((transcript.first_line, Fault::MissingVariant(candidates)))
    }
}

fn keeps_to_equinox_zones(game: &Game) -> bool {
    let mut finished = game.clone();
    finished.truncate(game.start().setup().map_or(0, Setup::drops_left));
    Setup::start(Variant::Equinox).is_some_and(|equinox| {
        finished.position().board().iter().all(|(square, man)| equinox.zone(man).contains(square))
    })
}
