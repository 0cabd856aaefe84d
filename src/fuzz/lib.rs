//! What must hold of each parser, whatever it is given.
//!
//! - `uci`, `xboard`: each request gets one final answer.
//! - `place`: a refused command changes nothing.
//! - `fen`, `pgn`, `rules`: what is accepted reads back as written.
//! - `score`: it is played whole or not at all.
//! - `http`: no answer is a server error.
//! - `network`: the kernels agree, and the search gives a legal line.
//!
//! Protocol lines that name a path, run `bench` or ask for much memory or many threads are left out.

mod network;
mod notation;
mod protocol;

/// Feeds any bytes to a parser, and panics if it misbehaves.
pub type Check = fn(&[u8]);

/// Each has sample inputs in the folder of its name under `engine-tests/seeds`.
pub const TARGETS: [(&str, Check); 9] = [
    ("uci", protocol::uci),
    ("place", protocol::place),
    ("xboard", protocol::xboard),
    ("fen", notation::fen),
    ("pgn", notation::pgn),
    ("score", notation::score),
    ("rules", notation::rules),
    ("http", protocol::board),
    ("network", network::file),
];

#[cfg(test)]
mod tests {
    use std::fs;
    use std::ops::Range;
    use std::path::Path;

    use fastrand::Rng;

    use super::*;

    const SPLICES: usize = 30;

    fn seeds(target: &str) -> Vec<Vec<u8>> {
        let folder =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../engine-tests/seeds").join(target);
        let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
        let mut seeds: Vec<_> = files.map(|path| fs::read(path).unwrap()).collect();
        seeds.sort();
        seeds
    }

    fn stretch(bytes: &[u8], rng: &mut Rng) -> Range<usize> {
        let start = rng.usize(..bytes.len());
        start..bytes.len().min(start + rng.usize(..20))
    }

    #[test]
    fn every_parser_survives_its_seeds_and_splices_of_them() {
        let mut rng = Rng::with_seed(1);
        for (target, check) in TARGETS {
            let seeds = seeds(target);
            for seed in &seeds {
                check(seed);
            }
            for _ in 0..SPLICES {
                let [host, donor] = [(); 2].map(|()| rng.choice(&seeds).unwrap());
                let (cut, graft) = (stretch(host, &mut rng), stretch(donor, &mut rng));
                check(&[&host[..cut.start], &donor[graft], &host[cut.end..]].concat());
            }
        }
    }
}
