//! The page's files. A release build holds them, and a debug build reads them from `page/`.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use maud::{PreEscaped, html};
use rust_embed::Embed;
use tabiya_report::picture::PIECES;
use tabiya_rules::notation::names;

use super::error::ApiError;

#[derive(Embed)]
#[folder = "page"]
struct Page;

pub(super) async fn serve(uri: Uri) -> Result<Response, ApiError> {
    let path = uri.path();
    let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    file(name).or_else(|| piece(name)).ok_or_else(|| {
        let message = format!("there is nothing at {}", names::quoted(path));
        ApiError::new(StatusCode::NOT_FOUND, "not-found", message)
    })
}

fn file(name: &str) -> Option<Response> {
    let file = Page::get(name)?;
    let media_type = format!("{}; charset=utf-8", file.metadata.mimetype());
    Some(([(header::CONTENT_TYPE, media_type)], file.data).into_response())
}

/// One piece of the set, as `pieces/wN.svg` names it, in a picture of its own.
fn piece(name: &str) -> Option<Response> {
    let id = name.strip_prefix("pieces/")?.strip_suffix(".svg")?;
    PIECES.contains(&format!(r#"<symbol id="{id}" viewBox"#)).then(|| {
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1" {
                (PreEscaped(PIECES))
                use href={ "#" (id) } {}
            }
        };
        // Asking again for each new use would make a piece flicker as it lands.
        let headers =
            [(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "max-age=3600")];
        (headers, picture.into_string()).into_response()
    })
}
