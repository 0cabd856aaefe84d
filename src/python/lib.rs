//! The native part of the Python package. `_tabiya/native.pyi` gives its types.
//!
//! It holds the command line too, so that the wheel has the networks once.

mod rules;
mod search;

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod native {
    use std::ffi::OsString;
    use std::io::{self, Write};
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::rules::{MoveError, Position, Rules};
    #[pymodule_export]
    use crate::search::{Game, Search};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `tabiya` command, and gives its exit status. A process may call it once.
    #[pyfunction]
    #[expect(clippy::needless_pass_by_value, reason = "Python cannot lend a list")]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| {
            let status = tabiya_cli::main_with(&arguments);
            // Only a Rust program does this as it ends.
            let _ = io::stdout().flush();
            u8::from(status != ExitCode::SUCCESS)
        })
    }
}

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
