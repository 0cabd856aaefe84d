//! Tests that use Tabiya as its users do: through the binary and the public API.

mod analysis;
mod arena;
mod client;
mod client_faults;
mod dead_ends;
mod fairness;
mod folder;
mod friends;
mod games;
mod mates;
mod place;
mod rule_files;
mod rules;
mod serve;
mod stand_in;
mod tablebases;
#[cfg(feature = "training")]
mod training;
mod uci;
mod writing;
mod xboard;
