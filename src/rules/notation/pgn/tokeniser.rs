//! The one tokeniser, for PGN and for typed scores.

use std::io::Read;

use super::cursor::{Cursor, LONGEST_TOKEN};
use super::error::Fault;
use super::layout::{self, Lead, parts_moves, split_gap, split_line};
use super::sheet::Columns;
use super::spelling::{split_result, split_token};
use super::tag;
use super::token::{Kind, Progress, Token};
use super::write::braced;
use crate::notation::text::{QUOTES, is_separator};

pub(super) struct Tokens<R> {
    text: Cursor<R>,
    lead: Lead,
    /// Whether moves are numbered as in `(1) d4`.
    has_bracketed_numbers: bool,
    /// Those of the last header with remarks.
    columns: Option<Columns>,
    /// The last line that was tried as a row of a sheet.
    seen_line: usize,
    written: String,
    /// A token that was read, and turned out to be the next game's.
    pub unread: Option<Token>,
}

impl<R: Read> Tokens<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            text: Cursor::new(source),
            lead: Lead::LineStart,
            has_bracketed_numbers: false,
            columns: None,
            seen_line: 0,
            written: String::new(),
            unread: None,
        }
    }

    pub(super) fn next(&mut self, progress: &mut Progress) -> Option<Token> {
        if self.unread.is_some() {
            return self.unread.take();
        }
        let earlier_line = self.text.line;
        loop {
            let (line, breaks) = (self.text.line, self.text.line - earlier_line);
            let is_new_line = std::mem::replace(&mut self.seen_line, line) < line;
            if is_new_line && self.lead == Lead::LineStart && progress.depth == 0 {
                self.rewrite_row();
            }
            let kind = match self.text.ahead().chars().next() {
                Some(first) => self.read(first, breaks, progress),
                None => Some(Kind::Bad(Fault::Unreadable(self.text.failure.take()?))),
            };
            if let Some(kind) = kind {
                return Some(Token { kind, line, breaks, written: self.written.split_off(0) });
            }
        }
    }

    /// After a result, the next comment if it is still about that game.
    pub(super) fn remark(&mut self) -> Option<Token> {
        let ahead = self.text.ahead();
        let (breaks, next) = split_gap(ahead);
        let starts_comment = next.starts_with('{')
            || next.strip_prefix(';').is_some_and(|after| {
                breaks > 0 || !parts_moves(after, Lead::Space, &Progress::default())
            });
        let is_remark = if starts_comment {
            layout::looks_back(next, breaks)
        } else {
            breaks == 0 && layout::is_remark(split_line(next).0)
        };
        let (gap, is_braced) = (ahead.len() - next.len(), next.starts_with('{'));
        is_remark.then(|| {
            self.text.take(gap);
            let line = self.text.line;
            let kind = if is_braced { self.comment() } else { self.line_comment() };
            Token { kind, line, breaks, written: String::new() }
        })
    }

    fn rewrite_row(&mut self) {
        let ahead = self.text.ahead();
        let line = split_line(ahead).0;
        let rewrite = |columns: &Columns| columns.rewrite(ahead);
        let row = if let Some((columns, plain)) = Columns::of_header(line) {
            self.columns = Some(columns);
            Some((line.len(), plain.to_owned()))
        } else {
            self.columns.as_ref().and_then(rewrite).or_else(|| rewrite(&Columns::of_row(ahead)?))
        };
        if let Some((length, row)) = row {
            self.text.replace(length, &row);
        }
    }

    /// Moves on by at least this character, and gives the token that it starts, if it starts one.
    fn read(&mut self, first: char, breaks: usize, progress: &mut Progress) -> Option<Kind> {
        let lead = self.lead;
        self.lead = match first {
            '\n' => Lead::LineStart,
            _ if !first.is_whitespace() => Lead::Token,
            _ if lead == Lead::LineStart => lead,
            _ => Lead::Space,
        };
        if lead == Lead::LineStart && !first.is_whitespace() {
            let kind = self.whole_line(first, breaks, progress);
            if kind.is_some() || !self.text.ahead().starts_with(first) {
                return kind;
            }
        }
        let ahead = self.text.ahead();
        let kind = match first {
            '[' => self.tag().unwrap_or_else(|| {
                self.rest_of_line();
                Kind::Bad(Fault::BadTag)
            }),
            '{' => self.comment(),
            ';' if parts_moves(&ahead[1..], lead, progress) => {
                progress.semicolons += 1;
                return self.spelled(progress);
            }
            ';' => self.line_comment(),
            _ => return self.spelled(progress),
        };
        if let (Kind::Comment(text), 1..) = (&kind, progress.depth) {
            self.written.extend([" ", &braced(text), " "]);
        }
        Some(kind)
    }

    /// Takes the line if it holds no moves, and gives it if it is worth keeping.
    fn whole_line(&mut self, first: char, breaks: usize, progress: &Progress) -> Option<Kind> {
        let ahead = self.text.ahead();
        let follows_moves = progress.plies > 0;
        let is_skipped = match layout::is_frame(split_line(ahead).0) {
            _ if progress.depth > 0 && first != '%' => return None,
            Ok(is_frame) => is_frame || first == '%',
            Err(fault) => {
                self.rest_of_line();
                return Some(Kind::Bad(fault));
            }
        };
        if is_skipped {
            self.rest_of_line();
            None
        } else if (!follows_moves || breaks > 1) && layout::is_title(ahead, follows_moves) {
            Some(Kind::Title(self.rest_of_line().trim_matches(is_separator).to_owned()))
        } else if first == '#' && ahead.trim_start_matches('#').starts_with(char::is_whitespace) {
            Some(self.line_comment())
        } else {
            None
        }
    }

    fn spelled(&mut self, progress: &Progress) -> Option<Kind> {
        let ahead = self.text.ahead();
        let (mut kind, mut rest) = split_token(ahead);
        if matches!(kind, Some(Kind::Open)) && !progress.has_tags && progress.depth == 0 {
            // In a typed score, `(1)` and `(1-0)` are not variations.
            let (inner, after) = split_token(rest);
            let is_number = matches!(inner, Some(Kind::Number(_)));
            let counts = matches!(inner, Some(Kind::End(Some(_))))
                || is_number && (self.has_bracketed_numbers || progress.plies == 0);
            if counts && let Some(after) = after.strip_prefix(')') {
                self.has_bracketed_numbers |= is_number;
                (kind, rest) = (inner, after);
            }
        }
        let length = ahead.len() - rest.len();
        let written = self.text.take(length);
        if progress.depth > 0 && self.written.len() < LONGEST_TOKEN {
            self.written += written;
        }
        // The bracket of `1)` closes nothing.
        kind.filter(|kind| {
            !(matches!(kind, Kind::Close) && progress.depth == 0 && progress.follows_number)
        })
    }

    fn rest_of_line(&mut self) -> String {
        self.text.take_until(|c| c == '\n')
    }

    /// The empty cells of a spreadsheet's row are no part of it.
    fn line_comment(&mut self) -> Kind {
        let line = self.rest_of_line();
        let is_blank = line.chars().all(is_separator);
        Kind::Comment(if is_blank { "" } else { line.trim_matches([';', '#']) }.to_owned())
    }

    fn tag(&mut self) -> Option<Kind> {
        let ahead = self.text.ahead();
        let (name, rest) = tag::split_opening(ahead)?;
        let (name, length) = (name.to_owned(), ahead.len() - rest.len());
        self.text.take(length);
        let mut value = String::new();
        while value.len() < LONGEST_TOKEN {
            value += &self.text.take_until(|c| matches!(c, '\n' | '\\') || QUOTES.contains(&c));
            let ahead = self.text.ahead();
            let (character, rest) = tag::split_character(ahead)?;
            let length = ahead.len() - rest.len();
            self.text.take(length);
            let Some(character) = character else { return Some(Kind::Tag(name, value)) };
            value.push(character);
        }
        self.rest_of_line();
        Some(Kind::Bad(Fault::TooLong))
    }

    /// Stops at the next game, so that one lost brace does not swallow that too. What only looks
    /// like a game is followed by the closing brace before any other.
    fn comment(&mut self) -> Kind {
        self.text.take(1);
        let (mut comment, mut is_lost) = (String::new(), false);
        loop {
            let line = self.text.take_until(|c| c == '}' || c == '\n');
            if comment.len() < LONGEST_TOKEN {
                comment.extend([&line, " "]);
            }
            let ahead = self.text.ahead();
            if ahead.is_empty() {
                break;
            }
            let is_closed = ahead.starts_with('}');
            let is_at_tags = tag::split_opening(&ahead[1..]).is_some();
            if !is_closed && (is_at_tags || ahead.starts_with("\n\n1.")) {
                let close = ahead.find('}');
                let is_reopened = ahead[..close.unwrap_or(ahead.len())].contains('{');
                // A bare score looks like a numbered list, unless a result stands before it.
                let is_result = |word| word == "*" || split_result(word).is_some();
                let ends_game = line.split_whitespace().next_back().is_some_and(is_result);
                if (is_reopened || close.is_none()) && (is_at_tags || ends_game) {
                    break;
                }
                is_lost |= is_reopened;
            }
            self.text.take(1);
            match (is_closed, is_lost) {
                (true, true) => break,
                (true, false) => return Kind::Comment(comment),
                (false, _) => {}
            }
        }
        Kind::Bad(Fault::Unclosed("comment"))
    }
}
