//! `go mate`: a full-width proof, which no pruning can hide a mate from.
//!
//! It takes turns with the ordinary search, which finds most long mates far sooner.

use shakmaty::{Move, Role, attacks};
use tabiya_rules::Game;

use super::node::Node;
use super::shared::Shared;
use super::worker::{Aborted, POLL_INTERVAL};
use crate::eval::value::MAX_PLY;

const LONGEST: u32 = MAX_PLY as u32 / 2 - 1;
/// A mate in three fits this many times over, so it is proved in the first turn.
const FIRST_TURN_NODES: u64 = 4_000_000;
const CACHE_SLOTS: usize = 1 << 18;

pub enum Proof {
    /// A shortest mate. The line has the longest defence, and is whole unless the search was stopped.
    Mate {
        plies: usize,
        line: Vec<Move>,
    },
    NoMate,
    Unfinished,
}

/// What is known of a position with the attacker to move.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
struct Known {
    key: u64,
    /// There is no mate in this many moves.
    safe_for: u8,
    /// There is one in this many, unless it is 0.
    mate_in: u8,
}

pub struct MateProver<'a> {
    shared: &'a Shared<'a>,
    root_moves: Vec<Move>,
    asked: u32,
    /// Positions that the game has seen twice are draws.
    repeated: Vec<u64>,
    cache: Box<[Known]>,
    /// By moves left: the last attack that worked, and the last defence.
    killers: [[Option<Move>; 2]; LONGEST as usize + 1],
    nodes: u64,
    node_limit: u64,
}

impl<'a> MateProver<'a> {
    pub fn new(shared: &'a Shared<'a>, game: &Game, root_moves: Vec<Move>, asked: u32) -> Self {
        Self {
            shared,
            root_moves,
            asked: asked.min(LONGEST),
            repeated: game.keys_seen_twice(),
            cache: bytemuck::zeroed_slice_box(CACHE_SLOTS),
            killers: [[None; 2]; _],
            nodes: 0,
            node_limit: 0,
        }
    }

    /// Goes on until it has used about half of all the nodes.
    pub fn take_turn(&mut self, root: &Node, is_last: bool) -> Proof {
        let head_start = if self.asked <= 3 { FIRST_TURN_NODES } else { 0 };
        let share = self.shared.nodes.get().saturating_sub(self.nodes).max(head_start);
        self.node_limit = if is_last { u64::MAX } else { share };
        self.prove(root).unwrap_or(Proof::Unfinished)
    }

    fn prove(&mut self, root: &Node) -> Result<Proof, Aborted> {
        let root_moves = self.root_moves.clone();
        let Some((moves, key_move)) = self.shortest_mate(root, &root_moves, self.asked)? else {
            return Ok(Proof::NoMate);
        };
        self.node_limit = u64::MAX;
        let mut line = vec![key_move];
        // A stop may cut the line short, but the mate stays proved.
        let _ = self.continue_line(&mut line, root.after(key_move), moves - 1);
        Ok(Proof::Mate { plies: 2 * moves as usize - 1, line })
    }

    fn continue_line(
        &mut self,
        line: &mut Vec<Move>,
        mut node: Node,
        mut left: u32,
    ) -> Result<(), Aborted> {
        while left > 0 {
            let mut longest = None;
            for defence in node.position.legal_moves() {
                let next = node.after(defence);
                let mate = self.shortest_mate(&next, &next.position.legal_moves(), left)?;
                if let Some((moves, attack)) =
                    mate.filter(|&(moves, _)| longest.is_none_or(|(most, _)| moves > most))
                {
                    longest = Some((moves, [defence, attack]));
                }
            }
            let Some((moves, [defence, attack])) = longest else { break };
            line.extend([defence, attack]);
            (node, left) = (node.after(defence).after(attack), moves - 1);
        }
        Ok(())
    }

    fn shortest_mate(
        &mut self,
        node: &Node,
        among: &[Move],
        most: u32,
    ) -> Result<Option<(u32, Move)>, Aborted> {
        for moves in 1..=most {
            for &mv in among {
                if self.is_lost(&node.after(mv), moves - 1)? {
                    return Ok(Some((moves, mv)));
                }
            }
        }
        Ok(None)
    }

    /// Whether the defender, to move, is mated now or within `left` more moves.
    fn is_lost(&mut self, node: &Node, left: u32) -> Result<bool, Aborted> {
        self.count_node()?;
        let can_be_mate = node.is_check || node.is_drop_phase();
        if left == 0 && !can_be_mate {
            return Ok(false);
        }
        let mut defences = node.position.legal_moves();
        if defences.is_empty() || left == 0 || self.is_drawn(node) {
            return Ok(defences.is_empty() && can_be_mate);
        }
        let killer = self.killers[left as usize][1];
        defences.sort_by_key(|&mv| (Some(mv) != killer, !mv.is_capture(), mv.role() != Role::King));
        for defence in defences {
            if !self.is_won(&node.after(defence), left)? {
                self.killers[left as usize][1] = Some(defence);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the attacker, to move, mates within `left` moves.
    fn is_won(&mut self, node: &Node, left: u32) -> Result<bool, Aborted> {
        self.count_node()?;
        if self.is_drawn(node) {
            return Ok(false);
        }
        // Near the fifty-move limit, the count is part of the position.
        let clock = node.position.halfmove_clock();
        let key = node.key ^ if clock + 2 * self.asked >= 100 { u64::from(clock + 1) } else { 0 };
        let slot = key as usize % CACHE_SLOTS;
        let mut known = Some(self.cache[slot])
            .filter(|it| it.key == key)
            .unwrap_or(Known { key, ..Known::default() });
        if left <= known.safe_for.into() || (1..=left).contains(&known.mate_in.into()) {
            return Ok(left > known.safe_for.into());
        }
        let (mut attacks, killer) = (node.position.legal_moves(), self.killers[left as usize][0]);
        attacks.sort_by_cached_key(|&mv| (Some(mv) != killer, !aims_at_king(node, mv)));
        let mut is_won = false;
        for attack in attacks {
            is_won = self.is_lost(&node.after(attack), left - 1)?;
            if is_won {
                self.killers[left as usize][0] = Some(attack);
                break;
            }
        }
        *if is_won { &mut known.mate_in } else { &mut known.safe_for } = left as u8;
        self.cache[slot] = known;
        Ok(is_won)
    }

    fn is_drawn(&self, node: &Node) -> bool {
        node.position.halfmove_clock() >= 100 || self.repeated.contains(&node.key)
    }

    fn count_node(&mut self) -> Result<(), Aborted> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL_INTERVAL) {
            self.shared.nodes.add(POLL_INTERVAL);
            if self.nodes >= self.node_limit || self.shared.must_stop() {
                return Err(Aborted);
            }
        }
        Ok(())
    }
}

/// Most checks, found cheaply. It only orders the moves.
fn aims_at_king(node: &Node, mv: Move) -> bool {
    let (board, us) = (node.position.board(), node.turn());
    let reach = attacks::attacks(mv.to(), mv.role().of(us), board.occupied());
    reach.intersects(board.by_piece((!us).king()))
}
