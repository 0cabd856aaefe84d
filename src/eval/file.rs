//! Network files. docs/training.md describes the format.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::kernels::Block;
use super::network::{MAX_HEAD_WEIGHT, Network, Purpose, is_allowed_width};

const MAGIC: &[u8; 8] = b"TabiyaNN";
const VERSION: u32 = 1;
/// More than the widest network needs.
const MAX_BYTES: u64 = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum NetworkError {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not a Tabiya network")]
    Foreign,
    #[error("it has format version {0}, and this release reads only version {VERSION}")]
    Version(u32),
    #[error("its checksum is wrong: the file is damaged or cut short")]
    Checksum,
    #[error("its {0} is out of range")]
    OutOfRange(&'static str),
}

pub(crate) fn load(path: &Path) -> Result<Network, NetworkError> {
    // Opening a pipe or a terminal could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(NetworkError::Foreign);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    decode(&bytes)
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Network, NetworkError> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
    let version = take_word(&mut rest)?;
    if version != VERSION {
        return Err(NetworkError::Version(version));
    }
    if take_word(&mut rest)? != crc32fast::hash(rest) {
        return Err(NetworkError::Checksum);
    }
    let purpose = Purpose::ALL.get(take_word(&mut rest)? as usize);
    let purpose = *purpose.ok_or(NetworkError::OutOfRange("purpose"))?;
    let width = take_word(&mut rest)? as usize;
    if !is_allowed_width(width) {
        return Err(NetworkError::OutOfRange("width"));
    }

    let shape = purpose.shape(width);
    let (row_bytes, head_bytes) =
        (2 * (shape.inputs + 1) * width, 2 * shape.heads * shape.views * width);
    if rest.len() != row_bytes + head_bytes + 4 * shape.heads {
        return Err(NetworkError::OutOfRange("length"));
    }
    let (rows, rest) = rest.split_at(row_bytes);
    let (heads, biases) = rest.split_at(head_bytes);
    let heads = blocks(heads);
    let allowed = -MAX_HEAD_WEIGHT..=MAX_HEAD_WEIGHT;
    if !heads.iter().flat_map(|block| &block.0).all(|weight| allowed.contains(weight)) {
        return Err(NetworkError::OutOfRange("largest weight"));
    }
    let head_biases = biases.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
    Ok(Network::new(purpose, width, blocks(rows), heads, head_biases))
}

fn take_word(bytes: &mut &[u8]) -> Result<u32, NetworkError> {
    let (word, rest) = bytes.split_first_chunk().ok_or(NetworkError::Checksum)?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*word))
}

fn blocks(bytes: &[u8]) -> Vec<Block> {
    let weights = bytes.as_chunks().0.as_chunks().0;
    weights.iter().map(|block| Block(block.map(i16::from_le_bytes))).collect()
}

/// Everything that the checksum covers.
fn body(network: &Network) -> Vec<u8> {
    let words = [network.purpose as u32, network.shape().width as u32];
    let weights = network.rows.iter().chain(&network.heads).flat_map(|block| block.0);
    let mut body = words.map(u32::to_le_bytes).concat();
    body.extend(weights.flat_map(i16::to_le_bytes));
    body.extend(network.head_biases.iter().flat_map(|bias| bias.to_le_bytes()));
    body
}

/// Tells one network from another.
pub(crate) fn checksum(network: &Network) -> u32 {
    crc32fast::hash(&body(network))
}

#[cfg(any(test, feature = "training", feature = "fuzzing"))]
pub(crate) fn encode(network: &Network) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &checksum(network).to_le_bytes(), &body(network)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Networks;

    #[test]
    fn every_embedded_network_survives_a_round_trip() {
        let networks = Networks::embedded();
        for purpose in Purpose::ALL {
            let network = networks.get(purpose);
            assert_eq!(network.purpose, purpose);
            assert!(decode(&encode(network)).unwrap() == *network);
        }
    }

    #[test]
    fn a_bad_file_is_refused_for_its_own_reason() {
        let good = encode(Networks::embedded().get(Purpose::Play));
        let changed = |index: usize| {
            let mut bytes = good.clone();
            bytes[index] ^= 2;
            decode(&bytes).err().unwrap()
        };
        assert!(matches!(changed(0), NetworkError::Foreign));
        assert!(matches!(changed(8), NetworkError::Version(3)));
        assert!(matches!(changed(5000), NetworkError::Checksum));
        for length in (8..40).chain([good.len() - 1]) {
            assert!(decode(&good[..length]).is_err());
        }

        let mut overweight = Networks::embedded().get(Purpose::Play).clone();
        overweight.heads[0].0[0] = MAX_HEAD_WEIGHT + 1;
        assert!(matches!(decode(&encode(&overweight)), Err(NetworkError::OutOfRange(_))));
    }
}
