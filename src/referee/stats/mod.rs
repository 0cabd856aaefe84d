//! What games say about their players: a match's summary, and a tournament's standings.

mod pairing;
mod ratings;
mod sprt;
mod standings;
mod tally;

use std::collections::BTreeMap;

use maud::html;
use serde::Serialize;
use tabiya_report::Document;
use tabiya_report::document::{heading, html_only, note};
use tabiya_rules::notation::names::excerpt;

pub(crate) use pairing::WIN;
pub use pairing::expected_score;
use pairing::whole;
pub use ratings::MOST_PLAYERS;
pub use sprt::Sprt;
use sprt::SprtState;
pub(crate) use tally::GameResult;
pub use tally::Tally;
use tally::{ArmyChanges, Overall, Totals, percent};

/// The result from the first player's side. Shares run from 0 to 1, and margins are at 95%.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    players: [String; 2],
    #[serde(flatten)]
    overall: Overall,
    wins: u64,
    draws: u64,
    losses: u64,
    judged: u64,
    points: f64,
    score: Option<f64>,
    score_margin: Option<f64>,
    elo: Option<f64>,
    elo_margin: Option<f64>,
    pairs: u64,
    pentanomial: Option<[u64; 5]>,
    forfeits: [BTreeMap<&'static str, u64>; 2],
    sprt: Option<SprtState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    army_changes: Option<[Option<ArmyChanges>; 2]>,
    #[serde(skip)]
    remarks: Vec<String>,
}

impl Tally {
    /// The result of a match. A tournament has only [standings](Self::standings).
    pub fn summary(&self) -> Option<Summary> {
        let both = self.players.first_chunk::<2>().filter(|_| self.is_match)?.each_ref();
        let Totals { wins, draws, losses, judged, thousandths, .. } = *both[0];
        let duel = self.duel();
        let (mean, margin) = (duel.score(), duel.margin());
        let elo_margin = || Some((elo(mean? + margin?)? - elo(mean? - margin?)?) / 2.0);
        Some(Summary {
            players: both.map(|player| player.name.clone()),
            overall: self.overall,
            wins,
            draws,
            losses,
            judged,
            points: whole(thousandths),
            score: mean,
            score_margin: margin,
            elo: mean.and_then(elo),
            elo_margin: elo_margin(),
            pairs: duel.pairs(),
            pentanomial: (judged == 0).then(|| duel.pentanomial()),
            forfeits: both.map(|player| player.forfeits.clone()),
            sprt: self.sprt.map(|test| test.state(&duel)),
            army_changes: Some(both.map(|it| it.army_changes)).filter(|it| *it != [None; 2]),
            remarks: both.into_iter().flat_map(Totals::remarks).collect(),
        })
    }

    /// A match's summary, or else the standings. A page has the tables for a match too.
    pub fn document(&self) -> Document {
        let (standings, summary) = (self.standings(), self.summary().map(|it| it.text()));
        let (tables, remarks) = (standings.tables(), standings.remarks().join("\n") + "\n");
        let text =
            summary.clone().unwrap_or(format!("{}\n{}\n{remarks}", tables[0].1, tables[1].1));
        let page = Document::from_iter(tables.map(|(title, table)| heading(title) + table.into()))
            + html_only(html! { pre { (summary.unwrap_or(remarks)) } })
            + note("Elo is logistic, and counted from the average. The margins are at 95%.");
        Document { text, ..page }
    }
}

/// The inverse of [`expected_score`]. A clean sweep has no finite value.
fn elo(score: f64) -> Option<f64> {
    Some(400.0 * (score / (1.0 - score)).log10()).filter(|elo| elo.is_finite())
}

impl Summary {
    /// The standing in one short line.
    pub fn headline(&self) -> String {
        let llr =
            self.sprt.map(|it| format!(", LLR {:.2} ({})", it.llr, it.model)).unwrap_or_default();
        format!("score {}, Elo {}{llr}", self.score_text(), self.elo_text())
    }

    fn score_text(&self) -> String {
        let margin = self.score_margin.map(|margin| format!(" +/- {:.1}", 100.0 * margin));
        percent(self.score) + &margin.unwrap_or_default()
    }

    fn elo_text(&self) -> String {
        let margin = self.elo_margin.map(|margin| format!(" +/- {margin:.1}")).unwrap_or_default();
        self.elo.map_or_else(|| "unknown".to_owned(), |elo| format!("{elo:+.1}{margin}"))
    }

    fn text(&self) -> String {
        let Self { overall: Overall { games, .. }, wins, draws, losses, judged, .. } = self;
        let [first, second] = self.players.each_ref().map(|name| excerpt(name));
        let judged = if *judged > 0 { format!("{judged} judged, ") } else { String::new() };
        let [repeats, white, seed] = self.overall.lines();
        let head = [
            Some(format!("{first} vs {second}")),
            Some(format!("Games     {games}: {judged}{wins} won, {draws} drawn, {losses} lost")),
            repeats,
            Some(format!("Score     {}", self.score_text())),
            Some(format!("Elo       {}", self.elo_text())),
            self.pentanomial.map(|counts| format!("Pairs     {counts:?} with 0 to 2 points")),
            white,
        ];
        let lines = head.into_iter().flatten().chain(self.remarks.clone());
        lines.chain(self.sprt.map(SprtState::line)).chain(seed).map(|line| line + "\n").collect()
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{ByColor, Color};

    use super::*;

    #[test]
    fn a_worked_example() {
        // The first player's pairs give 2, 1½, 1 and 1½ points, and the games finish out of order.
        let mut tally = Tally::new(true);
        tally.overall.seed = Some(7);
        let games =
            [(1, 0), (0, 1000), (2, 1000), (4, 1000), (3, 500), (5, 1000), (7, 0), (6, 500)];
        for (index, white_points) in games {
            let [white, black] = if index % 2 == 0 { ["A", "B"] } else { ["B", "A"] };
            let game = GameResult {
                names: ByColor { white, black }.map(str::to_owned),
                white_points,
                forfeit: (index == 5).then_some((Color::Black, "time forfeit")),
                pair: index / 2,
                ..GameResult::default()
            };
            tally.add(index, &game);
        }
        // The variance is 1/24, and t about 3.16, so the margin is 3.16 * sqrt(1/96) = 0.322.
        // That reaches 100%, which leaves Elo without one.
        let expected = "A vs B\n\
            Games     8: 5 won, 2 drawn, 1 lost\n\
            Score     75.0% +/- 32.2\n\
            Elo       +190.8\n\
            Pairs     [0, 0, 1, 2, 1] with 0 to 2 points\n\
            White     62.5%\n\
            Forfeits  1 by A: time forfeit\n\
            Seed      7\n";
        assert_eq!(tally.summary().unwrap().text(), expected);
    }

    #[test]
    fn the_manual_s_example_has_both_margins() {
        let mut tally = Tally::new(true);
        tally.pairings.insert([0, 1], pairing::tests::pentanomial([0, 3, 5, 7, 5]));
        // The score's interval is from 55.4% to 79.6%, which is from 37.9 to 236.1 Elo.
        let expected = "score 67.5% +/- 12.1, Elo +127.0 +/- 99.1";
        assert_eq!(tally.summary().unwrap().headline(), expected);
    }
}
