//! The reviews of a file's games, written one by one.

use std::collections::BTreeMap;
use std::io::{self, Write};

use maud::{Markup, html};
use serde::Serialize;
use shakmaty::Color;
use tabiya_analysis::words::percent;
use tabiya_analysis::{Review, Tally, Turn, player_name, tenths};
use tabiya_rules::notation::pgn::Record;

use super::document::{
    Document, PAGE_END, folded, heading, html_only, note, page_start, paragraph, table,
};
use super::position::error;
use super::{JSON_VERSION, pgn};
use crate::picture::{palette, svg};

/// How reviews are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For a terminal.
    Text,
    /// The games, with the verdicts as notes.
    Pgn,
    /// One object.
    Json,
    /// One page.
    Html,
}

/// Why a game, or the rest of one, could not be reviewed.
#[derive(Debug, Serialize)]
pub struct Problem {
    /// Of the file, from 1.
    pub line: Option<usize>,
    /// The kind of fault, for programs.
    pub code: &'static str,
    /// It names the game, the line and the code too.
    pub message: String,
}

/// Writes each game as it comes, so that nothing piles up in memory.
pub struct ReviewWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    games: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsonGame<'a> {
    Reviewed {
        game: usize,
        tags: BTreeMap<&'a str, &'a str>,
        result: &'static str,
        #[serde(flatten)]
        review: &'a Review,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'a Problem>,
    },
    Failed {
        game: usize,
        error: &'a Problem,
    },
}

impl<'a> ReviewWriter<'a> {
    /// Writes what comes before the first game.
    pub fn begin(out: &'a mut dyn Write, format: Format) -> io::Result<Self> {
        match format {
            Format::Json => write!(out, "{{\"version\":{JSON_VERSION},\"games\":[")?,
            Format::Html => write!(out, "{}", page_start("Review"))?,
            Format::Text | Format::Pgn => {}
        }
        Ok(Self { out, format, games: 0 })
    }

    /// Writes a review. `rest` says why it stops short of the score, if it does.
    pub fn game(
        &mut self,
        record: &Record,
        review: &Review,
        rest: Option<&Problem>,
    ) -> io::Result<()> {
        self.games += 1;
        let document = || document(self.games, record, review);
        match self.format {
            Format::Text => write!(self.out, "{}", document().text),
            Format::Pgn => write!(self.out, "{}", pgn::annotated(record, review)),
            Format::Html => write!(self.out, "{}", document().html.0),
            Format::Json => self.json(&JsonGame::Reviewed {
                game: self.games,
                tags: record.tags.iter().map(|(name, value)| (&**name, &**value)).collect(),
                result: record.result.map_or("*", shakmaty::KnownOutcome::as_str),
                review,
                error: rest,
            }),
        }?;
        rest.map_or(Ok(()), |problem| self.note(problem))?;
        self.out.flush()
    }

    /// Stands in for a game that could not be reviewed at all.
    pub fn problem(&mut self, problem: &Problem) -> io::Result<()> {
        self.games += 1;
        if self.format == Format::Json {
            self.json(&JsonGame::Failed { game: self.games, error: problem })?;
        }
        self.note(problem)
    }

    fn note(&mut self, problem: &Problem) -> io::Result<()> {
        let note = format!("Not reviewed: {}", problem.message);
        match self.format {
            Format::Text => writeln!(self.out, "\n{note}"),
            // Readers of PGN pass over a line that starts like this.
            Format::Pgn => {
                writeln!(self.out, "{}\n", textwrap::indent(&textwrap::fill(&note, 77), "% "))
            }
            Format::Html => write!(self.out, "{}", html! { p.problem { (note) } }.0),
            Format::Json => Ok(()),
        }
    }

    /// Closes the object or the page.
    pub fn end(self) -> io::Result<()> {
        match self.format {
            Format::Json => writeln!(self.out, "\n]}}"),
            Format::Html => write!(self.out, "{PAGE_END}"),
            Format::Text | Format::Pgn => Ok(()),
        }
    }

    fn json(&mut self, game: &JsonGame) -> io::Result<()> {
        writeln!(self.out, "{}", if self.games > 1 { "," } else { "" })?;
        Ok(serde_json::to_writer(&mut *self.out, game)?)
    }
}

fn document(number: usize, record: &Record, review: &Review) -> Document {
    let known = ["Event", "Site", "Date"].into_iter().filter_map(|name| record.tag(name));
    let occasion: Vec<&str> = known.filter(|value| value.contains(char::is_alphanumeric)).collect();
    let phases =
        [("drops", review.placing, review.total_drops), ("play", review.play, review.total_moves)];
    let tallies =
        phases.into_iter().filter(|&(.., turns)| turns > 0).flat_map(|(phase, both, _)| {
            [(format!("White, {phase}"), both.white), (format!("Black, {phase}"), both.black)]
        });
    let anchor = format!("game-{number}");
    let graph = html! { figure {
        (graph(review, &anchor))
        figcaption { "White's winning chances after each turn, by move number" }
    } };
    let rows = review.turns().map(|turn| row(record, turn));
    let turns = table(["Turn", ">For White", ">Lost", ">Depth", "Best", "Comment"], rows);
    heading(&title(number, record))
        + html_only(note(&occasion.join(", ")).html)
        + paragraph(&review.decided.text)
        + accuracies(tallies)
        + html_only(graph)
        + folded("Every turn", turns)
        + review.turns().filter_map(|turn| error(turn, &anchor)).collect()
}

