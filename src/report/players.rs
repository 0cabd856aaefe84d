//! The players of a file of games.

use tabiya_analysis::players::{Favourite, Player};
use tabiya_analysis::words::{capitalised, counted};
use tabiya_rules::notation::names;

use super::document::{Document, heading, note, paragraph, table, text_only};
use super::review::accuracies;

pub fn document(players: &[Player]) -> Document {
    let legend = "Black's squares are reflected, and given as White's. Lost is in points of winning \
                  chances, over all the games.";
    note(legend) + players.iter().map(player).collect()
}

fn player(player: &Player) -> Document {
    let Player { name, variant, wins, draws, losses, .. } = player;
    let games = counted(player.games, "game");
    let phases = [("Drops".to_owned(), player.placing), ("Play".to_owned(), player.play)];
    let recurring = player.recurring.iter().map(|habit| {
        [
            habit.text.clone(),
            habit.times.to_string(),
            format!("{:.0}", habit.lost),
            habit.worst.clone(),
        ]
    });
    let recurring = if player.recurring.is_empty() {
        text_only("\n".to_owned()) + paragraph("No error recurs.")
    } else {
        table(["Recurring error", ">Times", ">Lost", "Worst"], recurring)
    };
    let favourites =
        player.favourites.chunk_by(|one, other| one.piece == other.piece).map(|squares| {
            let spelt =
                |favourite: &Favourite| format!("{} ({})", favourite.square, favourite.times);
            let list: Vec<_> = squares.iter().map(spelt).collect();
            [capitalised(names::role(squares[0].piece)), list.join(", ")]
        });
    let favourites =
        variant.has_drops().then(|| table(["Piece", "Favourite squares (times)"], favourites));
    heading(&format!("{name}: {games} of {variant}, +{wins} ={draws} -{losses}"))
        + accuracies(phases.into_iter().filter(|(_, tally)| tally.counted > 0))
        + recurring
        + favourites.unwrap_or_default()
}
