//! Tests that use Tabiya as its users do: through the binary and the public API.

mod analysis;
mod arena;
mod client;
mod client_faults;
mod dead_ends;
mod games;
mod place;
mod rules;
mod serve;
mod uci;
mod xboard;
