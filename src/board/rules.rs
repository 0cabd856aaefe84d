//! Rule files: checked, tidied and put into words.

use axum::Json;
use serde::Serialize;
use tabiya_rules::notation::rule_file;

use super::error::ApiError;
use super::request::Upload;
use super::view;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Rules {
    /// What a request names them by.
    variant: String,
    /// With every key, each on a line of its own.
    file: String,
    sentences: Vec<String>,
}

/// The body is a rule file, or a built-in game's name.
pub(super) async fn describe(Upload(bytes): Upload) -> Result<Json<Rules>, ApiError> {
    // Showing that no army can be finished takes a search, which must not hold up a move.
    let reading = tokio::task::spawn_blocking(move || {
        let built_in = str::from_utf8(&bytes).ok().and_then(|name| name.parse().ok());
        built_in.map_or_else(|| rule_file::parse_bytes(&bytes), Ok)
    });
    let rules = reading.await.map_err(ApiError::internal)??;
    let (file, sentences) = (rule_file::text(&rules), rule_file::sentences(&rules));
    Ok(Json(Rules { variant: view::variant(&rules), file, sentences }))
}
