//! Rules, positions and games: what is accepted can be played on, written, and read again.

use std::cell::RefCell;

use shakmaty::CastlingMode;
use tabiya_engine::{Control, Engine, Limits};
use tabiya_rules::notation::pgn::{Reader, Record};
use tabiya_rules::notation::{self, parse_fen, parse_move, rule_file};
use tabiya_rules::{Game, Variant};

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

pub(super) fn fen(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let mut accepted = None;
    for &variant in Variant::ALL {
        for mode in [CastlingMode::Standard, CastlingMode::Chess960] {
            let Ok(position) = parse_fen(variant, &text, mode) else { continue };
            let written = notation::fen(&position);
            let again = parse_fen(variant, &written, mode).expect("we wrote it");
            assert_eq!(notation::fen(&again), written);
            assert_eq!(again.legal_moves(), position.legal_moves());
            accepted = Some(Game::from_position(variant, position));
        }
    }
    let Some(game) = accepted else { return };
    let position = game.position();
    for mv in position.legal_moves() {
        for token in [notation::san(position, mv), notation::uci(mv, CastlingMode::Standard)] {
            assert_eq!(parse_move(position, &token), Ok(mv), "{token}");
        }
    }
    ENGINE.with_borrow_mut(|engine| search_briefly(engine, &game));
}

pub(super) fn rules(input: &[u8]) {
    let rules = match rule_file::parse(input) {
        Ok(rules) => rules,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    assert_eq!(rule_file::parse(rule_file::text(&rules)), Ok(rules));
    assert!(!rule_file::sentences(&rules).is_empty());
    let (mut game, mut rng) = (Game::new(rules), fastrand::Rng::with_seed(rules.fingerprint()));
    while game.moves().len() < 34
        && let Some(mv) = rng.choice(game.position().legal_moves())
    {
        if game.position().setup().is_some_and(|setup| setup.drops_left() == 3) {
            ENGINE.with_borrow_mut(|engine| search_briefly(engine, &game));
        }
        game.play(mv).expect("it was listed");
    }
    assert_eq!(only_game(&Record::new(game.clone()).to_string()).game, game);
}

/// There is a line if there is a move, and the line is legal.
pub(super) fn search_briefly(engine: &mut Engine, game: &Game) {
    let report = engine.search(game, &Limits::nodes(200), &Control::new(), |_| {});
    assert_eq!(report.lines.is_empty(), game.position().legal_moves().is_empty());
    let mut played = game.clone();
    for &mv in report.lines.iter().flat_map(|line| &line.moves) {
        played.play(mv).expect("a line is legal");
    }
}

pub(super) fn pgn(input: &[u8]) {
    for fallback in [None, Some(Variant::Equinox.into())] {
        for game in Reader::new(input, fallback) {
            match game {
                Ok(record) => assert_reads_back(&record),
                Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
            }
        }
    }
}

/// A score is played whole or not at all, and as a file's reader plays it.
pub(super) fn score(input: &[u8]) {
    let text = notation::text::decode(input);
    for variant in [Variant::RandomOpening, Variant::Chess] {
        let mut game = Game::new(variant);
        let played = notation::play_score(&mut game, &text);
        if let Err(error) = &played {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            assert_eq!(game, Game::new(variant));
        }
        let records: Vec<_> = Reader::new(text.as_bytes(), Some(game.rules())).take(2).collect();
        if let [Ok(record)] = &records[..]
            && record.game.rules() == variant
            && record.game.start() == game.start()
        {
            assert_eq!((played, &game), (Ok(()), &record.game));
            assert_reads_back(record);
        }
    }
}

fn assert_reads_back(record: &Record) {
    let again = only_game(&record.to_string());
    assert_eq!((again.game.rules(), again.result), (record.game.rules(), record.result));
    assert_eq!(again.game.moves(), record.game.moves());
    assert_eq!(notation::fen(again.game.start()), notation::fen(record.game.start()));
    let glyphs = |record: &Record| -> Vec<Vec<u8>> {
        record.annotations.iter().map(|annotation| annotation.glyphs.clone()).collect()
    };
    assert_eq!(glyphs(&again), glyphs(record));
    for (name, value) in &record.tags {
        assert_eq!(again.tag(name), Some(value.replace(char::is_control, " ").as_str()));
    }
}

/// Reads what Tabiya has written as one game.
pub(super) fn only_game(written: &str) -> Record {
    let mut games = Reader::new(written.as_bytes(), None);
    match (games.next(), games.next()) {
        (Some(Ok(record)), None) => record,
        found => panic!("{written:?} reads as {found:?}"),
    }
}
