//! The board's server, spoken to as a browser would. web/tests drives the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::run::{run, trilude};

struct Server {
    child: Child,
    /// Its address, as `127.0.0.1:PORT` and `/TOKEN/`.
    host: String,
    prefix: String,
    _data: TempDir,
}

impl Server {
    fn start() -> Self {
        let data = TempDir::new().unwrap();
        let mut command = trilude();
        command.args(["serve", "--no-open", "--port", "0"]).env("XDG_DATA_HOME", data.path());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) = line.strip_prefix("http://").unwrap().split_once('/').unwrap();
        assert!(host.starts_with("127.0.0.1:") && token.len() > 32, "{line}");
        Self { child, host: host.into(), prefix: format!("/{token}"), _data: data }
    }

    /// The status and the body. HTTP/1.0 spares the reader chunks.
    fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut socket = TcpStream::connect(&self.host).unwrap();
        let head = format!("{line} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
        // A refusal may come before all is sent.
        socket.write_all((head + body).as_bytes()).ok();
        let mut response = String::new();
        socket.read_to_string(&mut response).ok();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn post(&self, body: &str) -> (u16, String) {
        self.send(&format!("POST {}ask", self.prefix), &format!("Host: {}\r\n", self.host), body)
    }

    /// The last message.
    fn ask(&self, request: Value) -> Value {
        serde_json::from_str(self.post(&request.to_string()).1.lines().last().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start();
    let Server { host, prefix, .. } = &server;
    let port = host.split_once(':').unwrap().1;
    let own = format!("Host: {host}\r\n");
    for (path, headers, status) in [
        (prefix.clone(), own.clone(), 200),
        (format!("{prefix}board.js"), format!("Host: localhost:{port}\r\n"), 200),
        (prefix.clone(), format!("{own}Origin: http://{host}\r\n"), 200),
        ("/".into(), own.clone(), 403),
        (format!("/{}/", "0".repeat(32)), own.clone(), 403),
        (prefix.clone(), String::new(), 403),
        (prefix.clone(), format!("Host: board.example:{port}\r\n"), 403),
        (prefix.clone(), format!("{own}Origin: http://board.example\r\n"), 403),
        (prefix.clone(), format!("{own}Origin: null\r\n"), 403),
        (format!("{prefix}../Cargo.toml"), own.clone(), 404),
    ] {
        assert_eq!(server.send(&format!("GET {path}"), &headers, "").0, status, "{path} {headers}");
    }
    assert_ne!(Server::start().prefix, *prefix);
    assert_eq!(server.post(&" ".repeat(43 << 20)).0, 413);
}

#[test]
fn a_bad_request_is_told_why_and_the_next_is_answered() {
    let server = Server::start();
    let view = |game: &str, rules: Value, moves: Value| json!({ "ask": "view", "game": game, "rules": rules, "start": "startpos", "moves": moves, "from": 0 });
    let cells = |cells: &[u32]| json!({ "ask": "compose", "game": "backgammon", "rules": {}, "cells": cells });
    for (request, cause) in [
        (json!([]), "names no game"),
        (json!({ "ask": "file" }), "not known here"),
        (json!({ "ask": "save", "game": "../checkers", "saved": {} }), "names no game"),
        (json!({ "ask": "rollout", "game": "checkers" }), "no request called"),
        (json!({ "ask": "view", "game": "checkers" }), "\"start\""),
        (view("checkers", json!({}), json!(["11-18"])), "the legal moves are"),
        (view("gomoku", json!({ "size": "99" }), json!([])), "from 5 to 22"),
        (view("gomoku", json!({}), json!(vec!["h8"; 20_001])), "limit of 20000 moves"),
        (cells(&[1]), "not this board's"),
        (cells(&[9; 63]), "men"),
    ] {
        let error = server.ask(request)["error"].to_string();
        assert!(error.replace('\\', "").contains(cause), "{error} lacks {cause}");
    }
    let answer = &server.ask(view("checkers", json!({}), json!(["11-15", "22-18"])))["answer"];
    assert_eq!(answer["moves"], json!([{ "move": "15x22", "path": [15, 22] }]));
}

#[test]
fn a_path_that_cannot_be_read_is_refused_at_once() {
    let output = run(&["serve", "--no-open", "missing.pdn"], "");
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("missing.pdn"));
}
