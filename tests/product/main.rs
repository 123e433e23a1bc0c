//! The binary and the library, driven as their users drive them.

mod support;

mod arena;
mod backgammon_engine;
mod backgammon_rules;
mod checkers;
mod cluster;
mod commands;
mod endgame;
mod gomocup;
mod gomoku;
mod hub;
mod nactation;
mod net_file;
mod opening_rules;
mod play;
mod races;
mod records;
mod released;
mod review;
#[path = "../common/round_trip.rs"]
mod round_trip;
mod serve;
mod study;
mod threats;
mod tune;
mod ubgi;
mod uci;
