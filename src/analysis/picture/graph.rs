//! White's winning chances over the drops of a game.

use shakmaty::Color;

use super::{palette, svg, text, tooltip};
use crate::analysis::review::{JudgedDrop, Review};

const WIDTH: usize = 1000;
const HEIGHT: usize = 250;
const LEFT: f64 = 46.0;
const RIGHT: f64 = 980.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 216.0;

/// The whole picture. A drop with a verdict links to `#ANCHOR-PLY`.
pub(in crate::analysis) fn draw(review: &Review, anchor: &str) -> String {
    let x = |ply: usize| LEFT + (RIGHT - LEFT) * ply as f64 / review.total_drops.max(1) as f64;
    let start = review.drops.first().map(|drop| (0, drop.best.score.for_white(drop.side)));
    let scores =
        start.into_iter().chain(review.drops.iter().map(|drop| (drop.ply, drop.white_score)));
    let points: Vec<String> =
        scores.map(|(ply, score)| format!("{:.1},{:.1}", x(ply), y(score.chances()))).collect();
    let points = points.join(" ");

    let (width, height, end) = (RIGHT - LEFT, BOTTOM - TOP, x(review.drops.len()));
    let mut body = format!(
        "<rect x=\"{LEFT}\" y=\"{TOP}\" width=\"{width}\" height=\"{height}\" fill=\"#c3c7cd\"/>\
         <polygon points=\"{LEFT},{BOTTOM} {points} {end:.1},{BOTTOM}\" fill=\"#f6f4ef\"/>{}\
         <polyline points=\"{points}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\" stroke-linejoin=\"round\"/>",
        [0.0, 25.0, 50.0, 75.0, 100.0].map(level).concat(),
        palette::INK
    );
    for drop in &review.drops {
        let x = format!("{:.1}", x(drop.ply));
        if drop.side == Color::White {
            body += &text(&x, BOTTOM + 26.0, &axis_style("middle"), drop.position.move_number());
        }
        body += &marker(drop, &x, anchor);
    }
    svg(WIDTH, HEIGHT, "White's winning chances after each drop", &body)
}

fn y(chances: f64) -> f64 {
    BOTTOM - (BOTTOM - TOP) * chances / 100.0
}

fn axis_style(anchor: &str) -> String {
    format!("text-anchor=\"{anchor}\" fill=\"{}\"", palette::FAINT_INK)
}

fn level(chances: f64) -> String {
    let y = y(chances);
    format!("<path d=\"M{LEFT} {y}H{RIGHT}\" stroke=\"#000\" stroke-opacity=\".14\"/>")
        + &text(LEFT - 6.0, y + 4.0, &axis_style("end"), format!("{chances}%"))
}

fn marker(drop: &JudgedDrop, x: &str, anchor: &str) -> String {
    let y = y(drop.white_score.chances());
    let tip = format!("{}: {} for White", drop.label(), drop.white_score);
    let Some(verdict) = drop.verdict else {
        return tooltip(&tip, &format!("<circle cx=\"{x}\" cy=\"{y:.1}\" r=\"3.5\"/>"));
    };
    let (fill, ink) = palette::verdict(verdict);
    let disc = format!(
        "<circle cx=\"{x}\" cy=\"{y:.1}\" r=\"11\" fill=\"{fill}\" stroke=\"#fff\" stroke-width=\"1.5\"/>"
    );
    let style =
        format!("text-anchor=\"middle\" font-size=\"12\" font-weight=\"700\" fill=\"{ink}\"");
    let mark = text(x, format!("{:.1}", y + 4.5), &style, verdict.mark());
    format!("<a href=\"#{anchor}-{}\">{}</a>", drop.ply, tooltip(&tip, &(disc + &mark)))
}
