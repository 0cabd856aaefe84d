//! A Stockfish network, read from its file and evaluated in this process.
//!
//! It only labels positions. The format is that of Stockfish 16 to 17.1: inputs by the king's square,
//! mirrored, then pairwise products and one of eight stacks of 15 + 1, 32 and 1 units.

use std::array::from_fn;
use std::hint::black_box;
use std::iter::zip;
use std::path::Path;
use std::{fs, io};

use bytemuck::{cast, cast_slice, cast_slice_mut, pod_collect_to_vec};
use memmap2::MmapMut;
use multiversion::multiversion;
use shakmaty::{Board, Color, File, Piece, Role, Square};
use tabiya_engine::eval::kernels::{Block, Kernel, L2, WIDTH_STEP};
use tabiya_engine::eval::play::{Inputs, arrivals, head};

const VERSION: u32 = 0x7af3_2f20;
const BUCKET_INPUTS: usize = 11 * 64;
const INPUTS: usize = 32 * BUCKET_INPUTS;
const STACKS: usize = 8;
const L3: usize = 32;
/// What 1.0 is in an activation.
const ONE: i32 = 127;
/// A weight of 1.0 is 1 shifted by this.
const WEIGHT_SHIFT: u32 = 6;
/// The output has so many steps in one of Stockfish's units, and 1.0 is so many of those.
const OUTPUT_STEPS: i32 = 16;
const OUTPUT_ONE: i32 = 600;

/// The weights, which all threads share.
pub struct Teacher {
    biases: Vec<Block>,
    /// A row of bytes for each input, then one of zeros. Fetching them is most of the work.
    rows: MmapMut,
    /// For each row, the few units whose weight is more than a byte holds, and by how much.
    excess: Vec<Vec<(u16, i16)>>,
    /// What each input adds to each stack's output directly.
    psqt: Vec<[i32; STACKS]>,
    stacks: Vec<Stack>,
}

struct Stack {
    first: Affine,
    second: [Affine; L3 / L2],
    output_bias: i32,
    output_weights: [i8; L3],
}

/// Sixteen units, in the layout of [`Kernel::affine`].
struct Affine {
    biases: [i32; L2],
    weights: Vec<Block>,
}

impl Affine {
    /// From a row of weights for each unit.
    fn new(biases: &[i32], rows: &[u8]) -> Self {
        let inputs = rows.len() / L2;
        let weight = |at: usize| rows[at / 4 % L2 * inputs + at / (4 * L2) * 4 + at % 4];
        let weights = pod_collect_to_vec(&(0..rows.len()).map(weight).collect::<Vec<_>>());
        Self { biases: from_fn(|unit| biases[unit]), weights }
    }

    fn forward(&self, kernel: Kernel, activations: &[Block]) -> [i32; L2] {
        let sums = kernel.affine(activations, &self.weights);
        from_fn(|unit| sums[unit].wrapping_add(self.biases[unit]))
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn words(&mut self, count: usize) -> Option<Vec<i32>> {
        Some(
            self.bytes(4 * count)?.as_chunks().0.iter().map(|&it| i32::from_le_bytes(it)).collect(),
        )
    }

    fn word(&mut self) -> Option<u32> {
        Some(self.words(1)?[0] as u32)
    }

    fn compressed<T: TryFrom<i64>>(&mut self) -> Option<Vec<T>> {
        self.0 = self.0.strip_prefix(b"COMPRESSED_LEB128")?;
        let length = self.word()? as usize;
        let (mut bytes, mut numbers) = (self.bytes(length)?, Vec::with_capacity(length));
        while !bytes.is_empty() {
            numbers.push(leb128::read::signed(&mut bytes).ok()?.try_into().ok()?);
        }
        Some(numbers)
    }

    fn stack(&mut self, width: usize) -> Option<Stack> {
        self.word()?;
        let first = Affine::new(&self.words(L2)?, self.bytes(L2 * width)?);
        let (biases, rows) = (self.words(L3)?, self.bytes(L3 * 2 * L2)?);
        let second =
            from_fn(|at| Affine::new(&biases[at * L2..], &rows[at * L2 * 2 * L2..][..L2 * 2 * L2]));
        let output_bias = self.word()? as i32;
        let output_weights = cast_slice(self.bytes(L3)?).try_into().ok()?;
        Some(Stack { first, second, output_bias, output_weights })
    }
}

impl Teacher {
    /// Reads a `.nnue` file.
    pub fn load(path: &Path) -> crate::Result<Self> {
        fs::read(path).and_then(|file| Self::new(&file)).map_err(|error| crate::at(path, error))
    }

