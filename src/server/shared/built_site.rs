//! A folder from `scripts/build-site.sh`, which gives visitors an engine in their own browsers.
//!
//! Its files are read once, at the start, so no request ever names a path on disk.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use axum::body::Bytes;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use super::HOST_MODULE;

/// What the script writes. Whatever else the folder holds is not for visitors.
const PARTS: [&str; 6] =
    ["app", "networks", "icon.png", "manifest.json", "service-worker.js", "index.html"];

const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
    connect-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'";

/// The files of a built site, by their paths in it.
pub struct BuiltSite(HashMap<String, Bytes>);

impl BuiltSite {
    /// Fails if the folder is no such site, or one too old to share games.
    pub fn read(folder: &Path) -> io::Result<Self> {
        let mut site = Self(HashMap::new());
        let is_site =
            fs::read_dir(folder).map(|_| PARTS.iter().all(|it| folder.join(it).exists()))?;
        if is_site {
            PARTS.iter().try_for_each(|&part| site.add(folder, part.to_owned()))?;
        }
        if !site.0.keys().any(|name| name.ends_with(HOST_MODULE)) {
            return Err(io::Error::other("write it with this version's scripts/build-site.sh"));
        }
        Ok(site)
    }

    /// Links are not followed.
    fn add(&mut self, folder: &Path, name: String) -> io::Result<()> {
        let path = folder.join(&name);
        let kind = fs::symlink_metadata(&path)?.file_type();
        if kind.is_file() {
            self.0.insert(name, fs::read(path)?.into());
        } else if kind.is_dir() {
            for entry in fs::read_dir(path)? {
                self.add(folder, format!("{name}/{}", entry?.file_name().display()))?;
            }
        }
        Ok(())
    }

    pub(crate) fn file(&self, path: &str) -> Option<Response> {
        let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
        let media_type = mime_guess::from_path(name).first_or_octet_stream();
        let head = [(CONTENT_TYPE, media_type.as_ref()), (CONTENT_SECURITY_POLICY, POLICY)];
        Some((head, self.0.get(name)?.clone()).into_response())
    }
}
