//! Keeps engines between searches, with their threads, networks and hash tables.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tabiya_engine::{Engine, EngineError, Options};
use tabiya_rules::Game;

/// The engines that are not searching, longest idle first.
#[derive(Clone, Default)]
pub(super) struct Engines(Arc<Mutex<Vec<Idle>>>);

struct Idle {
    engine: Engine,
    /// The game in which it last had the turn, if that was its last search.
    game: Option<Game>,
}

impl Idle {
    fn plays(&self, game: Option<&Game>, options: &Options) -> bool {
        self.game.as_ref().zip(game).is_some_and(|(then, now)| {
            self.engine.options() == options
                && then.start() == now.start()
                && now.moves().len() > then.moves().len()
                && now.moves().starts_with(then.moves())
        })
    }
}

impl Engines {
    /// The engine that plays this game, or else one that has forgotten all, so that no tab sways
    /// another's results.
    pub(super) fn take(
        &self,
        options: Options,
        game: Option<&Game>,
    ) -> Result<Engine, EngineError> {
        let mut idle = self.idle();
        if let Some(player) = idle.iter().position(|idle| idle.plays(game, &options)) {
            return Ok(idle.remove(player).engine);
        }
        let spare = (!idle.is_empty()).then(|| idle.remove(0).engine);
        drop(idle);
        let mut engine = spare.unwrap_or_default();
        engine.configure(options)?;
        engine.new_game();
        Ok(engine)
    }

    pub(super) fn put_back(&self, engine: Engine, game: Option<Game>) {
        self.idle().push(Idle { engine, game });
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_engine::{Control, Limits};
    use tabiya_rules::Variant;
    use tabiya_rules::notation::play_score;

    #[test]
    fn an_engine_is_kept_and_remembers_only_its_own_game() {
        let mut later = Game::new(Variant::Chess);
        play_score(&mut later, "e4 e5").unwrap();
        let nodes_after = |earlier: Option<Game>| {
            let engines = Engines::default();
            let [_, nodes] = [earlier, Some(later.clone())].map(|game| {
                let mut engine = engines.take(Options::default(), game.as_ref()).unwrap();
                let report = engine.search(&later, &Limits::depth(5), &Control::new(), |_| {});
                engines.put_back(engine, game);
                report.nodes
            });
            assert_eq!(engines.idle().len(), 1);
            nodes
        };
        let afresh = Engine::new().search(&later, &Limits::depth(5), &Control::new(), |_| {}).nodes;
        assert_eq!(nodes_after(None), afresh);
        assert_eq!(nodes_after(Some(Game::new(Variant::Equinox))), afresh);
        assert_ne!(nodes_after(Some(Game::new(Variant::Chess))), afresh);
    }
}
