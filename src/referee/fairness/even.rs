//! First drops after which the game is level.
//!
//! Many openings are scored by a search. Trial games from them show which score stands for a
//! level game, and the openings nearest to it make the book. Fresh games then check the book, since
//! those that chose it would flatter it.

use serde::Serialize;
use tabiya_analysis::Evaluation;
use tabiya_rules::Game;
use tabiya_rules::notation::pgn::Record;
use tabiya_rules::notation::{fen, spell_line};

use super::candidates::{Candidate, candidates};
use super::curve::Curve;
use super::measure::Results;
use crate::Error;
use crate::book::Format;
use crate::selfplay::{Listener, Sample, SelfPlay, Series, Thinking};

/// So many are scored for each opening that is wanted.
const CANDIDATES_AN_OPENING: usize = 20;
/// How far from a half White's expected score may be.
pub(super) const TOLERANCE: f64 = 0.05;

/// The book as the user describes it.
pub struct Wish {
    pub series: Series,
    pub openings: usize,
    pub drops: u32,
    /// For the trial, and as many again for the check.
    pub games: u64,
}

/// Openings that the trial found level, the most even first. There is at least one.
pub struct Book {
    candidates: usize,
    trial: Trial,
    openings: Vec<Candidate>,
}

#[derive(Debug)]
pub(super) struct Trial {
    /// White's lead before each game, and White's points after it.
    pub games: Vec<(f64, f64)>,
    pub curve: Curve,
}

/// A book, and how White scores from it.
#[derive(Debug, Serialize)]
pub struct Checked {
    #[serde(flatten)]
    pub(super) results: Results,
    pub(super) seed: u64,
    pub(super) name: String,
    pub(super) thinking: Thinking,
    pub(super) method: String,
    pub(super) borrowed_network: bool,
    pub(super) wanted: usize,
    pub(super) candidates: usize,
    #[serde(skip)]
    pub(super) trial: Trial,
    pub(super) openings: Vec<Opening>,
}

#[derive(Debug, Serialize)]
pub(super) struct Opening {
    #[serde(skip)]
    pub game: Game,
    pub drops: String,
    pub fen: String,
    pub score: Evaluation,
    /// White's score by the trial's curve.
    pub expected: f64,
    /// The check's games from it, and White's points in them.
    pub games: usize,
    pub white_points: f64,
}

impl Wish {
    pub fn find(&self, run: &mut SelfPlay, listener: Listener) -> Result<Book, Error> {
        let tries = self.games.max((CANDIDATES_AN_OPENING * self.openings) as u64);
        let mut openings = candidates(&self.series, self.drops, tries, run, listener)?;
        if openings.is_empty() {
            let drops = self.drops;
            return Err(Error::Run(format!("no game goes on after {drops} drops: lower --drops")));
        }
        let games = self.play(run, &openings, 0, listener)?;
        let remedy = if games[0].has_borrowed_network() {
            "run `tabiya learn` on the rule file, since its network was trained for other rules"
        } else {
            "raise --drops, --even or --games"
        };
        let point = |(game, from): (&&Sample, &Candidate)| (from.score.lead(), game.white_points());
        let games: Vec<_> = games.iter().zip(openings.iter().cycle()).map(point).collect();
        let trial = Trial { curve: Curve::fit(&games), games };

        let candidates = openings.len();
        let expected = |opening: &Candidate| trial.curve.white_score(opening.score.lead());
        let tilt = |opening: &Candidate| (expected(opening) - 0.5).abs();
        openings.sort_by(|one, other| tilt(one).total_cmp(&tilt(other)));
        if tilt(&openings[0]) > TOLERANCE {
            return Err(Error::Run(format!(
                "none of {candidates} openings is level, and White scores {:.0}% after the best: \
                 {remedy}",
                100.0 * expected(&openings[0])
            )));
        }
        openings.retain(|opening| tilt(opening) <= TOLERANCE);
        openings.truncate(self.openings);
        Ok(Book { candidates, trial, openings })
    }

    pub fn check(
        &self,
        book: Book,
        run: &mut SelfPlay,
        listener: Listener,
    ) -> Result<Checked, Error> {
        let Book { candidates, trial, openings } = book;
        let (seed, count) = (run.seed(), openings.len());
        let games = self.play(run, &openings, self.games, listener)?;
        let opening = |(place, Candidate { game, score })| {
            let own = || games.iter().skip(place).step_by(count);
            Opening {
                drops: spell_line(game.start(), game.moves()),
                fen: fen(game.position()),
                game,
                score,
                expected: trial.curve.white_score(score.lead()),
                games: own().count(),
                white_points: own().fold(0.0, |sum, game| sum + game.white_points()),
            }
        };
        Ok(Checked {
            results: Results::of(&games),
            seed,
            name: self.series.game.rules.to_string(),
            thinking: self.series.thinking,
            method: games[0].method.clone(),
            borrowed_network: games[0].has_borrowed_network(),
            wanted: self.openings,
            candidates,
            openings: openings.into_iter().enumerate().map(opening).collect(),
            trial,
        })
    }

    /// The games from the index `first` on, which take the openings in turn.
    fn play<'r>(
        &self,
        run: &'r mut SelfPlay,
        openings: &[Candidate],
        first: u64,
        listener: Listener,
    ) -> Result<Vec<&'r Sample>, Error> {
        let start =
            |_: &Series, index| openings[(index - first) as usize % openings.len()].game.clone();
        let indices = first..first + self.games;
        run.play(std::slice::from_ref(&self.series), indices.clone(), start, listener)?;
        Ok(indices.map(|index| run.game(index)).collect())
    }
}

impl Book {
    /// As `tabiya match --openings` reads it.
    pub fn text(&self, format: Format) -> String {
        let entry = |(number, Candidate { game, .. }): (u32, &Candidate)| match format {
            Format::Epd => fen(game.position()) + "\n",
            Format::Pgn => {
                let mut record = Record::new(game.clone());
                record.set_tag("Event", "Even opening");
                record.set_tag("Round", number.to_string());
                record.to_string()
            }
        };
        (1..).zip(&self.openings).map(entry).collect()
    }
}
