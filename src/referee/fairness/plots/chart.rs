//! Pictures with a share up the side.

use maud::{Markup, html};
use tabiya_report::picture::palette;

use super::{GRID, Scale, WIDTH, figure, interval, line, tick_label};
use crate::fairness::even::{TOLERANCE, Trial};
use crate::fairness::measure::{BAR_MOVES, BARS, Measure};
use crate::fairness::report::percent;

const HEIGHT: usize = 230;
const ACROSS: [f64; 2] = [46.0, WIDTH as f64 - 18.0];
const UP: [f64; 2] = [HEIGHT as f64 - 26.0, 10.0];
/// The trial's games are shown in so many groups of like leads.
const TRIAL_GROUPS: usize = 10;

pub(in crate::fairness) fn trend(levels: &[Measure]) -> Markup {
    let up = Scale::of_scores(levels.iter().map(|level| level.results.score()), UP);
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

pub(in crate::fairness) fn lengths(level: &Measure) -> Markup {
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

pub(in crate::fairness) fn trial(Trial { games, curve }: &Trial) -> Markup {
    let mut games = games.clone();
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
    figure(HEIGHT, caption, &framed)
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
