//! The engines that search for the page. They are kept, with their networks and hash tables.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use tabiya_analysis::{AnalystPool, Effort};
use tabiya_engine::{Control, Engine, EngineError, Limits, Options};
use tabiya_rules::Game;

use crate::error::Error;

/// No search takes longer, whatever its cap.
pub const LONGEST_SEARCH: Duration = Duration::from_secs(30);
const MOST_EFFORT: u32 = 3;

/// What a request has to work with.
pub struct Job<'a> {
    pub engines: &'a Engines,
    pub control: &'a Control,
    pub tell: &'a (dyn Fn(Value) + Sync),
}

impl Job<'_> {
    pub fn tell(&self, event: impl Serialize) {
        (self.tell)(json!(event));
    }

    /// Each step of effort is four times the nodes.
    pub fn analysts(&self, effort: u32) -> Result<AnalystPool, Error> {
        if effort > MOST_EFFORT {
            return Err(Error::Effort(MOST_EFFORT));
        }
        let ordinary = Limits::nodes(Effort::NODES * 4_u64.pow(effort));
        let effort = Effort::new(ordinary).capped(self.engines.limits(LONGEST_SEARCH));
        Ok(AnalystPool::new(&self.engines.options, effort, self.control)?)
    }
}

pub struct Engines {
    pub options: Options,
    cap: Limits,
    /// Those that are not searching, longest idle first.
    idle: Mutex<Vec<Idle>>,
}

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
    pub fn new(options: Options, cap: Limits) -> Self {
        Self { options, cap, idle: Mutex::default() }
    }

    /// The cap, or this much time if that is less.
    pub fn limits(&self, movetime: Duration) -> Limits {
        let movetime = Some(self.cap.movetime.map_or(movetime, |cap| cap.min(movetime)));
        Limits { movetime, ..self.cap.clone() }
    }

    /// Lends the engine that plays this game, or else one that has forgotten all, so that no tab
    /// sways another's results.
    pub fn lend<T>(
        &self,
        options: Options,
        game: Option<&Game>,
        work: impl FnOnce(&mut Engine) -> T,
    ) -> Result<T, EngineError> {
        let mut idle = self.idle();
        let player = idle.iter().position(|idle| idle.plays(game, &options));
        let kept = (!idle.is_empty()).then(|| idle.remove(player.unwrap_or(0)).engine);
        drop(idle);
        let mut engine = kept.unwrap_or_default();
        if player.is_none() {
            engine.configure(options)?;
            engine.new_game();
        }
        let result = work(&mut engine);
        self.idle().push(Idle { engine, game: game.cloned() });
        Ok(result)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::Variant;
    use tabiya_rules::notation::play_score;

    #[test]
    fn an_engine_is_kept_and_remembers_only_its_own_game() {
        let mut later = Game::new(Variant::Chess);
        play_score(&mut later, "e4 e5").unwrap();
        let nodes = |engine: &mut Engine| {
            engine.search(&later, &Limits::depth(5), &Control::new(), |_| {}).nodes
        };
        let nodes_after = |earlier: Option<Game>| {
            let engines = Engines::new(Options::default(), Limits::default());
            let [_, nodes] = [earlier.as_ref(), Some(&later)]
                .map(|game| engines.lend(Options::default(), game, nodes).unwrap());
            assert_eq!(engines.idle().len(), 1);
            nodes
        };
        let afresh = nodes(&mut Engine::new());
        assert_eq!(nodes_after(None), afresh);
        assert_eq!(nodes_after(Some(Game::new(Variant::Equinox))), afresh);
        assert_ne!(nodes_after(Some(Game::new(Variant::Chess))), afresh);
    }
}
