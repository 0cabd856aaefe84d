//! One game as it is written, before any rule of chess is applied.

use std::iter::Peekable;

use shakmaty::KnownOutcome;

use super::error::Located;
use super::tag::{are_too_many, standard_name};
use super::token::{Kind, Token};
use super::write::comment_words;
use super::{Annotation, DEEPEST_VARIATION, Fault, LONGEST_GAME};
use crate::notation::numbering::MoveNumber;

const FIRST_MOVE: MoveNumber = MoveNumber { value: 1, marks_black: false };

#[derive(Default)]
pub(super) struct Transcript {
    pub first_line: usize,
    pub tags: Vec<Tag>,
    pub preface: Vec<String>,
    pub plies: Vec<Ply>,
    pub result: Option<KnownOutcome>,
    /// The first one. What follows it is only scanned for the game's end.
    pub fault: Option<Located>,
    length: usize,
    words: usize,
    has_movetext: bool,
    has_numbers: bool,
    number: Option<MoveNumber>,
    /// How many variations are open, the line where the outermost began, and its words so far.
    depth: usize,
    sideline_line: usize,
    sideline: Vec<String>,
}

pub(super) struct Tag {
    pub name: String,
    pub value: String,
    pub line: usize,
}

/// A move of the main line.
pub(super) struct Ply {
    pub number: Option<MoveNumber>,
    pub word: String,
    pub line: usize,
    pub comments: Vec<String>,
    /// All but the comments.
    pub annotation: Annotation,
}

impl Transcript {
    /// Takes one game's tokens, or gives `None` if only comments are left.
    pub(super) fn read(tokens: &mut Peekable<impl Iterator<Item = Token>>) -> Option<Self> {
        let mut game = Self::default();
        while let Some(token) = tokens.next_if(|token| !game.is_ended_by(token)) {
            if game.is_blank() {
                game.first_line = token.line;
            }
            if let (Kind::End(result), 0) = (&token.kind, game.depth) {
                game.result = *result;
                return Some(game);
            }
            game.add(token);
        }
        if game.depth > 0 {
            game.fault.get_or_insert((game.sideline_line, Fault::Unclosed("variation")));
        }
        (!game.is_blank()).then_some(game)
    }

    pub(super) fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    fn is_blank(&self) -> bool {
        self.tags.is_empty() && !self.has_movetext && self.fault.is_none()
    }

    /// Whether the token belongs to the next game, though this one has had no result.
    fn is_ended_by(&self, token: &Token) -> bool {
        match &token.kind {
            Kind::Tag(name, _) => self.has_movetext || token.breaks > 1 && self.tag(name).is_some(),
            Kind::Bad(Fault::BadTag) => self.has_movetext && token.breaks > 0,
            // One lost bracket must not swallow every later score.
            Kind::Number(FIRST_MOVE)
                if token.breaks > 1 && (self.depth > 0 || self.fault.is_some()) =>
            {
                self.tags.is_empty()
            }
            Kind::Number(FIRST_MOVE) => {
                // Black's first move may be numbered like White's.
                let is_past_first_move = self.words > usize::from(self.has_numbers);
                self.tags.is_empty() && self.depth == 0 && token.breaks > 0 && is_past_first_move
            }
            _ => false,
        }
    }

    fn add(&mut self, Token { kind, line, .. }: Token) {
        self.follow(&kind, line);
        let fault = match kind {
            // Whatever else looks wrong may be the doing of the failure.
            Kind::Bad(fault @ Fault::Unreadable(_)) => return self.fault = Some((line, fault)),
            _ if self.fault.is_some() => return,
            _ if self.length > LONGEST_GAME => Err(Fault::TooLong),
            _ if self.depth > DEEPEST_VARIATION => Err(Fault::TooDeep),
            Kind::Bad(fault) => Err(fault),
            Kind::Tag(name, value) => self.add_tag(Tag { name, value, line }),
            _ if self.depth > 0 || !self.sideline.is_empty() => return self.add_to_sideline(kind),
            _ => self.add_to_main_line(kind, line),
        };
        self.fault = fault.err().map(|fault| (line, fault));
    }

    /// Keeps the counts that find the game's end, even after a fault.
    fn follow(&mut self, kind: &Kind, line: usize) {
        self.has_movetext |= matches!(kind, Kind::Number(..) | Kind::Word(_) | Kind::Open);
        self.length += 1;
        match kind {
            Kind::Tag(name, value) => self.length += name.len() + value.chars().count(),
            Kind::Comment(text) => self.length += text.chars().count(),
            Kind::Word(word) => {
                self.length += word.chars().count();
                self.words += usize::from(self.depth == 0);
            }
            Kind::Number(..) => self.has_numbers = true,
            Kind::Open => {
                if self.depth == 0 {
                    self.sideline_line = line;
                }
                self.depth += 1;
            }
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    fn add_tag(&mut self, mut tag: Tag) -> Result<(), Fault> {
        if let Some(name) = standard_name(&tag.name) {
            name.clone_into(&mut tag.name);
            // Of other tags the later one counts, but a guess here would read another game.
            let earlier = self.tag(name).map_or("", |known| known.value.trim());
            let differs = !earlier.is_empty() && earlier != tag.value.trim();
            if differs && ["FEN", "Variant"].contains(&name) {
                return Err(Fault::Clash(name));
            }
        }
        self.tags.retain(|known| known.name != tag.name);
        self.tags.push(tag);
        if are_too_many(self.tags.iter().map(|tag| tag.name.as_str())) {
            Err(Fault::TooManyTags)
        } else {
            Ok(())
        }
    }

    fn add_to_main_line(&mut self, kind: Kind, line: usize) -> Result<(), Fault> {
        match (kind, self.plies.last_mut()) {
            (Kind::Number(number), _) => self.number = Some(number),
            (Kind::Word(word), _) => self.plies.push(Ply {
                number: self.number.take(),
                word,
                line,
                comments: Vec::new(),
                annotation: Annotation::default(),
            }),
            (Kind::Comment(text), Some(ply)) => ply.comments.push(text),
            (Kind::Comment(text), None) => self.preface.push(text),
            (Kind::Glyph(glyph), Some(ply)) => _ = ply.annotation.glyph.get_or_insert(glyph),
            (Kind::Close, _) => return Err(Fault::Unopened(')')),
            _ => {}
        }
        Ok(())
    }

    fn add_to_sideline(&mut self, kind: Kind) {
        let words = &mut self.sideline;
        match kind {
            Kind::Open => words.push("(".to_owned()),
            Kind::Close => words.push(")".to_owned()),
            Kind::Number(MoveNumber { value, marks_black }) => {
                words.push(format!("{value}{}", if marks_black { "..." } else { "." }));
            }
            Kind::Word(word) => words.push(word.replace(char::is_control, "\u{fffd}")),
            Kind::Glyph(glyph) => words.push(format!("${glyph}")),
            Kind::Comment(text) => words.extend(comment_words(&text)),
            _ => {}
        }
        if self.depth == 0 {
            let words = std::mem::take(words);
            if let Some(ply) = self.plies.last_mut() {
                ply.annotation.sidelines.push(words);
            }
        }
    }
}
