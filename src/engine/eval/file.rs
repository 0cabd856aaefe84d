//! Network files. docs/training.md describes the format.

use std::io;
use std::ops::Range;

use bytemuck::{cast_slice, pod_collect_to_vec, pod_read_unaligned};

use super::kernels::{Block, L2};
use super::layer_stack::{Dense, LayerStack, MAX_FLOAT};
use super::network::{MAX_HEAD_SHIFT, MAX_HEAD_WEIGHT, Network, Shape, VIEWS, is_allowed_width};
use super::{Purpose, play, setup};

const MAGIC: &[u8; 8] = b"TabiyaNN";
/// A network without layer stacks is written as the version before, which has no field for them.
const VERSION: u32 = 3;
/// Where the checksum stands. It covers all that follows.
pub const CHECKSUM: Range<usize> = 12..16;
/// More than the widest network needs.
pub const MAX_BYTES: u64 = 64 << 20;

/// Why a network was refused.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not a Tabiya network")]
    Foreign,
    #[error("it has format version {0}, and this release reads only versions 1 to {VERSION}")]
    Version(u32),
    #[error("its checksum is wrong: the file is damaged or cut short")]
    Checksum,
    #[error("its {0} is out of range")]
    OutOfRange(&'static str),
    #[error("it was trained for other rules")]
    OtherRules,
}

/// An older network lacks the newer inputs, heads and views. With zeros for them, it says just
/// what it always did.
pub fn decode(bytes: &[u8]) -> Result<(Purpose, Network), NetworkError> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
    let Header { purpose, stored, views, shifts } = Header::take(&mut rest)?;
    let (shape, length) = (purpose.shape(stored.width), stored.width / Block::LEN);
    let stack_bytes = 2 * L2 * stored.stack_width + size_of::<[f32; L2]>() + size_of::<Dense>();
    let stacks = if stored.stack_width == 0 { 0 } else { stored.heads };
    let row_bytes = 2 * (stored.inputs + 1) * stored.width;
    let head_bytes = 2 * stored.heads * views * stored.width;
    if rest.len() != row_bytes + head_bytes + 4 * stored.heads + shifts + stacks * stack_bytes {
        return Err(NetworkError::OutOfRange("length"));
    }
    let (row_bytes, rest) = rest.split_at(row_bytes);
    let (head_bytes, rest) = rest.split_at(head_bytes);
    let (bias_bytes, rest) = rest.split_at(4 * stored.heads);
    let (shifts, rest) = rest.split_at(shifts);
    let stacks = rest.chunks(stack_bytes).map(decode_stack).collect::<Result<_, _>>()?;

    let mut rows: Vec<Block> = blocks(row_bytes).collect();
    if purpose != Purpose::Play {
        let (end, missing) = (stored.inputs * length, shape.inputs - stored.inputs);
        rows.splice(end..end, vec![Block::ZERO; missing * length]);
    }

    let mut heads = vec![Block::ZERO; shape.heads * VIEWS * length];
    let stored_heads = head_bytes.chunks(2 * views * stored.width);
    for (head, bytes) in heads.chunks_mut(VIEWS * length).zip(stored_heads) {
        head.iter_mut().zip(blocks(bytes)).for_each(|(block, stored)| *block = stored);
    }
    let largest = heads.iter().flat_map(|block| block.0).map(i16::unsigned_abs).max();
    if largest > Some(MAX_HEAD_WEIGHT as u16) {
        return Err(NetworkError::OutOfRange("largest weight"));
    }

    if shifts.iter().any(|&shift| shift > MAX_HEAD_SHIFT) {
        return Err(NetworkError::OutOfRange("largest shift"));
    }

    let mut shifts = shifts.to_vec();
    shifts.resize(shape.heads, 0);
    let mut biases: Vec<_> =
        bias_bytes.as_chunks().0.iter().map(|&b| i32::from_le_bytes(b)).collect();
    biases.resize(shape.heads, 0);
    Ok((purpose, Network::new(shape.width, rows, heads, biases, shifts, stacks)))
}

fn decode_stack(bytes: &[u8]) -> Result<LayerStack, NetworkError> {
    let (weights, floats) =
        bytes.split_at(bytes.len() - size_of::<Dense>() - size_of::<[f32; L2]>());
    let floats: Vec<f32> = floats.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
    if !floats.iter().all(|weight| weight.abs() <= MAX_FLOAT) {
        return Err(NetworkError::OutOfRange("largest weight"));
    }
    Ok(LayerStack {
        l1_weights: pod_collect_to_vec(weights),
        l1_scales: std::array::from_fn(|unit| floats[unit]),
        dense: pod_read_unaligned(cast_slice(&floats[L2..])),
    })
}

struct Header {
    purpose: Purpose,
    stored: Shape,
    views: usize,
    /// How many heads have their shift stated.
    shifts: usize,
}

