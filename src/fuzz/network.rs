//! Network files. Few inputs would pass the checksum or have a network's length, so both are mended.

use tabiya_engine::eval::file::{CHECKSUM, decode, encode};
use tabiya_engine::eval::kernels::{Block, Kernel, WIDTH_STEP};
use tabiya_engine::eval::layer_stack::LayerStack;
use tabiya_engine::eval::network::{MAX_HEAD_SHIFT, Network, VIEWS};
use tabiya_engine::eval::{Evaluator, Networks, Purpose};
use tabiya_engine::{Engine, Options};
use tabiya_rules::{Game, Variant};

use super::notation::search_briefly;

/// An input that starts with a purpose's digit is a pattern of weights. Any other is a file.
pub(super) fn file(input: &[u8]) {
    match input {
        [digit @ b'0'..=b'3', pattern @ ..] if !pattern.is_empty() => {
            let variant =
                [Variant::Chess, Variant::RandomOpening, Variant::Equinox, Variant::Placement]
                    [usize::from(digit - b'0')];
            let purpose = variant.into();
            let bytes = encode(purpose, &patterned(purpose, pattern));
            let mut networks = Networks::embedded();
            if networks.add(&bytes).is_ok() {
                play_with(&Game::new(variant), networks);
            }
        }
        _ => {
            for (purpose, network) in
                [decode(input), decode(&resealed(input))].into_iter().flatten()
            {
                assert!(decode(&encode(purpose, &network)).ok() == Some((purpose, network)));
            }
        }
    }
}

fn resealed(input: &[u8]) -> Vec<u8> {
    let mut bytes = input.to_vec();
    if let Some(body) = input.get(CHECKSUM.end..) {
        bytes[CHECKSUM].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
    bytes
}

fn patterned(purpose: Purpose, pattern: &[u8]) -> Network {
    const BLOCKS: usize = WIDTH_STEP / Block::LEN;
    let shape = purpose.shape(WIDTH_STEP);
    let mut stream = pattern.iter().copied().cycle();
    let mut byte = || stream.next().unwrap_or_default();
    let biases = (0..shape.heads).map(|_| i32::from_le_bytes([(); 4].map(|()| byte()))).collect();
    let shifts = (0..shape.heads).map(|_| byte() % (MAX_HEAD_SHIFT + 1)).collect();
    let row = [(); 7].map(|()| Block([(); _].map(|()| i16::from_le_bytes([byte(), byte()]))));
    let head = [(); 5].map(|()| Block([(); _].map(|()| (byte() as i8).into())));
    let rows = row.into_iter().cycle().take((shape.inputs + 1) * BLOCKS).collect();
    let heads = head.into_iter().cycle().take(shape.heads * VIEWS * BLOCKS).collect();
    let mut stack = LayerStack {
        l1_weights: row.into_iter().cycle().take(WIDTH_STEP / 2).collect(),
        l1_scales: [(); _].map(|()| f32::from(byte()) / 1e6),
        dense: bytemuck::Zeroable::zeroed(),
    };
    let floats = bytemuck::cast_slice_mut(std::slice::from_mut(&mut stack.dense));
    floats.fill_with(|| f32::from(byte() as i8));
    let stacks = vec![stack; if purpose == Purpose::Play { shape.heads } else { 0 }];
    Network::new(WIDTH_STEP, rows, heads, biases, shifts, stacks)
}

/// However wild the weights, the kernels agree and the search finds a legal line.
fn play_with(game: &Game, networks: Networks) {
    let values = Kernel::supported()
        .map(|kernel| Evaluator::new(&networks, kernel).evaluate_afresh(game.position()))
        .collect::<Vec<_>>();
    assert!(values.iter().all(|&value| value == values[0]), "{values:?}");

    let engine = Engine::with_options(Options { networks, hash_mb: 1, ..Options::default() });
    search_briefly(&mut engine.expect("a megabyte is free"), game);
}
