//! What was measured, written for a terminal and for a browser.

use maud::html;
use shakmaty::{Color, Role};
use tabiya_analysis::estimate::Estimate;
use tabiya_analysis::words::{capitalised, counted};
use tabiya_report::Document;
use tabiya_report::document::{
    bullets, figure, folded, heading, html_only, note, paragraph, table, text_only,
};
use tabiya_report::picture::board;
use tabiya_rules::notation::{names, rule_file};

use super::even::{Book, Opening};
use super::measure::{Measure, Results, Variety};
use super::plots::{self, percent, score};
use super::{Growth, Study, Subject, Trend};

/// So many squares are named for each kind of man.
const FAVOURITES: usize = 3;
/// Games that are worth less than this share of their number are worth a warning.
const LEAST_EFFECTIVE: f64 = 0.8;

/// The report on one or more rule sets.
pub fn study(study: &Study) -> Document {
    let pictures = html! { div.row { (plots::scores(study)) (plots::results(study)) } };
    let parts = [
        paragraph(
            &(fairest(&study.rule_sets).unwrap_or_default() + &headline(&study.rule_sets[0])),
        ),
        scores(study),
        html_only(pictures),
        warnings(study),
        comparison(study),
        trends(study),
        games(study),
    ];
    let sections = study.rule_sets.iter().map(|set| section(set, study.rule_sets.len() == 1));
    parts.into_iter().chain(sections).chain([method(study)]).collect()
}

/// Which of several is nearest to level, if that is beyond the margins.
fn fairest(sets: &[Subject]) -> Option<String> {
    let edge = |set: &Subject| {
        let Estimate { value, margin } = set.deepest().results.score();
        Estimate { value: (value - 0.5).abs(), margin }
    };
    let mut ranked: Vec<_> = sets.iter().collect();
    ranked.sort_by(|a, b| edge(a).value.total_cmp(&edge(b).value));
    let (best, others) = ranked.split_first().filter(|(_, others)| !others.is_empty())?;
    let fairest = if others.len() == 1 { "fairer" } else { "fairest" };
    let rivals = others.iter().filter(|set| !edge(set).minus(edge(best)).differs_from(0.0));
    let tied: Vec<_> = [best].into_iter().chain(rivals).map(|set| set.name.as_str()).collect();
    Some(if others.iter().any(|set| set.deepest().thinking != best.deepest().thinking) {
        format!("The thinking differs, so these games cannot tell which is {fairest}. ")
    } else if let [name] = tied[..] {
        let score = score(best.deepest().results.score());
        format!("The {fairest} game is {name}, where White scores {score}. ")
    } else {
        let names = names::listed(&tied, "or");
        format!("The games are too few to tell whether {names} is {fairest}. ")
    })
}

fn headline(set: &Subject) -> String {
    let Measure { thinking, results, .. } = set.deepest();
    let (games, estimate) = (counted(results.games, "game"), results.score());
    let (score, answer) = (score(estimate), answer(estimate));
    format!("In {}, White scores {score} in {games} at {thinking}: {answer}.", set.name)
}

fn scores(study: &Study) -> Document {
    let row = |(set, level): (&Subject, &Measure)| {
        let (Results { games, draws, .. }, estimate) = (level.results, level.results.score());
        let (name, thinking) = (set.name.clone(), level.thinking.to_string());
        [name, thinking, games.to_string(), score(estimate), percent(draws), answer(estimate)]
    };
    let headings = ["Rules", ">Thinking", ">Games", ">White's score", ">Draws", "Answer"];
    table(headings, study.levels().map(row))
}

fn warnings(study: &Study) -> Document {
    let of_repeats = |(set, level): (&Subject, &Measure)| {
        let (games, worth) = (level.results.games, level.variety.effective_games);
        (worth < LEAST_EFFECTIVE * games as f64).then(|| {
            warning(&format!(
                "Setups repeat in {} at {}, so its {games} games count as {worth:.0} in the \
                 margin. A higher --variety makes them differ more.",
                set.name, level.thinking
            ))
        })
    };
    let first = &study.rule_sets[0].name;
    let of_other_thinking = |set: &Subject| {
        set.levels.iter().all(|level| level.against_first.is_none()).then(|| {
            let name = &set.name;
            warning(&format!("{name} is not compared with {first}, whose thinking was different."))
        })
    };
    let borrowers = study.rule_sets.iter().filter(|set| set.borrowed_network);
    borrowed_network_warning(&borrowers.map(|set| set.name.as_str()).collect::<Vec<_>>())
        + study.levels().filter_map(of_repeats).collect()
        + study.rule_sets[1..].iter().filter_map(of_other_thinking).collect()
}

