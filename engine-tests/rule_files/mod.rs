//! Rule files: their rules, and their games in every command and protocol.

mod commands;
mod inventing;
mod learning;
mod protocols;
mod random;
mod reading;
mod unequal;

use tabiya::engine::{Control, Engine, Limits, Line};
use tabiya::notation::{self, rule_file};
use tabiya::rules::{Game, Position, RuleSet, Variant, perft};
use tabiya::shakmaty::{CastlingMode, File, Rank, Role, Square};

use crate::folder::Folder;

const SAMPLES: [(&str, &str); 3] = [
    ("outposts", include_str!("samples/outposts.toml")),
    ("skirmish", include_str!("samples/skirmish.toml")),
    ("vanguard", include_str!("samples/vanguard.toml")),
];
/// Five men a side on the first two ranks, and Black moves first.
pub const DUEL: &str = "name = 'duel'\nbase = 'equinox'\narmy = 'KRPPP'\n\
                    [zones]\npawn = [2]\nrook = [1]\n[play]\nfirst = 'black'\n";

/// With the samples and `duel.toml` in it.
fn folder() -> Folder {
    let folder = Folder::new();
    for (name, text) in SAMPLES.into_iter().chain([("duel", DUEL)]) {
        folder.write(&format!("{name}.toml"), text);
    }
    folder
}

fn game(rules: RuleSet, fen: &str) -> Game {
    let start = notation::parse_fen(rules, fen, CastlingMode::Standard).unwrap();
    Game::from_position(rules, start)
}

#[test]
fn a_built_in_game_printed_and_renamed_has_the_same_perft_and_refusals() {
    let folder = Folder::new();
    for &variant in Variant::ALL.iter().filter(|variant| variant.has_drops()) {
        let printed = folder.run(&format!("rules {variant}"));
        let renamed = printed.replace(&format!("name = \"{variant}\""), "name = \"copy\"");
        let copy = rule_file::parse(&renamed).unwrap();
        assert_eq!(copy.fingerprint(), RuleSet::from(variant).fingerprint());
        assert_eq!(perft(&Position::start(copy), 3), perft(&Position::start(variant), 3));

        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10 {
            let mut games = [Game::new(variant), Game::new(copy)];
            while games[0].position().is_drop_phase()
                && let Some(drop) = rng.choice(games[0].position().legal_moves())
            {
                let refusals = |game: &Game| {
                    Role::ALL.map(|role| Square::ALL.map(|to| game.position().check_drop(role, to)))
                };
                assert_eq!(refusals(&games[0]), refusals(&games[1]));
                for game in &mut games {
                    game.play(drop).unwrap();
                }
                assert_eq!(notation::fen(games[0].position()), notation::fen(games[1].position()));
            }
        }
    }
}

#[test]
fn an_unlearned_game_is_valued_by_its_own_rules_and_a_copy_as_the_original() {
    let mut engine = Engine::new();
    let mut chances = |keys: &str| {
        let game = Game::new(rule_file::parse(format!("name = 'x'\n{keys}")).unwrap());
        let report = engine.search(&game, &Limits::nodes(2000), &Control::new(), |_| {});
        report.lines[0].wdl.expected_score()
    };
    assert!(chances("base = 'randomopening'") > 0.65);
    assert!(chances("base = 'randomopening'\nplay.first = 'black'") < 0.25);
    assert!(chances("base = 'equinox'\nblack.army = 'KRRBBNNPPPPPPPP'") > 0.9);

    let copy = rule_file::parse("name = 'x'\nbase = 'equinox'").unwrap();
    let values = [copy, Variant::Equinox.into()].map(|rules| {
        let mut game = Game::new(rules);
        notation::play_score(&mut game, "Kg1 Qd8 Ra1").unwrap();
        engine.evaluate(game.position())
    });
    assert_eq!(values[0], values[1]);
}

#[test]
fn the_most_drops_that_a_file_can_allow_are_listed_and_ranked() {
    let text = "name = 'all'\nbase = 'randomopening'\nzones.pawn = [2, 3, 4, 5, 6, 7]";
    let game = Game::new(rule_file::parse(text).unwrap());
    let ranking = Engine::new().rank(&game, &Limits::depth(2), &Control::new(), |_| {});
    assert_eq!([game.position().legal_moves().len(), ranking.lines.len()], [368; 2]);
}

#[test]
fn the_search_knows_that_black_moves_again_after_the_last_drop() {
    // Black's rook mates at once on the first rank.
    let loose = DUEL.replace("rook = [1]", "rook = [1, 2, 3, 4]");
    let mating = game(rule_file::parse(&loose).unwrap(), "6k1/5ppp/8/8/7R/8/5PPP/6K1[r] b");
    let in_two = Limits { mate: Some(2), ..Limits::default() };
    for limits in [Limits::depth(4), in_two] {
        let report = Engine::new().search(&mating, &limits, &Control::new(), |_| {});
        let (line, mut played) = (&report.lines[0], mating.clone());
        line.moves.iter().for_each(|&mv| played.play(mv).unwrap());
        assert_eq!((line.score.mate_in(), line.moves.len()), (Some(2), 2));
        assert_eq!(played.outcome().unwrap().to_string(), "Black mates");
    }

    // White's rook must guard the first rank from a square where Black's cannot take it.
    let wary = game(mating.rules(), "r5k1/6pp/8/8/8/8/5PPP/6K1[Rp] w");
    let report = Engine::new().search(&wary, &Limits::depth(4), &Control::new(), |_| {});
    assert_ne!(report.best_move().unwrap().to().file(), File::A);
    assert!(report.lines[0].score.centipawns().unwrap().abs() < 300);
}

#[test]
fn without_look_ahead_the_engine_keeps_out_of_dead_ends_by_itself() {
    let text = "name = 'x'\nbase = 'equinox'\nzones.pawn = [2]\nplay.look-ahead = false";
    let game = Game::new(rule_file::parse(text).unwrap());
    let ranking = Engine::new().rank(&game, &Limits::depth(1), &Control::new(), |_| {});
    // A rook, bishop or knight on the second rank takes a pawn's only square.
    let (sound, doomed) = ranking.lines.split_at(ranking.lines.len() - 3 * 8);
    let blocks = |line: &Line| {
        line.moves[0].role() != Role::Pawn && line.moves[0].to().rank() == Rank::Second
    };
    assert!(doomed.iter().all(blocks) && !sound.iter().any(blocks));
}

#[test]
fn a_fen_is_held_to_the_files_army_and_bans() {
    let [duel, skirmish] = [DUEL, SAMPLES[1].1].map(|text| rule_file::parse(text).unwrap());
    for (rules, fen, cause) in [
        (duel, "8/8/8/8/8/8/8/8[KQRPPPkqrppp] w", "exactly 0 of the white queens"),
        (duel, "r5k1/6pp/8/8/8/8/5PPP/K6R[p] b", "king-attacked"),
        (skirmish, "8/8/8/r7/8/8/8/R7[KQBNPPPPPkqbnppppp] w", "attacks"),
    ] {
        let error = notation::parse_fen(rules, fen, CastlingMode::Standard).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    // Black may drop into an attack, and may start play in a check that no move could give.
    game(skirmish, "8/8/8/b7/8/8/8/R7[KQBNPPPPPkqrnppppp] w");
    game(Variant::Chess.into(), "k7/2N5/1N6/8/8/8/4nn2/K7 b - - 0 4");
}
