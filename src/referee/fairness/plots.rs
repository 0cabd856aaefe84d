//! The reports' pictures, as SVG.

use maud::{Markup, html};
use shakmaty::{Color, Piece};
use tabiya_analysis::estimate::Estimate;
use tabiya_report::document::figure;
use tabiya_report::picture::chart::{ROW, ROW_ACROSS, Scale, WIDTH, label, line, plot};
use tabiya_report::picture::{board, palette};
use tabiya_rules::notation::names;

use super::Study;
use super::even::{Curve, TOLERANCE};
use super::measure::{BAR_MOVES, BARS, Measure, Results, Squares};

const GRID: &str = "#dfe1e5";

/// For White's score: it has a half in the middle, and room for every interval.
fn score_scale(scores: impl Iterator<Item = Estimate>, coordinates: [f64; 2]) -> Scale {
    let furthest = scores.map(|it| (it.value - 0.5).abs() + it.margin).fold(0.0, f64::max);
    let reach = ((10.0 * furthest).ceil() / 10.0).clamp(0.1, 0.5);
    Scale { values: [0.5 - reach, 0.5 + reach], coordinates }
}

fn tick_label(x: f64, y: f64, anchor: &str, text: &str) -> Markup {
    html! { text x=(x) y=(y) text-anchor=(anchor) fill=(palette::FAINT_INK) { (text) } }
}

/// A score's dot on the bar of its interval. `place` gives the point of a score.
fn interval(score: Estimate, place: impl Fn(f64) -> [f64; 2]) -> Markup {
    let colour = if score.edge().is_some() { palette::WORSE } else { palette::BETTER };
    let [x, y] = place(score.value);
    html! {
        (line(place(score.value - score.margin), place(score.value + score.margin), colour, 3))
        circle cx=(x) cy=(y) r="5" fill=(colour) {}
    }
}

/// Below the rows, for the axis.
const FOOT: usize = 26;
/// A narrower part of a bar has no room for its figure.
const NARROWEST_LABEL: f64 = 0.08;

pub(super) fn scores(study: &Study) -> Markup {
    let across = score_scale(study.levels().map(|it| it.1.results.score()), ROW_ACROSS);
    let caption = "White's score with its 95% interval, orange where an edge is shown";
    rows(study, across, caption, |level, top| {
        let estimate = level.results.score();
        html! {
            (label(ROW_ACROSS[1], top, "end", &score(estimate)))
            (interval(estimate, |value| [across.at(value), top + 28.0]))
        }
    })
}

pub(super) fn results(study: &Study) -> Markup {
    let across = Scale { values: [0.0, 1.0], coordinates: ROW_ACROSS };
    rows(study, across, "White's wins, draws and Black's wins", |level, top| {
        let Results { white_wins, draws, black_wins, .. } = level.results;
        let parts = [
            (0.0, white_wins, "#fff", palette::INK),
            (white_wins, draws, "#b4b7bc", palette::INK),
            (white_wins + draws, black_wins, palette::INK, "#fff"),
        ];
        html! { @for (start, share, fill, ink) in parts {
            rect x=(across.at(start)) y=(top + 20.0) width=(across.at(share) - ROW_ACROSS[0]) height="17"
                fill=(fill) stroke=(palette::FAINT_INK) {}
            @if share >= NARROWEST_LABEL {
                text x=(across.at(start + share / 2.0)) y=(top + 33.0) text-anchor="middle" fill=(ink) {
                    (percent(share))
                }
            }
        } }
    })
}

fn rows(
    study: &Study,
    across: Scale,
    caption: &str,
    draw: impl Fn(&Measure, f64) -> Markup,
) -> Markup {
    let bottom = ROW * study.levels().count() as f64;
    let body = html! {
        @for (place, tick) in across.ticks().into_iter().enumerate() {
            @let (x, colour) = (across.at(tick), if place == 2 { palette::FAINT_INK } else { GRID });
            (line([x, 0.0], [x, bottom + 4.0], colour, 1))
            (tick_label(x, bottom + 19.0, "middle", &percent(tick)))
        }
        @for (row, (set, level)) in study.levels().enumerate() {
            @let top = ROW * row as f64;
            (label(ROW_ACROSS[0], top, "start", &format!("{}, {}", set.name, level.thinking)))
            (draw(level, top))
        }
    };
    plot(bottom as usize + FOOT, caption, &body)
}

const HEIGHT: usize = 230;
const ACROSS: [f64; 2] = [46.0, WIDTH as f64 - 18.0];
const UP: [f64; 2] = [HEIGHT as f64 - 26.0, 10.0];
/// The trial's games are shown in so many groups of like leads.
const TRIAL_GROUPS: usize = 10;

pub(super) fn trend(levels: &[Measure]) -> Markup {
    let up = score_scale(levels.iter().map(|level| level.results.score()), UP);
    let across = Scale { values: [-0.5, levels.len() as f64 - 0.5], coordinates: ACROSS };
    let placed = || levels.iter().enumerate().map(|(at, level)| (across.at(at as f64), level));
    let body = html! {
        (level_line(up))
        (polyline(placed().map(|(x, level)| [x, up.at(level.results.white_score)])))
        @for (x, level) in placed() {
            (interval(level.results.score(), |score| [x, up.at(score)]))
            (foot_label(x, &level.thinking.to_string()))
        }
    };
    chart(up, "White's score as the thinking grows", &body)
}

