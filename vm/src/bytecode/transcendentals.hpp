// The operations that SLEEF computes. Its `cinz` family gives the same bits on every processor and
// at every width, so the scalar and the wide function are both named from one line here.
#pragma once

// X(operation, accuracy)
#define AFTERGLOW_UNARY_TRANSCENDENTALS(X)                                                         \
    X(sin, u35)                                                                                    \
    X(cos, u35)                                                                                    \
    X(tan, u10)                                                                                    \
    X(asin, u10)                                                                                   \
    X(acos, u10)                                                                                   \
    X(atan, u10)                                                                                   \
    X(exp, u10)                                                                                    \
    X(exp2, u10)                                                                                   \
    X(log, u10)                                                                                    \
    X(log2, u10)

#define AFTERGLOW_BINARY_TRANSCENDENTALS(X)                                                        \
    X(atan2, u35)                                                                                  \
    X(pow, u10)
