//! A finished game as PGN and as a result, and the results in a PGN file.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use shakmaty::{ByColor, Color, KnownOutcome};
use tabiya_files::Output;
use tabiya_rules::notation::pgn::{Annotation, Reader, Record};
use tabiya_rules::notation::{fen, names, san};
use tabiya_rules::{Position, Variant};

use super::Error;
use super::error::Uncountable;
use super::host::{Fault, play_phase};
use super::limits::time_control;
use super::player::{Choice, Entrant};
use super::referee::{Ending, Played};
use super::run_file::{Entry, Kind, RunTag};
use super::stats::{GameResult, MOST_PLAYERS, Tally, WIN, expected_score};

const TERMINATION: &str = "Termination";
const PLY_COUNT: &str = "PlyCount";
const PLAY_FEN: &str = "PlayFEN";
/// White's share of the point in a judged game.
const WHITE_POINTS: &str = "WhitePoints";
/// In a tournament, the number that a game shares with its return game.
const PAIR: &str = "Pair";
/// After a side's name: how many men of its fixed army had to go elsewhere.
const ARMY_CHANGES: &str = "ArmyChanges";

// The values of `Termination` for a forfeit, in cutechess-cli's words where it has any.
const ABANDONED: &str = "abandoned";
const STALLED: &str = "stalled connection";
const FLOOD: &str = "output flood";
const TIME: &str = "time forfeit";
const ILLEGAL: &str = "illegal move";
const INFRACTION: &str = "rules infraction";
const FORFEITS: [&str; 6] = [ABANDONED, STALLED, FLOOD, TIME, ILLEGAL, INFRACTION];

/// What is kept of the games.
pub struct Files {
    /// For the games.
    pub pgn: Option<Output>,
    /// Whether moves get their scores and times.
    pub has_comments: bool,
    /// The `Event` tag.
    pub event: String,
    /// The `Site` tag.
    pub site: String,
    /// For each game's last position.
    pub epd: Option<Output>,
}

/// Everything that is kept of a game.
pub struct Scoresheet {
    pub(super) record: Record,
    pub(super) result: GameResult,
    number: u64,
}

impl Scoresheet {
    pub(super) fn new(
        played: Played,
        entrants: ByColor<&Entrant>,
        names: ByColor<&str>,
        run_tag: RunTag,
        pair: u64,
        files: &Files,
    ) -> Self {
        let army_changes = entrants.zip_color().map(|(side, it)| army_changes(&played, it, side));
        let book = std::iter::repeat_n(Some("book".to_owned()), played.book_plies());
        let comments = book.chain(played.choices.iter().map(comment));
        let annotation = |comment| Annotation { comment, ..Annotation::default() };
        let mut record = Record {
            annotations: comments.filter(|_| files.has_comments).map(annotation).collect(),
            result: played.result(),
            ending: Some(reason(&played)),
            ..Record::new(played.game)
        };

        record.set_tag("Event", &files.event);
        record.set_tag("Site", &files.site);
        record.set_date_to_today();
        record.set_tag("Round", (run_tag.index + 1).to_string());
        let times = entrants.map(|entrant| time_control(&entrant.limits));
        for (color, name) in names.zip_color() {
            let side = names::side(color);
            record.set_tag(side, name);
            let whose = if times.white == times.black { "" } else { side };
            record.set_tag(&format!("{whose}TimeControl"), &times[color]);
            if let Some(men) = army_changes[color] {
                record.set_tag(&format!("{side}{ARMY_CHANGES}"), men.to_string());
            }
        }
        record.set_tag(PLY_COUNT, record.game.moves().len().to_string());
        if record.game.start().is_drop_phase() && !record.game.position().is_drop_phase() {
            record.set_tag(PLAY_FEN, fen(&play_phase(&record.game).0));
        }
        if run_tag.run.kind == Kind::Tournament {
            record.set_tag(PAIR, (pair + 1).to_string());
        }
        record.set_tag(RunTag::NAME, run_tag.to_string());
        if let Ending::Placed(Some(score)) = played.ending {
            let share = expected_score(score.centipawns().into());
            record.set_tag(WHITE_POINTS, format!("{share:.3}"));
        }
        record.set_tag(TERMINATION, termination(&played.ending));

        // It is counted by its tags, as it will be when it is read back.
        let mut tags = record.tags.clone();
        tags.push(("FEN".to_owned(), fen(record.game.start())));
        tags.extend(record.result.map(|result| ("Result".to_owned(), result.to_string())));
        let words = record.game.plies().map(|(at, mv)| san(&at, mv)).collect();
        let result = tagged_result(&(tags, words)).expect("it has a result or a judge's score");
        let result = GameResult { names: names.map(str::to_owned), pair, ..result };
        Self { record, result, number: run_tag.index + 1 }
    }

