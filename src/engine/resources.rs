//! Acquires what the options ask for: memory, threads and files.

use std::path::PathBuf;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tabiya_rules::notation::names::quoted;

use super::memory::free_megabytes;
use super::{EngineError, STACK_BYTES};
use crate::eval::kernels::Kernel;
use crate::eval::{Networks, Purpose};
use crate::search::{Tablebases, TranspositionTable};

/// A table that will replace one of `old_mb`.
pub(super) fn table(megabytes: usize, old_mb: usize) -> Result<TranspositionTable, EngineError> {
    let refuse =
        |cause: String| EngineError(format!("cannot allocate {megabytes} MB of hash: {cause}"));
    if let Some(free) = free_megabytes(old_mb).filter(|&free| free < megabytes) {
        return Err(refuse(format!("only {free} MB are free")));
    }
    TranspositionTable::new(megabytes).map_err(|error| refuse(error.to_string()))
}

pub(super) fn pool(threads: usize) -> Result<Option<ThreadPool>, EngineError> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let pool =
        (threads > 1).then(|| builder.thread_name(|index| format!("search-{index}")).build());
    pool.transpose()
        .map_err(|error| EngineError(format!("cannot start {threads} threads: {error}")))
}

pub(super) fn tablebases(folders: &[PathBuf], warnings: &mut Vec<String>) -> Option<Tablebases> {
    let (mut tablebases, mut files) = (Tablebases::default(), 0);
    for path in folders {
        let (name, mut damaged) = (quoted(&path.to_string_lossy()), Vec::new());
        match tablebases.add_folder(path, &mut damaged) {
            Ok(0) if damaged.is_empty() => {
                warnings.push(format!("there are no Syzygy tables in {name}"));
            }
            Ok(count) => files += count,
            Err(cause) => warnings.push(format!("cannot read Syzygy tables in {name}: {cause}")),
        }
        warnings.extend(damaged.iter().map(|(file, cause)| {
            let table = file.file_name().unwrap_or_default().to_string_lossy();
            format!("the Syzygy table {} in {name} is left out: {cause}", quoted(&table))
        }));
    }
    log::info!("found {files} Syzygy files");
    (files > 0).then_some(tablebases)
}

/// The version, each built-in network by its checksum, and the vector path on this processor.
pub fn build_summary() -> &'static str {
    static SUMMARY: LazyLock<String> = LazyLock::new(summarise_build);
    &SUMMARY
}

fn summarise_build() -> String {
    let describe = |(purpose, _): (Purpose, _)| {
        format!("{}-{:08x}", purpose.name(), Networks::embedded_checksum(purpose))
    };
    let networks = Purpose::BUILT_IN.map(describe).join(" ");
    format!(
        "{}\nnetworks: {networks}\nvector path: {}",
        env!("CARGO_PKG_VERSION"),
        Kernel::fastest().name()
    )
}
