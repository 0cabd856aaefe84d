//! What was found about an army.

use maud::{Markup, html};
use shakmaty::Bitboard;
use tabiya_analysis::army::{
    Counter, Meeting, Suggestion, Suggestions, Versus, Weaknesses, drop_names,
};
use tabiya_analysis::drop_name;
use tabiya_analysis::words::counted;
use tabiya_rules::FixedSetup;
use tabiya_rules::notation::{fen, names};

use super::document::{Document, beside, figure, heading, html_only, paragraph, table, text_only};
use super::position;
use crate::picture::board;

/// How one army scored against another.
pub fn versus(versus: &Versus) -> Document {
    let Versus { variant, army, against, score, margin, colours } = versus;
    let games: u32 = colours.iter().map(|one| one.wins + one.draws + one.losses).sum();
    let verdict = match score - 50.0 {
        lead if lead.abs() <= *margin => "That does not tell them apart.".to_owned(),
        lead => format!("The better army is {}.", if lead > 0.0 { army } else { against }),
    };
    let rows = colours.iter().map(|one| {
        let [side, score, _, fen] = row(&one.meeting);
        [side, format!("+{} ={} -{}", one.wins, one.draws, one.losses), score, fen]
    });
    paragraph(&format!(
        "In {games} games of {variant}, {army} scores {score:.0}% ± {margin:.0} against {against} \
         (95% confidence). {verdict}"
    )) + table(["Side", "Games", ">Its score", "Setup"], rows)
        + boards(colours.iter().map(|one| &one.meeting))
}

/// The text is an army's file, with all else in comments.
pub fn counter(Counter { variant, against, army, colours }: &Counter) -> Document {
    let report = paragraph(&format!("The best army found against {against} in {variant}."))
        + meetings(colours);
    commented(report) + list(army) + boards(colours.iter())
}

/// The text is the best army's file, with the others in its comments.
pub fn suggestions(all: &Suggestions) -> Document {
    let each = all.armies.iter().enumerate().map(|(rank, army)| {
        let file = suggestion(all, army);
        let gap = text_only(if rank == 0 { "" } else { "\n" }.to_owned());
        gap + if rank == 0 { file } else { commented(file) }
    });
    each.collect()
}

/// The text is the army's file.
pub fn suggestion(
    Suggestions { variant, games, armies }: &Suggestions,
    one: &Suggestion,
) -> Document {
    let Suggestion { army, board, plan, score, margin } = one;
    let rank = 1 + armies.iter().take_while(|other| other.army != *army).count();
    let words = paragraph(&format!(
        "Army {rank} for {variant}. In {games} setups Tabiya left it winning chances of \
         {score:.0}% ± {margin:.0}. {plan}"
    ));
    let drawn = figure(&format!("Army {rank}"), &board::draw(board, Bitboard::EMPTY, &[]));
    beside(&drawn, commented(words) + list(army))
}

fn commented(Document { text, html }: Document) -> Document {
    let comment =
        |line: &str| format!("# {}", line.trim_start_matches("# ")).trim_end().to_owned() + "\n";
    Document { text: text.trim_end().lines().map(comment).collect(), html }
}

fn list(army: &FixedSetup) -> Document {
    let drops = drop_names(army);
    let text = drops.chunks(8).map(|eight| eight.join(" ") + "\n").collect();
    Document { text, html: html! { p { code { (drops.join(" ")) } } } }
}

/// Where an army went wrong, with its worst drops explained.
pub fn weaknesses(found: &Weaknesses) -> Document {
    let Weaknesses { variant, army, games, points, .. } = found;
    let mean = games.iter().map(|game| game.score.chances()).sum::<f64>() / games.len() as f64;
    let lead = format!(
        "Tabiya placed against {army} in {} of {variant}, and left it winning chances of {mean:.0}%.",
        counted(games.len(), "game")
    );
    let loose = found.undefended.into_iter().filter_map(|square| {
        Some(format!("the {} on {square}", names::role(found.board.role_at(square)?)))
    });
    let loose = match names::listed(&loose.collect::<Vec<_>>(), "and") {
        men if men.is_empty() => "Every man is defended.".to_owned(),
        men => format!("Nothing defends {men}."),
    };
    let rows = points.iter().map(|point| {
        let marked = format!("{} of {}", point.marked, games.len());
        [drop_name(point.drop), format!("{:.1}", point.lost), marked]
    });
    let weakest = if points.is_empty() {
        paragraph("None of its drops was marked as an error.")
    } else {
        table(["Weakest drops, as White's", ">Chances lost a game", ">An error in"], rows)
    };
    let drawn = figure(
        "The army, its undefended men framed",
        &board::draw(&found.board, found.undefended, &[]),
    );
    let details = points.iter().enumerate().map(|(index, point)| {
        let error = position::error(&point.worst, &format!("point-{index}"));
        heading(&format!("{} at its worst", drop_name(point.drop))) + error.unwrap_or_default()
    });
    beside(&drawn, paragraph(&lead) + paragraph(&loose) + weakest)
        + meetings(games)
        + details.collect()
}

fn meetings(meetings: &[Meeting]) -> Document {
    table(["Side", ">Its score", ">Chances", "Setup"], meetings.iter().map(row))
}

fn row(Meeting { side, position, score, ending }: &Meeting) -> [String; 4] {
    let worth = ending.clone().unwrap_or_else(|| score.to_string());
    [format!("As {}", names::side(*side)), worth, format!("{:.0}%", score.chances()), fen(position)]
}

fn boards<'a>(meetings: impl Iterator<Item = &'a Meeting>) -> Document {
    let drawn = |meeting: &Meeting| -> Markup {
        figure(&format!("As {}", names::side(meeting.side)), &board::plain(&meeting.position))
    };
    html_only(html! { div.row { @for meeting in meetings { (drawn(meeting)) } } })
}