    pub(super) fn reason(&self) -> &str {
        self.record.ending.as_deref().unwrap_or_default()
    }

    /// A line about the game, if it ended in a forfeit.
    pub fn forfeit(&self) -> Option<String> {
        self.result.forfeit?;
        let ByColor { white, black } = self.result.names.as_ref().map(|name| names::excerpt(name));
        Some(format!("game {}, {white} vs {black}: {}", self.number, self.reason()))
    }
}

/// How many men of a side's fixed army had to go elsewhere.
fn army_changes(played: &Played, entrant: &Entrant, side: Color) -> Option<usize> {
    let army = entrant.army().filter(|_| played.game.start().is_drop_phase())?;
    let own = played.game.plies().skip(played.book_plies()).filter(|it| it.0.turn() == side);
    Some(own.filter(|&(_, mv)| mv.is_put() && !army.lists(side, mv)).count())
}

/// What two games share if one repeats the other. Where the finished `setup` is known, the order
/// of the drops makes no difference.
fn fingerprint(
    start: &str,
    setup: Option<&str>,
    words: &[String],
    result: Option<KnownOutcome>,
) -> u64 {
    let mut hasher = DefaultHasher::new();
    (setup.unwrap_or(start), result).hash(&mut hasher);
    for word in words.iter().filter(|word| setup.is_none() || !word.contains('@')) {
        word.trim_end_matches(['+', '#']).hash(&mut hasher);
    }
    hasher.finish()
}

fn comment(choice: &Choice) -> Option<String> {
    match choice {
        Choice::Searched(_, answer) => {
            let score = answer.evaluation.map(|score| format!("{score}/{} ", answer.depth));
            Some(format!("{}{:.3}s", score.unwrap_or_default(), answer.elapsed.as_secs_f64()))
        }
        Choice::Habitual(_) => None,
        Choice::Substituted(_) => Some("at random: the placer found no drop".to_owned()),
    }
}

fn reason(played: &Played) -> String {
    match played.ending {
        Ending::Rules(outcome) => outcome.to_string(),
        Ending::Adjudicated(_, reason) => reason.to_owned(),
        Ending::Forfeit(culprit, _) if played.result() == Some(KnownOutcome::Draw) => {
            let [culprit, other] = [culprit, !culprit].map(names::side);
            format!("Draw: {culprit} oversteps, but {other} cannot mate")
        }
        Ending::Forfeit(culprit, ref fault) => format!("{} {fault}", names::side(culprit)),
        Ending::Placed(None) => "The drops are over".to_owned(),
        Ending::Placed(Some(score)) => format!("The judge gives White {score}"),
    }
}

fn termination(ending: &Ending) -> &'static str {
    match ending {
        Ending::Rules(_) | Ending::Forfeit(_, Fault::Resignation) => "normal",
        Ending::Adjudicated(..) | Ending::Placed(_) => "adjudication",
        Ending::Forfeit(_, Fault::Crash | Fault::Unfit(_) | Fault::Interrupted) => ABANDONED,
        Ending::Forfeit(_, Fault::Hang(_)) => STALLED,
        Ending::Forfeit(_, Fault::Flood) => FLOOD,
        Ending::Forfeit(_, Fault::Overstep) => TIME,
        Ending::Forfeit(_, Fault::Illegal(_)) => ILLEGAL,
        Ending::Forfeit(_, Fault::Dispute(_)) => INFRACTION,
    }
}

