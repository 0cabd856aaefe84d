//! Settles which variant a game is, and plays it. This is the only place that guesses one.

use shakmaty::{CastlingMode, Position as _};

use super::error::{Fault, Located};
use super::transcript::Transcript;
use crate::notation::score::{self, Ply};
use crate::notation::{FenError, MoveError, drop_parts, fen, parse_fen, parse_move};
use crate::{Game, Position, RuleSet, Setup, Variant};

/// A game that breaks off sooner is more likely another variant's, or no game at all.
const FEWEST_PLIES_KEPT: usize = 2;

/// How far a game got under some rules.
pub(super) struct Failure {
    variant: Variant,
    /// `None` if even the start was refused.
    plies: Option<usize>,
    pub fault: Located,
    /// As much of the game as is sure, if that is worth having.
    pub partial: Option<Box<Game>>,
}

impl From<Located> for Failure {
    fn from(fault: Located) -> Self {
        Self { variant: Variant::default(), plies: None, fault, partial: None }
    }
}

/// Plays the game as its `Variant` tag says, or else as the fallback, or else as its moves show.
pub(super) fn play(transcript: &Transcript, fallback: Option<RuleSet>) -> Result<Game, Failure> {
    let plies = transcript.main_line();
    let (variant, mode) = match (transcript.named_rules(fallback)?, fallback) {
        (Some((variant, mode)), _) => (variant, Some(mode)),
        (None, Some(variant)) => (variant, None),
        (None, None) => return infer(transcript, &plies),
    };
    replay(transcript, &plies, variant, mode)
}

fn replay(
    transcript: &Transcript,
    plies: &[Ply],
    rules: RuleSet,
    mode: Option<CastlingMode>,
) -> Result<Game, Failure> {
    let variant = rules.base();
    let start = match transcript.tag("FEN") {
        Some(tag) => start(rules, &tag.value, mode)
            .map_err(|error| Failure { variant, ..(tag.line, Fault::Fen(error)).into() })?,
        None => Position::start(rules),
    };
    let mut game = Game::from_position(rules, start);
    let Err((index, error)) = score::play(&mut game, plies, parse_move) else {
        return Ok(game);
    };
    // A wrong number shows that the slip lies somewhere after the last right one.
    if matches!(error.cause(), MoveError::Misnumbered(_)) {
        game.truncate(plies[..index].iter().rposition(|ply| ply.number.is_some()).unwrap_or(0));
    }
    let partial = (game.moves().len() >= FEWEST_PLIES_KEPT).then(|| game.into());
    let fault = (plies[index].line, Fault::Move(error));
    Err(Failure { variant, plies: Some(index), fault, partial })
}

/// Where no tag names the rules, a game of chess is Chess960 if only that backs all its `KQkq`.
fn start(rules: RuleSet, text: &str, mode: Option<CastlingMode>) -> Result<Position, FenError> {
    let usual = parse_fen(rules, text, mode.unwrap_or(CastlingMode::Standard))?;
    let claimed =
        text.split_whitespace().nth(2).filter(|&rights| rights != "-").map_or(0, str::len);
    let has_all = |position: &Position| {
        position.chess().is_some_and(|chess| chess.castles().castling_rights().count() == claimed)
    };
    if mode.is_some() || rules.has_drops() || has_all(&usual) {
        return Ok(usual);
    }
    Ok(parse_fen(rules, text, CastlingMode::Chess960).ok().filter(has_all).unwrap_or(usual))
}

/// Answers only if one variant fits. In PGN proper, though, no `Variant` tag means chess.
fn infer(transcript: &Transcript, plies: &[Ply]) -> Result<Game, Failure> {
    let (mut games, mut failures) = (Vec::new(), Vec::new());
    for &variant in Variant::ALL {
        match replay(transcript, plies, variant.into(), None) {
            Ok(game) if variant == Variant::Chess && !transcript.tags.is_empty() => {
                return Ok(game);
            }
            Ok(game) => games.push(game),
            Err(failure) => failures.push(failure),
        }
    }
    let mut fitting: Vec<Variant> = games.iter().map(Game::variant).collect();
    if fitting.contains(&Variant::Equinox) {
        fitting.retain(|&variant| variant != Variant::EquinoxG1);
    } else if fitting == [Variant::RandomOpening] && keeps_to_equinox_zones(&games[0]) {
        // An Equinox game with one drop over a quota is usually legal Random Opening.
        fitting.push(Variant::Equinox);
    }
    match fitting.len() {
        0 => Err(blame(transcript, plies, failures)),
        1 => {
            warn_of_mistyped_chess(transcript, plies, &games[0], &failures);
            Ok(games.swap_remove(0))
        }
        _ => Err((transcript.first_line, Fault::MissingVariant(fitting)).into()),
    }
}

