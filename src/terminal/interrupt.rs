//! Ctrl-C, and the signals that ask a program to end. The first stops the search, whose best answer is then shown. The
//! second ends the program, as does one that comes when there is no search to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use deosil::base::Stopwatch;

/// The exit code, as shells give it for SIGINT.
pub(crate) const INTERRUPTED: u8 = 130;
/// Signals this close together count as one: `timeout` sends its signal to the program, and then to its group.
const ECHO: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Interrupt {
    is_raised: AtomicBool,
    is_searching: AtomicBool,
}

impl Interrupt {
    pub(crate) fn raise(&self) {
        self.is_raised.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.is_raised.load(Ordering::Relaxed)
    }

    pub(crate) fn catch_signals(self: &Arc<Self>) {
        let interrupt = self.clone();
        let mut first: Option<Stopwatch> = None;
        on_each_signal(move || {
            let is_second = first.get_or_insert_with(Stopwatch::start).elapsed() > ECHO;
            if is_second || !interrupt.is_searching.load(Ordering::Relaxed) {
                deosil::host::exit(INTERRUPTED.into());
            }
            interrupt.raise();
        });
    }

    pub(super) fn search_begins(&self) {
        self.is_searching.store(true, Ordering::Relaxed);
    }

    /// While the program waits for a person, there is no search to stop.
    pub(super) fn while_waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        let was_searching = self.is_searching.swap(false, Ordering::Relaxed);
        let result = wait();
        self.is_searching.store(was_searching, Ordering::Relaxed);
        result
    }
}

/// If the system gives no thread or no handler, a signal still ends the program.
#[cfg(unix)]
fn on_each_signal(mut handle: impl FnMut() + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let _ = std::thread::Builder::new().spawn(move || {
        // Under `nohup`, the work must outlive the terminal.
        let wanted = [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
        if let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) {
            signals.forever().for_each(|_| handle());
        }
    });
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "only the system knows how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes to that struct.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
fn on_each_signal(handle: impl FnMut() + Send + 'static) {
    let _ = ctrlc::set_handler(handle);
}

/// A browser has no signals.
#[cfg(not(any(unix, windows)))]
fn on_each_signal(_: impl FnMut() + Send + 'static) {}
