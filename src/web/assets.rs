//! The page's files, which are built into the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::error::ApiError;
use crate::analysis::picture::PIECES;
use crate::notation::names;

macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "actions.js" "analysis.js" "api.js" "board.css" "board.js" "clock.js" "controls.js"
    "dialogs.css" "dom.js" "engine.js" "game.js" "icons.svg" "index.html" "layout.css"
    "lobby.js" "main.js" "moves.js" "panels.css" "pointer.js" "review.js" "rules.js" "seats.js"
    "share.js" "sound.js" "state.js" "store.js" "theme.css"
];

const SVG: &str = "image/svg+xml";

pub(super) async fn serve(uri: Uri) -> Result<Response, ApiError> {
    let path = uri.path();
    let name = path.strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    file(name).or_else(|| piece(name)).ok_or_else(|| {
        let message = format!("there is nothing at {}", names::quoted(path));
        ApiError::new(StatusCode::NOT_FOUND, "not-found", message)
    })
}

fn file(name: &str) -> Option<Response> {
    let &(_, text) = FILES.iter().find(|&&(known, _)| known == name)?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        _ => SVG,
    };
    Some(([(header::CONTENT_TYPE, media_type)], text).into_response())
}

/// One piece of the set, as `pieces/wN.svg` names it, in a picture of its own.
fn piece(name: &str) -> Option<Response> {
    let id = name.strip_prefix("pieces/")?.strip_suffix(".svg")?;
    PIECES.contains(&format!(r#"<symbol id="{id}" viewBox"#)).then(|| {
        let picture = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">{PIECES}<use href="#{id}"/></svg>"##
        );
        // Asking again for each new use would make a piece flicker as it lands.
        let headers = [(header::CONTENT_TYPE, SVG), (header::CACHE_CONTROL, "max-age=3600")];
        (headers, picture).into_response()
    })
}
