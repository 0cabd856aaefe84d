//! What an army is about, in words that can be checked on its board.

use shakmaty::{Bitboard, Board, Color, File, Move, Rank, Role, Square, attacks};
use tabiya_rules::FixedSetup;
use tabiya_rules::notation::names::{self, listed};

use crate::drop_name;
use crate::words::capitalised;

/// So many of the first drops, and of the last, are named.
const NAMED: usize = 3;

/// The board has the army alone, as White's.
pub(super) fn of(army: &FixedSetup, board: &Board) -> String {
    let parts = [
        order(army),
        Some(space(board)),
        shelter(board),
        invaders(board),
        batteries(board),
        aim(board),
    ];
    parts.into_iter().flatten().map(|it| capitalised(&it) + ".").collect::<Vec<_>>().join(" ")
}

fn squares(squares: Bitboard) -> String {
    let mut squares: Vec<_> = squares.into_iter().collect();
    squares.sort_by_key(|square| square.file());
    listed(&squares, "and")
}

fn man(board: &Board, square: Square) -> String {
    format!("the {} on {square}", board.role_at(square).map_or("man", names::role))
}

fn order(army: &FixedSetup) -> Option<String> {
    let name = |&(role, to): &(Role, Square)| drop_name(Move::Put { role, to });
    let (first, rest) = army.drops.split_first_chunk::<NAMED>()?;
    let [first, last] =
        [first, rest.last_chunk()?].map(|it| listed(&it.each_ref().map(name), "and"));
    Some(format!("it opens with {first}, and holds back {last}"))
}

fn space(board: &Board) -> String {
    let front = board.pawns() & !(Bitboard::from(Rank::Second) | Rank::Third);
    let files = |files: &[File]| front.into_iter().all(|pawn| files.contains(&pawn.file()));
    let place = match () {
        () if front.is_empty() => return "no pawn goes beyond the third rank".to_owned(),
        () if files(&File::ALL[3..5]) => "in the centre",
        () if files(&File::ALL[..4]) => "on the queenside",
        () if files(&File::ALL[4..]) => "on the kingside",
        () => "on both sides",
    };
    let (pawns, take) = if front.more_than_one() { ("pawns", "take") } else { ("pawn", "takes") };
    format!("the {pawns} on {} {take} space {place}", squares(front))
}

fn shelter(board: &Board) -> Option<String> {
    let king = board.king_of(Color::White)?;
    let before = attacks::king_attacks(king) & Bitboard::from(king.rank().offset(1)?);
    Some(match before & board.occupied() {
        cover if cover.is_empty() => format!("the king stands in the open on {king}"),
        cover => format!("the king on {king} has cover on {}", squares(cover)),
    })
}

fn invaders(board: &Board) -> Option<String> {
    let men = (board.occupied() & Bitboard::NORTH & !board.kings()).into_iter();
    let men: Vec<_> = men.map(|square| man(board, square)).collect();
    (!men.is_empty()).then(|| format!("it invades with {}", listed(&men, "and")))
}

/// Rooks and the queen, where they stand behind the most advanced pawns or on a free file.
fn batteries(board: &Board) -> Option<String> {
    let is_useful = |square: &Square| {
        (board.pawns() & square.file()).into_iter().all(|pawn| pawn.rank() >= Rank::Fourth)
    };
    let heavy = (board.rooks_and_queens() & Bitboard::SOUTH).into_iter().filter(is_useful);
    let men: Vec<_> = heavy.map(|square| man(board, square)).collect();
    let press = if men.len() == 1 { "has its file" } else { "have their files" };
    (!men.is_empty()).then(|| format!("{} {press} to work on", listed(&men, "and")))
}

/// Where each bishop at home sees farthest into the opponent's half.
fn aim(board: &Board) -> Option<String> {
    let look = |bishop| {
        let target = (board.attacks_from(bishop) & Bitboard::NORTH & !board.occupied()).last()?;
        Some(format!("{} looks towards {target}", man(board, bishop)))
    };
    let looks: Vec<_> = (board.bishops() & Bitboard::SOUTH).into_iter().filter_map(look).collect();
    (!looks.is_empty()).then(|| listed(&looks, "and"))
}

#[test]
fn a_plan_says_what_the_board_shows() {
    let text = "Kg1 Bg2 f2 h2 g3 Rf1 Qd1 Nc3 e2 d4 Bb2 a2 b3 Nh3 c4 Rc1";
    let army = FixedSetup::parse("", text).unwrap();
    let board = army.drops.iter().map(|&(role, to)| (to, role.of(Color::White))).collect();
    assert_eq!(
        of(&army, &board),
        "It opens with K@g1, B@g2 and P@f2, and holds back N@h3, P@c4 and R@c1. The pawns on c4 and \
         d4 take space on the queenside. The king on g1 has cover on f2, g2 and h2. The rook on c1 \
         and the queen on d1 have their files to work on. The bishop on g2 looks towards a8."
    );
}
