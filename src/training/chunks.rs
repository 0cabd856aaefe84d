//! Training data on disk: a folder of numbered chunks.
//!
//! A chunk depends only on the seed and its number, and appears whole or not at all. So a killed
//! run resumes by skipping what is there, and shards merge by being copied into one folder.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use indicatif::ProgressBar;

use super::Result;
use super::sample::Sample;
use crate::output;
use crate::shard::Shard;

/// Names the format and its version. A CRC-32 of the samples follows it, then the samples.
const HEADER: &[u8; 12] = b"TabiyaData\x01\x00";
const EXTENSION: &str = "chunk";

/// Which chunks to make, and where.
#[derive(clap::Args)]
pub(super) struct Plan {
    /// The folder to fill
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many chunks the whole run has
    #[arg(long, value_name = "N")]
    chunks: u32,
    /// Runs with different seeds can share a folder
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Make only the Kth of N interleaved parts
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
}

impl Plan {
    /// Makes each chunk that is still missing.
    pub(super) fn fill(&self, mut make: impl FnMut(&mut Rng) -> Result<Vec<Sample>>) -> Result<()> {
        fs::create_dir_all(&self.out).map_err(|error| at(&self.out, &error))?;
        let numbers = (0..u64::from(self.chunks)).filter(|&number| self.shard.holds(number));
        let progress = ProgressBar::new(numbers.clone().count() as u64);
        for number in progress.wrap_iter(numbers) {
            let path = self.out.join(format!("{}-{number:06}.{EXTENSION}", self.seed));
            if !path.exists() {
                let samples = make(&mut Rng::with_seed(u64::from(self.seed) << 32 | number))?;
                let bytes: &[u8] = bytemuck::cast_slice(&samples);
                write_whole(
                    &path,
                    &[HEADER, &crc32fast::hash(bytes).to_le_bytes()[..], bytes].concat(),
                )?;
            }
        }
        Ok(())
    }
}

/// Every sample in these folders, in a fixed order.
pub(super) fn load(folders: &[PathBuf]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for folder in folders {
        let entries = fs::read_dir(folder).map_err(|error| at(folder, &error))?;
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        for path in paths {
            let file = fs::read(&path).map_err(|error| at(&path, &error))?;
            samples.extend(parse(&file).ok_or_else(|| at(&path, &"damaged, or not a chunk"))?);
        }
    }
    Ok(samples)
}

fn parse(file: &[u8]) -> Option<&[Sample]> {
    let (checksum, bytes) = file.strip_prefix(HEADER)?.split_first_chunk()?;
    (crc32fast::hash(bytes).to_le_bytes() == *checksum).then_some(())?;
    bytemuck::try_cast_slice(bytes).ok()
}

/// Replaces a file in one step, so that a kill or a full disk leaves the old one.
pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    output::write_to(Some(path), |file| Ok(file.write_all(bytes)?))
}

pub(super) fn at(path: &Path, cause: &dyn std::fmt::Display) -> String {
    format!("{}: {cause}", path.display())
}
