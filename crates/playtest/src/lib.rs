//! bots, odds and simulation
