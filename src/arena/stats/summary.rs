//! A match's result, for people and as JSON.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::sprt::{Hypothesis, SprtState};
use super::{Sprt, Tally, WIN, elo};
use crate::notation::names::excerpt;

const JSON_VERSION: u32 = 1;

/// The result from the first player's side. Shares run from 0 to 1, and margins are at 95%.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Summary {
    version: u32,
    players: [String; 2],
    seed: u64,
    games: u64,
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
    forfeits: [BTreeMap<String, u64>; 2],
    sprt: Option<SprtState>,
}

impl Summary {
    pub(in crate::arena) fn new(tally: &Tally, seed: u64, sprt: Option<Sprt>) -> Self {
        let whole = |thousandths: u64| thousandths as f64 / f64::from(WIN);
        let share = |points| (tally.games > 0).then(|| whole(points) / tally.games as f64);
        let (mean, margin) = (tally.pairs.mean(), tally.pairs.margin());
        let elo_margin = || Some((elo(mean? + margin?)? - elo(mean? - margin?)?) / 2.0);
        Self {
            version: JSON_VERSION,
            players: tally.names.clone(),
            seed,
            games: tally.games,
            wins: tally.wins,
            draws: tally.draws,
            losses: tally.losses,
            judged: tally.judged,
            plies: tally.plies,
            points: whole(tally.points),
            score: share(tally.points),
            score_margin: margin,
            elo: mean.and_then(elo),
            elo_margin: elo_margin(),
            white_score: share(tally.white_points),
            pairs: tally.pairs.count(),
            pentanomial: (tally.judged == 0).then(|| tally.pairs.pentanomial()),
            forfeits: tally.forfeits.clone(),
            sprt: sprt.map(|test| test.state(&tally.pairs)),
        }
    }

    pub(crate) fn games(&self) -> u64 {
        self.games
    }

    /// Whether an SPRT has reached its verdict.
    pub(in crate::arena) fn is_decided(&self) -> bool {
        self.sprt.is_some_and(|state| state.accepted.is_some())
    }

    /// The standing in one short line.
    pub(crate) fn headline(&self) -> String {
        let llr = self.sprt.map(|state| format!(", LLR {:.2}", state.llr)).unwrap_or_default();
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

fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "unknown".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, wins, draws, losses, judged, .. } = self;
        let names = self.players.each_ref().map(|name| excerpt(name));
        writeln!(f, "{} vs {}", names[0], names[1])?;
        let judged = if *judged > 0 { format!("{judged} judged, ") } else { String::new() };
        writeln!(f, "Games     {games}: {judged}{wins} won, {draws} drawn, {losses} lost")?;
        writeln!(f, "Score     {}", self.score_text())?;
        writeln!(f, "Elo       {}", self.elo_text())?;
        if let Some(counts) = self.pentanomial {
            writeln!(f, "Pairs     {counts:?} with 0 to 2 points")?;
        }
        writeln!(f, "White     {}", percent(self.white_score))?;
        for (name, forfeits) in names.iter().zip(&self.forfeits) {
            for (reason, count) in forfeits {
                writeln!(f, "Forfeits  {count} by {name}: {reason}")?;
            }
        }
        if let Some(SprtState { test, llr, lower, upper, accepted }) = self.sprt {
            let verdict = match accepted {
                Some(Hypothesis::H0) => "H0 accepted",
                Some(Hypothesis::H1) => "H1 accepted",
                None => "undecided",
            };
            let Sprt { elo0, elo1, .. } = test;
            writeln!(
                f,
                "SPRT      [{elo0}, {elo1}] LLR {llr:.2} ({lower:.2}, {upper:.2}): {verdict}"
            )?;
        }
        writeln!(f, "Seed      {}", self.seed)
    }
}

#[cfg(test)]
mod tests {
    use super::super::GameResult;
    use super::*;

    #[test]
    fn a_worked_example() {
        // The first player's pairs give 2, 1½, 1 and 1½ points, and the games finish out of order.
        let mut tally = Tally::default();
        let games =
            [(1, 0), (0, 1000), (2, 1000), (4, 1000), (3, 500), (5, 1000), (7, 0), (6, 500)];
        for (index, white_points) in games {
            let names = if index % 2 == 0 { ["A", "B"] } else { ["B", "A"] }.map(str::to_owned);
            let forfeit = (index == 5).then(|| (shakmaty::Color::Black, "time forfeit".to_owned()));
            tally.add(
                index,
                GameResult { names, white_points, is_judged: false, forfeit, plies: 1 },
            );
        }
        // The variance is 1/24, so the margin is 1.96 * sqrt(1/96) = 0.200: from 34.9 to 511.6 Elo.
        let expected = "A vs B\n\
            Games     8: 5 won, 2 drawn, 1 lost\n\
            Score     75.0% +/- 20.0\n\
            Elo       +190.8 +/- 238.4\n\
            Pairs     [0, 0, 1, 2, 1] with 0 to 2 points\n\
            White     62.5%\n\
            Forfeits  1 by A: time forfeit\n\
            Seed      7\n";
        assert_eq!(Summary::new(&tally, 7, None).to_string(), expected);
    }
}