    fn new(file: &[u8]) -> io::Result<Self> {
        let parse = |mut reader: Reader| {
            let [version, _, description] = [reader.word()?, reader.word()?, reader.word()?];
            (version == VERSION).then_some(())?;
            reader.bytes(description as usize + 4)?;
            let biases: Vec<i16> = reader.compressed()?;
            let (rows, psqt): (Vec<i16>, Vec<i32>) = (reader.compressed()?, reader.compressed()?);
            let width = biases.len();
            let stacks: Vec<_> = (0..STACKS).map(|_| reader.stack(width)).collect::<Option<_>>()?;
            let fits =
                width > 0 && width.is_multiple_of(WIDTH_STEP) && rows.len() == INPUTS * width;
            (fits && psqt.len() == INPUTS * STACKS && reader.0.is_empty())
                .then_some((biases, rows, psqt, stacks))
        };
        let foreign = || io::Error::other("it is not a network of Stockfish 16 to 17.1");
        let (biases, weights, psqt, stacks) = parse(Reader(file)).ok_or_else(foreign)?;
        let mut rows = MmapMut::map_anon(weights.len() + biases.len())?;
        // The rows are read all over, so small pages would cost a walk for each.
        #[cfg(target_os = "linux")]
        drop(rows.advise(memmap2::Advice::HugePage));
        zip(&mut rows[..], &weights).for_each(|(byte, &weight)| *byte = weight as u8);
        let excess_of = |row: &[i16]| {
            let all = zip(0.., row).map(|(unit, &it)| (unit, it.wrapping_sub((it as i8).into())));
            all.filter(|&(_, excess)| excess != 0).collect()
        };
        let excess = weights.chunks(biases.len()).map(excess_of).collect();
        Ok(Self {
            biases: pod_collect_to_vec(&biases),
            rows,
            excess,
            psqt: pod_collect_to_vec(&psqt),
            stacks,
        })
    }

    /// One thread's means of asking it.
    pub(crate) fn labeller(&self) -> Labeller<'_> {
        let empty = Accumulator { units: self.biases.clone(), psqt: [0; _] };
        Labeller {
            teacher: self,
            kernel: Kernel::fastest(),
            by_king: vec![(Board::empty(), empty.clone()); 2 * 64],
            child: empty,
            activations: vec![Block::ZERO; self.biases.len() / 2],
        }
    }

    /// Changes an accumulator by these inputs, or makes it from a parent by them.
    fn update(
        &self,
        accumulator: &mut Accumulator,
        mut parent: Option<&Accumulator>,
        added: &[u16],
        removed: &[u16],
    ) {
        accumulator.psqt = parent.unwrap_or(accumulator).psqt;
        let units: &mut [i16] = cast_slice_mut(&mut accumulator.units);
        let (rows, width): (&[i8], _) = (cast_slice(&self.rows), units.len());
        let row =
            |input: Option<&u16>| &rows[input.map_or(INPUTS, |&it| it.into()) * width..][..width];
        // Touched early, these arrive while the rows do.
        for &input in added.iter().chain(removed) {
            black_box((
                self.excess[usize::from(input)].first().copied(),
                self.psqt[usize::from(input)][0],
            ));
        }
        for at in 0..added.len().max(removed.len()).max(1) {
            let from = parent.take().map(|parent| cast_slice(&parent.units));
            exchange_rows(units, from, row(added.get(at)), row(removed.get(at)));
        }
        for (inputs, sign) in [(added, 1), (removed, -1)] {
            for input in inputs.iter().map(|&input| usize::from(input)) {
                for &(unit, excess) in &self.excess[input] {
                    units[usize::from(unit)] =
                        units[usize::from(unit)].wrapping_add(excess.wrapping_mul(sign));
                }
                for (sum, weight) in zip(&mut accumulator.psqt, self.psqt[input]) {
                    *sum = sum.wrapping_add(weight.wrapping_mul(sign.into()));
                }
            }
        }
    }
}

