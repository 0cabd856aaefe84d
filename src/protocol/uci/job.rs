//! Work for the search thread, and when its answer may be given.

use tabiya_engine::Control;
use tabiya_rules::Game;

use crate::search_thread::SearchThread;

/// How a job ends. It exists from the moment the command is read, so that `stop` reaches a job
/// that has yet to start, and never one that is asked for later.
#[derive(Clone, Debug)]
pub(super) struct Ticket {
    pub control: Control,
    /// Whether the work ends by itself.
    pub is_bounded: bool,
    /// Whether the answer must wait for `stop`.
    pub is_infinite: bool,
}

impl Ticket {
    pub(super) fn bounded() -> Self {
        Self { control: Control::new(), is_bounded: true, is_infinite: false }
    }

    pub(super) fn stop(&self) {
        self.control.stop();
    }

    pub(super) fn is_open_search(&self) -> bool {
        !self.control.is_stopped()
    }

    /// Whether only the client can end it.
    pub(super) fn is_endless(&self) -> bool {
        self.withholds_answer() || (self.is_open_search() && !self.is_bounded)
    }

    fn withholds_answer(&self) -> bool {
        self.is_open_search() && (self.is_infinite || self.control.is_pondering())
    }
}

/// What a job leaves behind.
pub struct Answer {
    pub last_line: String,
    /// The game, if the job played on in it.
    pub game: Option<Game>,
}

impl From<String> for Answer {
    fn from(last_line: String) -> Self {
        Self { last_line, game: None }
    }
}

pub(super) struct Job {
    ticket: Ticket,
    work: Box<dyn FnOnce(&Control) -> Answer + Send>,
}

impl Job {
    pub(super) fn new(
        ticket: Ticket,
        work: impl FnOnce(&Control) -> Answer + Send + 'static,
    ) -> Self {
        Self { ticket, work: Box::new(work) }
    }

    pub(super) fn start(
        self,
        thread: &SearchThread,
        on_done: impl FnOnce(Answer) + Send + 'static,
    ) -> Running {
        let (control, work) = (self.ticket.control.clone(), self.work);
        thread.run(move || on_done(work(&control)));
        Running { ticket: self.ticket, answer: None }
    }
}

pub(super) struct Running {
    pub ticket: Ticket,
    pub answer: Option<Answer>,
}

impl Running {
    /// The answer, once there is one and the client may have it.
    pub(super) fn take_answer(&mut self) -> Option<Answer> {
        self.answer.take_if(|_| !self.ticket.withholds_answer())
    }
}
