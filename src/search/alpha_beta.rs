//! The principal variation search, for drops and moves alike.

use std::sync::atomic::Ordering::Relaxed;

use arrayvec::ArrayVec;
use shakmaty::Move;

use super::history::Situation;
use super::moves::{PackedMove, is_noisy};
use super::node::Node;
use super::picker::{Picker, Scope};
use super::selectivity::{Extension, Pruned};
use super::table::Entry;
use super::worker::{CalledOff, Searched, Worker};
use super::{Bound, tunables as tuned};
use crate::eval::value::{DRAW, INFINITY, MAX_PLY, is_loss, is_proven, mate_in, mated_in};

/// Shallower subtrees are not worth keeping other workers out of.
const CROWD_DEPTH: i32 = 4;

/// The values between which the caller needs an exact answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    /// Asks only whether the value is above `alpha`.
    pub(super) fn above(alpha: i32) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The same question from the opponent's side.
    pub(super) fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What the caller expects of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expect {
    /// It is on the best line, and needs an exact value.
    Principal,
    /// Some move will reach beta.
    Cutoff,
    /// No move will raise alpha.
    AllFail,
}

impl Expect {
    /// What to expect of the first child.
    pub(super) fn child(self) -> Self {
        match self {
            Self::Principal => Self::Principal,
            Self::Cutoff => Self::AllFail,
            Self::AllFail => Self::Cutoff,
        }
    }
}

/// What a node is asked.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub window: Window,
    pub depth: i32,
    pub ply: usize,
    pub expect: Expect,
}

impl Query {
    pub(super) fn is_principal(self) -> bool {
        self.expect == Expect::Principal
    }
}

/// What is known of a node before its moves are searched.
pub(super) struct Visit<'n> {
    pub node: &'n Node,
    pub query: Query,
    pub entry: Option<Entry>,
    pub table_move: Option<Move>,
    /// The move to leave out, when asking whether it is the only good one.
    pub excluded: Option<Move>,
    /// What the network says.
    pub raw_value: i32,
    /// That, corrected. It means nothing in check.
    pub static_value: i32,
    /// Whether the mover stands better than on its last turn.
    pub is_improving: bool,
    pub was_principal: bool,
}

/// A move and its place in the order, from 0.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    pub order: usize,
    pub history: i32,
}

/// The state of the loop over a node's moves.
struct Progress {
    alpha: i32,
    best_value: i32,
    best_move: Option<Move>,
    has_moves: bool,
    /// Moves that were searched and were not the best.
    failures: ArrayVec<Move, 32>,
}

