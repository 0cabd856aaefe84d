//! A slow reading of docs/rule-files.md that shares no code with Tabiya's.

pub const LETTERS: [char; 6] = ['K', 'Q', 'R', 'B', 'N', 'P'];

#[derive(Clone, Debug)]
pub struct Quota {
    pub men: String,
    pub ranks: Vec<i32>,
    pub least: usize,
    pub most: usize,
    pub code: &'static str,
}

impl Quota {
    fn counted(&self, board: &[Man], white: bool) -> usize {
        let counts = |man: &&Man| {
            man.white == white
                && self.ranks.contains(&man.own_rank())
                && self.men.bytes().any(|it| it == man.letter as u8)
        };
        board.iter().filter(counts).count()
    }
}

/// A file and a rank, from the side's own edge.
pub type Spot = (i32, i32);

#[derive(Clone, Debug)]
pub struct Side {
    pub army: String,
    /// In the order of [`LETTERS`].
    pub zones: [Vec<Spot>; 6],
    pub quotas: Vec<Quota>,
}

pub fn whole(ranks: &[i32]) -> Vec<Spot> {
    ranks.iter().flat_map(|&rank| (1..=8).map(move |file| (file, rank))).collect()
}

#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "a rule file has this many switches")]
pub struct Reading {
    /// White's, then Black's.
    pub sides: [Side; 2],
    pub start: Vec<Man>,
    pub order: String,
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
    fn side(&self, white: bool) -> &Side {
        &self.sides[usize::from(!white)]
    }

    pub fn hand(&self, board: &[Man], white: bool) -> Vec<char> {
        let left = |letter| {
            let dropped =
                find(board, white, letter).count() - find(&self.start, white, letter).count();
            vec![letter; self.side(white).army.matches(letter).count() - dropped]
        };
        LETTERS.into_iter().flat_map(left).collect()
    }

    /// Whether it is White's, and its move number, for each drop and then for the first move.
    pub fn turns(&self) -> Vec<(bool, u32)> {
        let (mut held, mut whites) = (self.sides.each_ref().map(|it| it.army.len()), Vec::new());
        while held != [0, 0] {
            for letter in self.order.chars() {
                if held[usize::from(letter == 'B')] > 0 {
                    held[usize::from(letter == 'B')] -= 1;
                    whites.push(letter == 'W');
                }
            }
        }
        whites.push(self.white_first);
        let mut turns: Vec<(bool, u32)> = Vec::new();
        for white in whites {
            let number = match turns.last() {
                None => 1,
                Some(&(true, number)) if !white => number,
                Some(&(_, number)) => number + 1,
            };
            turns.push((white, number));
        }
        turns
    }

    fn zone(&self, white: bool, letter: char) -> &[Spot] {
        &self.side(white).zones[LETTERS.iter().position(|&it| it == letter).unwrap()]
    }

    fn is_in_zone(&self, man: Man) -> bool {
        self.zone(man.white, man.letter).contains(&(man.file, man.own_rank()))
    }

