//! One game as it is written, before any rule of chess is applied.

use std::io::Read;

use shakmaty::{CastlingMode, KnownOutcome};

use super::error::{DEEPEST_VARIATION, Fault, LONGEST_GAME, Located};
use super::spelling::split_result;
use super::tag::{RULES, are_too_many, standard_name};
use super::token::{Kind, Progress, Token};
use super::tokeniser::Tokens;
use crate::notation::score::{MoveNumber, Ply};
use crate::notation::{names, parse_fen, rule_file};
use crate::{Game, RuleSet};

const FIRST_MOVE: MoveNumber = MoveNumber { value: 1, marks_black: false };

#[derive(Default)]
pub(super) struct Transcript {
    pub(super) first_line: usize,
    pub(super) tags: Vec<Tag>,
    /// All that stands between the tags and the result. Its brackets are balanced.
    pub(super) movetext: Vec<Token>,
    pub(super) result: Option<KnownOutcome>,
    /// Whether it ends with a result, if only `*`.
    pub(super) is_terminated: bool,
    /// The first one. What follows it is only scanned for the game's end.
    pub(super) fault: Option<Located>,
    /// Whether the text is known to be one game, so that numbers may start again within it.
    is_alone: bool,
    progress: Progress,
    length: usize,
    /// Where the outermost open variation began.
    variation_line: usize,
}

pub(super) struct Tag {
    pub name: String,
    pub value: String,
    pub line: usize,
}

impl Transcript {
    /// Takes one game's tokens, or gives `None` if only comments are left.
    pub(super) fn next(tokens: &mut Tokens<impl Read>) -> Option<Self> {
        Some(Self::default().read(tokens)).filter(|game| !game.is_blank())
    }

    /// Reads a text that must hold one game at most.
    pub(super) fn only(text: &str) -> Result<Self, Fault> {
        let mut tokens = Tokens::new(text.as_bytes());
        let mut game = Self { is_alone: true, ..Self::default() }.read(&mut tokens);
        match game.fault.take() {
            Some((_, fault)) => Err(fault),
            None if Self::next(&mut tokens).is_some() => Err(Fault::SeveralGames),
            None => Ok(game),
        }
    }

