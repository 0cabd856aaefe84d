//! Rules as a player is told them.

use shakmaty::{Color, File, Role};

use crate::drop_rules::pieces;
use crate::notation::{names, phrases};
use crate::variant::PLACEMENT;
use crate::{Castling, DropRules, Hand, Order, Quota, Ranks, Roles, RuleSet, SideRules};

/// The rules in plain English, a sentence or two for each.
pub fn sentences(rules: &RuleSet) -> Vec<String> {
    if !rules.has_drops() {
        return vec!["This is ordinary chess, and nothing is dropped.".to_owned()];
    }
    let rules = rules.drops();
    let mut sentences = vec![format!("{}{}", start(rules), turns(rules))];
    sentences.extend(of_either_side(rules, zones));
    sentences.extend(of_either_side(rules, quotas));
    sentences.extend(bans(rules).map(str::to_owned));
    sentences.extend(kings(rules));
    sentences.extend([first_move(rules), castling(rules).to_owned()]);
    sentences
}

/// What holds for both sides, then what holds for only one. `tell` words a side's rules for a side
/// by name, or for any.
fn of_either_side(
    rules: &DropRules,
    tell: fn(&SideRules, Option<Color>) -> Vec<String>,
) -> Vec<String> {
    let general = rules.sides.as_ref().map(|side| tell(side, None));
    let mut sentences = general.white.clone();
    sentences.retain(|sentence| general.black.contains(sentence));
    for color in Color::ALL {
        let own = tell(&rules.sides[color], Some(color)).into_iter().zip(&general[color]);
        sentences.extend(own.filter(|(_, it)| !general[!color].contains(it)).map(|(own, _)| own));
    }
    sentences
}

fn start(rules: &DropRules) -> String {
    let board = rules.start();
    if board == PLACEMENT.start() {
        return "The pawns start on their usual squares. ".to_owned();
    }
    let placed = pieces().filter(|&piece| board.by_piece(piece).any()).map(|piece| {
        let (man, squares) = (names::piece(piece), board.by_piece(piece));
        let men = if squares.more_than_one() { format!("{man}s") } else { format!("a {man}") };
        format!("{men} on {}", phrases::zone(squares, Color::White))
    });
    match placed.collect::<Vec<_>>().join("; ") {
        none if none.is_empty() => none,
        men => format!("The board starts with {men}. "),
    }
}

fn turns(rules: &DropRules) -> String {
    let men = |hand: Hand| {
        let held = Roles::ALL.iter().filter(|&role| hand.holds(role));
        let men: Vec<_> =
            held.map(|it| phrases::counted(hand.count(it), Roles::only(it))).collect();
        if men.is_empty() { "nothing".to_owned() } else { names::listed(&men, "and") }
    };
    let [white, black] = Color::ALL.map(|color| rules.sides[color].army);
    let order = if rules.order == Order::ALTERNATING {
        "take turns, White first,".to_owned()
    } else {
        let turns: Vec<&str> = rules.order.turns().map(names::side).collect();
        format!("take turns in the order {}, over and over,", turns.join(", "))
    };
    let hands = if white == black {
        format!(": {} each", men(white))
    } else {
        format!(". White holds {}. Black holds {}", men(white), men(black))
    };
    let is_even = rules.order == Order::ALTERNATING && white.len() == black.len();
    let passing = if is_even { "" } else { " A side with an empty hand is passed over." };
    let has_squares = !rules.sides.iter().all(SideRules::has_zones_of_whole_ranks);
    format!(
        "The sides {order} to drop one man on an empty square{hands}.{passing} {} from a side's own \
         edge{}.",
        if has_squares { "Ranks and squares count" } else { "Ranks count" },
        if has_squares { ": Black's c3 is c6" } else { "" },
    )
}