fn difference(Estimate { value, margin }: Estimate) -> String {
    format!("{:+.1} ± {:.1}", 100.0 * value, 100.0 * margin)
}

fn comparison(study: &Study) -> Document {
    let row = |(set, level): (&Subject, &Measure)| {
        let change = level.against_first?;
        let answer = if change.differs_from(0.0) {
            format!("better for {}", names::side(Color::from_white(change.value > 0.0)))
        } else {
            "no difference shown".to_owned()
        };
        Some([set.name.clone(), level.thinking.to_string(), difference(change), answer])
    };
    changes(
        &format!("Against {}", study.rule_sets[0].name),
        study.levels().filter_map(row).collect(),
    )
}

fn trends(study: &Study) -> Document {
    let row = |set: &Subject| {
        let &Trend { change, edge } = set.trend.as_ref()?;
        let answer = match edge {
            Growth::Grows => "the edge grows",
            Growth::Shrinks => "the edge shrinks",
            Growth::ChangesSides => "the edge changes sides",
            Growth::NoChangeShown => "no change shown",
        };
        let span = format!("{} to {}", set.levels[0].thinking.amount, set.deepest().thinking);
        Some([set.name.clone(), span, difference(change), answer.to_owned()])
    };
    changes("With more thinking", study.rule_sets.iter().filter_map(row).collect())
}

fn changes(title: &str, rows: Vec<[String; 4]>) -> Document {
    let headings = ["Rules", ">Thinking", ">White's score", "Answer"];
    if rows.is_empty() { Document::default() } else { heading(title) + table(headings, rows) }
}

fn games(study: &Study) -> Document {
    let row = |(set, level): (&Subject, &Measure)| {
        let (stuck, Variety { setups, armies, shared_men, .. }) =
            (&level.out_of_drops, &level.variety);
        [
            set.name.clone(),
            level.thinking.to_string(),
            format!("{:.0}", level.length.mean),
            format!("{:.1}%, {:.1}%", 100.0 * stuck.white, 100.0 * stuck.black),
            setups.to_string(),
            format!("{}, {}", armies.white, armies.black),
            shared_men.map_or_else(|| "-".to_owned(), percent),
        ]
    };
    let headings =
        ["Rules", ">Thinking", ">Moves", ">Out of drops", ">Setups", ">Armies", ">Alike"];
    heading("The games")
        + table(headings, study.levels().map(row))
        + text_only("\n".to_owned())
        + note(
            "Moves: the mean after the drops. Out of drops: lost for want of a legal drop, by White \
             and by Black. Setups and armies: how many differ, mirror images aside. Alike: the \
             dropped men that stand on the same squares in any two games.",
        )
}

/// Among several rule sets, a page folds each one's boards away.
fn section(set: &Subject, is_alone: bool) -> Document {
    let level = set.deepest();
    let row = |role: Role| {
        let [white, black] = Color::ALL.map(|color| {
            let mut squares = level.squares.favourites(role.of(color));
            squares.truncate(FAVOURITES);
            let named = squares.iter().map(|&(at, share)| format!("{at} {}", percent(share)));
            named.collect::<Vec<_>>().join(", ")
        });
        [capitalised(names::role(role)), white, black]
    };
    let charts = html! { div.row {
        @if set.trend.is_some() { (plots::trend(&set.levels)) }
        (plots::lengths(level))
    } };
    let title = format!("Where the men go, in percent of the games at {}", level.thinking);
    let boards = html_only(plots::squares(&level.squares));
    heading(&set.name)
        + html_only(charts)
        + table(["Man", "White's squares", "Black's squares"], level.squares.roles().map(row))
        + if is_alone {
            html_only(html! { p { (title) ":" } }) + boards
        } else {
            folded(&title, boards)
        }
}