    /// Such a man on each empty square of its zone.
    fn landings(&self, board: &[Man], white: bool, letter: char) -> impl Iterator<Item = Man> {
        let man = move |&(file, rank): &Spot| Man {
            white,
            letter,
            file,
            rank: if white { rank } else { 9 - rank },
        };
        self.zone(white, letter).iter().map(man).filter(|man| is_empty(board, man.file, man.rank))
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
        let is_bound_at_the_end = || self.hand(after, !self.white_first).is_empty();
        Some(match () {
            () if !hand.contains(&man.letter) => "not-in-hand",
            () if !is_empty(before, man.file, man.rank) => "occupied",
            () if !self.is_in_zone(man) => "zone",
            () if self.repeats_a_colour(before, man) => "bishop-colour",
            () if spares_kings && is_king_attacked(after, white) => "king-attacked",
            () if spares_kings && is_king_attacked(after, !white) => "gives-check",
            () if self.doubles_a_pawn(before, man) => "doubled-pawn",
            () if self.exceeds("pawn-quota", after, white) => "pawn-quota",
            () if self.exceeds("piece-quota", after, white) => "piece-quota",
            () if self.exceeds("first-rank", after, white) => "first-rank",
            () if self.connected(after, white).is_some() => "rooks-connected",
            () if self.look_ahead && is_dead_end(after) => "dead-end",
            () if is_bound_at_the_end() && is_king_attacked(after, !self.white_first) => {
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
        let mut quotas = self.side(white).quotas.iter().filter(|it| it.code.starts_with(code));
        quotas.any(|quota| quota.counted(board, white) > quota.most)
    }

    /// Whether a least quota is out of reach even if every such man in hand goes there.
    fn falls_short(&self, board: &[Man], white: bool, hand: &[char]) -> bool {
        self.side(white).quotas.iter().filter(|quota| quota.least > 0).any(|quota| {
            let may_count = |&&letter: &&char| {
                quota.men.contains(letter)
                    && self.zone(white, letter).iter().any(|spot| quota.ranks.contains(&spot.1))
            };
            quota.counted(board, white) + hand.iter().filter(may_count).count() < quota.least
        })
    }

    /// Two rooks that see each other, unless both started on the board.
    fn connected(&self, board: &[Man], white: bool) -> Option<(Man, Man)> {
        let rooks = || find(board, white, 'R').filter(|_| !self.connected_rooks);
        let dropped = rooks().filter(|rook| !self.start.contains(rook));
        let mut pairs = dropped.flat_map(|one| rooks().map(move |other| (one, other)));
        pairs.find(|&(one, other)| one != other && one.attacks(other, board))
    }

    pub fn shares_a_square(&self) -> bool {
        let [white, black] = [true, false].map(|white| {
            let men =
                self.side(white).army.chars().flat_map(|it| self.landings(&self.start, white, it));
            men.map(|man| (man.file, man.rank)).collect::<Vec<_>>()
        });
        white.iter().any(|square| black.contains(square))
    }

    /// Whether a king starts under an attack that may not stand and cannot be lifted.
    pub fn dooms_a_king(&self) -> bool {
        self.start.iter().filter(|man| man.letter == 'K').any(|&king| {
            let enemies = self.start.iter().filter(|man| man.white != king.white);
            let attackers: Vec<_> = enemies.filter(|man| man.attacks(king, &self.start)).collect();
            let is_close = |man: &&Man| man.letter == 'N' || man.way_to(king).next().is_none();
            let is_lasting = attackers.iter().any(is_close)
                || attackers.len() > self.side(king.white).army.len();
            !attackers.is_empty()
                && (!self.attacks_on_kings || king.white != self.white_first && is_lasting)
        })
    }

    /// Whether these sides' men in hand can have a square each, found by moving them about.
    pub fn has_room(&self, board: &[Man], whites: &[bool]) -> bool {
        fn seat(
            man: usize,
            zones: &[Vec<usize>],
            seats: &mut [Option<usize>],
            tried: &mut [bool],
        ) -> bool {
            zones[man].iter().any(|&square| {
                let is_free = !std::mem::replace(&mut tried[square], true)
                    && seats[square].is_none_or(|other| seat(other, zones, seats, tried));
                if is_free {
                    seats[square] = Some(man);
                }
                is_free
            })
        }
        let held = |&white: &bool| self.hand(board, white).into_iter().map(move |it| (white, it));
        let squares = |(white, letter)| {
            self.landings(board, white, letter)
                .map(|it| (8 * it.rank + it.file - 9) as usize)
                .collect()
        };
        let zones: Vec<Vec<usize>> = whites.iter().flat_map(held).map(squares).collect();
        let mut seats = [None; 64];
        (0..zones.len()).all(|man| seat(man, &zones, &mut seats, &mut [false; 64]))
    }

    /// The castling field of the first position of play, as file letters.
    pub fn castling_rights(&self, board: &[Man]) -> String {
        let of_side = |(white, rank)| {
            let stands = move |letter, file| board.contains(&Man { white, letter, file, rank });
            let king = (1..=8).find(|&file| stands('K', file));
            let files = match (self.castling, king) {
                ("corners", Some(5)) => [Some(8), Some(1)],
                ("g1", Some(5)) => [Some(7), Some(1)],
                ("any", Some(king)) => [
                    (king..=8).rfind(|&file| stands('R', file)),
                    (1..king).find(|&file| stands('R', file)),
                ],
                _ => [None; 2],
            };
            let rights = files.into_iter().flatten().filter(move |&file| stands('R', file));
            rights.map(move |file| char::from(file as u8 + if white { 64 } else { 96 }))
        };
        [(true, 1), (false, 8)].into_iter().flat_map(of_side).collect()
    }

    /// By trying squares, or `None` if that takes too long. An army that cannot be finished even in
    /// part, or under looser rules, is much sooner refuted so.
    pub fn can_finish(&self, board: &[Man], white: bool) -> Option<bool> {
        const ALL: &str = "KQRBNP";
        let hand = self.hand(board, white);
        let try_under = |rules: &Self, kinds: &str, mut steps: u32| {
            let mut hand = hand.clone();
            hand.sort_by_cached_key(|&it| {
                (!kinds.contains(it), !rules.is_particular(white, it), "PBRKQN".find(it))
            });
            let found = rules.complete(&mut board.to_vec(), white, (&hand, kinds), 0, &mut steps);
            (found || steps > 0).then_some(found)
        };
        if self.exceeds("", board, white) || self.falls_short(board, white, &hand) {
            return Some(false);
        }
        let is_refuted_in_part = || {
            let kinds = |set: u8| (0..6).filter(move |it| set >> it & 1 == 1).map(|it| LETTERS[it]);
            let held = (1..64).filter(|&set| kinds(set).all(|letter| hand.contains(&letter)));
            let mut parts: Vec<String> = held.map(|set| kinds(set).collect()).collect();
            parts.sort_by_key(String::len);
            parts.iter().any(|kinds| try_under(self, kinds, 2000) == Some(false))
        };
        let is_refuted_under = |[pawns, bishops, rooks, files]: [bool; 4]| {
            let mut looser = self.clone();
            looser.doubled_pawns |= pawns;
            looser.same_colour_bishops |= bishops;
            looser.connected_rooks |= rooks;
            for zone in looser.sides[usize::from(!white)].zones.iter_mut().filter(|_| files) {
                let ranks: Vec<i32> =
                    (1..=8).filter(|&it| zone.iter().any(|at| at.1 == it)).collect();
                *zone = whole(&ranks);
            }
            try_under(&looser, ALL, 20_000) == Some(false)
        };
        let is_refuted = || {
            let mut all_but_one = (0..4).map(|kept| std::array::from_fn(|rule| rule != kept));
            !self.has_room(board, &[white])
                || is_refuted_under([true; 4])
                || is_refuted_in_part()
                || all_but_one.any(is_refuted_under)
        };
        try_under(self, ALL, 300)
            .or_else(|| is_refuted().then_some(false))
            .or_else(|| try_under(self, ALL, 100_000))
    }

    /// Whether a ban or a zone looks at such a man's file.
    fn is_particular(&self, white: bool, letter: char) -> bool {
        let zone = self.zone(white, letter);
        let has_part_of = |rank| zone.iter().filter(|spot| spot.1 == rank).count() % 8 != 0;
        [('P', self.doubled_pawns), ('B', self.same_colour_bishops), ('R', self.connected_rooks)]
            .contains(&(letter, false))
            || (1..=8).any(has_part_of)
    }

    /// The particular men come first, and try every square. The others try one on each rank, unless
    /// they are needed between the rooks. Men of one kind go in order, from the square `least` on.
    /// Only men of these `kinds` need be placed, and the hand has them first.
    fn complete(
        &self,
        board: &mut Vec<Man>,
        white: bool,
        (hand, kinds): (&[char], &str),
        least: i32,
        steps: &mut u32,
    ) -> bool {
        let mut tries: Vec<(usize, i32, i32, i32)> = Vec::new();
        if let Some((one, other)) = self.connected(board, white) {
            for (file, rank) in one.way_to(other) {
                tries.extend((0..hand.len()).map(|index| (index, file, rank, 0)));
            }
        } else if let Some(&letter) = hand.first().filter(|&&it| kinds.contains(it)) {
            let is_particular = self.is_particular(white, letter);
            for Man { file, rank, .. } in self.landings(board, white, letter) {
                if is_particular {
                    tries.push((0, file, rank, 8 * file + rank));
                } else if tries.iter().all(|tried| tried.2 != rank) {
                    tries.push((0, file, rank, rank));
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
            let is_one_a_file = man.letter == 'P' && !self.doubled_pawns && order > 0;
            if *steps == 0
                || !self.is_in_zone(man)
                || self.repeats_a_colour(board, man)
                || self.doubles_a_pawn(board, man)
                || is_one_a_file && rest.iter().filter(|&&it| it == 'P').count() as i32 > 8 - file
            {
                return false;
            }
            *steps -= 1;
            board.push(man);
            let least = if rest.first() == Some(&man.letter) { order } else { 0 };
            let found = !self.exceeds("", board, white)
                && !self.falls_short(board, white, &rest)
                && self.complete(board, white, (&rest, kinds), least, steps);
            board.pop();
            found
        })
    }
}
