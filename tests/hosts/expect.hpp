#pragma once

#include <cmath>
#include <stdexcept>
#include <string>

#include <billet.hpp>

// A failure ends the program, with the message on standard error.
#define EXPECT(...) \
    ((__VA_ARGS__) ? void() : throw std::logic_error("line " + std::to_string(__LINE__) + ": " #__VA_ARGS__))

inline bool is_near(double found, double expected) { return std::abs(found / expected - 1) <= 1e-3; }

// The code of the error that the action throws, or zero.
template <class Action> billet_error_code failure(Action action) {
    try {
        action();
        return 0;
    } catch (const billet::Error &error) {
        return error.code();
    }
}
