#include "terminal.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <string>

#include "system/process.hpp"

namespace course {
namespace {

// These are noted, and obeyed by unwinding, so that a running check is ended too.
constexpr std::array polite_signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
constexpr std::array fatal_signals = {SIGABRT, SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,
                                      SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

termios usual_settings;
std::array<struct sigaction, NSIG> usual_actions;
sigset_t caught_signals;
volatile std::sig_atomic_t has_settings = 0;
volatile std::sig_atomic_t asked_to_stop = 0;
volatile std::sig_atomic_t resumed = 0;

// A job in the background must leave the settings to the shell.
bool in_background() {
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void take_keys() {
    if (in_background()) return;
    if (has_settings == 0 && tcgetattr(STDIN_FILENO, &usual_settings) != 0) return;
    has_settings = 1;
    termios settings = usual_settings;
    settings.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    settings.c_cc[VMIN] = 1;
    settings.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

void give_keys_back() {
    if (has_settings != 0 && !in_background()) tcsetattr(STDIN_FILENO, TCSANOW, &usual_settings);
}

void catch_signal(int number, void (*handler)(int), int flags = 0) {
    struct sigaction& usual = usual_actions.at(static_cast<std::size_t>(number));
    sigaction(number, nullptr, &usual);
    if (usual.sa_handler == SIG_IGN) return;  // As under nohup.
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = flags | SA_RESTART;
    sigaction(number, &action, nullptr);
    sigaddset(&caught_signals, number);
}

void suspend(int number) {
    give_keys_back();
    struct sigaction usual {};
    struct sigaction own {};
    usual.sa_handler = SIG_DFL;
    sigaction(number, &usual, &own);
    raise(number);
    sigaction(number, &own, nullptr);
    take_keys();
}

bool has_input(std::chrono::milliseconds patience) {
    pollfd entry{STDIN_FILENO, POLLIN, 0};
    return poll(&entry, 1, static_cast<int>(patience.count())) > 0;
}

// What follows the escape character, at once, when a key has no character of its own.
int read_escape_sequence() {
    std::string sequence;
    char letter = 0;
    while (has_input(std::chrono::milliseconds(30)) && ::read(STDIN_FILENO, &letter, 1) == 1) {
        sequence += letter;
        if (sequence != "[" && sequence != "O" && letter >= '@') break;
    }
    if (sequence.empty()) return key_escape;
    if (sequence == "[A" || sequence == "OA") return key_up;
    if (sequence == "[B" || sequence == "OB") return key_down;
    if (sequence == "[5~") return key_page_up;
    return sequence == "[6~" ? key_page_down : key_other;
}

}  // namespace

ScreenSize screen_size() {
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return {};
    return {std::max<std::size_t>(size.ws_col, 20), std::max<std::size_t>(size.ws_row, 6)};
}

Keyboard::Keyboard() : is_terminal_(isatty(STDIN_FILENO) != 0) {
    sigemptyset(&caught_signals);
    for (const int number : polite_signals) {
        catch_signal(number, [](int caught) { asked_to_stop = caught; });
    }
    const auto die = [](int caught) {
        give_keys_back();
        raise(caught);
    };
    for (const int number : fatal_signals) {
        catch_signal(number, die, static_cast<int>(SA_RESETHAND));
    }
    catch_signal(SIGTSTP, suspend, SA_NODEFER);
    catch_signal(SIGCONT, [](int) {
        take_keys();
        resumed = 1;
    });
    take_keys();
}

Keyboard::~Keyboard() {
    give_keys_back();
    disown();
}

void Keyboard::disown() {
    has_settings = 0;
    for (int number = 1; number < NSIG; ++number) {
        if (sigismember(&caught_signals, number) != 1) continue;
        sigaction(number, &usual_actions.at(static_cast<std::size_t>(number)), nullptr);
    }
}

void Keyboard::wait(std::chrono::milliseconds time) {
    if (asked_to_stop == 0) poll(nullptr, 0, static_cast<int>(time.count()));
    if (asked_to_stop != 0) throw Interrupted(asked_to_stop);
}

std::optional<int> Keyboard::read(std::chrono::milliseconds patience) {
    const bool listening = !ended_ && !in_background();
    const bool ready = listening && has_input(patience);
    wait(listening ? std::chrono::milliseconds(0) : patience);
    if (!ready) return std::nullopt;

    unsigned char letter = 0;
    const ssize_t count = ::read(STDIN_FILENO, &letter, 1);
    if (count == 1) return letter == key_escape ? read_escape_sequence() : letter;
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return std::nullopt;
    if (is_terminal_) throw Interrupted(SIGHUP);
    ended_ = true;
    return std::nullopt;
}

bool Keyboard::take_resumed() {
    const bool was_resumed = resumed != 0;
    resumed = 0;
    return was_resumed;
}

}  // namespace course
