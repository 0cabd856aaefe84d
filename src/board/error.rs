//! What a refused request is told.

use std::fmt::Display;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tabiya_rules::notation::rule_file::RuleFileError;

#[derive(Debug)]
pub(super) struct ApiError {
    status: StatusCode,
    code: &'static str,
    message: String,
    /// Those among which the user could choose, to make the request good.
    variants: Vec<String>,
    /// Of a rule file.
    line: Option<usize>,
}

impl ApiError {
    pub(super) fn new(status: StatusCode, code: &'static str, message: impl Display) -> Self {
        Self { status, code, message: message.to_string(), variants: Vec::new(), line: None }
    }

    /// For a request that is well formed, but that the rules or a limit turn down.
    pub(super) fn refused(code: &'static str, message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, code, message)
    }

    pub(super) fn internal(message: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", message)
    }

    pub(super) fn offering(self, variants: Vec<String>) -> Self {
        Self { variants, ..self }
    }

    pub(super) fn json(&self) -> Value {
        let mut error = json!({ "code": self.code, "message": self.message });
        if !self.variants.is_empty() {
            error["variants"] = json!(self.variants);
        }
        if let Some(line) = self.line {
            error["line"] = json!(line);
        }
        json!({ "error": error })
    }
}

impl From<RuleFileError> for ApiError {
    fn from(error: RuleFileError) -> Self {
        Self { line: Some(error.line()), ..Self::refused("rules", error) }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status, Json(self.json())).into_response()
    }
}
