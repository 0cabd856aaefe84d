//! Ties a program's life, and its children's, to the referee's.
//!
//! It takes no action by the referee, so it holds even when the referee is killed outright.

use std::io;
use std::process::{Child, Command};

/// Dropping it, or the death of this process, kills the program and all that it started.
pub(super) struct Tether {
    #[cfg(unix)]
    watchdog: Child,
    #[cfg(windows)]
    _job: win32job::Job,
}

#[cfg(unix)]
impl Tether {
    /// The program joins the process group of a shell that kills the group when its stdin closes.
    /// Being in a group of its own also keeps the terminal's Ctrl-C from looking like a crash.
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // Outside the terminal's own group, touching the terminal would stop the whole group, the
        // watchdog included. Children inherit ignored signals, so a read just fails instead.
        for signal in [libc::SIGTTIN, libc::SIGTTOU] {
            // SAFETY: no handler is installed.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
        let watchdog = Command::new("/bin/sh")
            .args(["-c", "read -r _; kill -s KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let tether = Self { watchdog };
        Ok((command.process_group(tether.watchdog.id() as i32).spawn()?, tether))
    }
}

#[cfg(unix)]
impl Drop for Tether {
    fn drop(&mut self) {
        // The program may have stopped its group, so this is not left to the watchdog.
        // SAFETY: it touches no memory, and the group's id is ours until the watchdog is reaped.
        unsafe { libc::killpg(self.watchdog.id() as i32, libc::SIGKILL) };
        let _ = self.watchdog.wait();
    }
}

#[cfg(windows)]
impl Tether {
    /// The program joins a job that ends when its last handle closes.
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        /// Keeps the console's Ctrl-C from looking like a crash.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let mut limits = win32job::ExtendedLimitInfo::new();
        let job = win32job::Job::create_with_limit_info(limits.limit_kill_on_job_close())?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        job.assign_process(child.as_raw_handle() as isize)?;
        Ok((child, Self { _job: job }))
    }
}
