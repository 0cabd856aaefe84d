//! Syzygy tables: no move may throw away what they prove.

use std::fs;
use std::path::Path;

use shakmaty_syzygy::{Tablebase, Wdl};
use tabiya::engine::{Control, Engine, Limits, Options};
use tabiya::notation;
use tabiya::rules::{Game, Position, Variant};
use tabiya::shakmaty::{CastlingMode, Chess, Color, Piece, Position as _, Setup, Square};

use crate::client::Client;
use crate::folder::Folder;

/// The tests that need tables are ignored, and fail if run without them.
pub fn syzygy_folder() -> String {
    std::env::var("TABIYA_SYZYGY_PATH").expect("TABIYA_SYZYGY_PATH names a folder of tables")
}

fn copy_of_tables(endings: &[&str]) -> Folder {
    let folder = Folder::new();
    for path in fs::read_dir(syzygy_folder()).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if endings.iter().any(|ending| name.ends_with(ending)) {
            fs::write(folder.path(name), fs::read(&path).unwrap()).unwrap();
        }
    }
    folder
}

fn client_with(folder: &Path, lines: usize) -> Client {
    let mut client = Client::start();
    client.set("SyzygyPath", folder.to_str().unwrap());
    client.set("MultiPV", &lines.to_string());
    client
}

#[test]
#[ignore = "needs TABIYA_SYZYGY_PATH"]
fn the_only_winning_moves_are_played_with_any_number_of_lines() {
    let repeated = "8/8/8/8/6K1/8/5R2/3k4 b - - 1 1 moves d1e1 f2f4 e1d1 f4f2 d1e1 f2f4 e1d1";
    let (whole, results_alone) = (copy_of_tables(&[".rtbw", ".rtbz"]), copy_of_tables(&[".rtbw"]));
    for lines in [1, 2, 4] {
        let best = |folder: &Folder, fen: &str| {
            let mut client = client_with(&folder.path(""), lines);
            client.search(&format!("position fen {fen}\ngo depth 4")).best_move().to_owned()
        };
        for folder in [&whole, &results_alone] {
            assert_eq!(best(folder, "8/3k4/8/8/3K2P1/8/8/8 w - - 0 1"), "d4d5");
            assert_ne!(best(folder, repeated), "f4f2");
        }
        let just_in_time = best(&whole, "4N3/8/7B/8/6K1/k7/8/8 w - - 58 60");
        assert!(["e8c7", "h6e3", "h6d2"].contains(&just_in_time.as_str()), "{just_in_time}");
    }
}

/// With the fifty-move count anywhere from zero to the last value that still wins.
fn random_win(tables: &Tablebase<Chess>, rng: &mut fastrand::Rng, is_late: bool) -> Chess {
    loop {
        let (mut setup, winner) = (Setup::empty(), Color::from_white(rng.bool()));
        let army = rng.choice(["KP", "KP", "KR", "KQ", "KBN"]).unwrap();
        let men = army.chars().map(|letter| Piece::from_char(letter).unwrap().role.of(winner));
        for man in men.chain([(!winner).king()]) {
            setup.board.set_piece_at(Square::new(rng.u32(..64)), man);
        }
        setup.turn = winner;
        let Ok(chess) = setup.clone().position::<Chess>(CastlingMode::Standard) else { continue };
        let distance = tables.probe_dtz(&chess).unwrap().ignore_rounding().0;
        if distance > 0 {
            let spare = 99 - distance as u32;
            setup.halfmoves = if is_late { spare.saturating_sub(rng.u32(..4)) } else { 0 };
            return setup.position(CastlingMode::Standard).unwrap();
        }
    }
}

#[test]
#[ignore = "needs TABIYA_SYZYGY_PATH"]
fn no_move_turns_a_win_into_a_draw() {
    let mut tables = Tablebase::new();
    tables.add_directory(syzygy_folder()).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for (endings, multi_pv) in
        [&[".rtbw", ".rtbz"][..], &[".rtbw"]].map(|it| [(it, 1), (it, 4)]).concat()
    {
        let (folder, mut options) = (copy_of_tables(endings), Options::default());
        (options.syzygy_folders, options.multi_pv) = (vec![folder.path("")], multi_pv);
        let mut engine = Engine::with_options(options).unwrap();
        for index in 0..1000 {
            // Only the distance tables can know whether a win comes in time.
            let mut chess = random_win(&tables, &mut rng, endings.len() == 2 && index % 2 == 0);
            let game = Game::from_position(Variant::Chess, Position::Play(chess.clone()));
            let report = engine.search(&game, &Limits::depth(3), &Control::new(), |_| {});
            chess.play_unchecked(report.best_move().unwrap());
            let result = tables.probe_wdl(&chess).unwrap().unambiguous();
            assert_eq!(result, Some(Wdl::Loss), "{}", notation::fen(game.position()));
        }
    }
}

#[test]
#[ignore = "needs TABIYA_SYZYGY_PATH"]
fn a_damaged_table_is_named_and_the_others_still_work() {
    let folder = copy_of_tables(&[".rtbw", ".rtbz"]);
    let whole = fs::read(folder.path("KBNvK.rtbw")).unwrap();
    fs::write(folder.path("KBNvK.rtbw"), &whole[..1000]).unwrap();
    fs::write(folder.path("KBNvK.rtbz"), [0; 80]).unwrap();
    let mut client = Client::start();
    let warnings =
        client.ask(&format!("setoption name SyzygyPath value {}", folder.path("").display()));
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    for table in ["KBNvK.rtbw", "KBNvK.rtbz"] {
        assert!(warnings.iter().any(|line| line.contains(table) && line.contains("left out")));
    }
    let search = client.search("position fen 8/3k4/8/8/3K2P1/8/8/8 w - - 0 1\ngo depth 1");
    assert_eq!(search.best_move(), "d4d5");
    assert!(search.last_info().contains(" tbhits "));
}

#[test]
#[ignore = "needs TABIYA_SYZYGY_PATH"]
fn the_tables_cost_no_shorter_mate() {
    for endings in [&[".rtbw", ".rtbz"][..], &[".rtbw"]] {
        let folder = copy_of_tables(endings);
        for (fen, score) in [
            // Promoting at once is the tables' fastest progress, and takes a move longer.
            ("7k/2P5/4K3/8/8/8/8/8 w", "mate 4"),
            // The shortest mate starts with a capture that enters the tables.
            ("1k6/5r2/3K4/7Q/8/8/8/8 w", "mate 3"),
        ] {
            let search = format!("position fen {fen}\ngo depth 14");
            assert_eq!(Client::start().search(&search).score(), score);
            for lines in [1, 3] {
                let found = client_with(&folder.path(""), lines).search(&search);
                let best = found.scored_lines().rfind(|line| line.contains(" multipv 1 ")).unwrap();
                assert!(best.contains(&format!(" score {score} ")), "{endings:?} {found:?}");
            }
        }
    }
}
