//! A slow reading of docs/rule-files.md that shares no code with Tabiya's.

pub const LETTERS: [char; 6] = ['K', 'Q', 'R', 'B', 'N', 'P'];

#[derive(Clone, Debug)]
pub struct Quota {
    pub men: String,
    pub ranks: Vec<i32>,
    pub most: usize,
    pub code: &'static str,
}

#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "a rule file has this many switches")]
pub struct Reading {
    pub army: String,
    pub has_placed_pawns: bool,
    /// In the order of [`LETTERS`].
    pub zones: [Vec<i32>; 6],
    pub quotas: Vec<Quota>,
    pub doubled_pawns: bool,
    pub connected_rooks: bool,
    pub same_colour_bishops: bool,
    pub attacks_on_kings: bool,
    pub attacking_drops: bool,
    pub look_ahead: bool,
    pub white_first: bool,
    pub castling: &'static str,
}

/// Files and ranks count from 1, as White sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Man {
    pub white: bool,
    pub letter: char,
    pub file: i32,
    pub rank: i32,
}

impl Man {
    fn own_rank(self) -> i32 {
        if self.white { self.rank } else { 9 - self.rank }
    }

    fn attacks(self, target: Self, board: &[Self]) -> bool {
        let (across, up) = (target.file - self.file, target.rank - self.rank);
        let (is_straight, is_diagonal) = (across == 0 || up == 0, across.abs() == up.abs());
        let is_in_line = match self.letter {
            'P' => return across.abs() == 1 && up == if self.white { 1 } else { -1 },
            'N' => return (across * up).abs() == 2,
            'K' => return across.abs().max(up.abs()) == 1,
            'R' => is_straight,
            'B' => is_diagonal,
            _ => is_straight || is_diagonal,
        };
        is_in_line && self.way_to(target).all(|(file, rank)| is_empty(board, file, rank))
    }

    fn way_to(self, target: Self) -> impl Iterator<Item = (i32, i32)> {
        let (across, up) = (target.file - self.file, target.rank - self.rank);
        (1..across.abs().max(up.abs()))
            .map(move |step| (self.file + step * across.signum(), self.rank + step * up.signum()))
    }
}

fn is_empty(board: &[Man], file: i32, rank: i32) -> bool {
    board.iter().all(|man| (man.file, man.rank) != (file, rank))
}

fn find(board: &[Man], white: bool, letter: char) -> impl Iterator<Item = Man> {
    board.iter().copied().filter(move |man| (man.white, man.letter) == (white, letter))
}

fn is_king_attacked(board: &[Man], white: bool) -> bool {
    let is_attacked = |king| board.iter().any(|man| man.white != white && man.attacks(king, board));
    find(board, white, 'K').any(is_attacked)
}

impl Reading {
    pub fn start(&self) -> Vec<Man> {
        let pawns = |(white, rank)| (1..=8).map(move |file| Man { white, letter: 'P', file, rank });
        let all = [(true, 2), (false, 7)].into_iter().flat_map(pawns);
        all.filter(|_| self.has_placed_pawns).collect()
    }

    pub fn hand(&self, board: &[Man], white: bool) -> Vec<char> {
        let left = |letter| {
            let placed = find(board, white, letter).count();
            vec![letter; self.army.matches(letter).count().saturating_sub(placed)]
        };
        LETTERS.into_iter().flat_map(left).collect()
    }

    fn zone(&self, letter: char) -> &[i32] {
        &self.zones[LETTERS.iter().position(|&it| it == letter).unwrap()]
    }

