//! A setup from a file, followed as closely as the opponent and the rules allow.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use shakmaty::{Move, Role, Square};

use super::{nearest_drop, remoteness};
use crate::arena::Error;
use crate::notation::{drop_parts, names, score_tokens};
use crate::rules::{Hand, Rule, Setup};

const LARGEST_FILE: u64 = 64 * 1024;

/// White's drops in order. Black's are their reflection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FixedSetup {
    pub(super) name: String,
    drops: Vec<(Role, Square)>,
}

impl FixedSetup {
    pub(crate) fn load(path: &Path) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .map_err(Error::file(path))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(Error::content(path, "a fixed setup may take 64 KiB at most"));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let drops = parse(&String::from_utf8_lossy(&bytes));
        Ok(Self { name, drops: drops.map_err(|cause| Error::content(path, cause))? })
    }

    /// The next drop of the list, or the nearest one if its square is taken or refused.
    pub(super) fn choose(&self, setup: &Setup) -> Option<Move> {
        let left = self.left(setup);
        let reserved = left.iter().map(|&(_, square)| square).collect();
        // A later drop may come between two rooks, or between a piece and the king.
        let may_clear = |&&(role, square): &&(Role, Square)| {
            matches!(setup.check_drop(role, square), Err(Rule::RooksConnected | Rule::GivesCheck))
        };
        let mut in_order = left.iter().filter(|drop| !may_clear(drop)).chain(&left);
        in_order.find_map(|&(role, square)| nearest_drop(setup, role, square, reserved))
    }

    /// The drops still to make. A man that stands elsewhere serves for the nearest of its kind.
    fn left(&self, setup: &Setup) -> Vec<(Role, Square)> {
        let color = setup.turn();
        let own = |square: Square| color.fold_wb(square, square.flip_vertical());
        let mut left: Vec<_> = self.drops.iter().map(|&(role, to)| (role, own(to))).collect();
        let men = setup.board().iter().filter(|(_, piece)| piece.color == color);
        let mut men: Vec<_> = men.map(|(square, piece)| (piece.role, square)).collect();
        men.sort_by_key(|man| !left.contains(man));
        for (role, square) in men {
            let of_its_kind = (0..left.len()).filter(|&index| left[index].0 == role);
            if let Some(served) = of_its_kind.min_by_key(|&at| remoteness(left[at].1, square)) {
                left.remove(served);
            }
        }
        left
    }
}

fn parse(text: &str) -> Result<Vec<(Role, Square)>, String> {
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
    let tokens = lines.filter_map(|line| line.split('#').next()).flat_map(score_tokens);
    let mut drops: Vec<(Role, Square)> = Vec::new();
    for token in tokens {
        let (role, square) = drop_parts(token)
            .ok_or_else(|| format!("{} is not a drop like N@f3", names::quoted(token)))?;
        if drops.iter().any(|&(_, taken)| taken == square) {
            return Err(format!("two men are put on {square}"));
        }
        drops.push((role, square));
    }
    for role in Role::ALL {
        let count = drops.iter().filter(|&&(kind, _)| kind == role).count();
        let wanted = Hand::ARMY.count(role);
        // Placement chess has no pawns to drop.
        if count != usize::from(wanted) && (role, count) != (Role::Pawn, 0) {
            let name = names::role(role);
            return Err(format!("an army has {wanted} of the {name}s, and this has {count}"));
        }
    }
    Ok(drops)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::play_score;
    use crate::rules::{Game, Variant};

    fn shipped(name: &str) -> FixedSetup {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/setups");
        FixedSetup::load(&folder.join(name).with_extension("txt")).unwrap()
    }

    #[test]
    fn the_shipped_setups_are_legal_as_written() {
        for setup in ["classical", "fianchetto", "hedgehog"].map(shipped) {
            for variant in [Variant::RandomOpening, Variant::Equinox] {
                let mut game = Game::new(variant);
                for &(role, square) in &setup.drops {
                    for to in [square, square.flip_vertical()] {
                        let drop = setup.choose(game.position().setup().unwrap());
                        assert_eq!(drop, Some(Move::Put { role, to }), "{} {variant}", setup.name);
                        game.play(drop.unwrap()).unwrap();
                    }
                }
                assert!(!game.position().is_drop_phase());
            }
        }
    }

    #[test]
    fn a_taken_square_gives_way_to_a_near_one() {
        let mut game = Game::new(Variant::RandomOpening);
        play_score(&mut game, "N@g8").unwrap();
        let drop = shipped("classical").choose(game.position().setup().unwrap());
        assert_eq!(drop, Some(Move::Put { role: Role::King, to: Square::H8 }));
    }

    #[test]
    fn a_comment_ends_at_any_kind_of_line_end() {
        assert_eq!(parse("# a\rKe1 Qd1 # b\r\nRa1 Rh1 # c\nBc1 Bf1 Nb1 Ng1").unwrap().len(), 8);
    }

    #[test]
    fn a_bad_list_is_refused_with_the_cause() {
        assert_eq!(parse("Kg1 Qz9").unwrap_err(), "'Qz9' is not a drop like N@f3");
        assert_eq!(parse("Kg1 Qg1").unwrap_err(), "two men are put on g1");
        assert_eq!(parse("Kg1 # Nf3").unwrap_err(), "an army has 2 of the knights, and this has 0");
    }
}
