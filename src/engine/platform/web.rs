//! What the engine takes from the script that runs it as WebAssembly: a clock, and each network
//! when it is first needed. There are no files.

use std::borrow::Cow;
use std::cell::UnsafeCell;
use std::io;
use std::time::Duration;

use bytemuck::Zeroable;
use shakmaty::Chess;
use shakmaty_syzygy::Tablebase;

use crate::eval::Purpose;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    fn input_size(name: *const u8, name_size: usize) -> usize;
    fn read_input(name: *const u8, name_size: usize, to: *mut u8);
}

/// The bytes that the host has under a name, unless there are more than `most`. A host that has
/// none yet throws, and runs a new instance once it has them.
pub fn input(name: &str, most: usize) -> Option<Vec<u8>> {
    // SAFETY: the host only reads the name.
    let size = unsafe { input_size(name.as_ptr(), name.len()) };
    let mut bytes = (size <= most).then(|| vec![0; size])?;
    // SAFETY: the host writes as many bytes as it has just stated.
    unsafe { read_input(name.as_ptr(), name.len(), bytes.as_mut_ptr()) };
    Some(bytes)
}

/// A network must be downloaded, so it is asked for as late as can be.
pub const EMBEDS_NETWORKS: bool = false;

/// The file of a built-in network.
pub fn network(purpose: Purpose) -> Cow<'static, [u8]> {
    input(purpose.name(), usize::MAX).unwrap_or_default().into()
}

/// There is nowhere to read tables from.
pub fn tablebase() -> Option<Tablebase<Chess>> {
    None
}

/// A reading of the host's steady clock.
#[derive(Clone, Copy)]
pub struct Instant(f64);

impl Instant {
    pub fn now() -> Self {
        Self(milliseconds())
    }

    pub fn elapsed(self) -> Duration {
        Duration::from_micros((1000.0 * (milliseconds() - self.0)) as u64)
    }
}

#[derive(Zeroable)]
#[repr(align(64))]
struct CacheLine(#[expect(dead_code, reason = "used through pointers")] UnsafeCell<[u8; 64]>);

/// Bytes that are used through raw pointers alone.
pub struct Pages(Box<[CacheLine]>);

// SAFETY: it gives out only raw pointers, whose users must see to their own order.
unsafe impl Sync for Pages {}

impl Pages {
    pub fn as_mut_ptr(&self) -> *mut u8 {
        self.0.as_ptr().cast_mut().cast()
    }

    pub fn len(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// Zeroed, and aligned to a cache line.
pub fn pages(bytes: usize) -> io::Result<Pages> {
    let lines = bytemuck::try_zeroed_slice_box(bytes / size_of::<CacheLine>());
    lines.map(Pages).map_err(|()| io::ErrorKind::OutOfMemory.into())
}

/// A browser does not say.
pub fn free_megabytes(_old_mb: usize) -> Option<usize> {
    None
}
