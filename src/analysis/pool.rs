//! Analysts who work side by side on separate questions.
//!
//! Each has one thread and starts each question with an empty hash table. So with a node or depth
//! limit an answer depends on its question alone, and not on what else was asked or by how many.

use std::collections::BTreeMap;

use tabiya_engine::{Control, Engine, EngineError, Options, share_out};

use super::{Analyst, Effort};

/// An ordinary search and the deeper ones after it fit in a megabyte for so many of its nodes.
const NODES_A_MEGABYTE: u64 = 16_000;

/// Analysts who answer many questions side by side.
pub struct AnalystPool {
    engines: Vec<Engine>,
    pub(crate) effort: Effort,
    control: Control,
}

impl AnalystPool {
    /// One analyst for each of the options' threads. A single one works on the caller's thread.
    pub fn new(options: &Options, effort: Effort, control: &Control) -> Result<Self, EngineError> {
        let hash_mb = match effort.times(1.0).nodes {
            Some(nodes) => options.hash_mb.min(nodes.div_ceil(NODES_A_MEGABYTE) as usize),
            None => options.hash_mb.div_ceil(options.threads),
        };
        let engine = || Engine::with_options(Options { threads: 1, hash_mb, ..options.clone() });
        let engines = (0..options.threads).map(|_| engine()).collect::<Result<_, _>>()?;
        Ok(Self { engines, effort, control: control.clone() })
    }

    /// An analyst for one question.
    pub fn analyst(&mut self) -> Analyst<'_> {
        let engine = &mut self.engines[0];
        engine.new_game();
        Analyst { engine, effort: &self.effort, control: &self.control }
    }

    /// Answers the questions, and tells each answer in their order. A stop cuts the list short.
    pub fn answer<Q: Sync, A: Send>(
        &mut self,
        questions: &[Q],
        work: impl Fn(&mut Analyst, &Q) -> Option<A> + Sync,
        mut on_answer: impl FnMut(&A),
    ) -> Vec<A> {
        let (effort, control) = (&self.effort, &self.control);
        let ask = |analyst: &mut Analyst, (index, question)| {
            analyst.engine.new_game();
            (index, work(analyst, question))
        };
        let analysts = self.engines.iter_mut().map(|engine| Analyst { engine, effort, control });
        share_out(analysts.collect(), questions.iter().enumerate(), ask, |arrivals| {
            let (mut answers, mut early) = (Vec::new(), BTreeMap::new());
            for (index, answer) in arrivals {
                early.insert(index, answer);
                while let Some(answer) = early.remove(&answers.len()) {
                    let Some(answer) = answer else { return answers };
                    on_answer(&answer);
                    answers.push(answer);
                }
            }
            answers
        })
    }
}

#[test]
fn a_thread_is_started_only_if_several_are_asked_for() {
    use std::thread;
    for threads in [1, 2] {
        let options = Options { threads, ..Options::default() };
        let effort = Effort::new(tabiya_engine::Limits::nodes(1));
        let mut pool = AnalystPool::new(&options, effort, &Control::new()).unwrap();
        let workers = pool.answer(&[(); 4], |_, ()| Some(thread::current().id()), |_| {});
        assert_eq!(workers == [thread::current().id(); 4], threads == 1);
    }
}
