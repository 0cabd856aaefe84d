//! Splits PGN into tokens.

use std::io::Read;

use shakmaty::{Color, KnownOutcome};

use super::tag::is_name_character;
use super::text::Text;
use super::{Fault, LONGEST_GAME};
use crate::notation::numbering::{DOTS, MoveNumber};

const QUOTES: [char; 4] = ['"', '“', '”', '„'];
const LONGEST_TAG_NAME: usize = 255;
/// Judgements of a move, in the order of their glyphs from `$1`.
const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
/// Judgements of a position, with their glyphs.
const VERDICTS: [(&str, u8); 14] = [
    ("=", 10),
    ("∞", 13),
    ("+=", 14),
    ("+/=", 14),
    ("⩲", 14),
    ("=+", 15),
    ("=/+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("-+", 19),
];

#[derive(Debug)]
pub(super) enum Kind {
    Tag(String, String),
    Number(MoveNumber),
    /// Anything that should be a drop or a move.
    Word(String),
    Glyph(u8),
    Comment(String),
    Open,
    Close,
    End(Option<KnownOutcome>),
    Bad(Fault),
}

#[derive(Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub line: usize,
    /// How many line breaks lie between the token before and this one.
    pub breaks: usize,
}

pub(super) struct Tokens<R> {
    text: Text<R>,
    has_begun: bool,
    /// A result that waits until the comments after it have been given.
    result: Option<Token>,
}

impl<R: Read> Iterator for Tokens<R> {
    type Item = Token;

    /// A comment on the line of a result belongs to that game, so it is put before the result.
    fn next(&mut self) -> Option<Token> {
        let token = self.result.take().or_else(|| self.read())?;
        if matches!(token.kind, Kind::End(_)) && self.is_before_comment() {
            self.result = Some(token);
            return self.read();
        }
        Some(token)
    }
}

impl<R: Read> Tokens<R> {
    pub(super) fn new(source: R) -> Self {
        Self { text: Text::new(source), has_begun: false, result: None }
    }

    fn read(&mut self) -> Option<Token> {
        let earlier_line = self.text.line;
        loop {
            let line = self.text.line;
            let starts_line = line > earlier_line || !self.has_begun;
            let kind = match self.text.next() {
                Some(first) => self.kind(first, starts_line),
                None => Some(Kind::Bad(Fault::Unreadable(self.text.failure.take()?))),
            };
            if let Some(kind) = kind {
                self.has_begun = true;
                return Some(Token { kind, line, breaks: line - earlier_line });
            }
        }
    }

    fn is_before_comment(&mut self) -> bool {
        let next = self.span(0, is_space);
        matches!(self.text.peek(next), Some('{' | ';'))
    }

    /// The token that starts with this character, if one does.
    fn kind(&mut self, first: char, starts_line: bool) -> Option<Kind> {
        Some(match first {
            '[' => self.tag().unwrap_or_else(|| {
                self.take_while(|c| c != '\n');
                Kind::Bad(Fault::BadTag)
            }),
            '{' => self.comment(),
            ';' => Kind::Comment(self.take_while(|c| c != '\n')),
            '%' if starts_line => {
                self.take_while(|c| c != '\n');
                return None;
            }
            '(' => Kind::Open,
            ')' => Kind::Close,
            '}' => Kind::Bad(Fault::Unopened('}')),
            '*' => Kind::End(None),
            _ if is_separator(first) || DOTS.contains(&first) => return None,
            _ => return self.word(first),
        })
    }