/// One for each zone, naming all the men that have it.
fn zones(side: &SideRules, whose: Option<Color>) -> Vec<String> {
    let held = || Roles::ALL.iter().filter(|&role| side.army.holds(role));
    let colour = whose.map_or("", |color| color.fold_wb("white ", "black "));
    let sentence = |role: Role| {
        let alike: Vec<Role> = held().filter(|&it| side.zones[it] == side.zones[role]).collect();
        let men: Vec<&str> = alike.iter().copied().map(names::role).collect();
        let zone = phrases::zone(side.zones[role], Color::White);
        (alike[0] == role)
            .then(|| format!("A {colour}{} goes on {zone}.", names::listed(&men, "or")))
    };
    held().filter_map(sentence).collect()
}

fn quotas(side: &SideRules, whose: Option<Color>) -> Vec<String> {
    let who = whose.map_or("A side", names::side);
    let sentences = |quota: Quota| {
        let most =
            || format!("{who} may have {}.", phrases::quota_limit(side, quota, Color::White));
        let least = || format!("{who} must end with {}.", phrases::quota_need(quota, Color::White));
        [quota.has_most().then(most), (quota.least > 0).then(least)]
    };
    let can_bind = |quota: &Quota| side.army.count_of(quota.men) > 0;
    side.quotas().filter(can_bind).flat_map(sentences).flatten().collect()
}

fn bans(rules: &DropRules) -> impl Iterator<Item = &'static str> {
    let has_two =
        |role| rules.sides.iter().any(|it| it.army.holds(role) && it.men().count(role) >= 2);
    let allow = rules.allow;
    let bans = [
        (!allow.doubled_pawns && has_two(Role::Pawn), "A side may have only one pawn on a file."),
        (
            !allow.same_colour_bishops && has_two(Role::Bishop),
            "A side's bishops stand on squares of different colours.",
        ),
        (
            !allow.connected_rooks && has_two(Role::Rook),
            "A side's rooks are never connected: on one rank or file, something must stand between \
             them first.",
        ),
        (
            !allow.attacks_on_kings,
            "A king is not dropped on an attacked square, and no drop may attack a king.",
        ),
        (!allow.attacking_drops, "A man may not be dropped where it attacks an enemy man."),
        (rules.look_ahead, "A drop is refused if the side could no longer finish its army."),
        (true, "A side with men in hand and no legal drop loses."),
    ];
    bans.into_iter().filter_map(|(holds, sentence)| holds.then_some(sentence))
}

/// What is left of the care for kings where attacks on them are allowed.
fn kings(rules: &DropRules) -> Option<String> {
    let [first, waiting] = [rules.first, !rules.first].map(names::side);
    let exception = if rules.schedule().turn(1) == rules.first {
        format!("{waiting}'s last drop, and any of {first}'s after it,")
    } else {
        "the last drop".to_owned()
    };
    rules.allow.attacks_on_kings.then(|| {
        format!(
            "Attacks on kings count for nothing, except that {exception} may not leave {waiting}'s \
             king attacked."
        )
    })
}

fn first_move(rules: &DropRules) -> String {
    let first = names::side(rules.first);
    let is_again = rules.schedule().turn(1) == rules.first;
    let again =
        if is_again { format!(", straight after {first}'s last drop") } else { String::new() };
    format!("When the hands are empty, ordinary chess starts with {first} to move{again}.")
}

fn castling(rules: &DropRules) -> &'static str {
    let may_castle = |side: &SideRules| {
        let home = |role| side.territory(Roles::only(role)) & Ranks::only(1).of(Color::White);
        let (kings, rooks) = (home(Role::King), home(Role::Rook));
        rules.castling.rook_files().map_or(kings.any() && rooks.any(), |files| {
            kings.intersects(File::E) && files.iter().any(|&file| rooks.intersects(file))
        })
    };
    match rules.castling {
        _ if !rules.sides.iter().any(may_castle) => "There is no castling.",
        Castling::Corners => {
            "A king dropped on its usual square may castle with a rook in a corner."
        }
        Castling::G1 => {
            "A king dropped on its usual square may castle with a rook on the a-file or g-file of \
             that rank."
        }
        Castling::Any => {
            "A king on its first rank may castle as in Chess960, with the outermost rook on either \
             side of it."
        }
        Castling::None => "There is no castling.",
    }
}