fn method(study: &Study) -> Document {
    let sets = &study.rule_sets;
    let mut lines: Vec<String> = if sets.iter().all(|set| set.method == sets[0].method) {
        vec![sets[0].method.clone()]
    } else {
        sets.iter().map(|set| format!("{}: {}", set.name, set.method)).collect()
    };
    let files = sets.iter().filter(|set| !set.rules.is_built_in());
    lines.extend(files.map(|set| format!("{} is {}", set.name, rule_file::one_line(&set.rules))));
    lines.extend(study.seed.map(|seed| format!("seed {seed}")));
    heading("Method")
        + paragraph(
            "Tabiya played itself. Each side drew its drops from among those near its best, by the \
             same rule. A score of 50% is fair, and ± is a 95% interval. It covers chance alone: a \
             stronger player may find otherwise.",
        )
        + bullets(lines)
}

/// So many of the most even openings are drawn.
const BOARDS: usize = 12;

/// The report on a book of even openings.
pub fn even_openings(book: &Book) -> Document {
    let Book { results, name, thinking, openings, candidates, .. } = book;
    let (games, estimate) = (counted(results.games, "game"), results.score());
    let mut summary = format!(
        "From {} of {name}, White scores {} in {games} at {thinking}, with {} drawn: {}.",
        counted(openings.len(), "opening"),
        score(estimate),
        percent(results.draws),
        answer(estimate),
    );
    if estimate.edge().is_some() {
        summary +=
            " So this book is not level: more --games or other --drops may find one that is.";
    } else if openings.len() < book.wanted {
        summary += " No more were level: another number of --drops may give more.";
    }
    let row = |Opening { drops, score, expected, games, white_points, .. }: &Opening| {
        [drops.clone(), score.to_string(), percent(*expected), format!("{white_points}/{games}")]
    };
    let boards = html! { div.gallery { @for opening in openings.iter().take(BOARDS) {
        (figure(&opening.drops, &board::plain(opening.game.position())))
    } } };
    let method = format!(
        "The engine scored {candidates} openings. A trial of {games} showed what its scores \
         are worth to White, and the openings expected to be nearest to 50% were kept. The score \
         above is from as many fresh games, and ± is a 95% interval. It holds for the book as a \
         whole: one opening's few games say little."
    );
    paragraph(&summary)
        + borrowed_network_warning(book.borrowed_network.then_some(name.as_str()).as_slice())
        + html_only(boards)
        + table(["Opening", ">Engine", ">Expected", ">White's points"], openings.iter().map(row))
        + heading("Method")
        + paragraph(&method)
        + html_only(plots::trial(&book.trial))
        + bullets([&book.method, &format!("seed {}", book.seed)])
}

fn answer(white_score: Estimate) -> String {
    let edge = white_score.edge().map(|side| format!("{} has the edge", names::side(side)));
    edge.unwrap_or_else(|| "no edge shown".to_owned())
}

fn warning(text: &str) -> Document {
    text_only("\n".to_owned()) + paragraph(text)
}

fn borrowed_network_warning(games: &[&str]) -> Document {
    if games.is_empty() {
        return Document::default();
    }
    warning(&format!(
        "No learned network placed the men in {}, so even a clear result may be far off. Run \
         `tabiya learn` on the rule file, and measure again.",
        names::listed(games, "and")
    ))
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Variant;

    use super::*;
    use crate::fairness::measure::tests::sample;
    use crate::selfplay::Sample;

    #[test]
    fn the_fairer_game_is_named_only_beyond_the_margins() {
        let games = |variant: Variant, white_wins, count| {
            (0..count).map(move |game: u32| {
                let board = format!(
                    "{}/8/8/8/8/8/8/K7",
                    format!("{game:08b}").replace('0', "n").replace('1', "b")
                );
                let winner = Color::from_white(game % 10 < white_wins);
                Sample { rules: variant.into(), ..sample(&board, Some(winner)) }
            })
        };
        let first_sentence = |count| {
            let all: Vec<_> = games(Variant::RandomOpening, 2, count)
                .chain(games(Variant::Equinox, 6, count))
                .collect();
            fairest(&Study::of(all.iter(), None).unwrap().rule_sets).unwrap()
        };
        assert!(
            first_sentence(200).starts_with("The fairer game is equinox, where White scores 60")
        );
        assert_eq!(
            first_sentence(10),
            "The games are too few to tell whether equinox or randomopening is fairer. "
        );
    }
}
