//! The folder of a run. docs/training.md lists its files.
//!
//! A generation counts once it stands in the curve, which is written after all that it needs.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tabiya_engine::eval::Purpose;

use crate::fit::Model;
use crate::gate::Share;
use crate::{Error, Result, Scope, at, write_whole};

/// One point of the learning curve.
#[derive(Serialize, Deserialize)]
pub(crate) struct Generation {
    pub games: u64,
    /// On games that it has not learned from.
    pub value_loss: f64,
    pub prior_loss: f64,
    /// Against the first network or, for an exploiter, the frozen one.
    pub against_anchor: Share,
    /// An exploiter has no such match: it always plays with its latest weights.
    pub against_champion: Option<Share>,
}

impl Generation {
    fn is_promoted(&self) -> bool {
        self.against_champion.is_none_or(|share| share.mean >= 0.5)
    }
}

pub struct Folder {
    path: PathBuf,
    purpose: Purpose,
    /// From generation 1 on.
    pub(crate) curve: Vec<Generation>,
}

impl Folder {
    pub fn open(path: &Path, purpose: Purpose) -> Result<Self> {
        fs::create_dir_all(path).map_err(|error| at(path, error))?;
        let mut folder = Self { path: path.to_owned(), purpose, curve: Vec::new() };
        // A run of another game, or one that has lost its anchor, must not be added to.
        if folder.catch_up()? || folder.has_begun() {
            Model::load(&folder.network(0), purpose)?;
        }
        Ok(folder)
    }

    /// Whether it holds networks, but no run.
    pub fn is_foreign(path: &Path) -> bool {
        let mut files = fs::read_dir(path).into_iter().flatten().flatten().map(|file| file.path());
        files.any(|file| file.extension().is_some_and(|ending| ending == "tnn"))
            && !["0.tnn", "curve.json"].iter().any(|name| path.join(name).exists())
    }

    /// Reads the curve again, and says whether it has grown.
    pub(crate) fn catch_up(&mut self) -> Result<bool> {
        let (path, known) = (self.curve_file(), self.curve.len());
        self.curve = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            Err(error) => return Err(at(&path, error)),
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| at(&path, error))?,
        };
        Ok(self.curve.len() > known)
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.network(0).exists()
    }

    pub fn begin(&self, mut first: Model, scope: &Scope) -> Result {
        if scope.is_mirrored() {
            first.symmetrise();
        }
        self.save(0, &first).map(drop)
    }

    pub(crate) fn next_number(&self) -> usize {
        self.curve.len() + 1
    }

    pub(crate) fn champion(&self) -> PathBuf {
        self.champions().next_back().unwrap_or_else(|| self.network(0))
    }

    /// Every network that has been the champion, but for the first.
    pub fn champions(&self) -> impl DoubleEndedIterator<Item = PathBuf> {
        let promoted = self.curve.iter().enumerate().filter(|(_, it)| it.is_promoted());
        promoted.map(|(index, _)| self.network(index + 1))
    }

    /// Deletes what no later generation needs, if each learns from the games of so many. Every
    /// champion stays.
    pub(crate) fn tidy(&self, window: usize) -> Result {
        let last = self.curve.len();
        let games = (1..(last + 2).saturating_sub(window)).map(|number| self.games(number));
        let networks =
            (1..last).filter(|&it| !self.curve[it - 1].is_promoted()).map(|it| self.network(it));
        let tidied =
            games.filter(|games| games.exists()).try_for_each(fs::remove_dir_all).and_then(|()| {
                networks.filter(|network| network.exists()).try_for_each(fs::remove_file)
            });
        tidied.map_err(|error| at(&self.path, error))
    }

    /// Whether none of the last so many generations has done better than all before them.
    pub(crate) fn is_flat(&self, generations: usize) -> bool {
        let best = |part: &[Generation]| {
            part.iter().map(|generation| generation.against_anchor.mean).fold(0.0, f32::max)
        };
        let (before, lately) = self.curve.split_at(self.curve.len().saturating_sub(generations));
        !before.is_empty() && best(lately) <= best(before)
    }

    /// The last generation's weights, unrounded: most of a generation's changes are smaller than a
    /// step of a network file.
    pub(crate) fn learner(&self) -> Result<Model> {
        let mut model = Model::load(&self.network(self.curve.len()), self.purpose)?;
        let path = self.floats(self.curve.len());
        let bytes = fs::read(&path).map_err(|error| at(&path, error))?;
        model.set_floats(&bytes).ok_or_else(|| at(&path, Error::Misfit))?;
        Ok(model)
    }

    /// Returns the path of the next generation's network.
    pub(crate) fn save_learner(&self, model: &Model) -> Result<PathBuf> {
        self.save(self.next_number(), model)
    }

    fn save(&self, number: usize, model: &Model) -> Result<PathBuf> {
        write_whole(&self.floats(number), &model.floats())?;
        model.save(&self.network(number), self.purpose)?;
        Ok(self.network(number))
    }

    pub(crate) fn record(&mut self, generation: Generation) -> Result {
        let verdict = if generation.is_promoted() { "promoted" } else { "not promoted" };
        let gate = generation
            .against_champion
            .map(|share| format!(", {share} against the champion: {verdict}"));
        eprintln!(
            "generation {}: held-out loss {:.5} (prior {:.3}), {} against the anchor{}",
            self.next_number(),
            generation.value_loss,
            generation.prior_loss,
            generation.against_anchor,
            gate.unwrap_or_default()
        );
        self.curve.push(generation);
        write_whole(
            &self.curve_file(),
            &serde_json::to_vec_pretty(&self.curve).expect("it is only numbers"),
        )
    }

    pub fn games(&self, number: usize) -> PathBuf {
        self.path.join(number.to_string())
    }

    pub fn network(&self, number: usize) -> PathBuf {
        self.path.join(format!("{number}.tnn"))
    }

    /// Two files take turns, so that a kill leaves the last recorded generation's.
    fn floats(&self, number: usize) -> PathBuf {
        self.path.join(format!("learner-{}.f32", number % 2))
    }

    fn curve_file(&self) -> PathBuf {
        self.path.join("curve.json")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_champion_is_the_last_to_win_its_gate_and_a_curve_is_flat_without_a_new_best() {
        let share = |mean| Share { mean, margin: 0.0 };
        let curve = [(0.55, 0.55), (0.6, 0.52), (0.58, 0.49), (0.6, 0.48)].map(|(anchor, gate)| {
            let (against_anchor, against_champion) = (share(anchor), Some(share(gate)));
            Generation {
                games: 1,
                value_loss: 0.0,
                prior_loss: 0.0,
                against_anchor,
                against_champion,
            }
        });
        let folder = Folder { path: "run".into(), purpose: Purpose::Equinox, curve: curve.into() };
        assert_eq!(folder.champion(), Path::new("run/2.tnn"));
        assert_eq!([1, 2, 3, 4].map(|last| folder.is_flat(last)), [true, true, false, false]);
    }
}