pub(super) fn lengths(level: &Measure) -> Markup {
    let shares = level.length.histogram.map(|games| games as f64 / level.results.games as f64);
    let tallest = shares.into_iter().fold(0.0, f64::max);
    let up = Scale { values: [0.0, (5.0 * tallest).ceil() / 5.0], coordinates: UP };
    let across = Scale { values: [0.0, BARS as f64], coordinates: ACROSS };
    let width = (across.at(1.0) - ACROSS[0] - 2.0).round();
    let body = html! { @for (bar, share) in shares.into_iter().enumerate() {
        @let (x, y) = (across.at(bar as f64), up.at(share));
        path d=(format!("M{x} {y}h{width}V{}H{x}z", UP[0])) fill=(palette::BETTER) {}
        @if bar % 2 == 0 {
            (foot_label(x, &format!("{}{}", bar * BAR_MOVES, if bar + 1 == BARS { "+" } else { "" })))
        }
    } };
    chart(up, &format!("The games by their moves of play, at {}", level.thinking), &body)
}

pub(super) fn trial(games: &[(f64, f64)]) -> Markup {
    let (curve, mut games) = (Curve::fit(games), games.to_vec());
    games.sort_by(|one, other| one.0.total_cmp(&other.0));
    let furthest = games.iter().map(|game| game.0.abs()).fold(1.0, f64::max);
    let reach = (furthest / 100.0).ceil() * 100.0;
    let across = Scale { values: [-reach, reach], coordinates: ACROSS };
    let up = Scale { values: [0.0, 1.0], coordinates: UP };
    let leads = (-20..=20).map(|step| reach * f64::from(step) / 20.0);
    let [top, bottom] = [0.5 + TOLERANCE, 0.5 - TOLERANCE].map(|score| up.at(score));
    let body = html! {
        path d=(format!("M{} {top}H{}V{bottom}H{0}z", ACROSS[0], ACROSS[1]))
            fill=(palette::BETTER_TINT) {}
        (level_line(up))
        (polyline(leads.map(|lead| [across.at(lead), up.at(curve.white_score(lead))])))
        @for group in games.chunks(games.len().div_ceil(TRIAL_GROUPS)) {
            @let mean = |part: fn(&(f64, f64)) -> f64| {
                group.iter().map(part).sum::<f64>() / group.len() as f64
            };
            circle cx=(across.at(mean(|it| it.0))) cy=(up.at(mean(|it| it.1))) r="4"
                fill=(palette::BETTER) {}
        }
        @for lead in across.ticks() { (foot_label(across.at(lead), &format!("{:+.1}", lead / 100.0))) }
    };
    chart(up, "White's score in the trial by the engine's lead. The band is level.", &body)
}

fn chart(up: Scale, caption: &str, body: &Markup) -> Markup {
    let framed = html! {
        @for tick in up.ticks() {
            @let y = up.at(tick);
            (line([ACROSS[0], y], [ACROSS[1], y], GRID, 1))
            (tick_label(ACROSS[0] - 6.0, y + 4.0, "end", &percent(tick)))
        }
        (body)
    };
    plot(HEIGHT, caption, &framed)
}

fn level_line(up: Scale) -> Markup {
    line([ACROSS[0], up.at(0.5)], [ACROSS[1], up.at(0.5)], palette::FAINT_INK, 1)
}

fn foot_label(x: f64, text: &str) -> Markup {
    tick_label(x, UP[0] + 18.0, "middle", text)
}

fn polyline(points: impl Iterator<Item = [f64; 2]>) -> Markup {
    let points: Vec<String> = points.map(|[x, y]| format!("{x},{y}")).collect();
    html! { polyline points=(points.join(" ")) fill="none" stroke=(palette::INK) {} }
}

/// The least percentage of each shade, from the brightest. One more shade takes the rest.
const SHADE_LIMITS: [f64; palette::HEAT.len() - 1] = [50.0, 30.0, 20.0, 10.0, 5.0, 2.0];

/// A row of boards for each side.
pub(super) fn squares(squares: &Squares) -> Markup {
    html! { @for color in Color::ALL {
        div.gallery { @for role in squares.roles() { (heat_map(squares, role.of(color))) } }
    } }
}

fn heat_map(squares: &Squares, piece: Piece) -> Markup {
    let cell = |square| {
        let percentage = 100.0 * squares.share(piece, square);
        let shade = SHADE_LIMITS.partition_point(|&least| percentage < least);
        let text = if percentage < 1.0 { "<1".to_owned() } else { percentage.round().to_string() };
        board::shaded(square, (percentage > 0.0).then_some((shade, text)))
    };
    figure(&format!("{} {}", names::side(piece.color), names::role(piece.role)), &board::grid(cell))
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// As in `54.2% ± 3.1`.
pub(super) fn score(Estimate { value, margin }: Estimate) -> String {
    format!("{:.1}% ± {:.1}", 100.0 * value, 100.0 * margin)
}