    /// Keeps just enough of an endless token for its game to be refused as too long.
    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        let mut wanted = std::iter::from_fn(|| self.text.next_if(&is_wanted)).fuse();
        let taken = wanted.by_ref().take(LONGEST_GAME + 1).collect();
        wanted.for_each(drop);
        taken
    }

    fn tag(&mut self) -> Option<Kind> {
        self.take_while(is_space);
        let name = self.take_while(is_name_character);
        self.take_while(is_space);
        self.text.next_if(|c| QUOTES.contains(&c) && !name.is_empty())?;
        let mut value = String::new();
        for _ in 0..LONGEST_GAME {
            let c = self.text.next_if(|c| c != '\n')?;
            // Few writers escape a quotation mark, so only one before the bracket ends the value.
            if QUOTES.contains(&c) && self.closes_tag(c) {
                self.take_while(is_space);
                self.text.next();
                return Some(Kind::Tag(name, value));
            }
            let is_escape = c == '\\' && !self.is_at(&['"', ']', '\n']);
            let escaped = self.text.next_if(|next| is_escape && matches!(next, '"' | '\\'));
            value.push(escaped.unwrap_or(c));
        }
        self.take_while(|c| c != '\n');
        Some(Kind::Bad(Fault::TooLong))
    }

    /// A curly quotation mark is never escaped, so it must end the line as well.
    fn closes_tag(&mut self, quote: char) -> bool {
        let bracket = self.span(0, is_space);
        let end = self.span(bracket + 1, is_space);
        self.text.peek(bracket) == Some(']')
            && (quote == '"' || self.text.peek(end).is_none_or(|c| c == '\n'))
    }

    /// Stops at the next game, so that one lost brace does not swallow that too. A bare score looks
    /// like a numbered list, so it takes a result before it, or a brace in it, to tell them apart.
    fn comment(&mut self) -> Kind {
        let (mut comment, mut may_be_in_score, mut is_in_score) = (String::new(), false, false);
        loop {
            let line = self.take_while(|c| c != '}' && c != '\n');
            if comment.len() <= 4 * LONGEST_GAME {
                comment += &line;
                comment.push(' ');
            }
            is_in_score |= may_be_in_score && line.contains('{');
            let is_at_score = self.is_at(&['\n', '\n', '1', '.']);
            may_be_in_score |= is_at_score;
            let is_result = |word| word == "*" || parse_result(word).is_some();
            let ends_game = line.split_whitespace().next_back().is_some_and(is_result);
            if self.is_at_next_tags() || is_at_score && ends_game {
                break;
            }
            match self.text.next() {
                Some('}') if is_in_score => break,
                Some('}') => return Kind::Comment(comment),
                Some(_) => {}
                None => break,
            }
        }
        Kind::Bad(Fault::Unclosed("comment"))
    }

    fn is_at_next_tags(&mut self) -> bool {
        if !self.is_at(&['\n', '\n', '[']) {
            return false;
        }
        let name_end = self.span(3, is_name_character);
        let quote = self.span(name_end, is_space);
        name_end > 3 && self.text.peek(quote) == Some('"')
    }

    fn is_at(&mut self, expected: &[char]) -> bool {
        expected.iter().enumerate().all(|(index, &c)| self.text.peek(index) == Some(c))
    }

    /// Where, looking ahead, a short run of such characters ends.
    fn span(&mut self, start: usize, belongs: fn(char) -> bool) -> usize {
        let limit = start + LONGEST_TAG_NAME;
        (start..limit).find(|&index| !self.text.peek(index).is_some_and(belongs)).unwrap_or(limit)
    }

    fn word(&mut self, first: char) -> Option<Kind> {
        let is_judgement = |c| matches!(c, '!' | '?');
        let mut word = String::from(first);
        if is_judgement(first) {
            word += &self.take_while(is_judgement);
            return SUFFIXES
                .iter()
                .position(|&known| known == word)
                .map(|at| Kind::Glyph(at as u8 + 1));
        }
        if first.is_ascii_digit() {
            word += &self.take_while(|c| c.is_ascii_digit());
            let is_whole = self.text.peek(0).is_none_or(|c| is_separator(c) || DOTS.contains(&c));
            if is_whole && let Ok(number) = word.parse() {
                let dots = self.take_while(|c| DOTS.contains(&c) || is_space(c));
                return Some(Kind::Number(MoveNumber::new(number, &dots)));
            }
        }
        word += &self.take_while(|c| !is_separator(c) && !"[{}();*$!?".contains(c));
        classify(&word.chars().filter_map(plain).collect::<String>())
    }
}

fn classify(word: &str) -> Option<Kind> {
    let verdict = VERDICTS.iter().find(|&&(symbol, _)| symbol == word).map(|&(_, glyph)| glyph);
    if let Some(glyph) = verdict.or_else(|| word.strip_prefix('$')?.parse().ok()) {
        return Some(Kind::Glyph(glyph));
    }
    if let Some(result) = parse_result(word) {
        return Some(Kind::End(Some(result)));
    }
    let word = word.strip_suffix("e.p.").unwrap_or(word);
    (!word.is_empty()).then(|| Kind::Word(word.to_owned()))
}

pub(super) fn parse_result(text: &str) -> Option<KnownOutcome> {
    match text {
        "1-0" => Some(KnownOutcome::Decisive { winner: Color::White }),
        "0-1" => Some(KnownOutcome::Decisive { winner: Color::Black }),
        "1/2-1/2" | "½-½" | "1/2" => Some(KnownOutcome::Draw),
        _ => None,
    }
}

/// Undoes a typesetter's work on a move.
fn plain(c: char) -> Option<char> {
    Some(match c {
        '‐' | '‑' | '–' | '—' | '−' => '-',
        '×' => 'x',
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '♙' | '♟' => return None,
        _ => c,
    })
}

/// Joined files have a byte order mark in the middle, and files from DOS end with Control-Z.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}
