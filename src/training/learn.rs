//! A setup network for a rule file: the loop of `improve`, with settings that suit minutes.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fastrand::Rng;
use tabiya_files::{LoadedRules, Lock, Shard, rule_file};

use super::data::self_play::Recipe;
use super::fit::Model;
use super::folder::Folder;
use super::gate::{Gate, Share};
use super::improve::Cycle;
use super::{Error, Result, Scope, at, write_whole};

/// The first generations are small, since their players are soon outgrown.
const CHUNKS_MORE_EACH_TIME: u32 = 10;
const MOST_CHUNKS: u32 = 80;
const WINDOW: u16 = 4;
/// A first generation gains about a point, which fewer pairs would often turn away.
const QUICK_GATE: Gate = Gate { pairs: 300, drop_nodes: 100, judge_nodes: 2000 };
/// On games of its own, since the gates that chose the champion flatter it.
const EXAM: Gate = Gate { pairs: 100, drop_nodes: 400, judge_nodes: 4000 };
const EXAM_SEED: u64 = 0;
const CHALLENGE_SEED: u64 = 1;

/// One run of `tabiya learn`.
pub struct Learning {
    pub rule_file: PathBuf,
    /// No games start after this.
    pub time: Duration,
    /// Nor once there are so many, those of earlier runs included.
    pub generations: usize,
}

/// What all runs so far have come to.
pub struct Progress {
    games: u64,
    network: PathBuf,
    standing: Standing,
    /// The champion's score against the network that it began as, if it is in use.
    gain: Option<Share>,
}

#[derive(Clone, Copy)]
enum Standing {
    NoChampion,
    Installed,
    /// The champion's score against a network from elsewhere, which is not enough to replace it.
    Outdone(Share),
}

impl Learning {
    pub fn run(&self) -> Result<Progress> {
        let started = Instant::now();
        let (game, network) = (rule_file::load(&self.rule_file)?, self.network()?);
        let (scope, mut folder, _lock) = self.open_folder(game)?;
        let mut standing = publish(&folder, &network, &scope)?;
        let has_time = || started.elapsed() < self.time;
        while folder.curve.len() < self.generations && has_time() {
            let champion = folder.champion();
            advance(&mut folder, &scope, has_time)?;
            if folder.champion() != champion {
                standing = publish(&folder, &network, &scope)?;
            }
        }
        let games = folder.curve.iter().map(|generation| generation.games).sum();
        let exam = || EXAM.play(&scope, [&[folder.champion()], &[folder.network(0)]], EXAM_SEED);
        let gain = matches!(standing, Standing::Installed).then(exam).transpose()?;
        Ok(Progress { games, network, standing, gain })
    }

    /// Learns all the generations before it installs a network, so that the network depends on
    /// neither the machine nor an interruption. It first reports how long that should take.
    pub fn run_whole(&self, announce: impl FnOnce(Duration)) -> Result {
        /// With its training and gates, a generation takes about so many times its games.
        const OVERHEAD: f64 = 1.6;
        let (game, network) = (rule_file::load(&self.rule_file)?, self.network()?);
        let (scope, mut folder, _lock) = self.open_folder(game)?;
        let started = Instant::now();
        Recipe::BRISK.chunk(&scope, &[folder.champion()], None, &mut Rng::with_seed(0))?;
        let chunks: u32 = (folder.next_number()..=self.generations).map(chunks_of).sum();
        announce(
            started.elapsed().mul_f64(OVERHEAD) * chunks / rayon::current_num_threads() as u32,
        );
        while folder.curve.len() < self.generations {
            advance(&mut folder, &scope, || true)?;
        }
        publish(&folder, &network, &scope).map(drop)
    }

    fn network(&self) -> Result<PathBuf> {
        let path = rule_file::network_path(&self.rule_file);
        if self.rule_file.extension().is_some_and(|it| it.eq_ignore_ascii_case("tnn")) {
            return Err(at(&path, Error::NamedLikeItsNetwork));
        }
        Ok(path)
    }

    /// Each set of rules has its own, so that trying a change and undoing it loses nothing.
    fn open_folder(&self, game: LoadedRules) -> Result<(Scope, Folder, Lock)> {
        let (name, scope) = (format!("{:016x}", game.rules.fingerprint()), Scope::from(game));
        let all_rules = self.rule_file.with_extension("learning");
        fs::create_dir_all(&all_rules).map_err(|error| at(&all_rules, error))?;
        // Each version of the rules would write the same network file.
        let lock = Lock::new(&all_rules)?;
        let folder = Folder::open(&all_rules.join(name), scope.purpose())?;
        if !folder.has_begun() {
            folder.begin(scope.model(), &scope)?;
        }
        Ok((scope, folder, lock))
    }
}

/// Plays and learns a generation, unless `goes_on` ends its games first.
fn advance(folder: &mut Folder, scope: &Scope, goes_on: impl Fn() -> bool + Sync) -> Result {
    let cycle = cycle(scope.clone(), folder.next_number());
    if cycle.generate(folder, goes_on)?.missing().next().is_none() {
        cycle.learn(folder)?;
        folder.tidy(WINDOW.into())?;
    }
    Ok(())
}

fn chunks_of(generation: usize) -> u32 {
    (CHUNKS_MORE_EACH_TIME * generation as u32).min(MOST_CHUNKS)
}

fn cycle(scope: Scope, generation: usize) -> Cycle {
    Cycle {
        scope,
        exploit: None,
        fold_in: Vec::new(),
        networks: Vec::new(),
        chunks: chunks_of(generation),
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

/// Puts the champion beside the rule file. A network there that this folder did not make is kept
/// under another name and, if it is for these rules, must first be beaten beyond doubt.
fn publish(folder: &Folder, network: &Path, scope: &Scope) -> Result<Standing> {
    let read = |path: &Path| fs::read(path).map_err(|error| at(path, error));
    let Some(champion) = folder.champions().next_back() else { return Ok(Standing::NoChampion) };
    let old = network.exists().then(|| read(network)).transpose()?;
    let is_ours =
        |old: &Vec<u8>| folder.champions().rev().any(|it| read(&it).is_ok_and(|it| it == *old));
    if let Some(old) = old.filter(|old| !is_ours(old)) {
        if Model::load(network, scope.purpose()).is_ok() {
            let sides = [&[champion.clone()][..], &[network.to_owned()]];
            let share = EXAM.play(scope, sides, CHALLENGE_SEED)?;
            if share.mean - share.margin <= 0.5 {
                return Ok(Standing::Outdone(share));
            }
        }
        let mut name = network.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{:08x}.tnn", crc32fast::hash(&old)));
        let kept = network.with_file_name(name);
        fs::rename(network, &kept).map_err(|error| at(&kept, error))?;
        eprintln!("the earlier {} is kept as {}", network.display(), kept.display());
    }
    write_whole(network, &read(&champion)?)?;
    Ok(Standing::Installed)
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (games, network, judged) = (self.games, self.network.display(), 2 * EXAM.pairs);
        match (self.gain, self.standing) {
            (Some(share), _) => write!(
                f,
                "{network} has learned from {games} games. It scores {share} in {judged} judged \
                 games against the network that it began as."
            ),
            (_, Standing::Outdone(share)) => write!(
                f,
                "{network} stays as it is: after {games} games, the best new network scores only \
                 {share} against it. Run it again to go on."
            ),
            _ => write!(f, "No better network yet, after {games} games. Run it again to go on."),
        }
    }
}
