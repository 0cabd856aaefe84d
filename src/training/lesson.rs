//! A setup network for a rule file: the loop of `improve`, with settings that suit minutes.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tabiya_engine::eval::Purpose;
use tabiya_files::Fallible;
use tabiya_files::shard::Shard;
use tabiya_files::{LoadedRules, rule_file};

use super::data::self_play::Recipe;
use super::fit::Model;
use super::gate::{Gate, Share};
use super::improve::{Cycle, Folder};
use super::{at, write_whole};

/// The first generations are small, since their players are soon outgrown.
const CHUNKS_MORE_EACH_TIME: u32 = 10;
const MOST_CHUNKS: u32 = 80;
const WINDOW: u16 = 4;
const QUICK_GATE: Gate = Gate { pairs: 100, drop_nodes: 100, judge_nodes: 2000 };
/// On games of its own, since the gates that chose the champion flatter it.
const EXAM: Gate = Gate { pairs: 100, drop_nodes: 400, judge_nodes: 4000 };
const EXAM_SEED: u64 = 0;

pub struct Lesson {
    pub rule_file: PathBuf,
    /// No games start after this.
    pub time: Duration,
    /// Nor once there are so many, those of earlier lessons included.
    pub generations: usize,
}

/// What all lessons so far have come to.
pub struct Progress {
    games: u64,
    /// The network, and its score against the one that it began as.
    gain: Option<(PathBuf, Share)>,
}

impl Lesson {
    pub fn give(&self) -> Fallible<Progress> {
        let started = Instant::now();
        let (game, network) = (rule_file::load(&self.rule_file)?, self.network()?);
        let (mut folder, _lock) = self.open_folder(&game)?;
        let has_time = || started.elapsed() < self.time;
        while folder.curve.len() < self.generations && has_time() {
            let cycle = cycle(game.clone(), folder.next_number());
            if cycle.generate(&folder, has_time)?.missing().next().is_none() {
                cycle.learn(&mut folder)?;
                publish(&folder, &network)?;
                folder.tidy(WINDOW.into())?;
            }
        }
        let games = folder.curve.iter().map(|generation| generation.games).sum();
        if !publish(&folder, &network)? {
            return Ok(Progress { games, gain: None });
        }
        let share =
            EXAM.play(game.rules, [&[folder.champion()], &[folder.network(0)]], EXAM_SEED)?;
        Ok(Progress { games, gain: Some((network, share)) })
    }

    fn network(&self) -> Fallible<PathBuf> {
        let path = rule_file::network_path(&self.rule_file);
        if self.rule_file.extension().is_some_and(|it| it.eq_ignore_ascii_case("tnn")) {
            return Err(at(&path, &"that is where the network would go: name it .toml").into());
        }
        Ok(path)
    }

    /// Each set of rules has its own, so that trying a change and undoing it loses nothing.
    fn open_folder(
        &self,
        LoadedRules { rules, networks, .. }: &LoadedRules,
    ) -> Fallible<(Folder, File)> {
        let name = format!("{:016x}", rules.fingerprint());
        let path = self.rule_file.with_extension("learning").join(name);
        let folder = Folder::open(&path, Purpose::of(rules))?;
        let lock = File::create(path.join("lock")).map_err(|error| at(&path, &error))?;
        lock.try_lock().map_err(|_| at(&path, &"another `tabiya learn` is at work here"))?;
        if !folder.has_begun() {
            folder.begin(Model::from_network(&networks.for_drops(rules)))?;
        }
        Ok((folder, lock))
    }
}

fn cycle(game: LoadedRules, generation: usize) -> Cycle {
    Cycle {
        game,
        exploit: None,
        fold_in: Vec::new(),
        networks: String::new(),
        chunks: (CHUNKS_MORE_EACH_TIME * generation as u32).min(MOST_CHUNKS),
        window: WINDOW,
        reuse: 2.5,
        rate: 0.001,
        batch: 2048,
        seed: 1,
        shard: Shard::WHOLE,
        recipe: Recipe::BRISK,
        gate: QUICK_GATE,
    }
}

/// Puts the champion beside the rule file, and says whether there is one.
fn publish(folder: &Folder, network: &Path) -> Fallible<bool> {
    let champion = folder.champion();
    if champion == folder.network(0) {
        return Ok(false);
    }
    write_whole(network, &fs::read(&champion).map_err(|error| at(&champion, &error))?)?;
    Ok(true)
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = self.games;
        match &self.gain {
            None => write!(f, "No better network yet, after {games} games. Run it again to go on."),
            Some((network, share)) => write!(
                f,
                "{} has learned from {games} games. It scores {share} in {} judged games against \
                 the network that it began as.",
                network.display(),
                2 * EXAM.pairs
            ),
        }
    }
}
