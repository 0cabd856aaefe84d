//! Attends to the client during one search.

use std::collections::VecDeque;
use std::time::Instant;

use tabiya_engine::{Control, Report};

use super::command::Command;
use super::state::GameState;
use super::task::{self, Purpose, Reaction, Task};
use super::{Event, Inbox};
use crate::output::send;

/// With this many commands waiting for its move, the engine makes it at once.
const MOST_WAITING: usize = 1000;

pub(super) struct Listener<'a> {
    task: &'a Task,
    control: Control,
    /// The task's, until pondering turns into thinking.
    pub purpose: Purpose,
    pub started: Instant,
    pub latest: Option<Report>,
    /// Commands for afterwards.
    pub waiting: VecDeque<Command>,
    /// If the search has become pointless, how many of those lead up to the one that made it so.
    pub called_off_by: Option<usize>,
}

impl<'a> Listener<'a> {
    pub(super) fn new(task: &'a Task, control: Control) -> Self {
        let (purpose, started, waiting) = (task.purpose, Instant::now(), VecDeque::new());
        Self { task, control, purpose, started, latest: None, waiting, called_off_by: None }
    }

    /// Returns the search's last report.
    pub(super) fn listen(&mut self, state: &mut GameState, inbox: &mut Inbox) -> Report {
        loop {
            match inbox.next() {
                Event::SearchEnded(report) => return report,
                Event::Command(command) if self.control.is_stopped() => self.hold(command),
                Event::Command(command) => self.react(state, command),
                Event::Progress(_) if self.called_off_by.is_some() => {}
                Event::Progress(report) => {
                    state.show_thinking(&self.task.game, &report);
                    self.latest = Some(report);
                }
            }
        }
    }

    fn hold(&mut self, command: Command) {
        self.waiting.push_back(command);
        if self.waiting.len() >= MOST_WAITING {
            self.control.stop();
        }
    }

    fn react(&mut self, state: &mut GameState, command: Command) {
        match self.purpose.reaction(&command, state.position()) {
            Reaction::Obey => state.obey(command),
            Reaction::Wait => self.hold(command),
            Reaction::MoveNow => self.control.stop(),
            Reaction::Status => {
                send(task::status(&self.task.game, self.latest.as_ref(), self.started));
            }
            Reaction::PonderHit => {
                state.obey(command);
                self.control.ponder_hit();
                (self.purpose, self.started) = (Purpose::Move, Instant::now());
            }
            Reaction::CallOff => {
                self.control.stop();
                self.hold(command);
                self.called_off_by = Some(self.waiting.len());
            }
        }
    }
}
