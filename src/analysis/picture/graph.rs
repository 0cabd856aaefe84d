//! White's winning chances over the drops of a game.

use maud::{Markup, html};

use super::{palette, svg};
use crate::analysis::evaluation::tenths;
use crate::analysis::review::{JudgedDrop, Review};

const LEFT: f64 = 46.0;
const RIGHT: f64 = 980.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 216.0;

/// The whole picture. A drop with a verdict links to `#ANCHOR-PLY`.
pub(in crate::analysis) fn draw(review: &Review, anchor: &str) -> Markup {
    let plies = review.total_drops.max(1) as f64;
    let x = |ply: usize| tenths(LEFT + (RIGHT - LEFT) * ply as f64 / plies);
    let start = review.drops.first().map(|drop| (0, drop.best.score.for_white(drop.side)));
    let scores =
        start.into_iter().chain(review.drops.iter().map(|drop| (drop.ply, drop.white_score)));
    let points = scores.map(|(ply, score)| format!("{},{}", x(ply), y(score.chances())));
    let points = points.collect::<Vec<_>>().join(" ");
    let body = html! {
        rect x=(LEFT) y=(TOP) width=(RIGHT - LEFT) height=(BOTTOM - TOP) fill="#c3c7cd" {}
        polygon points=(format!("{LEFT},{BOTTOM} {points} {RIGHT},{BOTTOM}")) fill="#f6f4ef" {}
        g fill=(palette::FAINT_INK) {
            @for level in [0.0, 25.0, 50.0, 75.0, 100.0] {
                path d=(format!("M{LEFT} {}H{RIGHT}", y(level))) stroke="#000" opacity=".14" {}
                text x=(LEFT - 6.0) y=(y(level) + 4.0) text-anchor="end" { (format!("{level}%")) }
            }
            @for drop in review.drops.iter().filter(|drop| drop.side.is_white()) {
                text x=(x(drop.ply)) y=(BOTTOM + 26.0) text-anchor="middle" {
                    (drop.position.move_number())
                }
            }
        }
        polyline points=(points) fill="none" stroke=(palette::INK) stroke-width="2"
            stroke-linejoin="round" {}
        @for drop in &review.drops { (marker(drop, x(drop.ply), anchor)) }
    };
    svg(1000, 250, "White's winning chances after each drop", &body)
}

fn y(chances: f64) -> f64 {
    tenths(BOTTOM - (BOTTOM - TOP) * chances / 100.0)
}

fn marker(drop: &JudgedDrop, x: f64, anchor: &str) -> Markup {
    let y = y(drop.white_score.chances());
    let tip = html! { title { (drop.label()) ": " (drop.white_score) " for White" } };
    let Some(verdict) = drop.verdict else {
        return html! { circle cx=(x) cy=(y) r="3.5" { (tip) } };
    };
    let (fill, ink) = palette::verdict(verdict);
    html! {
        a href={ "#" (anchor) "-" (drop.ply) } {
            (tip)
            circle cx=(x) cy=(y) r="11" fill=(fill) stroke="#fff" stroke-width="1.5" {}
            text x=(x) y=(y + 4.5) text-anchor="middle" font-size="12" font-weight="700"
                fill=(ink) { (verdict.mark()) }
        }
    }
}
