//! Random rule files, each with what it is meant to say.

use fastrand::Rng;

use super::reading::{LETTERS, Man, Quota, Reading, Side, whole};

const NAMES: [&str; 6] = ["king", "queen", "rook", "bishop", "knight", "pawn"];

fn built_in(name: &str) -> Reading {
    let up_to = |last| whole(&(1..=last).collect::<Vec<i32>>());
    let quota = |men: &str, ranks: &[i32], most, code| Quota {
        men: men.to_owned(),
        ranks: ranks.to_vec(),
        least: 0,
        most,
        code,
    };
    let both = |army: &str, zones, quotas| {
        let side = Side { army: army.to_owned(), zones, quotas };
        [side.clone(), side]
    };
    let pawns = |(white, rank)| (1..=8).map(move |file| Man { white, letter: 'P', file, rank });
    let loosest = Reading {
        sides: both(
            "KQRRBBNNPPPPPPPP",
            [up_to(8), up_to(8), up_to(8), up_to(8), up_to(8), whole(&[2, 3, 4])],
            Vec::new(),
        ),
        start: Vec::new(),
        order: "WB".to_owned(),
        doubled_pawns: true,
        connected_rooks: true,
        same_colour_bishops: true,
        attacks_on_kings: true,
        attacking_drops: true,
        look_ahead: false,
        white_first: true,
        castling: "corners",
    };
    match name {
        "randomopening" => {
            Reading { same_colour_bishops: false, attacks_on_kings: false, ..loosest }
        }
        "placement" => Reading {
            sides: both(
                "KQRRBBNN",
                [up_to(1), up_to(1), up_to(1), up_to(1), up_to(1), whole(&[2])],
                Vec::new(),
            ),
            start: [(true, 2), (false, 7)].into_iter().flat_map(pawns).collect(),
            same_colour_bishops: false,
            look_ahead: true,
            ..loosest
        },
        _ => Reading {
            sides: both(
                "KQRRBBNNPPPPPPPP",
                [up_to(1), up_to(1), up_to(4), up_to(4), up_to(4), whole(&[2, 3, 4])],
                vec![
                    quota("P", &[3], 3, "pawn-quota"),
                    quota("P", &[4], 2, "pawn-quota"),
                    quota("KQRBN", &[4], 1, "piece-quota"),
                    quota("KQRBN", &[2, 3, 4], 4, "first-rank"),
                ],
            ),
            doubled_pawns: false,
            connected_rooks: false,
            look_ahead: true,
            castling: if name == "equinox" { "corners" } else { "g1" },
            ..loosest
        },
    }
}

/// At least one of them.
fn some_of<T: Copy>(all: &[T], rng: &mut Rng) -> Vec<T> {
    let sure = rng.usize(..all.len());
    (0..all.len()).filter(|&index| index == sure || rng.u8(..3) == 0).map(|it| all[it]).collect()
}

fn random_quota(ranks: &[i32], rng: &mut Rng) -> Quota {
    let men = match rng.u8(..4) {
        0 => "P".to_owned(),
        1 => "KQRBN".to_owned(),
        _ => some_of(&LETTERS, rng).into_iter().collect(),
    };
    let code = if men == "P" { "pawn-quota" } else { "piece-quota" };
    Quota { men, ranks: some_of(ranks, rng), least: 0, most: rng.usize(..6), code }
}

