//! A tournament's result, for people and as JSON.

use std::cmp::Reverse;

use serde::Serialize;
use tabiya_analysis::tenths;
use tabiya_report::document::Table;
use tabiya_rules::notation::names::excerpt;

use super::pairing::{WIN, whole};
use super::ratings::{Rating, rate};
use super::tally::{Overall, Tally, Totals, percent};

/// The players in order, with their ratings.
#[derive(Debug, Serialize)]
pub struct Standings {
    #[serde(flatten)]
    overall: Overall,
    /// Best first.
    players: Vec<Row>,
}

#[derive(Debug, Serialize)]
struct Row {
    #[serde(flatten)]
    totals: Totals,
    points: f64,
    score: Option<f64>,
    elo: Option<f64>,
    elo_margin: Option<f64>,
    /// From 1. Ratings compare only within a group.
    group: usize,
    note: Option<String>,
    /// Against each player of the list.
    against: Vec<Option<Cell>>,
}

#[derive(Debug, Serialize)]
struct Cell {
    points: f64,
    games: u64,
}

impl Tally {
    /// It takes time with the cube of the number of players.
    pub fn standings(&self) -> Standings {
        let ratings = rate(self.players.len(), &self.pairings);
        let name = |seat: usize| self.players[seat].name.as_str();
        // The order must not depend on that of the seats, which differs when shards are merged.
        let leader = |seat: usize| {
            let group = (0..ratings.len()).filter(|&it| ratings[it].group == ratings[seat].group);
            (usize::MAX - group.clone().count(), group.map(name).min())
        };
        let mut order: Vec<usize> = (0..ratings.len()).collect();
        let tenths = |seat: usize| (10.0 * ratings[seat].elo.unwrap_or(0.0)).round() as i64;
        let share = |seat: usize| Reverse(self.score(seat).map(|it| (1000.0 * it) as u32));
        order.sort_by_cached_key(|&seat| (leader(seat), -tenths(seat), share(seat), name(seat)));

        let groups = order.chunk_by(|&one, &other| ratings[one].group == ratings[other].group);
        let rows = (1..).zip(groups).flat_map(|(group, seats)| {
            let (ratings, order) = (&ratings, &order);
            seats.iter().map(move |&seat| self.row(seat, &ratings[seat], group, order))
        });
        Standings { overall: self.overall, players: rows.collect() }
    }

    fn row(&self, seat: usize, rating: &Rating, group: usize, order: &[usize]) -> Row {
        let totals = self.players[seat].clone();
        let points = whole(totals.thousandths);
        let cell = |other| {
            let &(games, own) = totals.against.get(other)?;
            Some(Cell { points: whole(own), games })
        };
        // Adding zero turns -0.0 into 0.0.
        let rounded = |elo: f64| tenths(elo) + 0.0;
        Row {
            points,
            score: self.score(seat),
            elo: rating.elo.map(rounded),
            elo_margin: rating.margin.map(rounded),
            group,
            note: note(&totals, rating, group),
            against: order.iter().map(cell).collect(),
            totals,
        }
    }
}

fn note(totals: &Totals, rating: &Rating, group: usize) -> Option<String> {
    let caveat = match totals.thousandths {
        _ if totals.games == 0 => return Some("no games".to_owned()),
        0 => Some("lost every game: may be far weaker"),
        points if points == totals.games * u64::from(WIN) => {
            Some("won every game: may be far stronger")
        }
        _ => rating.is_guess.then_some("only clean sweeps link it to the others: a guess"),
    };
    let apart = (group > 1).then(|| format!("group {group}, which no game links to group 1"));
    apart.into_iter().chain(caveat.map(str::to_owned)).reduce(|one, other| one + "; " + &other)
}

impl Standings {
    /// The ratings and the cross-table, each with its title.
    pub fn tables(&self) -> [(&'static str, Table); 2] {
        let table = |head: Vec<String>, cells: &dyn Fn(&Row) -> Vec<String>| {
            let line = |(rank, row): (usize, &Row)| {
                [vec![rank.to_string(), excerpt(&row.totals.name)], cells(row)].concat()
            };
            let head = [vec![">#".to_owned(), "Name".to_owned()], head].concat();
            Table::new(&head, (1..).zip(&self.players).map(line).collect())
        };
        let head = [">Elo", ">+/-", ">Games", ">Points", ">Score", ">Won", ">Drawn", ">Lost"];
        let note = self.players.iter().any(|row| row.note.is_some()).then_some("Note");
        let head: Vec<String> = head.into_iter().chain(note).map(str::to_owned).collect();
        let figures = |row: &Row| row.figures()[..head.len()].to_vec();
        let ranks = (1..=self.players.len()).map(|rank| format!(">{rank}")).collect();
        let results = |row: &Row| {
            let text = |Cell { points, games }: &Cell| format!("{}/{games}", tenths(*points));
            row.against.iter().map(|cell| or_dash(cell.as_ref().map(text))).collect()
        };
        [("Standings", table(head.clone(), &figures)), ("Cross-table", table(ranks, &results))]
    }

    /// The lines below the tables.
    pub fn remarks(&self) -> Vec<String> {
        let [repeats, white, seed] = self.overall.lines();
        let totals = [Some(format!("Games     {}", self.overall.games)), repeats, white];
        let players = self.players.iter().flat_map(|row| row.totals.remarks());
        totals.into_iter().flatten().chain(players).chain(seed).collect()
    }
}

impl Row {
    fn figures(&self) -> [String; 9] {
        let Totals { games, wins, draws, losses, .. } = self.totals;
        [
            or_dash(self.elo.map(|elo| format!("{:+}", elo.round() as i64))),
            or_dash(self.elo_margin.map(|margin| format!("{margin:.0}"))),
            games.to_string(),
            format!("{:.1}", self.points),
            or_dash(self.score.map(|score| percent(Some(score)))),
            wins.to_string(),
            draws.to_string(),
            losses.to_string(),
            self.note.clone().unwrap_or_default(),
        ]
    }
}

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".to_owned())
}

#[cfg(test)]
mod tests {
    use shakmaty::ByColor;

    use super::super::GameResult;
    use super::*;

    #[test]
    fn the_order_is_by_group_rating_score_and_name_whatever_the_order_of_the_games() {
        // Zed and Yan are level, but Zed also beat Xi. Ann and Bob met no one else.
        let mut games = [
            ("Bob", "Ann", WIN / 2),
            ("Yan", "Zed", WIN / 2),
            ("Zed", "Xi", WIN),
            ("Zed", "Xi", WIN / 2),
        ];
        for _ in 0..games.len() {
            let mut tally = Tally::new(false);
            for (index, (white, black, white_points)) in (0..).zip(games) {
                let names = ByColor { white, black }.map(str::to_owned);
                let game = GameResult { names, white_points, pair: index, ..GameResult::default() };
                tally.add(index, &game);
            }
            let players = tally.standings().players;
            let names: Vec<&str> = players.iter().map(|row| row.totals.name.as_str()).collect();
            assert_eq!(names, ["Zed", "Yan", "Xi", "Ann", "Bob"]);
            assert_eq!(players[0].elo, players[1].elo);
            games.rotate_left(1);
        }
    }
}
