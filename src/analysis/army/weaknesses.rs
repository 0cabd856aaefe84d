//! An army's weakest points: the drops that cost it most when the engine places against it.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::Serialize;
use shakmaty::{Bitboard, Color, Move, Role, Square};
use tabiya_rules::FixedSetup;
use tabiya_rules::{Game, Position, RuleSet, attacked_by};

use super::{Meeting, from_whites_side, pairings};
use crate::evaluation::tenths;
use crate::{Analyst, AnalystPool, Turn, json};

const MOST_POINTS: usize = 5;

#[derive(Debug, Serialize)]
pub struct Weaknesses {
    #[serde(serialize_with = "json::text")]
    pub variant: RuleSet,
    pub army: String,
    /// The army alone on the board, as White's.
    #[serde(skip)]
    pub board: shakmaty::Board,
    /// Its men that no other defends.
    #[serde(serialize_with = "json::squares")]
    pub undefended: Bitboard,
    /// The setups that the engine made against it.
    pub games: Vec<Meeting>,
    /// The costliest first. Each was marked as an error at least once.
    pub points: Vec<WeakPoint>,
}

#[derive(Debug, Serialize)]
pub struct WeakPoint {
    /// As White's.
    #[serde(flatten, serialize_with = "json::drop_or_move")]
    pub drop: Move,
    /// The games in which it was marked as an error.
    pub marked: usize,
    /// Points of winning chances a game.
    pub lost: f64,
    pub worst: Turn,
}

impl AnalystPool {
    /// Places against the army so many times with each colour, and tells the share that is done.
    pub fn weaknesses(
        &mut self,
        variant: RuleSet,
        army: &FixedSetup,
        pairs: usize,
        rng: &mut Rng,
        mut on_progress: impl FnMut(f64),
    ) -> Option<Weaknesses> {
        let spar = |analyst: &mut Analyst, &(side, seed): &(Color, u64)| {
            let game = analyst.spar(variant, side, army, &mut Rng::with_seed(seed))?;
            Some((analyst.meeting(&game, side)?, game))
        };
        let (games, setups): (Vec<Meeting>, Vec<Game>) =
            self.answer(&pairings(pairs, rng), spar, |_| {}).into_iter().unzip();
        let mut by_drop: BTreeMap<(Role, Square), Vec<Turn>> = BTreeMap::new();
        for (done, (meeting, setup)) in games.iter().zip(&setups).enumerate() {
            let tell = |turn: &Turn| {
                let share = turn.ply as f64 / setup.moves().len() as f64;
                on_progress((done as f64 + share) / games.len() as f64);
            };
            for turn in self.turns_of(meeting.side, setup, tell) {
                let drop = turn.judgement.played.mv;
                let man = (drop.role(), from_whites_side(turn.side, drop.to()));
                by_drop.entry(man).or_default().push(turn);
            }
        }
        let point =
            |((role, to), turns)| WeakPoint::new(Move::Put { role, to }, turns, games.len());
        let mut points: Vec<_> = by_drop.into_iter().filter_map(point).collect();
        points.sort_by(|one, other| other.lost.total_cmp(&one.lost));
        points.truncate(MOST_POINTS);

        // Some variants start with men on the board.
        let start = Position::start(variant);
        let given = start.board().iter().filter(|(_, man)| man.color.is_white());
        let dropped = army.drops.iter().map(|&(role, to)| (to, role.of(Color::White)));
        let board: shakmaty::Board = given.chain(dropped).collect();
        let undefended = board.occupied() & !board.kings() & !attacked_by(&board, Color::White);
        let army = army.name.clone();
        (games.len() == 2 * pairs).then_some(Weaknesses {
            variant,
            army,
            board,
            undefended,
            games,
            points,
        })
    }
}

impl WeakPoint {
    fn new(drop: Move, mut turns: Vec<Turn>, games: usize) -> Option<Self> {
        let cost = |turn: &Turn| turn.judgement.played.cost.chances;
        let lost = tenths(turns.iter().map(cost).sum::<f64>() / games as f64);
        turns.retain(|turn| turn.judgement.verdict.is_some());
        let marked = turns.len();
        let worst = turns.into_iter().max_by(|one, other| cost(one).total_cmp(&cost(other)))?;
        Some(Self { drop, marked, lost, worst })
    }
}