/// A file that changes about half of its base's keys, alike for both sides and by whole ranks.
pub fn plain_file(rng: &mut Rng) -> (String, Reading) {
    let base = rng.choice(["randomopening", "equinox", "equinox-g1", "placement"]).unwrap();
    let mut rules = built_in(base);
    let mut lines = vec![format!("version = 1\nname = 'random'\nbase = '{base}'")];
    let side = &mut rules.sides[0];
    if rng.bool() {
        side.army.retain(|letter| letter == 'K' || rng.u8(..4) > 0);
        lines.push(format!("army = '{}'", side.army));
    }
    let ranks: Vec<i32> = match rng.u8(..6) {
        0 => (1..=8).collect(),
        1 => (1..=4).map(|rank| if rng.bool() { rank } else { 9 - rank }).collect(),
        _ => (1..=4).collect(),
    };
    if rng.bool() {
        side.quotas = (0..rng.u8(..5)).map(|_| random_quota(&ranks, rng)).collect();
        lines.extend(side.quotas.is_empty().then(|| "quotas = []".to_owned()));
        lines.extend(side.quotas.iter().map(|Quota { men, ranks, most, .. }| {
            format!("[[quotas]]\nmen = '{men}'\nranks = {ranks:?}\nmost = {most}")
        }));
    }
    lines.push("[zones]".to_owned());
    let changes_all = rng.bool();
    for (name, zone) in NAMES.iter().zip(&mut side.zones) {
        let is_pawn = *name == "pawn";
        if (changes_all || rng.bool()) && !(is_pawn && base == "placement") {
            let inner: Vec<i32> = ranks.iter().copied().filter(|it| (2..8).contains(it)).collect();
            let ranks = some_of(if is_pawn { &inner } else { &ranks }, rng);
            lines.push(format!("{name} = {ranks:?}"));
            *zone = whole(&ranks);
        }
    }
    rules.sides[1] = rules.sides[0].clone();
    let may_look_ahead = !rules.shares_a_square() || rng.u8(..10) == 0;
    random_allowances(&mut rules, &mut lines, rng);
    rules.look_ahead = may_look_ahead && rng.u8(..6) > 0;
    lines.push(format!("[play]\nlook-ahead = {}", rules.look_ahead));
    if rng.bool() {
        rules.white_first = rng.u8(..4) == 0;
        rules.castling = rng.choice(["corners", "g1", "none"]).unwrap();
        let first = if rules.white_first { "white" } else { "black" };
        lines.push(format!("first = '{first}'\ncastling = '{}'", rules.castling));
    }
    (lines.join("\n"), rules)
}

fn random_allowances(rules: &mut Reading, lines: &mut Vec<String>, rng: &mut Rng) {
    lines.push("[allow]".to_owned());
    for (key, switch) in [
        ("doubled-pawns", &mut rules.doubled_pawns),
        ("connected-rooks", &mut rules.connected_rooks),
        ("same-colour-bishops", &mut rules.same_colour_bishops),
        ("attacks-on-kings", &mut rules.attacks_on_kings),
        ("attacking-drops", &mut rules.attacking_drops),
    ] {
        if rng.bool() {
            *switch = rng.bool();
            lines.push(format!("{key} = {switch}"));
        }
    }
}

/// A file in which the sides may differ, with zones by square, least quotas, a start and an order.
pub fn wild_file(rng: &mut Rng) -> (String, Reading) {
    let base = rng.choice(["randomopening", "equinox", "placement"]).unwrap();
    let mut rules = built_in(base);
    let mut lines = vec![format!("name = 'wild'\nbase = '{base}'")];
    if rng.bool() {
        rules.start = random_start(rng);
        lines.push(format!("start = '{}'", fen(&rules.start)));
    }
    if rng.bool() {
        let mut order: Vec<_> = (0..rng.u8(..5)).map(|_| rng.choice(['W', 'B']).unwrap()).collect();
        order.extend(['W', 'B']);
        rng.shuffle(&mut order);
        rules.order = order.into_iter().collect();
        lines.push(format!("order = '{}'", rules.order));
    }
    rules.look_ahead = rng.u8(..5) > 0;
    let half: &[i32] = if rules.look_ahead { &[1, 2, 3, 4] } else { &[1, 2, 3, 4, 5, 6] };
    let is_narrowed = rules.look_ahead && base == "randomopening";
    for (prefix, sides) in [("", 0..2), ("white.", 0..1), ("black.", 1..2)] {
        let is_said = |rng: &mut Rng| rng.u8(..6) < if prefix.is_empty() { 4 } else { 1 };
        if !prefix.is_empty() {
            let army = random_army(&rules.start, sides.start == 0, rng);
            lines.push(format!("{prefix}army = '{army}'"));
            rules.sides[sides.start].army = army;
        }
        for (index, name) in NAMES.into_iter().enumerate() {
            let is_placed = name == "pawn" && base == "placement" && rules.start.len() == 16;
            if !is_placed && (is_said(rng) || is_narrowed && prefix.is_empty()) {
                let (text, zone) = random_zone(&half[usize::from(name == "pawn")..], rng);
                lines.push(format!("{prefix}zones.{name} = [{text}]"));
                rules.sides[sides.clone()]
                    .iter_mut()
                    .for_each(|it| it.zones[index].clone_from(&zone));
            }
        }
        if is_said(rng) {
            let count = rng.u8(..4);
            let quota = |_| wild_quota(half, rules.look_ahead, rng);
            let (texts, quotas): (Vec<_>, Vec<_>) = (0..count).map(quota).unzip();
            lines.push(format!("{prefix}quotas = [{}]", texts.join(", ")));
            rules.sides[sides].iter_mut().for_each(|side| side.quotas.clone_from(&quotas));
        }
    }
    random_allowances(&mut rules, &mut lines, rng);
    rules.white_first = rng.bool();
    rules.castling = rng.choice(["corners", "g1", "any", "any"]).unwrap();
    let Reading { look_ahead, castling, .. } = rules;
    let first = if rules.white_first { "white" } else { "black" };
    lines.push(format!(
        "[play]\nlook-ahead = {look_ahead}\nfirst = '{first}'\ncastling = '{castling}'"
    ));
    (lines.join("\n"), rules)
}