pub(super) fn accuracies(tallies: impl IntoIterator<Item = (String, Tally)>) -> Document {
    let rows = tallies.into_iter().map(|(name, tally)| {
        let [turns, inaccuracies, mistakes, blunders] =
            [tally.counted, tally.inaccuracies, tally.mistakes, tally.blunders]
                .map(|n| n.to_string());
        [name, percent(tally.accuracy), turns, inaccuracies, mistakes, blunders]
    });
    table(["", ">Accuracy", ">Over turns", ">Inaccuracies ?!", ">Mistakes ?", ">Blunders ??"], rows)
}

fn row(record: &Record, turn: &Turn) -> [String; 6] {
    let (played, best) = (&turn.judgement.played, &turn.judgement.best);
    let best = match played.tied {
        _ if played.mv == best.mv => String::new(),
        true => format!("= {}", best.name()),
        false => best.name(),
    };
    let comment = record.annotations.get(turn.ply - 1).and_then(pgn::users_words);
    let (lost, depth) = (format!("{:.1}", played.cost.chances), turn.judgement.depth.to_string());
    [turn.label(), turn.white_score.to_string(), lost, depth, best, comment.unwrap_or_default()]
}

/// As in `Game 2: Réti - Lasker, 1-0 (equinox)`.
fn title(number: usize, record: &Record) -> String {
    let [white, black] = Color::ALL.map(|side| player_name(record, side));
    let result = record.result.map(|result| format!(", {result}")).unwrap_or_default();
    format!("Game {number}: {white} - {black}{result} ({})", record.game.rules())
}

const LEFT: f64 = 46.0;
const RIGHT: f64 = 980.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 216.0;
const MOST_NUMBERS: usize = 25;

/// White's winning chances from the first drop to the result.
/// A turn with a verdict links to `#ANCHOR-PLY`.
fn graph(review: &Review, anchor: &str) -> Markup {
    let plies = (review.total_drops + review.total_moves).max(1);
    let x = |ply: usize| tenths(LEFT + (RIGHT - LEFT) * ply as f64 / plies as f64);
    let start = review.turns().next().map(|first| (0, first.white_score_before()));
    let scores = start.into_iter().chain(review.turns().map(|turn| (turn.ply, turn.white_score)));
    let points = scores.map(|(ply, score)| format!("{},{}", x(ply), y(score.chances())));
    let points = points.collect::<Vec<_>>().join(" ");
    let numbered = review.turns().filter(|turn| turn.side.is_white());
    let (errors, others): (Vec<_>, Vec<_>) = review.turns().partition(|turn| turn.why.is_some());
    let body = html! {
        rect x=(LEFT) y=(TOP) width=(RIGHT - LEFT) height=(BOTTOM - TOP) fill="#c3c7cd" {}
        polygon points=(format!("{LEFT},{BOTTOM} {points} {RIGHT},{BOTTOM}")) fill="#f6f4ef" {}
        g fill=(palette::FAINT_INK) {
            @for level in [0.0, 25.0, 50.0, 75.0, 100.0] {
                path d=(format!("M{LEFT} {}H{RIGHT}", y(level))) stroke="#000" opacity=".14" {}
                text x=(LEFT - 6.0) y=(y(level) + 4.0) text-anchor="end" { (format!("{level}%")) }
            }
            @for turn in numbered.step_by(plies.div_ceil(2 * MOST_NUMBERS)) {
                text x=(x(turn.ply)) y=(BOTTOM + 26.0) text-anchor="middle" {
                    (turn.position.move_number())
                }
            }
            @if review.total_drops > 0 && review.total_moves > 0 {
                @let x = x(review.total_drops);
                path d=(format!("M{x} 2V{BOTTOM}")) stroke=(palette::INK) stroke-dasharray="4" {}
                text x=(x - 6.0) y="12" text-anchor="end" { "drops" }
                text x=(x + 6.0) y="12" { "play" }
            }
        }
        polyline points=(points) fill="none" stroke=(palette::INK) stroke-width="2"
            stroke-linejoin="round" {}
        @for turn in others.into_iter().chain(errors) { (marker(turn, x(turn.ply), anchor)) }
    };
    svg(1000, 250, "White's winning chances after each turn", &body)
}

fn y(chances: f64) -> f64 {
    tenths(BOTTOM - (BOTTOM - TOP) * chances / 100.0)
}

fn marker(turn: &Turn, x: f64, anchor: &str) -> Markup {
    let y = y(turn.white_score.chances());
    let tip = html! { title { (turn.label()) ": " (turn.white_score) " for White" } };
    let Some(verdict) = turn.judgement.verdict else {
        return html! { circle cx=(x) cy=(y) r="2.5" { (tip) } };
    };
    let (fill, ink) = palette::verdict(verdict);
    html! {
        a href={ "#" (anchor) "-" (turn.ply) } {
            (tip)
            circle cx=(x) cy=(y) r="11" fill=(fill) stroke="#fff" stroke-width="1.5" {}
            text x=(x) y=(y + 4.5) text-anchor="middle" font-size="12" font-weight="700"
                fill=(ink) { (verdict.mark()) }
        }
    }
}
