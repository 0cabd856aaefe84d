//! Training data on disk: a folder of numbered chunks.
//!
//! A chunk depends only on the seed and its number, and appears whole or not at all. So a killed
//! run resumes by skipping what is there, and shards merge by being copied into one folder.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rayon::prelude::*;
use tabiya_files::{Lock, Progress, Shard};

use super::Sample;
use crate::{Error, Result, at, write_whole};

/// Names the format and its version. A CRC-32 of the samples follows it, then the samples.
const HEADER: &[u8; 12] = b"TabiyaData\x01\x00";
const EXTENSION: &str = "chunk";

/// The samples of some whole games, in the order of each game.
pub type Chunk = Vec<Sample>;

/// Which chunks to make, and where.
pub struct Plan {
    pub out: PathBuf,
    pub chunks: u32,
    pub seed: u32,
    pub shard: Shard,
}

impl Plan {
    /// Makes each chunk of this shard that is still missing.
    pub fn fill(&self, make: impl Fn(&mut Rng) -> Result<Chunk> + Sync) -> Result {
        self.fill_while(|| true, make)
    }

    pub(crate) fn fill_while(
        &self,
        goes_on: impl Fn() -> bool + Sync,
        make: impl Fn(&mut Rng) -> Result<Chunk> + Sync,
    ) -> Result {
        fs::create_dir_all(&self.out).map_err(|error| at(&self.out, error))?;
        // Other seeds and other shards may share the folder.
        let first = (0..self.chunks.into()).find(|&number| self.shard.holds(number));
        let _lock = first.map(|number| Lock::new(&self.path(number))).transpose()?;
        let numbers: Vec<u64> = self.missing().filter(|&number| self.shard.holds(number)).collect();
        let progress = Progress::new("", numbers.len());
        numbers.into_iter().take_while(|_| goes_on()).par_bridge().try_for_each(|number| {
            let samples = make(&mut Rng::with_seed(u64::from(self.seed) << 32 | number))?;
            progress.advance(1);
            write_whole(&self.path(number), &sealed(HEADER, bytemuck::cast_slice(&samples)))
        })
    }

    /// The numbers of the chunks that no shard has made yet.
    pub fn missing(&self) -> impl Iterator<Item = u64> {
        (0..self.chunks.into()).filter(|&number| !self.path(number).exists())
    }

    fn path(&self, number: u64) -> PathBuf {
        self.out.join(format!("{}-{number:06}.{EXTENSION}", self.seed))
    }
}

/// Every chunk in these folders, in a fixed order.
pub fn load(folders: &[PathBuf]) -> Result<Vec<Chunk>> {
    let mut chunks = Vec::new();
    for folder in folders {
        let entries = fs::read_dir(folder).map_err(|error| at(folder, error))?;
        let mut paths: Vec<PathBuf> = entries
            .map(|entry| Ok(entry.map_err(|it| at(folder, it))?.path()))
            .collect::<Result<_>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();
        for path in paths {
            chunks.push(read(&path)?);
        }
    }
    Ok(chunks)
}

fn read(path: &Path) -> Result<Chunk> {
    let file = fs::read(path).map_err(|error| at(path, error))?;
    let samples = unsealed(HEADER, &file).and_then(|bytes| bytemuck::try_cast_slice(bytes).ok());
    Ok(samples.ok_or_else(|| at(path, Error::NotAChunk))?.to_vec())
}

/// A header, a CRC-32 of the bytes, and the bytes.
pub(super) fn sealed(header: &[u8], bytes: &[u8]) -> Vec<u8> {
    [header, &crc32fast::hash(bytes).to_le_bytes(), bytes].concat()
}

pub(super) fn unsealed<'a>(header: &[u8], file: &'a [u8]) -> Option<&'a [u8]> {
    let (checksum, bytes) = file.strip_prefix(header)?.split_first_chunk()?;
    (crc32fast::hash(bytes).to_le_bytes() == *checksum).then_some(bytes)
}