/// A few men anywhere, whatever the zones and bans say.
fn random_start(rng: &mut Rng) -> Vec<Man> {
    let mut start: Vec<Man> = Vec::new();
    for _ in 0..rng.u8(..9) {
        let (white, letter) = (rng.bool(), rng.choice(LETTERS).unwrap());
        let own_rank = if rng.u8(..4) == 0 { rng.i32(2..8) } else { rng.i32(1..4) }
            .max(1 + i32::from(letter == 'P'));
        let man = Man {
            white,
            letter,
            file: rng.i32(1..=8),
            rank: if white { own_rank } else { 9 - own_rank },
        };
        let clashes = |other: &Man| {
            (other.file, other.rank) == (man.file, man.rank)
                || letter == 'K' && (other.white, other.letter) == (white, 'K')
        };
        if !start.iter().any(clashes) {
            start.push(man);
        }
    }
    start
}

fn fen(men: &[Man]) -> String {
    let square = |file, rank| match men.iter().find(|man| (man.file, man.rank) == (file, rank)) {
        Some(man) if man.white => man.letter,
        Some(man) => man.letter.to_ascii_lowercase(),
        None => '1',
    };
    let ranks = (1..=8).rev().map(|rank| (1..=8).map(|file| square(file, rank)).collect());
    let ones = ranks.collect::<Vec<String>>().join("/");
    (2..=8).rev().fold(ones, |fen, empty| fen.replace(&"1".repeat(empty), &empty.to_string()))
}

/// Any men that fit beside the start. White has one to drop at least.
fn random_army(start: &[Man], white: bool, rng: &mut Rng) -> String {
    let placed: String = start.iter().filter(|it| it.white == white).map(|it| it.letter).collect();
    let mut army = if placed.contains('K') { if white { "N" } else { "" } } else { "K" }.to_owned();
    for _ in 0..rng.usize(..=16 - placed.len() - army.len()) {
        let letter = rng.choice("QRRBNNPPPPP".chars().collect::<Vec<_>>()).unwrap();
        let most = if letter == 'P' { 8 - placed.matches('P').count() } else { 4 };
        army.extend((army.matches(letter).count() < most).then_some(letter));
    }
    army
}

fn random_zone(ranks: &[i32], rng: &mut Rng) -> (String, Vec<(i32, i32)>) {
    let numbers = if rng.bool() { some_of(ranks, rng) } else { Vec::new() };
    let mut squares = some_of(&whole(&some_of(ranks, rng)), rng);
    squares.retain(|(_, rank)| !numbers.contains(rank));
    let names =
        squares.iter().map(|&(file, rank)| format!("'{}{rank}'", char::from(96 + file as u8)));
    let items: Vec<String> = numbers.iter().map(i32::to_string).chain(names).collect();
    (items.join(", "), [whole(&numbers), squares].concat())
}

fn wild_quota(ranks: &[i32], may_have_least: bool, rng: &mut Rng) -> (String, Quota) {
    let mut quota = random_quota(ranks, rng);
    let mut text = format!("men = '{}', ranks = {:?}", quota.men, quota.ranks);
    if may_have_least && rng.bool() {
        quota.least = rng.usize(1..=3);
        quota.most = if rng.bool() { usize::MAX } else { quota.most.max(quota.least) };
        text = format!("{text}, least = {}", quota.least);
    }
    let most = (quota.most < usize::MAX).then(|| format!(", most = {}", quota.most));
    (format!("{{{text}{}}}", most.unwrap_or_default()), quota)
}
