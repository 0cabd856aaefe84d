//! Reports for a terminal 80 columns wide.

use std::io::{self, Write};

use clap::builder::styling::{Ansi256Color, Style};
use shakmaty::{File, Rank, Square};

use super::game_title;
use crate::analysis::continuation::drop_name;
use crate::analysis::heat::{Heat, HeatMap, LEGEND_TITLE, SHADES, cost_label, shade_label};
use crate::analysis::picture::palette::HEAT;
use crate::analysis::why::Why;
use crate::analysis::wrap::wrapped;
use crate::analysis::{Analysis, Review};
use crate::notation::pgn::Record;
use crate::notation::{diagram, fen};

const WIDTH: usize = 79;
const PLIES_SHOWN: usize = 6;
/// A rank's number and its eight squares.
const MAP_WIDTH: usize = 2 + 8 * 4;

pub(super) fn write_analysis(
    out: &mut dyn Write,
    analysis: &Analysis,
    top: usize,
    is_coloured: bool,
) -> io::Result<()> {
    writeln!(
        out,
        "{} ({})\n\n{}",
        analysis.title(),
        analysis.subtitle(),
        diagram(&analysis.position)
    )?;
    // The maps are long, so they come first: what is printed last stays on the screen.
    write_heat_maps(out, analysis, is_coloured)?;
    writeln!(out, "\n  #  drop   score  chances  line")?;
    for (rank, candidate) in (1..).zip(analysis.drops.iter().take(top)) {
        let (drop, score) = (drop_name(candidate.drop), candidate.score);
        let line = candidate.line.shortened(PLIES_SHOWN);
        writeln!(out, "{rank:>3}  {drop}  {score:>6}  {:>6.1}%  {line}", score.chances())?;
    }
    if let Some(finish) = &analysis.finish {
        writeln!(out, "\n{}", finish.title())?;
        write_wrapped(out, "", &finish.drops.to_string())?;
        writeln!(out, "\n{}\n{}", diagram(&finish.position), fen(&finish.position))?;
    }
    if let Some(why) = &analysis.why {
        writeln!(out, "\n{}", why.title())?;
        write_why(out, why)?;
    }
    Ok(())
}

fn write_heat_maps(out: &mut dyn Write, analysis: &Analysis, is_coloured: bool) -> io::Result<()> {
    for pair in analysis.heat_maps.chunks(2) {
        let maps: Vec<_> = pair.iter().map(|map| heat_map(analysis, map, is_coloured)).collect();
        writeln!(out)?;
        for row in 0..maps[0].len() {
            let parts: Vec<&str> = maps.iter().map(|lines| lines[row].as_str()).collect();
            writeln!(out, "{}", parts.join("     ").trim_end())?;
        }
    }
    writeln!(out, "\n{LEGEND_TITLE}.")?;
    writeln!(out, "A dot is a refused square, and a letter is a man on the board.")?;
    if is_coloured {
        let swatch = |shade| painted(&format!(" {} ", shade_label(shade)), shade);
        writeln!(out, "{}", (0..SHADES).map(swatch).collect::<String>())?;
    }
    Ok(())
}

/// Lines of one width.
fn heat_map(analysis: &Analysis, map: &HeatMap, is_coloured: bool) -> Vec<String> {
    let cell = |square: Square| match (
        &map.squares[square.to_usize()].heat,
        analysis.position.board().piece_at(square),
    ) {
        (_, Some(piece)) => format!("  {} ", piece.char()),
        (&Heat::Ranked { cost, shade, .. }, None) => {
            let label = format!("{:>3} ", cost_label(cost));
            if is_coloured { painted(&label, shade) } else { label }
        }
        (Heat::Unranked, None) => "    ".to_owned(),
        (Heat::Refused { .. }, None) => "  . ".to_owned(),
    };
    let row = |rank: Rank| {
        format!("{rank} {}", File::ALL.map(|file| cell(Square::from_coords(file, rank))).concat())
    };
    let mut lines = vec![format!("{:MAP_WIDTH$}", map.caption())];
    lines.extend(Rank::ALL.into_iter().rev().map(row));
    lines.push(format!("  {}", File::ALL.map(|file| format!("  {file} ")).concat()));
    lines
}

fn painted(text: &str, shade: usize) -> String {
    let ink = if HEAT[shade].is_dark { 231 } else { 16 };
    let style: Style = Ansi256Color(ink).on(Ansi256Color(HEAT[shade].ansi));
    format!("{style}{text}{style:#}")
}

fn write_why(out: &mut dyn Write, why: &Why) -> io::Result<()> {
    write_wrapped(out, "  ", &why.summary)?;
    why.facts.iter().try_for_each(|fact| write_wrapped(out, "  - ", &fact.text))?;
    write_wrapped(out, "  Line: ", &why.line().to_string())
}

/// Later lines are indented as far as the first one's lead.
fn write_wrapped(out: &mut dyn Write, mut lead: &str, sentence: &str) -> io::Result<()> {
    let indent = lead.len();
    for line in wrapped(sentence, WIDTH - indent) {
        writeln!(out, "{:indent$}{line}", std::mem::take(&mut lead))?;
    }
    Ok(())
}

pub(super) fn write_review(
    out: &mut dyn Write,
    number: usize,
    record: &Record,
    review: &Review,
) -> io::Result<()> {
    writeln!(out, "{}", game_title(number, record))?;
    write_wrapped(out, "", &review.headline())?;
    writeln!(out, "\n       accuracy  inaccuracies  mistakes  blunders")?;
    for (side, tally) in [("White", review.white), ("Black", review.black)] {
        let accuracy = tally.accuracy_label();
        writeln!(
            out,
            "{side}  {accuracy:>8}  {:>12}  {:>8}  {:>8}",
            tally.inaccuracies, tally.mistakes, tally.blunders
        )?;
    }
    writeln!(out, "\ndrop          for White   lost")?;
    for drop in &review.drops {
        let remark = drop
            .verdict
            .map(|verdict| format!("  {}: {} was best", verdict.name(), drop_name(drop.best.drop)));
        let (label, lost) = (drop.label(), drop.played.cost.chances);
        writeln!(
            out,
            "{label:<14}{:>9}  {lost:>5.1}{}",
            drop.white_score,
            remark.unwrap_or_default()
        )?;
    }
    for (drop, verdict, why) in review.turning_points() {
        writeln!(
            out,
            "\n{} {}. Better: {}",
            drop.label(),
            verdict.name(),
            drop.best.line.shortened(PLIES_SHOWN)
        )?;
        write_why(out, why)?;
    }
    writeln!(out)
}