impl Worker<'_> {
    /// The value of a child for its parent, in the parent's window.
    #[inline]
    pub(super) fn search_child(
        &mut self,
        child: &Node,
        window: Window,
        depth: i32,
        ply: usize,
        expect: Expect,
    ) -> Searched {
        let query = Query { window: window.flipped(), depth, ply, expect };
        let value = if depth > 0 {
            self.search(child, query, None)
        } else {
            self.search_horizon(child, query)
        };
        Ok(-value?)
    }

    pub(super) fn search(
        &mut self,
        node: &Node,
        mut query: Query,
        excluded: Option<Move>,
    ) -> Searched {
        if let Some(value) = self.settle_by_rule(node, &mut query) {
            return Ok(value);
        }
        let entry = self.shared.table.probe(node.key, query.ply).filter(|_| excluded.is_none());
        if let Some(value) = entry.and_then(|entry| table_cutoff(node, query, &entry)) {
            return Ok(value);
        }
        if let Some(value) = self.probe_tablebases(node, query).filter(|_| excluded.is_none()) {
            return Ok(value);
        }
        let mut visit = self.appraise(node, query, entry, excluded);
        if let Some(value) = self.prune_node(&visit)? {
            return Ok(value);
        }
        visit.reduce_if_unexplored();
        self.search_moves(&visit)
    }

    /// Ends the line at a draw, at the deepest ply, or where no mate could beat one already found.
    #[inline]
    pub(super) fn settle_by_rule(&mut self, node: &Node, query: &mut Query) -> Option<i32> {
        if query.is_principal() {
            self.clear_line(query.ply);
            self.deepest_ply = self.deepest_ply.max(query.ply);
        }
        if self.is_draw(node) {
            return Some(DRAW);
        }
        if query.ply >= MAX_PLY - 1 {
            return Some(self.evaluate(node));
        }
        let Window { alpha, beta } = &mut query.window;
        (*alpha, *beta) = ((*alpha).max(mated_in(query.ply)), (*beta).min(mate_in(query.ply + 1)));
        (alpha >= beta).then_some(*alpha)
    }

    fn probe_tablebases(&mut self, node: &Node, query: Query) -> Option<i32> {
        let value = self.shared.tablebases?.value(node.position.chess()?, query.ply)?;
        self.shared.table_hits.fetch_add(1, Relaxed);
        Some(value)
    }

    fn appraise<'n>(
        &mut self,
        node: &'n Node,
        query: Query,
        entry: Option<Entry>,
        excluded: Option<Move>,
    ) -> Visit<'n> {
        let ply = query.ply;
        let was_principal = query.is_principal() || entry.is_some_and(|entry| entry.was_principal);
        let raw_value = self.raw_value(node, ply, entry, was_principal, excluded.is_none());
        let static_value = self.memory.correction.apply(node, raw_value);
        self.frames[ply].static_value = (!node.is_check).then_some(static_value);
        self.frames[ply + 1].killer = None;
        self.frames[ply + 2].cutoffs = 0;

        let earlier = |back: usize| self.frames[ply.checked_sub(back)?].static_value;
        let is_improving = !node.is_check
            && earlier(2).or_else(|| earlier(4)).is_none_or(|then| static_value > then);
        let table_move = entry.and_then(|entry| entry.best_move.unpack(&node.position));
        Visit {
            node,
            query,
            entry,
            table_move,
            excluded,
            raw_value,
            static_value,
            is_improving,
            was_principal,
        }
    }

    /// The network's value, from the hash table if it is there. A node in check has none.
    #[inline]
    pub(super) fn raw_value(
        &mut self,
        node: &Node,
        ply: usize,
        entry: Option<Entry>,
        was_principal: bool,
        may_store: bool,
    ) -> i32 {
        if node.is_check {
            return DRAW;
        }
        if let Some(entry) = entry {
            return entry.static_value;
        }
        let static_value = self.evaluate(node);
        if may_store {
            let best_move = PackedMove::NONE;
            let entry = Entry {
                best_move,
                value: DRAW,
                bound: None,
                static_value,
                depth: -1,
                was_principal,
            };
            self.shared.table.store(node.key, ply, entry);
        }
        static_value
    }

    fn search_moves(&mut self, visit: &Visit) -> Searched {
        let (node, Query { window, ply, depth, .. }) = (visit.node, visit.query);
        let situation = self.situation(node, ply, Self::threats(node));
        let mut picker = Picker::new(visit.table_move, Scope::All);
        let mut progress = Progress {
            alpha: window.alpha,
            best_value: -INFINITY,
            best_move: None,
            has_moves: false,
            failures: ArrayVec::new(),
        };
        let mut postponed = ArrayVec::<Candidate, 8>::new();
        let crowd = self.shared.crowd.as_ref().filter(|_| depth >= CROWD_DEPTH);

        let mut order = 0;
        while progress.alpha < window.beta
            && let Some(mv) = picker.next(self, node, &situation, ply)
        {
            if Some(mv) == visit.excluded {
                continue;
            }
            let candidate = Candidate { mv, order, history: self.history_of(&situation, mv) };
            order += 1;
            // Until one move is known not to lose, every move must be tried.
            let may_prune = !is_loss(progress.best_value);
            match if may_prune { visit.prune_move(candidate, progress.alpha) } else { Pruned::No } {
                Pruned::No => {}
                Pruned::This => continue,
                Pruned::AllQuiets => {
                    picker.skip_quiets();
                    continue;
                }
            }
            let extension = match self.extension(visit, mv)? {
                Extension::Plies(plies) => plies,
                Extension::Cutoff(value) => return Ok(value),
            };
            let child = self.child(node, mv);
            let crowd = crowd.filter(|_| candidate.order > 0);
            if crowd.is_some_and(|crowd| crowd.is_claimed(child.key))
                && postponed.try_push(candidate).is_ok()
            {
                continue;
            }
            let _claim = crowd.and_then(|crowd| crowd.claim(child.key));
            self.try_move(visit, &child, candidate, extension, &mut progress)?;
        }
        for candidate in postponed {
            if progress.alpha < window.beta {
                let extension = visit.handover_extension();
                self.try_move(
                    visit,
                    &node.after(candidate.mv),
                    candidate,
                    extension,
                    &mut progress,
                )?;
            }
        }
        Ok(self.conclude(visit, &situation, &progress))
    }

    fn history_of(&self, situation: &Situation, mv: Move) -> i32 {
        match mv {
            Move::Put { .. } => 0,
            _ if is_noisy(mv) => self.memory.history.noisy(situation.mover, mv),
            _ => self.memory.history.quiet(situation, mv),
        }
    }

    #[inline]
    fn try_move(
        &mut self,
        visit: &Visit,
        child: &Node,
        candidate: Candidate,
        extension: i32,
        progress: &mut Progress,
    ) -> Result<(), CalledOff> {
        let (mv, query) = (candidate.mv, visit.query);
        let window = Window { alpha: progress.alpha, beta: query.window.beta };
        let (depth, ply) = ((query.depth - 1 + extension).min(MAX_PLY as i32), query.ply + 1);
        let value = self.within(child, Some(mv), ply, |worker| {
            if candidate.order == 0 {
                return worker.search_child(child, window, depth, ply, query.expect.child());
            }
            let reduction = worker.reduction(visit, child, candidate);
            let (value, depth) = worker.scout(child, query, depth, reduction, progress)?;
            if query.is_principal() && value > window.alpha {
                return worker.search_child(child, window, depth, ply, Expect::Principal);
            }
            Ok(value)
        })?;

        progress.has_moves = true;
        progress.best_value = progress.best_value.max(value);
        let mut failure = Some(mv);
        if value > progress.alpha {
            progress.alpha = value;
            failure = progress.best_move.replace(mv);
            if query.is_principal() {
                self.extend_line(query.ply, mv);
            }
        }
        progress.failures.extend(failure.filter(|_| !progress.failures.is_full()));
        Ok(())
    }

    /// Asks whether a later move beats alpha: cheaply at first, and in full only if it seems to.
    /// Returns the value and the depth that the move has earned.
    #[inline]
    fn scout(
        &mut self,
        child: &Node,
        parent: Query,
        mut depth: i32,
        reduction: i32,
        progress: &Progress,
    ) -> Result<(i32, i32), CalledOff> {
        let (window, ply) = (Window::above(progress.alpha), parent.ply + 1);
        let reduced = (depth - reduction).clamp(depth.min(1), depth);
        if reduced < depth {
            let value = self.search_child(child, window, reduced, ply, Expect::Cutoff)?;
            if value <= window.alpha {
                return Ok((value, depth));
            }
            // A move far ahead of the rest earns a ply, and one barely ahead loses one.
            depth += i32::from(value > progress.best_value + tuned::deeper_margin() + 2 * depth)
                - i32::from(value < progress.best_value + depth);
            if depth <= reduced {
                return Ok((value, depth));
            }
        }
        let expect = if parent.expect == Expect::Cutoff { Expect::AllFail } else { Expect::Cutoff };
        Ok((self.search_child(child, window, depth, ply, expect)?, depth))
    }

    /// Learns from the node's result, stores it and returns its value.
    fn conclude(&mut self, visit: &Visit, situation: &Situation, progress: &Progress) -> i32 {
        let (node, Query { window, depth, ply, .. }) = (visit.node, visit.query);
        if !progress.has_moves {
            return match visit.excluded {
                Some(_) => window.alpha,
                None if node.is_check || node.is_drop_phase() => mated_in(ply),
                None => DRAW,
            };
        }
        let value = progress.best_value;
        let bound = match progress.best_move {
            None => Bound::Upper,
            Some(_) if value < window.beta => Bound::Exact,
            Some(best) => {
                self.reward_cutoff(visit, situation, best, &progress.failures);
                Bound::Lower
            }
        };
        if visit.excluded.is_some() {
            return value;
        }
        let is_positional =
            !node.is_check && !node.is_drop_phase() && !progress.best_move.is_some_and(is_noisy);
        if is_positional && !is_proven(value) && bound.decides(value, visit.static_value) {
            self.memory.correction.learn(node, value - visit.static_value, depth);
        }
        let best_move = progress.best_move.map_or(PackedMove::NONE, PackedMove::of);
        let Visit { raw_value: static_value, was_principal, .. } = *visit;
        let entry =
            Entry { best_move, value, bound: Some(bound), static_value, depth, was_principal };
        self.shared.table.store(node.key, ply, entry);
        value
    }

    fn reward_cutoff(
        &mut self,
        visit: &Visit,
        situation: &Situation,
        best: Move,
        failures: &[Move],
    ) {
        let Query { depth, ply, window, .. } = visit.query;
        // A cutoff that the evaluation did not foresee says more.
        let depth = depth + i32::from(visit.static_value <= window.alpha);
        let bonus =
            (tuned::history_bonus_slope() * (2 * depth - 1) / 2).min(tuned::history_bonus_limit());
        self.frames[ply].cutoffs += 1;
        if !is_noisy(best) {
            self.frames[ply].killer = Some(best);
        }
        let history = &mut self.memory.history;
        for (mv, bonus) in failures.iter().map(|&mv| (mv, -bonus)).chain([(best, bonus)]) {
            if is_noisy(mv) {
                history.reward_noisy(situation.mover, mv, bonus);
            } else if !is_noisy(best) {
                history.reward_quiet(situation, mv, bonus);
            }
        }
    }
}

/// The stored value, if it answers the query. Principal nodes are always searched, for their line.
#[inline]
pub(super) fn table_cutoff(node: &Node, query: Query, entry: &Entry) -> Option<i32> {
    // The key knows nothing of the fifty-move count.
    let is_usable =
        !query.is_principal() && entry.depth >= query.depth && node.position.halfmove_clock() < 90;
    entry.verdict(query.window.beta).filter(|_| is_usable)
}
