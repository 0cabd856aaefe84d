//! A position with the history that led to it.

use shakmaty::Move;

use super::{Outcome, Position, RuleSet, Variant, key};

/// A drop or move that the position does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not legal here")]
pub struct IllegalMove(Move);

/// A start position and the legal drops and moves made since.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: RuleSet,
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// One for each position so far, the current one last.
    keys: Vec<u64>,
}

impl Game {
    /// A game at the start of a [`Variant`], or of any other [`RuleSet`].
    pub fn new(rules: impl Into<RuleSet>) -> Self {
        let rules = rules.into();
        Self::from_position(rules, Position::start(rules))
    }

    /// A game that starts from any position. An unfinished setup keeps its own rules.
    pub fn from_position(rules: impl Into<RuleSet>, start: Position) -> Self {
        Self {
            rules: start.setup().map_or(rules.into(), |setup| *setup.rules()),
            keys: vec![key::of(&start)],
            position: start.clone(),
            start,
            moves: Vec::new(),
        }
    }

    /// The built-in game, or the base of a rule file's.
    pub fn variant(&self) -> Variant {
        self.rules.base()
    }

    /// The rules in force.
    pub fn rules(&self) -> RuleSet {
        self.rules
    }

    /// The position before the first of [`moves`](Self::moves).
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The drops and moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each drop or move so far, with the position in which it was made.
    pub fn plies(&self) -> impl Iterator<Item = (Position, Move)> {
        self.start.plies(&self.moves)
    }

    /// Makes a drop or move. Play may go on past a draw that a player would have to claim.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        self.position = self.position.play(mv).ok_or(IllegalMove(mv))?;
        self.moves.push(mv);
        self.keys.push(key::of(&self.position));
        Ok(())
    }

    /// Asks `choose` for each turn's drop or move, until it gives none or the game is over.
    pub fn play_on(
        &mut self,
        mut choose: impl FnMut(&Self) -> Option<Move>,
    ) -> Result<(), IllegalMove> {
        while self.outcome().is_none()
            && let Some(mv) = choose(self)
        {
            self.play(mv)?;
        }
        Ok(())
    }

    /// Takes back everything after the first `plies` drops and moves.
    pub fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.keys.truncate(self.moves.len() + 1);
        self.position = self.moves.iter().fold(self.start.clone(), |at, &mv| at.after(mv));
    }

    /// Sets whether drops earn castling rights, as they do by default. Fails, changing nothing, if
    /// the game already holds a castling move that this would forbid.
    pub fn set_castling_after_drops(&mut self, earns_castling: bool) -> Result<(), IllegalMove> {
        let Some(mut setup) = self.start.setup().cloned() else { return Ok(()) };
        setup.set_earns_castling(earns_castling);
        let mut replayed = Self::from_position(self.rules, Position::Drops(setup));
        self.moves.iter().try_for_each(|&mv| replayed.play(mv))?;
        *self = replayed;
        Ok(())
    }

    /// How the game has ended, if it has. Draws that could be claimed count as claimed.
    pub fn outcome(&self) -> Option<Outcome> {
        // The fifty-move rule comes first, which keeps the look back short in any game.
        self.position.outcome().or_else(|| {
            let keys = self.reversible_keys();
            let occurrences = keys.iter().filter(|&key| Some(key) == keys.last()).count();
            (occurrences >= 3).then_some(Outcome::Repetition)
        })
    }

    /// The keys of the positions whose return would be a draw by repetition.
    #[doc(hidden)]
    pub fn keys_seen_twice(&self) -> Vec<u64> {
        let mut keys = self.reversible_keys().to_vec();
        keys.sort_unstable();
        keys.chunk_by(u64::eq).filter(|alike| alike.len() >= 2).map(|alike| alike[0]).collect()
    }

    /// The keys of the positions that could still recur, the current one last.
    #[doc(hidden)]
    pub fn reversible_keys(&self) -> &[u64] {
        let earlier = self.position.halfmove_clock() as usize;
        &self.keys[self.moves.len().saturating_sub(earlier)..]
    }
}

/// Every position of endless random games, of each variant in turn, for property tests.
pub fn random_positions(seed: u64) -> impl Iterator<Item = Position> {
    const PLIES_PER_GAME: usize = 150;
    let mut seeds = fastrand::Rng::with_seed(seed);
    Variant::ALL.iter().cycle().flat_map(move |&variant| {
        let mut rng = seeds.fork();
        let next = move |at: &Position| rng.choice(at.legal_moves()).map(|mv| at.after(mv));
        std::iter::successors(Some(Position::start(variant)), next).take(PLIES_PER_GAME)
    })
}