    /// The code of the first rule that refuses the drop, the look-ahead being asked of `is_dead_end`.
    pub fn refusal(
        &self,
        before: &[Man],
        man: Man,
        is_dead_end: impl FnOnce(&[Man]) -> bool,
    ) -> Option<&'static str> {
        let (white, after) = (man.white, &[before, &[man]].concat());
        let hand = self.hand(before, white);
        let enemies = || before.iter().copied().filter(|other| other.white != white);
        let spares_kings = !self.attacks_on_kings;
        let is_bound_at_the_end = hand.len() == 1 && !(white && self.white_first);
        Some(match () {
            () if !hand.contains(&man.letter) => "not-in-hand",
            () if !is_empty(before, man.file, man.rank) => "occupied",
            () if !self.zone(man.letter).contains(&man.own_rank()) => "zone",
            () if self.repeats_a_colour(before, man) => "bishop-colour",
            () if spares_kings && is_king_attacked(after, white) => "king-attacked",
            () if spares_kings && is_king_attacked(after, !white) => "gives-check",
            () if self.doubles_a_pawn(before, man) => "doubled-pawn",
            () if self.exceeds("pawn-quota", after, white) => "pawn-quota",
            () if self.exceeds("piece-quota", after, white) => "piece-quota",
            () if self.exceeds("first-rank", after, white) => "first-rank",
            () if self.connected(after, white).is_some() => "rooks-connected",
            () if self.look_ahead && is_dead_end(after) => "dead-end",
            () if is_bound_at_the_end && is_king_attacked(after, !self.white_first) => {
                "king-attacked"
            }
            () if !self.attacking_drops && enemies().any(|it| man.attacks(it, after)) => "attacks",
            () => return None,
        })
    }

    fn repeats_a_colour(&self, board: &[Man], man: Man) -> bool {
        let is_alike = |other: Man| (other.file + other.rank + man.file + man.rank) % 2 == 0;
        !self.same_colour_bishops && man.letter == 'B' && find(board, man.white, 'B').any(is_alike)
    }

    fn doubles_a_pawn(&self, board: &[Man], man: Man) -> bool {
        let is_on_its_file = |other: Man| other.file == man.file;
        !self.doubled_pawns && man.letter == 'P' && find(board, man.white, 'P').any(is_on_its_file)
    }

    /// Whether a quota is exceeded whose code starts so.
    fn exceeds(&self, code: &str, board: &[Man], white: bool) -> bool {
        self.quotas.iter().filter(|quota| quota.code.starts_with(code)).any(|quota| {
            let counts = |man: &&Man| {
                man.white == white
                    && quota.ranks.contains(&man.own_rank())
                    && quota.men.contains(man.letter)
            };
            board.iter().filter(counts).count() > quota.most
        })
    }

    fn connected(&self, board: &[Man], white: bool) -> Option<(Man, Man)> {
        let mut rooks = find(board, white, 'R').filter(|_| !self.connected_rooks);
        rooks.next().zip(rooks.next()).filter(|(one, other)| one.attacks(*other, board))
    }

    pub fn shares_a_rank(&self) -> bool {
        let letters = self.army.chars().chain(self.has_placed_pawns.then_some('P'));
        let ranks: Vec<i32> = letters.flat_map(|letter| self.zone(letter).to_vec()).collect();
        ranks.iter().any(|rank| ranks.contains(&(9 - rank)))
    }

    /// Whether the men of both sides can have a square each, found by moving them between ranks.
    pub fn has_room(&self) -> bool {
        fn seat(
            man: usize,
            zones: &[Vec<i32>],
            seats: &mut [Option<usize>],
            tried: &mut [bool],
        ) -> bool {
            (0..64).filter(|square| zones[man].contains(&(*square as i32 / 8 + 1))).any(|square| {
                let is_free = !std::mem::replace(&mut tried[square], true)
                    && seats[square].is_none_or(|other| seat(other, zones, seats, tried));
                if is_free {
                    seats[square] = Some(man);
                }
                is_free
            })
        }
        let placed = if self.has_placed_pawns { "PPPPPPPP" } else { "" };
        let both = |letter| {
            [self.zone(letter).to_vec(), self.zone(letter).iter().map(|rank| 9 - rank).collect()]
        };
        let zones: Vec<Vec<i32>> = self.army.chars().chain(placed.chars()).flat_map(both).collect();
        let mut seats = [None; 64];
        (0..zones.len()).all(|man| seat(man, &zones, &mut seats, &mut [false; 64]))
    }

    /// The castling field of the first position of play, as file letters.
    pub fn castling_rights(&self, board: &[Man]) -> String {
        let files = match self.castling {
            "corners" => "ha",
            "g1" => "ga",
            _ => "",
        };
        let of_side = |(white, rank)| {
            let stands = move |letter, file| board.contains(&Man { white, letter, file, rank });
            let has_right = move |&file: &char| stands('K', 5) && stands('R', file as i32 - 96);
            let rights = files.chars().filter(has_right);
            rights.map(move |file| if white { file.to_ascii_uppercase() } else { file })
        };
        [(true, 1), (false, 8)].into_iter().flat_map(of_side).collect()
    }

    /// By trying squares, or `None` if that takes too long. An army that cannot be finished under
    /// fewer bans is much sooner refuted under those.
    pub fn can_finish(&self, board: &[Man], white: bool) -> Option<bool> {
        let try_under = |rules: &Self, mut steps: u32| {
            let mut hand = rules.hand(board, white);
            hand.sort_by_key(|&letter| (!rules.is_particular(letter), "PBRKQN".find(letter)));
            let found = rules.complete(&mut board.to_vec(), white, &hand, 0, &mut steps);
            (found || steps > 0).then_some(found)
        };
        if self.exceeds("", board, white) {
            return Some(false);
        }
        let is_refuted_under = |[doubled_pawns, same_colour_bishops, connected_rooks]: [bool;
                                    3]| {
            let looser = Self {
                doubled_pawns: self.doubled_pawns || doubled_pawns,
                same_colour_bishops: self.same_colour_bishops || same_colour_bishops,
                connected_rooks: self.connected_rooks || connected_rooks,
                ..self.clone()
            };
            try_under(&looser, 20_000) == Some(false)
        };
        let lifted = [[true; 3], [false, true, true], [true, false, true], [true, true, false]];
        try_under(self, 300)
            .or_else(|| lifted.into_iter().any(is_refuted_under).then_some(false))
            .or_else(|| try_under(self, 20_000))
    }

    /// Whether a ban looks at such a man's file.
    fn is_particular(&self, letter: char) -> bool {
        [('P', self.doubled_pawns), ('B', self.same_colour_bishops), ('R', self.connected_rooks)]
            .contains(&(letter, false))
    }

    /// The particular men come first, and try every square. The others try one on each rank, unless
    /// they are needed between the rooks. Men of one kind go in order, from the square `least` on.
    fn complete(
        &self,
        board: &mut Vec<Man>,
        white: bool,
        hand: &[char],
        least: i32,
        steps: &mut u32,
    ) -> bool {
        let mut tries: Vec<(usize, i32, i32, i32)> = Vec::new();
        if let Some((one, other)) = self.connected(board, white) {
            for (file, rank) in one.way_to(other) {
                tries.extend((0..hand.len()).map(|index| (index, file, rank, 0)));
            }
        } else if let Some(&letter) = hand.first() {
            for &own_rank in self.zone(letter) {
                let rank = if white { own_rank } else { 9 - own_rank };
                let files = (1..=8).filter(|&file| is_empty(board, file, rank));
                if self.is_particular(letter) {
                    tries.extend(files.map(|file| (0, file, rank, 8 * file + rank)));
                } else {
                    tries.extend(files.take(1).map(|file| (0, file, rank, rank)));
                }
            }
            tries.retain(|&(.., order)| order >= least);
            tries.sort_unstable();
        } else {
            return true;
        }
        tries.into_iter().any(|(index, file, rank, order)| {
            let (man, mut rest) = (Man { white, letter: hand[index], file, rank }, hand.to_vec());
            rest.remove(index);
            let is_one_a_file = man.letter == 'P' && !self.doubled_pawns;
            if *steps == 0
                || !self.zone(man.letter).contains(&man.own_rank())
                || self.repeats_a_colour(board, man)
                || self.doubles_a_pawn(board, man)
                || is_one_a_file && rest.iter().filter(|&&it| it == 'P').count() as i32 > 8 - file
            {
                return false;
            }
            *steps -= 1;
            board.push(man);
            let least = if rest.first() == Some(&man.letter) { order } else { 0 };
            let found =
                !self.exceeds("", board, white) && self.complete(board, white, &rest, least, steps);
            board.pop();
            found
        })
    }
}
