"""Hearing Ctrl-C while CBC solves. It sets a handler of its own for that time, which swallows the signal."""

import signal
import sys
import threading


def relay_ctrl_c() -> None:
    """Wait for the signal in a thread, where no handler counts. Call it before any other thread starts."""
    if sys.platform == "win32" or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return
    main = threading.get_ident()

    def relay() -> None:
        while signal.sigwait({signal.SIGINT}):
            signal.pthread_kill(main, signal.SIGUSR2)  # a real signal also ends a wait for input

    signal.signal(signal.SIGUSR2, signal.default_int_handler)
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # new threads inherit this
    threading.Thread(target=relay, daemon=True).start()