    pub(super) fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name == name && !tag.value.trim().is_empty())
    }

    /// The result after the moves, or else in the tags.
    pub(super) fn written_result(&self) -> Option<KnownOutcome> {
        self.result.or_else(|| self.tagged_result())
    }

    fn tagged_result(&self) -> Option<KnownOutcome> {
        Some(split_result(self.tag("Result")?.value.trim())?.0)
    }

    /// Players go on past a draw that they could claim, so only a win by the rules is a rival.
    pub(super) fn warn_of_rival_results(&self, by_rule: Option<KnownOutcome>) {
        let Some(written) = self.written_result() else { return };
        let on_the_board = by_rule.filter(|result| result.winner().is_some());
        for (source, rival) in [("Result tag", self.tagged_result()), ("board", on_the_board)] {
            if let Some(rival) = rival.filter(|&rival| rival != written) {
                let line = self.first_line;
                log::warn!(
                    "line {line}: the game counts as {written}, but its {source} says {rival}"
                );
            }
        }
    }

    /// The rules that the tags give or name, if any. A rule file's name counts if it is `known`.
    pub(super) fn named_rules(
        &self,
        known: Option<RuleSet>,
    ) -> Result<Option<(RuleSet, CastlingMode)>, Located> {
        let name = self.tag("Variant").map_or("", |tag| tag.value.as_str());
        let carried = self.tag(RULES).map(|tag| {
            rule_file::parse_one_line(name, &tag.value)
                .map_err(|cause| (tag.line, Fault::Rules(cause)))
        });
        if let Some(rules) = carried.transpose()?.or(known.filter(|it| names::is_called(it, name)))
        {
            return Ok(Some((rules, CastlingMode::Standard)));
        }
        let Some(tag) = self.tag("Variant") else { return Ok(None) };
        let letters = names::letters(&tag.value);
        if letters.is_empty()
            || ["fromposition", "unknown"].contains(&&*letters.replacen("chess", "", 1))
        {
            return Ok(None);
        }
        let rules = names::parse_rules(&tag.value);
        rules.map(Some).map_err(|unknown| (tag.line, Fault::UnknownVariant(unknown)))
    }

    /// Checks that any tags are about this game, as it stands now.
    pub(super) fn check_follows(&self, game: &Game) -> Result<(), Fault> {
        let rules = self.named_rules(Some(game.rules())).map_err(|(_, fault)| fault)?;
        let (variant, mode) = rules.unwrap_or((game.rules(), CastlingMode::Standard));
        let start = self.tag("FEN").map(|tag| parse_fen(variant, &tag.value, mode));
        match start.transpose().map_err(Fault::Fen)? {
            _ if variant != game.rules() => Err(Fault::OtherGame("Variant")),
            Some(start) if start.board() != game.position().board() => Err(Fault::OtherGame("FEN")),
            _ => Ok(()),
        }
    }

    pub(super) fn main_line(&self) -> Vec<Ply<'_>> {
        let (mut plies, mut depth, mut number) = (Vec::new(), 0, None);
        for &Token { ref kind, line, .. } in &self.movetext {
            match kind {
                Kind::Open => depth += 1,
                Kind::Close => depth -= 1,
                Kind::Number(written) if depth == 0 => number = Some(*written),
                Kind::Word(word) if depth == 0 => {
                    plies.push(Ply { number: number.take(), word, line });
                }
                _ => {}
            }
        }
        plies
    }

    pub(super) fn is_blank(&self) -> bool {
        let is_begun = self.progress.has_tags || self.progress.has_movetext;
        !is_begun && !self.is_terminated && self.fault.is_none()
    }

    pub(super) fn add_tag(&mut self, mut tag: Tag) -> Result<(), Fault> {
        if let Some(name) = standard_name(&tag.name) {
            name.clone_into(&mut tag.name);
            // Of other tags the later one counts, but a guess here would read another game.
            let differs = self.tag(name).is_some_and(|old| old.value.trim() != tag.value.trim());
            if differs && ["FEN", "Variant", RULES].contains(&name) {
                return Err(Fault::Clash(name));
            }
        }
        self.tags.retain(|known| known.name != tag.name);
        self.tags.push(tag);
        if are_too_many(self.tags.iter().map(|tag| tag.name.as_str())) {
            return Err(Fault::TooManyTags);
        }
        Ok(())
    }

    fn read(mut self, tokens: &mut Tokens<impl Read>) -> Self {
        while let Some(token) = tokens.next(&mut self.progress) {
            if self.is_ended_by(&token) {
                tokens.unread = Some(token);
                break;
            }
            if self.is_blank() {
                self.first_line = token.line;
            }
            if let (Kind::End(result), 0) = (&token.kind, self.progress.depth) {
                (self.result, self.is_terminated) = (*result, true);
                while let Some(remark) = tokens.remark() {
                    self.add(remark);
                }
                break;
            }
            self.add(token);
        }
        if self.progress.depth > 0 {
            self.fault.get_or_insert((self.variation_line, Fault::Unclosed("variation")));
        }
        self
    }

    /// Whether the token belongs to the next game, though this one has had no result.
    fn is_ended_by(&self, token: &Token) -> bool {
        let Progress { has_tags, has_movetext, depth, plies, due, .. } = self.progress;
        let is_known = |name| self.tags.iter().any(|tag| tag.name.eq_ignore_ascii_case(name));
        match &token.kind {
            Kind::Tag(name, _) => has_movetext || token.breaks > 1 && is_known(name),
            Kind::Bad(Fault::BadTag) => has_movetext && token.breaks > 0,
            _ if has_tags || self.is_alone && due.is_some() => false,
            Kind::Title(_) => plies > 0,
            // One lost bracket must not swallow every later score.
            Kind::Number(FIRST_MOVE) if token.breaks > 1 && (depth > 0 || self.fault.is_some()) => {
                has_movetext
            }
            // Black's first move may be numbered like White's.
            Kind::Number(FIRST_MOVE) => {
                depth == 0 && token.breaks > 0 && plies > usize::from(due.is_some())
            }
            _ => false,
        }
    }

    fn add(&mut self, token: Token) {
        let (line, was_in_variation) = (token.line, self.progress.depth > 0);
        if !was_in_variation {
            self.variation_line = line;
        }
        self.progress.follow(&token.kind);
        self.length += 1 + match &token.kind {
            Kind::Tag(name, value) => name.len() + value.chars().count(),
            _ if was_in_variation => token.written.chars().count(),
            Kind::Title(text) | Kind::Comment(text) | Kind::Word(text) => text.chars().count(),
            _ => 0,
        };
        let added = match token.kind {
            // Whatever else looks wrong may be the doing of the failure.
            Kind::Bad(fault @ Fault::Unreadable(_)) => Err(fault),
            _ if self.fault.is_some() => return,
            _ if self.length > LONGEST_GAME => Err(Fault::TooLong),
            _ if self.progress.depth > DEEPEST_VARIATION => Err(Fault::TooDeep),
            Kind::Bad(fault) => Err(fault),
            Kind::Close if !was_in_variation => Err(Fault::Unopened(')')),
            Kind::Tag(name, value) => self.add_tag(Tag { name, value, line }),
            _ => return self.movetext.push(token),
        };
        self.fault = added.err().map(|fault| (line, fault));
    }
}