#[derive(Clone)]
struct Accumulator {
    units: Vec<Block>,
    psqt: [i32; STACKS],
}

/// It is quickest when each board is much like the last parent.
pub(crate) struct Labeller<'a> {
    teacher: &'a Teacher,
    kernel: Kernel,
    /// For each side and square, the last parent that had its king there.
    by_king: Vec<(Board, Accumulator)>,
    child: Accumulator,
    activations: Vec<Block>,
}

impl Labeller<'_> {
    /// For the side to move, in Stockfish's own units: the sum that its `eval` turns into the
    /// "NNUE evaluation". `is_parent` changes only the speed.
    pub(crate) fn value(&mut self, board: &Board, turn: Color, is_parent: bool) -> i32 {
        let (teacher, bucket) = (self.teacher, head(board));
        let activations: &mut [u8] = cast_slice_mut(&mut self.activations);
        let (half, mut psqt) = (activations.len() / 2, [0; 2]);
        for (at, side) in [turn, !turn].into_iter().enumerate() {
            let king = board.king_of(side).unwrap_or(Square::A1);
            let (last, parent) = &mut self.by_king[64 * side as usize + king.to_usize()];
            let [added, removed]: [Inputs; 2] =
                [(&*last, board), (board, last)].map(|(from, to)| {
                    arrivals(from, to)
                        .iter()
                        .map(|&(piece, square)| input(side, king, piece, square))
                        .collect()
                });
            let accumulator = if is_parent || added.len() > 1 {
                teacher.update(parent, None, &added, &removed);
                last.clone_from(board);
                parent
            } else {
                teacher.update(&mut self.child, Some(parent), &added, &removed);
                &mut self.child
            };
            psqt[at] = accumulator.psqt[bucket];
            multiply_pairs(cast_slice(&accumulator.units), &mut activations[at * half..][..half]);
        }
        psqt[0].wrapping_sub(psqt[1]) / 2 / OUTPUT_STEPS
            + teacher.stacks[bucket].forward(self.kernel, &self.activations) / OUTPUT_STEPS
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn exchange_rows(units: &mut [i16], parent: Option<&[i16]>, added: &[i8], removed: &[i8]) {
    let changes =
        zip(added, removed).map(|(&added, &removed)| i16::from(added) - i16::from(removed));
    if let Some(parent) = parent {
        for ((unit, old), change) in zip(units, parent).zip(changes) {
            *unit = old.wrapping_add(change);
        }
    } else {
        for (unit, change) in zip(units, changes) {
            *unit = unit.wrapping_add(change);
        }
    }
}

fn input(side: Color, king: Square, piece: Piece, square: Square) -> u16 {
    let flips = side.fold_wb(0, 0b111_000) | if king.file() < File::E { 0b111 } else { 0 };
    let seen_king = king.to_usize() ^ flips;
    let bucket = 4 * (7 - seen_king / 8) + 7 - seen_king % 8;
    let is_theirs = piece.color != side && piece.role != Role::King;
    let kind = 2 * (piece.role as usize - 1) + usize::from(is_theirs);
    (BUCKET_INPUTS * bucket + 64 * kind + (square.to_usize() ^ flips)) as u16
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn multiply_pairs(units: &[i16], products: &mut [u8]) {
    let (left, right) = units.split_at(products.len());
    let clipped = |value: i16| value.clamp(0, ONE as i16) as u16;
    for (product, (&left, &right)) in zip(products, zip(left, right)) {
        *product = ((clipped(left) * clipped(right)) >> 7) as u8;
    }
}

impl Stack {
    fn forward(&self, kernel: Kernel, activations: &[Block]) -> i32 {
        let clipped = |sum: i32| (sum >> WEIGHT_SHIFT).clamp(0, ONE);
        let squared = |sum: i32| (i64::from(sum).pow(2) >> (2 * WEIGHT_SHIFT + 7)).min(ONE.into());
        // The last unit goes straight to the output.
        let [hidden @ .., skip] = self.first.forward(kernel, activations);
        let mut second_inputs = [0_u8; size_of::<Block>()];
        for (unit, &sum) in hidden.iter().enumerate() {
            second_inputs[unit] = squared(sum) as u8;
            second_inputs[hidden.len() + unit] = clipped(sum) as u8;
        }
        let sums = self.second.each_ref().map(|half| half.forward(kernel, &[cast(second_inputs)]));
        let products = zip(sums.as_flattened(), self.output_weights)
            .map(|(&sum, weight)| clipped(sum) * i32::from(weight));
        let skipped =
            i64::from(skip) * i64::from(OUTPUT_ONE * OUTPUT_STEPS) / i64::from(ONE << WEIGHT_SHIFT);
        products.fold(self.output_bias, i32::wrapping_add).wrapping_add(skipped as i32)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use tabiya_rules::notation::fen;
    use tabiya_rules::random_positions;

    use super::*;

    #[test]
    fn any_other_file_is_refused() {
        let header = [VERSION, 0, u32::MAX].map(u32::to_le_bytes).concat();
        for file in [&b""[..], b"TabiyaNN and more", &header] {
            assert!(Teacher::new(file).is_err_and(|it| it.to_string().contains("Stockfish")));
        }
    }

    /// Stockfish prints pawns of a size that depends on the material, to two places. So among
    /// positions of equal material, one size must account for every figure.
    #[test]
    #[ignore = "needs TABIYA_TEACHER and stockfish-17 on PATH"]
    fn it_agrees_with_stockfishs_eval() {
        let teacher = Teacher::load(std::env::var_os("TABIYA_TEACHER").unwrap().as_ref()).unwrap();
        let quiet = random_positions(1).filter(|it| !it.is_drop_phase() && !it.is_check());
        let positions: Vec<_> = quiet.step_by(7).take(300).collect();
        let mut stockfish = Command::new("stockfish-17")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = stockfish.stdin.take().unwrap();
        for position in &positions {
            writeln!(stdin, "position fen {}\neval", fen(position)).unwrap();
        }
        drop(stdin);
        let output = String::from_utf8(stockfish.wait_with_output().unwrap().stdout).unwrap();
        let figure = |line: &str| {
            line.strip_prefix("NNUE evaluation  ")?.split_whitespace().next()?.parse().ok()
        };
        let figures: Vec<f64> = output.lines().filter_map(figure).collect();
        assert_eq!(figures.len(), positions.len());

        let (mut labeller, mut sizes) = (teacher.labeller(), [(300.0, 400.0); 79]);
        for (position, pawns) in zip(&positions, figures) {
            let (board, turn) = (position.board(), position.turn());
            let value = f64::from(labeller.value(board, turn, pawns > 0.0) * turn.fold_wb(1, -1));
            let material: usize =
                board.iter().map(|(_, it)| [1, 3, 3, 5, 9, 0][it.role as usize - 1]).sum();
            let (least, most): &mut (f64, f64) = &mut sizes[material.min(78)];
            *least = least.max(value.abs() / (pawns.abs() + 0.005_001));
            *most = most.min((value.abs() + 1e-6) / (pawns.abs() - 0.005_001).max(0.0));
            assert!(least <= most && value * pawns >= 0.0, "{}: {value}, {pawns}", fen(position));
        }
    }
}
