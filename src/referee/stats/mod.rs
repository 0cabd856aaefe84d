//! What games say about their players: a match's summary, and a tournament's standings.

mod pairing;
mod ratings;
mod sprt;
mod standings;
mod tally;

use std::collections::BTreeMap;
use std::fmt;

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
use sprt::{Hypothesis, SprtState};
pub(crate) use tally::GameResult;
pub use tally::Tally;
use tally::{ArmyChanges, Totals, percent, repeats_remark};

/// The result from the first player's side. Shares run from 0 to 1, and margins are at 95%.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    players: [String; 2],
    seed: Option<u64>,
    games: u64,
    distinct_games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    judged: u64,
    plies: u64,
    points: f64,
    score: Option<f64>,
    score_margin: Option<f64>,
    elo: Option<f64>,
    elo_margin: Option<f64>,
    white_score: Option<f64>,
    pairs: u64,
    pentanomial: Option<[u64; 5]>,
    forfeits: [BTreeMap<&'static str, u64>; 2],
    sprt: Option<SprtState>,
    #[serde(skip_serializing_if = "has_no_army")]
    army_changes: [Option<ArmyChanges>; 2],
    #[serde(skip)]
    remarks: Vec<String>,
}

fn has_no_army(changes: &[Option<ArmyChanges>; 2]) -> bool {
    changes.iter().all(Option::is_none)
}

impl Tally {
    /// The result of a match. A tournament has only [standings](Self::standings).
    pub fn summary(&self) -> Option<Summary> {
        let both = self.players.first_chunk::<2>().filter(|_| self.is_match)?.each_ref();
        let Totals { games, wins, draws, losses, judged, thousandths, .. } = *both[0];
        let duel = self.duel();
        let (mean, margin) = (duel.score(), duel.margin());
        let elo_margin = || Some((elo(mean? + margin?)? - elo(mean? - margin?)?) / 2.0);
        Some(Summary {
            players: both.map(|player| player.name.clone()),
            seed: self.seed,
            games,
            distinct_games: self.distinct_games(),
            wins,
            draws,
            losses,
            judged,
            plies: self.plies,
            points: whole(thousandths),
            score: mean,
            score_margin: margin,
            elo: mean.and_then(elo),
            elo_margin: elo_margin(),
            white_score: self.white_score(),
            pairs: duel.pairs(),
            pentanomial: (judged == 0).then(|| duel.pentanomial()),
            forfeits: both.map(|player| player.forfeits.clone()),
            sprt: self.sprt.map(|test| test.state(&duel)),
            army_changes: both.map(|player| player.army_changes),
            remarks: both.into_iter().flat_map(Totals::remarks).collect(),
        })
    }

    /// A match's summary, or else the standings. A page has the tables for a match too.
    pub fn document(&self) -> Document {
        let (standings, summary) = (self.standings(), self.summary().map(|it| it.to_string()));
        let tables = standings.tables().map(|(title, table)| heading(title) + table.into());
        let remarks = summary.clone().unwrap_or_else(|| standings.remarks().join("\n"));
        let page = Document::from_iter(tables)
            + html_only(html! { pre { (remarks) } })
            + note("Elo is logistic, and counted from the average. The margins are at 95%.");
        Document { text: summary.unwrap_or_else(|| standings.to_string()), ..page }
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
        match (self.elo, self.elo_margin) {
            (Some(elo), Some(margin)) => format!("{elo:+.1} +/- {margin:.1}"),
            (Some(elo), None) => format!("{elo:+.1}"),
            (None, _) => "unknown".to_owned(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, wins, draws, losses, judged, .. } = self;
        let names = self.players.each_ref().map(|name| excerpt(name));
        writeln!(f, "{} vs {}", names[0], names[1])?;
        let judged = if *judged > 0 { format!("{judged} judged, ") } else { String::new() };
        writeln!(f, "Games     {games}: {judged}{wins} won, {draws} drawn, {losses} lost")?;
        if let Some(remark) = repeats_remark(*games, self.distinct_games) {
            writeln!(f, "{remark}")?;
        }
        writeln!(f, "Score     {}", self.score_text())?;
        writeln!(f, "Elo       {}", self.elo_text())?;
        if let Some(counts) = self.pentanomial {
            writeln!(f, "Pairs     {counts:?} with 0 to 2 points")?;
        }
        writeln!(f, "White     {}", percent(self.white_score))?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "{remark}"))?;
        if let Some(SprtState { test, model, llr, lower, upper, accepted }) = self.sprt {
            let verdict = match accepted {
                Some(Hypothesis::H0) => "H0 accepted",
                Some(Hypothesis::H1) => "H1 accepted",
                None => "undecided",
            };
            let Sprt { elo0, elo1, .. } = test;
            writeln!(
                f,
                "SPRT      [{elo0}, {elo1}] in {model} Elo, LLR {llr:.2} ({lower:.2}, {upper:.2}): {verdict}"
            )?;
        }
        self.seed.map_or(Ok(()), |seed| writeln!(f, "Seed      {seed}"))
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
        tally.seed = Some(7);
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
        assert_eq!(tally.summary().unwrap().to_string(), expected);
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
