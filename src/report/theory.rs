//! A game's theory.

use std::iter::zip;

use maud::{Markup, html};
use shakmaty::Move;
use tabiya_analysis::drop_name;
use tabiya_analysis::theory::{Example, ManTheory, NEAR_THE_BEST, Principle, STAGES, Theory};
use tabiya_analysis::words::{capitalised, counted};
use tabiya_rules::notation::{fen, names};

use crate::document::{
    Document, beside, figure, heading, html_only, note, paragraph, table, text_only,
};
use crate::picture::chart::{ROW, ROW_ACROSS, Scale, label, line, plot};
use crate::picture::{board, palette};

/// Of each man's squares, the text names so many that are used and so many that are worst.
const SQUARES_NAMED: usize = 4;
/// The most points that a square of each shade loses. One more shade takes the rest.
const SHADE_LIMITS: [f64; palette::HEAT.len() - 1] = [2.0, 3.5, 5.0, 7.5, 10.0, 15.0];

/// Its principles, each man's squares and turn, and its first drops.
pub fn theory(theory: &Theory) -> Document {
    let Theory { variant, games, seed, principles, men, first_drops } = theory;
    let ideas = first_drops
        .iter()
        .map(|it| [it.idea.clone(), format!("{:.0}%", it.chances), it.drops.join(" ")]);
    paragraph(&format!(
        "Tabiya made {} of {variant} against itself (seed {seed}), and ranked every drop at every \
         turn. Prices and costs are its own opinion, in points of winning chances for one drop.",
        counted(*games, "setup")
    )) + heading("Principles")
        + priced(principles)
        + heading("Where each man belongs")
        + squares(men)
        + heading("What to drop early, and what to hold back")
        + order(men)
        + heading("The first drop")
        + note(&format!("These are within {NEAR_THE_BEST} points of the best."))
        + table(["Idea", ">Chances", "Drops"], ideas)
        + heading("Examples")
        + principles.iter().filter_map(example).collect()
}

fn priced(principles: &[Principle]) -> Document {
    let Some(dearest) = principles.first() else {
        return paragraph("These setups are too few to show any.");
    };
    let rows = principles
        .iter()
        .map(|it| [format!("{:.1} ± {:.1}", it.price, it.margin), it.text.clone()]);
    let across = Scale { values: [0.0, dearest.price + dearest.margin], coordinates: ROW_ACROSS };
    let bars = html! { @for (row, Principle { text, price, margin, .. }) in principles.iter().enumerate() {
        @let top = ROW * row as f64;
        @let at = |value| [across.at(value), top + 27.0];
        (label(ROW_ACROSS[0], top, "start", text))
        (label(ROW_ACROSS[1], top, "end", &format!("{price:.1}")))
        (line(at(0.0), at(*price), palette::BETTER, 12))
        (line(at(price - margin), at(price + margin), palette::INK, 2))
    } };
    let caption = "The price of going against each, with its 95% interval";
    text_only(table([">Price", "Principle"], rows).text)
        + html_only(plot(ROW as usize * principles.len(), caption, &bars))
}

fn example(Principle { text, is_good, example, .. }: &Principle) -> Option<Document> {
    let Example { position, with, without, gain } = example.as_ref()?;
    let [better, worse]: [Move; 2] = if *is_good { [*with, *without] } else { [*without, *with] };
    let (caption, drawn) = board::choice(position, better, Some(worse));
    let words = format!(
        "{text} Here {}'s {} is {:.1} points better than {}.",
        names::side(position.turn()),
        drop_name(better),
        gain.abs(),
        drop_name(worse)
    );
    let fen = Document { text: format!("  {}\n", fen(position)), ..note(&fen(position)) };
    Some(beside(&figure(&caption.replace("Best", "Better"), &drawn), paragraph(&words) + fen))
}

fn squares(men: &[ManTheory]) -> Document {
    let row = |man: &ManTheory| {
        let used = man
            .squares
            .iter()
            .take(SQUARES_NAMED)
            .map(|it| format!("{} {:.0}%", it.square, it.share));
        let mut worst: Vec<_> = man.squares.iter().collect();
        worst.sort_by(|one, other| other.cost.total_cmp(&one.cost));
        let worst =
            worst.iter().take(SQUARES_NAMED).map(|it| format!("{} {:.0}", it.square, it.cost));
        [name(man), used.collect::<Vec<_>>().join(", "), worst.collect::<Vec<_>>().join(", ")]
    };
    note(
        "Squares are White's; reflect them for Black. A square's cost is against that man's best one.",
    ) + table(["Man", "Most used", "Costliest"], men.iter().map(row))
        + html_only(html! { div.gallery { @for man in men { (heat_map(man)) } } })
}

fn heat_map(man: &ManTheory) -> Markup {
    let cell = |square| {
        let cost = man.squares.iter().find(|place| place.square == square).map(|place| place.cost);
        board::shaded(
            square,
            cost.map(|it| (SHADE_LIMITS.partition_point(|&most| it > most), format!("{it:.0}"))),
        )
    };
    figure(&format!("{}: the cost of each square", name(man)), &board::grid(cell))
}

fn order(men: &[ManTheory]) -> Document {
    let (Some(first), Some(last)) = (men.first(), men.last()) else { return Document::default() };
    let cost = |cost: Option<f64>| cost.map_or("-".to_owned(), |cost| format!("{cost:.1}"));
    let row = |man: &ManTheory| {
        let mut row: [String; 2 + STAGES] = Default::default();
        (row[0], row[1]) = (name(man), format!("{:.1}", man.usual_turn));
        zip(&mut row[2..], man.cost_by_stage).for_each(|(cell, it)| *cell = cost(it));
        row
    };
    paragraph(&format!(
        "Tabiya drops a {} soonest, and holds a {} longest. The table has what each man's best \
         drop costs against the best of all, in each quarter of a side's turns.",
        names::role(first.piece),
        names::role(last.piece)
    )) + table(["Man", ">Usual turn", ">First", ">Second", ">Third", ">Last"], men.iter().map(row))
}

fn name(man: &ManTheory) -> String {
    capitalised(names::role(man.piece))
}
