//! `tabiya bench`.

use std::io::{self, Write};

use clap::{Args, value_parser};
use tabiya_engine::eval::kernels::Kernel;
use tabiya_engine::{Control, bench};

use super::Fallible;

/// Run fixed searches over both phases. The last line is `N nodes N nps`
#[derive(Args)]
#[command(after_help = "Example:\n  tabiya bench --kernel portable")]
pub(super) struct BenchArgs {
    /// Search every position to this depth, not to the usual ones
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// The vector path to use: portable, avx2, avx512 or neon [default: the fastest here]
    #[arg(long, value_name = "NAME", value_parser = supported_kernel)]
    kernel: Option<Kernel>,
}

fn supported_kernel(name: &str) -> Result<Kernel, String> {
    Kernel::supported().find(|kernel| kernel.name() == name).ok_or_else(|| {
        let names: Vec<_> = Kernel::supported().map(Kernel::name).collect();
        format!("this processor has {}", names.join(", "))
    })
}

impl BenchArgs {
    pub(super) fn run(self) -> Fallible {
        let kernel = self.kernel.unwrap_or_else(Kernel::fastest);
        // If stdout has failed, writing the total will say so.
        let total = bench::run(self.depth, kernel, &Control::new(), |line| {
            drop(writeln!(io::stdout(), "{line}"));
        });
        Ok(writeln!(io::stdout(), "{total}")?)
    }
}