/// The first moves of chess are often legal drops too, and stay so with a slip of the pen.
fn warn_of_mistyped_chess(
    transcript: &Transcript,
    plies: &[Ply],
    game: &Game,
    failures: &[Failure],
) {
    const CONVINCING_PLIES: usize = 4;
    let may_be_chess =
        game.position().is_drop_phase() && plies.iter().all(|ply| !ply.word.contains('@'));
    let is_near_miss =
        |it: &&Failure| it.variant == Variant::Chess && it.plies >= Some(CONVINCING_PLIES);
    if let Some(Failure { fault: (line, fault), .. }) =
        failures.iter().find(is_near_miss).filter(|_| may_be_chess && !transcript.tags.is_empty())
    {
        let variant = game.variant();
        log::warn!(
            "line {line}: a game with no Variant tag is read as {variant}. As chess: {fault}"
        );
    }
}

fn keeps_to_equinox_zones(game: &Game) -> bool {
    let mut finished = game.clone();
    finished.truncate(game.start().setup().map_or(0, Setup::drops_left));
    let keeps_to = |equinox: Setup| {
        finished.position().board().iter().all(|(square, man)| equinox.zone(man).contains(square))
    };
    !game.moves().is_empty() && Setup::start(Variant::Equinox).is_some_and(keeps_to)
}

/// How the game fails in each variant that it could have been meant as.
fn blame(transcript: &Transcript, plies: &[Ply], mut failures: Vec<Failure>) -> Failure {
    let reach = |variant| failures.iter().find(|it| it.variant == variant).and_then(|it| it.plies);
    let furthest = failures.iter().filter_map(|failure| failure.plies).max();
    let has_hands = transcript.tag("FEN").is_some_and(|tag| fen::has_hands(&tag.value));
    let is_chess = reach(Variant::Chess) == furthest && !has_hands;
    let drops = Setup::start(Variant::RandomOpening).map_or(0, |setup| setup.drops_left());
    let moves_early = plies.iter().take(drops).any(|ply| drop_parts(ply.word).is_none());
    let may_be_chess = moves_early && plies.iter().all(|ply| !ply.word.contains('@'));
    let g1_differs = reach(Variant::EquinoxG1) > reach(Variant::Equinox);
    failures.retain(|&Failure { variant, plies, .. }| match variant {
        Variant::Chess => is_chess || may_be_chess && plies > Some(0),
        Variant::EquinoxG1 if !g1_differs => false,
        _ if is_chess && !transcript.tags.is_empty() => false,
        _ if is_chess || furthest.is_none() => plies == furthest,
        _ => plies.map(|plies| 2 * plies) >= furthest,
    });

    // The first is the one that got furthest, or the one with the loosest rules for a FEN.
    failures.sort_by_key(|failure| std::cmp::Reverse(failure.plies));
    let partial = failures[0].partial.take();
    let Failure { variant, plies, fault: (line, ref first), .. } = failures[0];
    let is_rival = |other: &Failure| other.plies == plies || other.variant == Variant::Chess;
    let partial = partial.filter(|game| {
        let may_be_equinox = variant == Variant::RandomOpening && keeps_to_equinox_zones(game);
        !may_be_equinox && !failures[1..].iter().any(is_rival)
    });
    let fails_alike =
        |other: &Failure| other.plies == plies && other.fault.1.code() == first.code();
    if failures.iter().all(fails_alike) {
        return Failure { partial, ..failures.swap_remove(0) };
    }
    let faults = failures.into_iter().map(|failure| (failure.variant, failure.fault.1));
    Failure { partial, ..(line, Fault::NoVariantFits(faults.collect())).into() }
}
