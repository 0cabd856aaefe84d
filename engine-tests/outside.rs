//! What some tests need from outside the repository. They are ignored, and fail if run without it.

pub fn syzygy_folder() -> String {
    std::env::var("TABIYA_SYZYGY_PATH").expect("TABIYA_SYZYGY_PATH names a folder of tables")
}
