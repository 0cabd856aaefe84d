//! Tests that use Tabiya as its users do: through the binary and the public API.

mod analysis;
mod arena;
mod rules;
mod serve;
mod xboard;