impl Header {
    fn take(bytes: &mut &[u8]) -> Result<Self, NetworkError> {
        let version = take_word(bytes)? as u32;
        if !(1..=VERSION).contains(&version) {
            return Err(NetworkError::Version(version));
        }
        if take_word(bytes)? != crc32fast::hash(bytes) as usize {
            return Err(NetworkError::Checksum);
        }
        let purpose = match take_word(bytes)? {
            number if number == Purpose::OwnRules(0).number() && version > 1 => {
                Purpose::OwnRules(u64::from_le_bytes(take(bytes)?))
            }
            number => (Purpose::BUILT_IN.into_iter().find(|it| it.number() == number))
                .ok_or(NetworkError::OutOfRange("purpose"))?,
        };
        let width = take_word(bytes)?;
        if !is_allowed_width(width) {
            return Err(NetworkError::OutOfRange("width"));
        }
        let newest = purpose.shape(width);
        let (inputs, heads, views) = match (version, purpose) {
            (1, Purpose::Play) => (play::BUCKET_INPUTS, newest.heads, VIEWS),
            (1, _) => (setup::VERSION_1_INPUTS, setup::VERSION_1_HEADS, 1),
            _ => (take_word(bytes)?, take_word(bytes)?, VIEWS),
        };
        let stack_width = if version < 3 { 0 } else { take_word(bytes)? };
        if version >= 3
            && !(is_allowed_width(stack_width) && stack_width <= width && purpose == Purpose::Play)
        {
            return Err(NetworkError::OutOfRange("width of the layer stacks"));
        }
        let fits = match purpose {
            Purpose::Play => {
                play::KingBuckets::with_inputs(inputs).is_some()
                    && (stack_width == 0 || heads == newest.heads)
            }
            _ => inputs <= newest.inputs,
        };
        if !fits || heads > newest.heads {
            return Err(NetworkError::OutOfRange("number of inputs or heads"));
        }
        let shifts = if version == 1 { 0 } else { heads };
        Ok(Self { purpose, stored: Shape { inputs, width, heads, stack_width }, views, shifts })
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], NetworkError> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(NetworkError::Checksum)?;
    *bytes = rest;
    Ok(*taken)
}

fn take_word(bytes: &mut &[u8]) -> Result<usize, NetworkError> {
    Ok(u32::from_le_bytes(take(bytes)?) as usize)
}

fn blocks(bytes: &[u8]) -> impl Iterator<Item = Block> {
    let weights = bytes.as_chunks().0.as_chunks().0;
    weights.iter().map(|block| Block(block.map(i16::from_le_bytes)))
}

pub fn stated_checksum(file: &[u8]) -> u32 {
    take_word(&mut &file[CHECKSUM]).unwrap_or_default() as u32
}

pub fn encode(purpose: Purpose, network: &Network) -> Vec<u8> {
    let Shape { inputs, width, heads, stack_width } = network.shape();
    let word = |word: usize| (word as u32).to_le_bytes();
    let mut body = word(purpose.number()).to_vec();
    if let Purpose::OwnRules(fingerprint) = purpose {
        body.extend(fingerprint.to_le_bytes());
    }
    body.extend([width, inputs, heads].map(word).concat());
    body.extend((stack_width > 0).then(|| word(stack_width)).into_iter().flatten());
    let weights = network.rows.iter().chain(&network.heads).flat_map(|block| block.0);
    body.extend(weights.flat_map(i16::to_le_bytes));
    body.extend(network.head_biases.iter().flat_map(|bias| bias.to_le_bytes()));
    body.extend(&network.head_shifts);
    for stack in &network.stacks {
        body.extend(cast_slice::<_, u8>(&stack.l1_weights));
        let dense = cast_slice::<_, f32>(std::slice::from_ref(&stack.dense));
        body.extend(stack.l1_scales.iter().chain(dense).flat_map(|weight| weight.to_le_bytes()));
    }
    let version = VERSION - u32::from(network.stacks.is_empty());
    [&MAGIC[..], &version.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Networks;

    #[test]
    fn a_bad_file_is_refused_for_its_own_reason() {
        let good = encode(Purpose::Play, Networks::embedded().get(Purpose::Play));
        let changed = |index: usize| {
            let mut bytes = good.clone();
            bytes[index] ^= 1;
            decode(&bytes).err().unwrap()
        };
        assert!(matches!(changed(0), NetworkError::Foreign));
        assert!(matches!(changed(9), NetworkError::Version(256..)));
        assert!(matches!(changed(5000), NetworkError::Checksum));
        for length in (8..40).chain([good.len() - 1]) {
            assert!(decode(&good[..length]).is_err());
        }

        let faults: [fn(&mut Network); 2] = [
            |network| network.heads[0].0[0] = MAX_HEAD_WEIGHT + 1,
            |network| network.head_shifts[0] = MAX_HEAD_SHIFT + 1,
        ];
        for spoil in faults {
            let mut network = Network::clone(Networks::embedded().get(Purpose::Play));
            spoil(&mut network);
            let refusal = decode(&encode(Purpose::Play, &network));
            assert!(matches!(refusal, Err(NetworkError::OutOfRange(_))));
        }
    }
}
