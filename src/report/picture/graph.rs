//! White's winning chances from the first drop to the result.

use maud::{Markup, html};
use tabiya_analysis::evaluation::tenths;
use tabiya_analysis::{Review, Turn};

use super::{palette, svg};

const LEFT: f64 = 46.0;
const RIGHT: f64 = 980.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 216.0;
const MOST_NUMBERS: usize = 25;

/// The whole picture. A turn with a verdict links to `#ANCHOR-PLY`.
pub fn draw(review: &Review, anchor: &str) -> Markup {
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