/// The result of a game that a run wrote.
pub(super) fn read_result(entry: &Entry) -> Result<GameResult, Uncountable> {
    let tags =
        Reader::new(entry.text.as_bytes(), None).headers().next().ok_or(Uncountable::Empty)?;
    tagged_result(&tags.map_err(|error| error.fault)?).ok_or(Uncountable::NoResult)
}

/// Counts the games of any PGN file, and gives the number that have no result or no two players.
pub fn count_file(path: &Path, tally: &mut Tally) -> Result<u64, Error> {
    let mut left_out = 0;
    for tags in Reader::new(File::open(path).map_err(Error::file(path))?, None).headers() {
        let tags = tags.map_err(|error| Error::content(path, error))?;
        let is_known = |name: &String| !["", "?"].contains(&name.as_str());
        let game = tagged_result(&tags).map(|game| GameResult {
            names: game.names.map(|name| tally.first_spelling(name)),
            ..game
        });
        match game {
            Some(game)
                if game.names.iter().all(is_known) && game.names.white != game.names.black =>
            {
                tally.add(0, &game);
            }
            _ => left_out += 1,
        }
        if tally.players() > MOST_PLAYERS {
            return Err(Error::content(
                path,
                format!("{MOST_PLAYERS} players at most can be rated"),
            ));
        }
    }
    Ok(left_out)
}

fn tagged_result((tags, words): &(Vec<(String, String)>, Vec<String>)) -> Option<GameResult> {
    let tag = |name: &str| {
        tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|it| it.1.trim())
    };
    let number = |name: &str| tag(name)?.parse::<u64>().ok();
    let result: Option<KnownOutcome> = tag("Result").and_then(|result| result.parse().ok());
    let judged =
        tag(WHITE_POINTS).and_then(|it| it.parse().ok()).filter(|it| (0.0..=1.0).contains(it));
    let share =
        result.map(|it| it.winner().map_or(0.5, |side| side.fold_wb(1.0, 0.0))).or(judged)?;
    let forfeit = FORFEITS
        .into_iter()
        .find(|it| tag(TERMINATION).is_some_and(|how| it.eq_ignore_ascii_case(how)));
    let (start, plies) = (tag("FEN").unwrap_or_default(), number(PLY_COUNT).unwrap_or(0));
    // A forfeit is a draw only if the mover's flag fell.
    let moves = plies.saturating_sub(words.iter().filter(|word| word.contains('@')).count() as u64);
    let mover = Color::from_white(
        tag(PLAY_FEN).unwrap_or(start).contains(" b ") != moves.is_multiple_of(2),
    );
    let culprit = result.and_then(KnownOutcome::winner).map_or(mover, Color::other);
    let pair = match tag(RunTag::NAME).and_then(RunTag::parse) {
        Some(run_tag) => number(PAIR).map_or(run_tag.index / 2, |pair| pair.saturating_sub(1)),
        // Other programs do not number their pairs, but both games have the same start.
        None => crc32fast::hash(start.as_bytes()).into(),
    };
    // Other programs' lists of results have no moves, and repeat nothing for that.
    let is_known = !words.is_empty() || tag(RunTag::NAME).is_some();
    let first = tag("FEN").map_or_else(|| fen(&Position::start(Variant::Chess)), str::to_owned);
    Some(GameResult {
        names: ByColor::new_with(|color| tag(names::side(color)).unwrap_or("?").to_owned()),
        white_points: (share * f64::from(WIN)).round() as u32,
        is_judged: result.is_none(),
        forfeit: forfeit.map(|how| (culprit, how)),
        plies,
        army_changes: ByColor::new_with(|it| number(&format!("{}{ARMY_CHANGES}", names::side(it)))),
        pair,
        fingerprint: is_known.then(|| fingerprint(&first, tag(PLAY_FEN), words, result)),
    })
}
