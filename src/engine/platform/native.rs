//! What the engine takes from an operating system: a clock, memory and files. The built-in networks
//! are in the program.

use std::borrow::Cow;
use std::io;
pub use std::time::Instant;

use memmap2::{MmapMut, MmapRaw};
use shakmaty::Chess;
use shakmaty_syzygy::Tablebase;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::eval::Purpose;

/// Whether the built-in networks are at hand, and so are best made ready before a clock runs.
pub const EMBEDS_NETWORKS: bool = true;

/// The file of a built-in network.
pub fn network(purpose: Purpose) -> Cow<'static, [u8]> {
    Cow::Borrowed(match purpose {
        Purpose::Play => tabiya_play_network::PLAY,
        Purpose::RandomOpening => tabiya_setup_networks::RANDOM_OPENING,
        Purpose::Equinox => tabiya_setup_networks::EQUINOX,
        Purpose::Placement => tabiya_setup_networks::PLACEMENT,
        Purpose::General | Purpose::OwnRules(_) => tabiya_setup_networks::GENERAL,
    })
}

/// With no table yet.
#[expect(clippy::unnecessary_wraps, reason = "the web has none")]
pub fn tablebase() -> Option<Tablebase<Chess>> {
    Some(Tablebase::new())
}

/// Raw, so that no reference to its bytes can exist while workers write to them.
pub type Pages = MmapRaw;

/// Zeroed and page-aligned. They are reserved, but not yet touched.
pub fn pages(bytes: usize) -> io::Result<Pages> {
    let memory = MmapMut::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    if let Err(error) = memory.advise(memmap2::Advice::HugePage) {
        log::debug!("no huge pages for the hash table: {error}");
    }
    Ok(memory.into())
}

/// In bytes.
struct Memory {
    /// What the machine can give. macOS compresses and swaps to make room, so there it is all.
    available: u64,
    /// The tightest limit among this process's control groups, less what is in use under it.
    in_container: Option<u64>,
    /// What this process has touched.
    resident: u64,
}

/// For a table that will replace one of `old_mb`. `None` if the system does not say.
pub fn free_megabytes(old_mb: usize) -> Option<usize> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let memory_alone = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_alone);
    let process = system.process(pid)?;
    let available =
        if cfg!(target_os = "macos") { system.total_memory() } else { system.available_memory() };
    let in_container = process.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    (available > 0)
        .then(|| Memory { available, in_container, resident: process.memory() }.megabytes(old_mb))
}

impl Memory {
    /// The old table gives back only the pages that it has touched.
    fn megabytes(&self, old_mb: usize) -> usize {
        let free = self.available.min(self.in_container.unwrap_or(u64::MAX));
        (free >> 20) as usize + old_mb.min((self.resident >> 20) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_old_table_counts_only_as_far_as_it_is_resident_and_never_past_a_container() {
        const MB: u64 = 1 << 20;
        let untouched = Memory { available: 1000 * MB, in_container: None, resident: 20 * MB };
        assert_eq!(untouched.megabytes(800), 1020);
        let contained = Memory { in_container: Some(90 * MB), resident: 410 * MB, ..untouched };
        assert_eq!(contained.megabytes(400), 490);
        assert!(free_megabytes(0).is_some_and(|megabytes| megabytes > 0));
    }
}
