//! What each search thread keeps, and what they share.

mod abdada;
mod data;
mod shared;
mod worker;

pub(super) use abdada::Abdada;
pub(crate) use data::ThreadData;
pub(super) use shared::{Counter, Shared};
pub(super) use worker::{CalledOff, POLL_INTERVAL, Searched, Worker};
